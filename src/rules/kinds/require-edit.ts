import { type Deed, UnreadCalls } from '../attempt.ts';
import type { RuleKind } from '../kind.ts';
import {
  breachAt,
  describeOrder,
  editedBy,
  editOf,
  isSettledBy,
  looksBack,
  ORDER_FIELDS,
  type Order,
  occasionIn,
  wasCarriedOut,
} from '../order.ts';

/** An edit must come with another, such as a changelog's entry, in either order. */
export interface RequireEdit extends Order {
  kind: 'require-edit';
  glob: string;
}

export const requireEdit: RuleKind<RequireEdit> = {
  name: 'require-edit',
  fields: { glob: { type: 'glob', required: true }, ...ORDER_FIELDS },
  describe: (rule) => `require an edit of ${rule.glob} ${describeOrder(rule)}`,
  fault: ({ before }) =>
    before === 'edit' ? 'an edit can be required before a command or "finish", and not before an edit' : undefined,
  looksBack,
  evaluate(rule, attempt, earlier) {
    const occasion = occasionIn(rule, attempt);
    const companion = { paths: [rule.glob] };
    if (!occasion || editedBy(attempt, companion)) return [];
    if (earlier[0]?.isUnread) throw new UnreadCalls();
    const isDone = (deed: Deed): boolean => wasCarriedOut(deed) && Boolean(deed.hidesCalls || editOf(deed, companion));
    const since = earlier
      .slice(earlier.findLastIndex((deed) => isSettledBy(deed, rule, attempt)) + 1)
      .filter(wasCarriedOut);
    const edited = since.map((deed) => editOf(deed, rule)).findLast(Boolean);
    // A piece of work spans turns, and needs its companion only once.
    if (!edited || (attempt.ending ? earlier : since).some(isDone)) return [];
    return [breachAt(occasion, `${edited} was edited, and ${rule.glob} was not`)];
  },
};
