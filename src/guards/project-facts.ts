import { join, posix } from 'node:path';
import type { Env } from '../base/context.ts';
import { readOptional } from '../base/files.ts';
import { fields, tryParse } from '../base/json.ts';
import { remembering } from '../base/remembering.ts';
import { git } from '../git/git.ts';
import type { Site } from '../rules/site.ts';

/** What a checkout tells of its scripts and its history, to a hook and to a backtest alike. */
export function factsOf(root: string | null, env: Env): Pick<Site, 'isCommitted' | 'scriptsIn'> {
  if (!root) return { isCommitted: () => true, scriptsIn: () => ({}) };
  const ask = (...args: string[]): string | null => git(['--literal-pathspecs', ...args], root, env);
  const scriptsIn: Site['scriptsIn'] = remembering((folder) => {
    const manifest = readOptional(join(root, folder, 'package.json'));
    return manifest || folder === '.' ? fields(fields(tryParse(manifest)).scripts) : scriptsIn(posix.dirname(folder));
  });
  const firstCommit = remembering((name) => {
    const times = ask('log', '--all', '--diff-filter=A', '--format=%at', '--', name);
    return { time: times === null ? 0 : Math.min(...(times.match(/\d+/g) ?? []).map(Number)) * 1000 };
  });
  function isCommitted(name: string, time?: number): boolean {
    if (time !== undefined) return firstCommit(name).time <= time;
    const listed = ask('ls-tree', '--name-only', 'HEAD', '--', name);
    // With no commit to go by, a file is established if it is there.
    return listed === null ? readOptional(join(root ?? '', name)) !== null : listed !== '';
  }
  return { isCommitted, scriptsIn };
}
