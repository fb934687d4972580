import { wrap } from '../../base/layout.ts';
import { plural } from '../../base/text.ts';
import { localTime } from '../../history/describe.ts';
import type { Backtest, Evidence, Example } from '../../notes/proposals.ts';
import { isAboutEnding, type Rule } from '../../rules/rule.ts';

export const isWanted = ({ stance }: Pick<Example, 'stance'>): boolean => stance === 'asked' || stance === 'approved';

const DOES = { deny: 'stopped', ask: 'asked you about', warn: 'warned of' };

export function backtestLine({ matches, sessions, searched, wanted }: Backtest, rule?: Rule): string {
  if (!searched) return 'There is no history to try it on.';
  if (!matches) return `It would have ${DOES[rule?.action ?? 'deny']} nothing in ${plural(searched, 'session')}.`;
  const where = `in ${sessions} of ${plural(searched, 'session')}`;
  // Nobody asks for a false claim.
  if (rule?.kind === 'verify-claims') return `It would have objected to ${plural(matches, 'claim')} ${where}.`;
  const which = matches === 1 ? 'it' : `${wanted || 'any'} of them`;
  const share = `${wanted ? 'You had' : 'Nothing shows that you had'} asked for or approved ${which}.`;
  const deed =
    rule && isAboutEnding(rule)
      ? `${rule.action ? 'reminded the agent' : 'sent the agent back'} ${plural(matches, 'time')}`
      : `${DOES[rule?.action ?? 'deny']} ${plural(matches, 'attempt')}`;
  return `It would have ${deed} ${where}. ${share}`;
}

export const whereSaid = ({ session, line, time }: Evidence): string =>
  [time && localTime(time), `session ${session.slice(0, 8)}`, line && `line ${line}`].filter(Boolean).join(', ');

function stanceOf({ stance, words }: Example): string[] {
  if (stance === 'unasked') return [];
  if (stance === 'refused') return ['It was refused at the time.'];
  return [words ? `You ${stance}: “${words}”` : 'You approved it in a permission dialog.'];
}

/** The summary and some examples. What the person wanted is the case against a guard, so it gets up to half of them. */
export function backtestLines(backtest: Backtest, rule: Rule | undefined, width: number, most: number): string[] {
  const wanted = backtest.examples.filter(isWanted);
  const others = backtest.examples.filter((example) => !isWanted(example));
  const shown = [...wanted.slice(0, Math.max(Math.ceil(most / 2), most - others.length)), ...others].slice(0, most);
  const left = backtest.matches - shown.length;
  return [
    ...wrap(backtestLine(backtest, rule), width),
    ...shown.flatMap((example) => [
      ...wrap(example.quote, width - 2).map((line, index) => `${index ? ' ' : '-'} ${line}`),
      ...[whereSaid(example), ...stanceOf(example)]
        .flatMap((text) => wrap(text, width - 4))
        .map((line) => `    ${line}`),
    ]),
    ...(left > 0 && shown.length ? [`and ${left} more`] : []),
  ];
}
