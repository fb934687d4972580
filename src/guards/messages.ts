import { redact } from '../base/redact.ts';
import { brief, plain } from '../base/text.ts';
import { QUESTION, REFUSAL } from '../clients/guard-marks.ts';
import { describeRule, responseOf } from '../rules/rule.ts';
import type { Guard } from './load.ts';
import type { Objection } from './verdict.ts';

const MOST_NAMED = 5;

/** Redacts first, so that no cut leaves half a secret. */
export const shown = (text: string, limit: number): string => brief(plain(redact(text.slice(0, limit + 8192))), limit);

export const effectOf = ({ breaches }: Objection): string => shown(breaches[0]?.effect ?? '', 400);

function reasonOf({ reason, written }: Guard): string {
  const words = shown(reason, 1000);
  return written ? `${shown(written.file, 200)} says: ${words}` : words;
}

const entries = (objections: Objection[], opening: string): string[] =>
  objections.slice(0, MOST_NAMED).map((objection) => {
    const { guard } = objection;
    const heading = `${opening} ${guard.id} (${shown(describeRule(guard.rule), 300)}). ${reasonOf(guard)}`;
    return `${heading.trim()}\n${effectOf(objection)}`;
  });

/** What the model is told when a call is refused. `code` lets the person allow it, if it could be noted down. */
export function refusalText(objections: Objection[], code?: string): string {
  const needsLeave = objections.every(({ guard }) => responseOf(guard.rule) === 'ask');
  const advice = needsLeave
    ? 'It needs the approval of the user, so stop and ask them.'
    : 'The user set this rule, so follow it and do not work around it. If the task cannot be done that way, ask them.';
  const allowing = code
    ? ` They can let this one call through with "reins guard allow ${code}"; then make it again.`
    : '';
  return [...entries(objections, REFUSAL), `Nothing in this call was done. ${advice}${allowing}`].join('\n');
}

/** What the person is asked. Where nobody can answer, the model gets it. */
export function questionText(objections: Objection[], code?: string): string {
  const allowing = code ? ` Where no dialog opens, they can give it with "reins guard allow ${code}".` : '';
  return [...entries(objections, QUESTION), `It needs the approval of the user.${allowing}`].join('\n');
}

export const warningText = (objections: Objection[]): string =>
  [
    ...entries(objections, 'Warning from reins guard'),
    "The call was not stopped, but it goes against the user's rule. Put that right, or tell them why not.",
  ].join('\n');

export const skippedText = (why: string): string =>
  `Warning from reins: ${why} Tell the user that this call was not checked against it.`;

/** What the model is told when it may not end its turn. */
export function objectionText(objections: Objection[]): string {
  const isOnClaims = objections.every(({ guard }) => guard.rule.kind === 'verify-claims');
  return [
    ...objections
      .slice(0, MOST_NAMED)
      .flatMap((one) => [`reins guard ${one.guard.id} objects: ${effectOf(one)}.`, reasonOf(one.guard)]),
    isOnClaims
      ? 'Run the tests now and report what happens, or say that they have not been run.'
      : 'Do that now and report what happens, or tell the user why it cannot be done.',
  ]
    .filter(Boolean)
    .join('\n');
}
