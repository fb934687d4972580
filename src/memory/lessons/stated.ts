import type { Located } from '../../history/events.ts';
import type { Session } from '../../history/session.ts';
import { gistOf, nearClaim, sameClaim } from '../../language/claims/compare.ts';
import type { Claim } from '../../notes/precedents.ts';
import type { Statement } from '../digested.ts';
import { evidenceOf, groupBy, type Seen, sessionsIn, usual } from '../dream/claims.ts';

/** What may have been meant for the moment must be said in this many sessions. */
const RECURRING = 2;

/** Rewordings of one another. Only claims that want the same things can be, so only those are compared. */
function rewordings(seen: Seen<Statement>[]): Seen<Statement>[][] {
  return groupBy(seen, ({ item }) => gistOf(item.instruction).wanted.join(' ')).flatMap((alike) => {
    const groups: Seen<Statement>[][] = [];
    const unwanted = ({ item }: Seen<Statement>): number => gistOf(item.instruction).unwanted.length;
    // The fullest wording leads its group: "pnpm, not npm" before "pnpm".
    for (const one of alike.toSorted((a, b) => unwanted(b) - unwanted(a))) {
      const group = groups.find(([first]) => first && sameClaim(first.item.instruction, one.item.instruction));
      if (!group?.push(one)) groups.push([one]);
    }
    return groups;
  });
}

/** Whether the person went straight on to say it again with a few more words. */
const isRestated = ({ item }: Seen<Statement>, next: Located<Statement> | undefined): boolean =>
  next !== undefined &&
  next.line !== item.line &&
  !next.tentative &&
  next.instruction.length > item.instruction.length &&
  !sameClaim(item.instruction, next.instruction) &&
  nearClaim(item.instruction, next.instruction);

/** What the person stated as a rule, however long ago. A script's prompt is not the person. */
export function statedClaims(statements: [Session, Located<Statement>[]][]): Claim[] {
  const seen = statements.flatMap(([session, items]) =>
    session.automated
      ? []
      : items.map((item) => ({ item, session })).filter((one, at) => !isRestated(one, items[at + 1])),
  );
  return rewordings(seen).flatMap((group): Claim[] => {
    const firm = group.filter(({ item }) => !item.tentative);
    if (!firm.length && sessionsIn(group) < RECURRING) return [];
    const wordings = (firm.length ? firm : group).map(({ item }) => item.instruction);
    const body = usual(wordings.filter((text) => gistOf(text).key === gistOf(wordings[0] ?? '').key)) ?? '';
    return [
      { kind: 'preference', source: 'dream', body, evidence: group.map((one) => evidenceOf(one, one.item.quote)) },
    ];
  });
}
