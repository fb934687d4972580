import { git } from '../git/git.ts';
import type { Installation } from './installation.ts';

/** Those of the paths that Git ignores. A teammate does not have them, so they must not shape a tracked file. */
export function personalAmong({ draft, scope, context }: Installation, paths: string[]): string[] {
  if (!scope.checkout || !paths.length) return [];
  const known = (path: string): string => (draft.reaches(path) ? draft.tracked(path) : path);
  const input = paths.map((path) => `${known(path)}\0`).join('');
  const ignored = git(['check-ignore', '-z', '--stdin'], scope.base, context.env, input)?.split('\0') ?? [];
  return paths.filter((path) => ignored.includes(known(path)));
}
