import type { Env } from '../base/context.ts';
import { shellWord } from '../base/text.ts';
import { FETCH_MARKER, NOTES_REF } from '../config/task-ownership.ts';
import { type Checkout, git, localSettings } from '../git/git.ts';

// With a star, a fetch does not fail on a remote that has no notes yet.
const mappingFor = (remote: string): string => `+${NOTES_REF}*:refs/reins/remotes/${remote}/notes*`;

/**
 * The Git commands that make each remote fetch Proof notes, or stop. The marker says which mappings are reins's:
 * it is added before its mapping and removed after it, and a mapping without one is the person's and is left alone.
 */
export function planFetchMapping(
  checkout: Checkout,
  env: Env,
  wanted: boolean,
  settings = localSettings(checkout, env),
): string[][] {
  const values = (key: string): string[] => settings.flatMap(({ name, value }) => (name === key ? value : []));
  const remotes = new Set(settings.flatMap(({ name }) => /^remote\.(.+)\.url$/.exec(name)?.[1] ?? []));
  const marked = values(FETCH_MARKER.toLowerCase());
  const isMapped = (remote: string): boolean => values(`remote.${remote}.fetch`).includes(mappingFor(remote));
  const add = (key: string, value: string): string[] => ['config', '--local', '--add', key, value];
  const unset = (key: string, value: string): string[] => [
    'config',
    '--local',
    '--fixed-value',
    '--unset-all',
    key,
    value,
  ];
  return [
    ...marked
      .filter((remote) => !wanted || !remotes.has(remote))
      .flatMap((remote) => [
        ...(isMapped(remote) ? [unset(`remote.${remote}.fetch`, mappingFor(remote))] : []),
        unset(FETCH_MARKER, remote),
      ]),
    ...[...remotes]
      .filter((remote) => wanted && !isMapped(remote))
      .flatMap((remote) => [
        ...(marked.includes(remote) ? [] : [add(FETCH_MARKER, remote)]),
        add(`remote.${remote}.fetch`, mappingFor(remote)),
      ]),
  ];
}

/** Returns a warning if Git's settings could not be changed. */
export function applyFetchMapping({ root }: Checkout, env: Env, commands: string[][]): string[] {
  // Each depends on the one before it, so the first failure is the last attempt.
  const failing = commands.find((args) => git(args, root, env) === null);
  return failing ? [`Git's settings could not be changed. Run: git ${failing.map(shellWord).join(' ')}`] : [];
}
