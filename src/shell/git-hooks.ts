import type { Step } from './step.ts';
import { gitCall, operands } from './words.ts';

// The ways round Git's hooks, other than `--no-verify` itself.

const SKIPPING_VARIABLE =
  /^(?:(?:HUSKY|LEFTHOOK|HK)=(?:0|false)$|(?:HUSKY_SKIP_HOOKS|SKIP_SIMPLE_GIT_HOOKS|OVERCOMMIT_DISABLE|SKIP|LEFTHOOK_EXCLUDE|PREK_SKIP)=(?!0$)[^$]|GIT_CONFIG_\w+=.*core\.hooksPath)/i;
const HOOKED_VERBS = /^(?:commit|push|merge|rebase|am|pull|cherry-pick|revert)$/;
const HOOK_FILES = /(?:^|\/)(?:\.git\/hooks|\.husky)(?:\/?$|\/(?:pre-|commit-msg|\*)(?!.*\.sample$))/;
const NOWHERE = /^(?:\/dev\/null|nul|none|\/tmp\b.*|\/nonexistent.*|)$/i;

/** Whether this run of Git would go without its hooks. */
export function skipsHooks({ program, args, assignments }: Pick<Step, 'program' | 'args' | 'assignments'>): boolean {
  const call = gitCall({ program, args, folder: '' });
  if (!call || !HOOKED_VERBS.test(call.verb)) return false;
  return (
    assignments.some((word) => SKIPPING_VARIABLE.test(word)) ||
    call.settings.some((setting) => /^core\.hooksPath=/i.test(setting)) ||
    // Git takes any start of an option that is not ambiguous.
    call.args.some((arg) => /^--no-verif?$/.test(arg))
  );
}

/** Whether the step switches the hooks off for whatever comes later. */
export function disablesHooks(step: Step): boolean {
  const { program, args } = step;
  if (/^(?:pre-commit|lefthook|husky|prek)$/.test(program)) return args[0] === 'uninstall';
  if (program === 'rm') return operands(args).some((path) => HOOK_FILES.test(path));
  if (program === 'mv')
    return HOOK_FILES.test(operands(args)[0] ?? '') && !/\.(?:bak|off|disabled)$/.test(args[0] ?? '');
  if (program === 'chmod')
    return args.some((arg) => /^[ugoa]*-x$/.test(arg)) && args.some((arg) => HOOK_FILES.test(arg));
  const call = gitCall(step);
  const at = call?.verb === 'config' ? call.args.findIndex((arg) => /^core\.hooksPath$/i.test(arg)) : -1;
  const value = at < 0 ? undefined : call?.args[at + 1];
  return value !== undefined && NOWHERE.test(value);
}
