import type { Context } from '../base/context.ts';
import type { Diagnosis } from '../base/diagnosis.ts';
import type { Operation } from '../base/operation.ts';
import { landingOperations } from './operations/landing.ts';
import { parallelOperations } from './operations/parallel.ts';
import { projectOperations } from './operations/project.ts';
import { provingOperations } from './operations/proving.ts';
import { recorded } from './operations/recorded.ts';
import { workingOperations } from './operations/working.ts';

export const taskOperations: Operation[] = [
  ...workingOperations,
  ...provingOperations,
  ...landingOperations,
  ...parallelOperations,
  ...projectOperations,
].map(recorded);

/** For doctor: what is wrong with this repository's tasks. Null where it has neither checks nor tasks. */
export const examineTasks = async (context: Context): Promise<Diagnosis[] | null> =>
  (await import('./examine.ts')).examine(context);
