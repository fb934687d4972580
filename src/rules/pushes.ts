import { resolve } from 'node:path';
import type { Step } from '../shell/steps.ts';
import { gitCall, hasOption } from '../shell/words.ts';
import type { Disk } from './attempt.ts';

// `git push` on main is `git push origin main`, though no word of it says so.

const CURRENT = /^(\+?)(?:HEAD|@|\$\(git (?:branch --show-current|rev-parse --abbrev-ref HEAD)\))$/;
const VALUED = /^(?:-o|--push-option|--repo)$/;

/** The branch that `git checkout` or `git switch` leaves checked out. Undefined if it only restores files. */
function switchedTo(args: string[]): string | undefined {
  const created = args.findIndex((arg) => /^(?:-[bBcC]|--(?:force-)?create|--orphan)$/.test(arg));
  if (created >= 0) return args[created + 1];
  const [name, ...paths] = args.filter((arg) => !/^-./.test(arg));
  return args.includes('--') || paths.length || name === '.' ? undefined : name;
}

/** Each push that leaves its branch unsaid, with the remote and the branch written out. */
export function pushesInFull(steps: readonly Step[], cwd: string, disk: Disk): Step[] {
  /** By folder, where the line itself changes branch first. */
  const switched = new Map<string, string>();
  return steps.flatMap((step) => {
    const call = gitCall(step);
    if (!call || /^[$~]/.test(call.folder)) return [];
    const { verb, args } = call;
    const folder = resolve(cwd, call.folder);
    const next = verb === 'checkout' || verb === 'switch' ? switchedTo(args) : undefined;
    if (next) switched.set(folder, next);
    if (verb !== 'push') return [];
    const isOption = (arg: string, at: number): boolean => arg.startsWith('-') || VALUED.test(args[at - 1] ?? '');
    const [remote, ...refs] = args.filter((arg, at) => !isOption(arg, at));
    if (refs.length ? !refs.some((ref) => CURRENT.test(ref)) : hasOption(args, '--tags')) return [];
    const branch = switched.get(folder) ?? disk.branchAt(folder);
    if (!branch) return [];
    const named = (refs.length ? refs : ['HEAD']).map((ref) => ref.replace(CURRENT, (_, plus) => plus + branch));
    return { ...step, args: ['push', ...args.filter(isOption), remote ?? disk.remoteOf(folder, branch), ...named] };
  });
}
