import { inputOf } from './printed.ts';
import { shapeOf } from './shape.ts';
import type { Step } from './step.ts';
import { gitCall, hasOption, isNoBranch } from './words.ts';

// What a step of Git or of GitHub's CLI does to branches, and what text it publishes.

const CURRENT = /^(\+?)(?:HEAD|@|\$\(git (?:branch --show-current|rev-parse --abbrev-ref HEAD)\))$/;
const PUSH_VALUES = /^(?:-o|--push-option|--repo)$/;
const CREATES = /^(?:-[qf]*[bBcC]$|--(?:(?:force-)?create|orphan)(?:=|$))/;

/** The name that the step gives to a new or renamed branch. */
export function branchNamedBy(step: Step): string | undefined {
  const { verb = '', args = [] } = gitCall(step) ?? {};
  if (verb === 'branch') {
    const names = args.filter((arg) => !arg.startsWith('-'));
    if (hasOption(args, '--move', 'mM')) return names.at(-1);
    return args.every((arg) => !arg.startsWith('-') || /^(?:-f|--force|--(?:no-)?track)$/.test(arg))
      ? names[0]
      : undefined;
  }
  const at = /^(?:checkout|switch|worktree)$/.test(verb) ? args.findIndex((arg) => CREATES.test(arg)) : -1;
  return at < 0 ? undefined : args[at]?.replace(CREATES, '') || args[at + 1];
}

/** The branch that the step leaves checked out: `-` or a variable if that cannot be told, undefined if it stays. */
export function branchAfter(step: Step, exists?: (path: string) => boolean | undefined): string | undefined {
  if (step.program === 'gh' && /^pr (?:checkout|merge)/.test(step.args.join(' '))) return '-';
  const { verb, args = [] } = gitCall(step) ?? {};
  if (verb === 'branch' && hasOption(args, '--move', 'mM') && args.length === 2) return args[1];
  if (verb !== 'checkout' && verb !== 'switch') return undefined;
  if (hasOption(args, '--detach', 'd')) return '-';
  const [name = '', ...paths] = args.filter((arg) => !/^-./.test(arg));
  const restores = verb === 'checkout' && (args.includes('--') || paths.length > 0 || isNoBranch(name, exists?.(name)));
  return branchNamedBy(step) ?? (restores || !name ? undefined : name);
}

export function makesWorkingTree(step: Step): boolean {
  const { verb, args = [] } = gitCall(step) ?? {};
  return verb === 'init' || verb === 'clone' || (verb === 'worktree' && args[0] === 'add');
}

/** `git push` on main is `git push origin main`, though no word of it says so. Null if the step says it all. */
export function pushInFull(step: Step, branch: string, usualRemote: () => string): Step | null {
  const { verb, args = [] } = gitCall(step) ?? {};
  if (verb !== 'push') return null;
  const isOption = (arg: string, at: number): boolean => arg.startsWith('-') || PUSH_VALUES.test(args[at - 1] ?? '');
  const [remote, ...refs] = args.filter((arg, at) => !isOption(arg, at));
  if (refs.length ? !refs.some((ref) => CURRENT.test(ref)) : hasOption(args, '--tags')) return null;
  const named = (refs.length ? refs : ['HEAD']).map((ref) => ref.replace(CURRENT, (_, plus) => plus + branch));
  const globalOptions = step.args.slice(0, step.args.indexOf('push'));
  return { ...step, args: [...globalOptions, 'push', ...args.filter(isOption), remote ?? usualRemote(), ...named] };
}

type ReadFile = (path: string) => string | null;

/** A text that is given in one option, or in a file that another names. Undefined if the step does not show it. */
function textOf(step: Step, option: string, fileOption: string, read: ReadFile): string | undefined {
  const { options } = shapeOf(step);
  const [file] = options.get(fileOption) ?? [];
  if (file === undefined) return options.get(option)?.join('\n\n');
  return (file === '-' || file === '/dev/stdin' ? inputOf(step) : read(file)) || undefined;
}

/** The message is undefined where Git makes it, or begins it. */
export function commitTextOf(step: Step, read: ReadFile): { message?: string; trailers: string } {
  const { options } = shapeOf(step);
  const trailers = [...(options.get('--trailer') ?? []), ...(options.has('--signoff') ? ['Signed-off-by: '] : [])];
  const isGits = options.has('--fixup') || options.has('--squash');
  return { message: isGits ? undefined : textOf(step, '--message', '--file', read), trailers: trailers.join('\n') };
}

export const pullRequestOf = (step: Step, read: ReadFile): { title?: string; body?: string } => ({
  title: shapeOf(step).options.get('--title')?.at(-1),
  body: textOf(step, '--body', '--body-file', read),
});
