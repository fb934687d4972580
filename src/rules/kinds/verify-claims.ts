import { UnreadCalls } from '../attempt.ts';
import type { RuleKind } from '../kind.ts';

/** A turn may not end by saying that tests pass, unless a passing run followed the last edit. */
export interface VerifyClaims {
  kind: 'verify-claims';
}

export const verifyClaims: RuleKind<VerifyClaims> = {
  name: 'verify-claims',
  fields: {},
  describe: () => 'verify claims that tests pass',
  looksBack: (_, { ending }) => ending !== undefined,
  evaluate(_, { ending }, [first]) {
    if (!ending?.unverified) return [];
    if (first?.isUnread) throw new UnreadCalls();
    const { sentence, why } = ending.unverified;
    return [{ subject: `${sentence} (${why})`, path: null, effect: `you say that the tests pass, but ${why}` }];
  },
};
