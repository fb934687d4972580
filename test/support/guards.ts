import { expect } from 'vitest';
import { type Example, stops } from '../../src/guards/examples.ts';
import { formatNote } from '../../src/notes/format.ts';
import { isOriginal, ruleFields } from '../../src/rules/fields.ts';
import { guardId, type Rule } from '../../src/rules/rule.ts';
import { inProcess } from './in-process.ts';
import { project } from './project.ts';

export const NO_NPM: Rule = { kind: 'deny-command', command: 'npm install' };
export const MIGRATIONS: Rule = { kind: 'protect-path', glob: 'db/**' };
export const NO_LOGS: Rule = { kind: 'forbid-text', pattern: 'console\\.log', paths: ['src/'] };
export const CLAIMS: Rule = { kind: 'verify-claims' };

/** The reason that each of these guards gives. */
export const reasonFor = ({ kind }: Rule): string => `The reason for ${kind}.`;

/** An array is a session, whose last call is judged. */
type Calls = (Example | Example[])[];
export type Verdicts = { stopped?: Calls; allowed?: Calls };

/** Fails with the calls that the rule gets wrong. */
export function expectVerdicts(rule: Rule, { stopped = [], allowed = [] }: Verdicts, judge = stops): void {
  expect({
    missed: stopped.filter((calls) => !judge(rule, [calls].flat())),
    falseAlarms: allowed.filter((calls) => judge(rule, [calls].flat())),
  }).toEqual({ missed: [], falseAlarms: [] });
}

export const denying = (command: string, more = {}): Rule => ({ kind: 'deny-command', command, ...more });

/** The note that accepting the rule would write. */
export const noteFor = (rule: Rule): string => formatNote(ruleFields(rule), reasonFor(rule), isOriginal(rule) ? 1 : 2);

/** A project with a shared guard for each rule. */
export function guarded(rules: Rule[], box = project()) {
  for (const rule of rules) box.put(`reins/memory/guard-${guardId(rule)}.md`, noteFor(rule));
  /** The reply, or null for silence. */
  function hook(line: string, input: object, options = {}) {
    const { status, stdout, stderr } = box.run(['hook', ...line.split(' ')], {
      input: JSON.stringify(input),
      ...options,
    });
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    return stdout ? JSON.parse(stdout) : null;
  }
  /** Why Claude Code's call is refused, or null. */
  const refusal = (tool_name: string, tool_input: object, cwd = box.repo, options = {}): string | null =>
    hook('claude PreToolUse', { session_id: 's', cwd, tool_name, tool_input }, options)?.hookSpecificOutput
      .permissionDecisionReason ?? null;
  return { ...box, hook, refusal };
}

/** The same, with its commands and hooks in this process. They are quicker, and must be awaited. */
export function guardedInProcess(rules: Rule[]) {
  const box = inProcess(guarded(rules));
  async function refusal(tool_name: string, tool_input: object, cwd = box.repo, options = {}): Promise<string | null> {
    const reply = await box.hook('claude PreToolUse', { session_id: 's', cwd, tool_name, tool_input }, options);
    return reply?.hookSpecificOutput.permissionDecisionReason ?? null;
  }
  const blocks = async (): Promise<number[]> => (await box.ok(['guard', 'list'])).guards.map((guard) => guard.blocks);
  return { ...box, refusal, blocks };
}
