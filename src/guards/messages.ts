import { redact } from '../base/redact.ts';
import { brief, plain } from '../base/text.ts';
import { REFUSAL } from '../clients/guard-marks.ts';
import { describeRule } from '../rules/rule.ts';
import type { Guard } from './load.ts';
import type { Objection } from './verdict.ts';

const MOST_NAMED = 5;

/** Redacts first, so that no cut leaves half a secret. */
export const shown = (text: string, limit: number): string => brief(plain(redact(text.slice(0, limit + 8192))), limit);

export function whatItWouldDo({ guard, subject, path }: Objection): string {
  if (guard.rule.kind === 'protect-path') return `It would change ${shown(subject, 300)}`;
  return path ? `It would add to ${shown(path, 300)}: ${shown(subject, 200)}` : `It would run: ${shown(subject, 200)}`;
}

const named = ({ id, rule }: Guard): string => `${id} (${shown(describeRule(rule), 300)})`;

/** What the model is told when a call is refused. */
export const refusalText = (objections: Objection[]): string =>
  [
    ...objections
      .slice(0, MOST_NAMED)
      .map(
        (one) => `${`${REFUSAL} ${named(one.guard)}. ${shown(one.guard.reason, 1000)}`.trim()}\n${whatItWouldDo(one)}`,
      ),
    'Nothing in this call was done. The user set this rule, so do not work around it; if the task needs it, ask them.',
  ].join('\n');

/** What the model is told when it may not end its turn. `why` is a clause. */
export const objectionText = ({ id, reason }: Guard, why: string): string =>
  [
    `reins guard ${id} objects: you say that the tests pass, but ${plain(why)}.`,
    shown(reason, 1000),
    'Run the tests now and report what happens, or say that they have not been run.',
  ]
    .filter(Boolean)
    .join('\n');
