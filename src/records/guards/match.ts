import { matcher } from '../../base/patterns.ts';
import { invocationsOf } from '../../base/shell.ts';
import type { Attempt, Site } from './attempt.ts';
import type { Rule } from './rule.ts';

/** How an attempt breaks a rule. */
export interface Breach {
  /** The command, the path or the line. Not redacted. */
  subject: string;
  /** From the top of the project. Null for a command. */
  path: string | null;
}

function breachBy(rule: Rule, attempt: Attempt, site: Site): Breach | null {
  if (attempt.kind === 'command') {
    if (rule.kind !== 'deny-command') return null;
    const [program, ...words] = rule.command.trim().split(/\s+/);
    const run = invocationsOf(attempt.command).find(
      (run) => run.program === program && words.every((word) => run.args.includes(word)),
    );
    return run ? { subject: [run.program, ...run.args].join(' '), path: null } : null;
  }
  const [path] = site.locate(attempt.path);
  if (!path) return null;
  if (rule.kind === 'protect-path') return matcher([rule.glob])(path) ? { subject: path, path } : null;
  if (rule.kind !== 'forbid-text' || attempt.kind !== 'edit') return null;
  if (rule.paths.length && !matcher(rule.paths)(path)) return null;
  const pattern = new RegExp(rule.pattern);
  const subject = attempt.added.split('\n').find((line) => pattern.test(line));
  return subject ? { subject, path } : null;
}

/** Each way in which the attempts break the rule. Claims are judged elsewhere, so `verify-claims` gives none. */
export const breachesOf = (rule: Rule, attempts: Attempt[], site: Site): Breach[] =>
  attempts.flatMap((attempt) => breachBy(rule, attempt, site) ?? []);
