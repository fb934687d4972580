import { readFileSync } from 'node:fs';
import { join } from 'node:path';

type Truth = Record<'preferences' | 'failures' | 'decoys', { match: string }[]>;

/** How many planted items of each kind have exactly one proposal, and how many proposals are left over. */
export function scorePlanted(
  home: string,
  proposals: { kind: string; body: string }[],
): Record<keyof Truth | 'others', number> {
  const truth = JSON.parse(readFileSync(join(home, 'truth.json'), 'utf8')) as Truth;
  const matching = ({ match }: { match: string }): typeof proposals =>
    proposals.filter(({ body }) => new RegExp(match, 'i').test(body));
  const foundOnce = (items: Truth['failures'], kind: string): number =>
    items.map(matching).filter((found) => found.length === 1 && found[0]?.kind === kind).length;
  const preferences = foundOnce(truth.preferences, 'preference');
  const failures = foundOnce(truth.failures, 'failure');
  const decoys = truth.decoys.filter((decoy) => matching(decoy).length).length;
  return { preferences, failures, decoys, others: proposals.length - preferences - failures };
}
