import type { Context } from '../base/context.ts';
import type { Digest } from '../history/digest.ts';
import type { Efficacy } from './efficacy/efficacy.ts';

export { memoryOperations } from './operations.ts';
export type { Efficacy };

export const loadMemoryDigests = async (): Promise<Digest[]> => [
  (await import('./detect/digest.ts')).memoryDigest,
  ...(await import('./detect/remarks.ts')).remarkDigests,
];

/** For the inbox: `askedFor` gives what the person keeps asking for. It stages nothing. */
export const loadAskedFor = (): Promise<typeof import('./lessons/asked-for.ts')> => import('./lessons/asked-for.ts');

/** The text that a session starts with: the private notes that apply here. Empty if there are none. */
export const privateNotesText = async (context: Context): Promise<string> =>
  (await import('../notes/context.ts')).privateNotesText(context);

/** The verdicts of `reins efficacy` on notes and guards. Unlike that, it stages nothing. */
export const measureEfficacy = async (context: Context, allProjects: boolean): Promise<Efficacy> =>
  (await import('./efficacy/efficacy.ts')).measureEfficacy(context, allProjects);
