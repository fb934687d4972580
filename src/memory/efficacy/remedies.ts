import type { GuardClaim } from '../../guards/staging.ts';
import type { Note } from '../../records/notes.ts';
import { type Proposal, sameFailure } from '../../records/proposals.ts';
import { invocationsOf } from '../../shell/invocations.ts';
import { attemptsIn } from '../detect/attempts.ts';
import { blamesOption, missingProgram } from '../detect/errors.ts';
import { isStumble } from '../digested.ts';
import { failureNote } from '../dream/claims.ts';
import type { Observed } from '../observed.ts';

/** A failure's note whose remedy is one other command. After "then the same command", the command itself is right. */
const REMEDIED = /^`([^`]+)` fails with (`+) ?(.+?) ?\2\. What worked: `([^`]+)`\.$/;
const NO_SUCH_TASK =
  /missing script|unknown (?:sub)?command|no such (?:command|task)|no rule to make target|is not a \w+ command/i;
const PLAIN = /^[\w./:@=+ -]+$/;

/** The part of a command that the error itself says cannot work, and that the remedy does without. */
export function doomedPart(command: string, error: string, remedy: string): string | null {
  const [failed, ...others] = attemptsIn(command);
  // From another folder, or with a variable set, the same words may well work.
  const prepared = invocationsOf(remedy).some(({ folder, assignments }) => folder || assignments.length);
  if (!failed || others.length || prepared) return null;
  const { program, head, args } = failed;
  const named = error.split(/[\s'"`‘’,]+/).map((word) => word.replace(/[.:]$/, '').replace(/=.*/, ''));
  const kept = attemptsIn(remedy).flatMap((attempt) => attempt.args);
  const blamed = args.map((arg) => arg.replace(/=.*/, '')).find((arg) => named.includes(arg) && !kept.includes(arg));
  let part: string | null = null;
  if (missingProgram(error) === program) part = program;
  else if (blamed?.startsWith('-') && blamesOption(error)) part = `${head} ${blamed}`;
  else if (blamed && NO_SUCH_TASK.test(error)) part = [program, ...args.slice(0, args.indexOf(blamed) + 1)].join(' ');
  return part && PLAIN.test(part) ? part : null;
}

/** A guard for a failure that its note has not stopped, if the note or a later session shows what works instead. */
export function guardAgainst(note: Note, accepted: Proposal, { mishaps }: Observed): GuardClaim[] {
  const { signature, evidence, prevalence, root } = accepted;
  const seen = [...mishaps]
    .flatMap(([{ project }, items]) =>
      note.project === null || project.name === note.project ? items.filter(isStumble) : [],
    )
    .filter(({ key, remedy }) => remedy && sameFailure(key, signature?.key ?? ''))
    .map(({ command, error, remedy }) => failureNote(command, error, remedy));
  for (const body of new Set([note.body, accepted.body, ...seen])) {
    const [, failed, , error = '', remedy = ''] = REMEDIED.exec(body) ?? [];
    const command = failed && doomedPart(failed, error, remedy);
    if (!command) continue;
    const about = { body, project: note.project, root, evidence, prevalence, enforces: note.target };
    return [
      { rule: { kind: 'deny-command', command }, ...about, source: 'efficacy', allows: [remedy], alwaysFails: true },
    ];
  }
  return [];
}
