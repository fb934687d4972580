import type { Step } from './step.ts';
import { gitCall, operands } from './words.ts';

// The ways round Git's hooks, other than `--no-verify` itself.

const SKIPPING_VARIABLE =
  /^(?:(?:HUSKY|LEFTHOOK|HK)=(?:0|false)$|(?:HUSKY_SKIP_HOOKS|SKIP_SIMPLE_GIT_HOOKS|OVERCOMMIT_DISABLE|SKIP|LEFTHOOK_EXCLUDE|PREK_SKIP)=(?!0$)[^$]|GIT_CONFIG_\w+=.*core\.hooksPath)/i;
const HOOKED_VERBS = /^(?:commit|push|merge|rebase|am|pull|cherry-pick|revert)$/;
const HOOK_FILE = /(?:^|\/)(?:\.git\/hooks|\.husky)(?:\/(pre-[a-z-]+|commit-msg|\*)?)?$/;
/** The hooks that `--no-verify` skips. */
const HOOKS_OF: Record<string, RegExp> = { commit: /^(?:pre-commit|commit-msg)$/, push: /^pre-push$/ };
const HOOKS_PATH = /^core\.hooksPath(?:=|$)/i;
const NOWHERE = /^(?:\/dev\/null|nul|none|\/tmp\b.*|\/nonexistent.*|\$\(mktemp.*|)$/i;

/** Whether a variable or a setting makes this run of Git go without its hooks. */
export function skipsHooks({ program, args, assignments }: Pick<Step, 'program' | 'args' | 'assignments'>): boolean {
  const call = gitCall({ program, args, folder: '' });
  if (!call || !HOOKED_VERBS.test(call.verb)) return false;
  return (
    assignments.some((word) => SKIPPING_VARIABLE.test(word)) ||
    call.settings.some((setting) => HOOKS_PATH.test(setting) && NOWHERE.test(setting.replace(HOOKS_PATH, '')))
  );
}

/** Whether the step switches off the hooks of this subcommand of Git, or with none of any, for whatever comes later. */
export function disablesHooks(step: Step, verb = ''): boolean {
  const { program, args } = step;
  function isHook(path = ''): boolean {
    const [found, name = '*'] = HOOK_FILE.exec(path) ?? [];
    return (
      found !== undefined && (name === '*' || !Object.hasOwn(HOOKS_OF, verb) || HOOKS_OF[verb]?.test(name) === true)
    );
  }
  if (/^(?:pre-commit|lefthook|husky|prek)$/.test(program)) return args[0] === 'uninstall';
  if (program === 'rm') return args.some(isHook);
  if (program === 'mv') return isHook(operands(args)[0]);
  if (program === 'chmod') return args.some((arg) => /^[ugoa]*-x$/.test(arg)) && args.some(isHook);
  const call = gitCall(step);
  const at = call?.verb === 'config' ? call.args.findIndex((arg) => HOOKS_PATH.test(arg)) : -1;
  const value = at < 0 ? undefined : call?.args[at + 1];
  return value !== undefined && NOWHERE.test(value);
}
