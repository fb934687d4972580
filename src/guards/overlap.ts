import { checkId, RESPONSES, type Rule, responseOf, settingsOf } from '../rules/rule.ts';
import { forbids } from './examples.ts';

const HANDLING = new Set(['command', 'glob', 'pattern', 'action', 'viaLaunchers']);

/** It holds wherever its command, path or pattern does. */
const isUnconditional = (rule: Rule): boolean => settingsOf(rule).every(({ key }) => HANDLING.has(key));

const strictness = (rule: Rule): number => RESPONSES.indexOf(responseOf(rule));

/** The command that one rule rules out in the only form that the other allows, or that the first rule demands. */
function impasse(a: Rule, b: Rule): string | undefined {
  if (b.kind !== 'deny-command' || b.command === '*') return undefined;
  if (a.kind === 'require-command') return forbids(b, a.command) ? a.command : undefined;
  if (a.kind !== 'deny-command' || a.command !== '*' || a.except?.length !== 1) return undefined;
  const wrapper = `${a.except[0]} `;
  const inner = b.command.slice(wrapper.length);
  return b.command.startsWith(wrapper) && forbids(a, inner) && forbids(b, b.command) ? inner : undefined;
}

/** A command that no agent can get right under both rules. */
export const conflictOver = (a: Rule, b: Rule): string | undefined => impasse(a, b) ?? impasse(b, a);

/** Two rules that require the same command at the same point differ at most in which edits count. */
export const gistOf = (rule: Rule): string =>
  rule.kind === 'require-command' ? `${rule.command}\n${rule.before}` : checkId(rule);

/** Whether the first rule plainly deals with all that the second does, so that nobody needs both. */
export function covers(a: Rule, b: Rule): boolean {
  if (a.kind !== b.kind) return false;
  if (checkId(a) === checkId(b)) return true;
  if (!isUnconditional(a) || strictness(a) > strictness(b)) return false;
  if (a.kind === 'deny-command' && b.kind === 'deny-command') return forbids(a, b.command);
  if (a.kind === 'protect-path' && b.kind === 'protect-path') return a.glob === b.glob;
  return a.kind === 'forbid-text' && b.kind === 'forbid-text' && a.pattern === b.pattern;
}
