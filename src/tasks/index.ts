import type { Context } from '../base/context.ts';
import type { Diagnosis } from '../base/diagnosis.ts';
import { refused } from '../base/errors.ts';
import type { Operation } from '../base/operation.ts';
import { landingOperations } from './operations/landing.ts';
import { parallelOperations } from './operations/parallel.ts';
import { projectOperations } from './operations/project.ts';
import { provingOperations } from './operations/proving.ts';
import { recorded } from './operations/recorded.ts';
import { workingOperations } from './operations/working.ts';

/** Jobs need /bin/sh and process groups. The map is only Markdown. */
function notOnWindows(operation: Operation): Operation {
  if (operation.name.startsWith('map')) return operation;
  const load: Operation['load'] = async () => {
    if (process.platform !== 'win32') return operation.load();
    throw refused(
      'unsupported_platform',
      `"reins ${operation.name}" is a command of tasks, which do not work on Windows itself. Run it in WSL, on a clone that is inside WSL.`,
    );
  };
  return { ...operation, load };
}

export const taskOperations: Operation[] = [
  ...workingOperations,
  ...provingOperations,
  ...landingOperations,
  ...parallelOperations,
  ...projectOperations,
]
  .map(recorded)
  .map(notOnWindows);

/** For doctor: what is wrong with this repository's tasks. Null where it has neither checks nor tasks. */
export const examineTasks = async (context: Context): Promise<Diagnosis[] | null> =>
  (await import('./examine.ts')).examine(context);
