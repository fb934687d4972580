import { anyOf } from '../../base/text.ts';

export const TEST_FILE =
  /(?:^|\/)(?:tests?|specs?|__tests__|e2e)\/|[._-](?:test|spec|cy)s?\.\w+$|(?:^|\/)test[_.][^/]*$|Tests?\.\w+$/;

/** A test switched off whatever the circumstances. A skip under a condition is how tests meet a missing platform. */
export const SKIP = anyOf(
  [
    /^\s*(?:(?:it|test|describe|context|suite)(?:\.\w+)?\.(?:skip|only|fixme)(?:\.each)?|xit|xtest|xdescribe|xcontext)(?:\(\s*(?:['"`[]|$)| +['"])/,
    /^\s*(?:@(?:pytest\.mark\.(?:skip|xfail)|unittest\.skip|Disabled|Ignore)(?![\w.])|pytestmark = pytest\.mark\.skip\b|#\[ignore\b|\[Ignore\b|\[(?:Fact|Theory)\(Skip)/,
    /^\s*@(?:module)?tag :skip\b|^ {8}\$this->markTestSkipped\(|^ {4}skip ['"][^'"\n]*['"]$/,
    /^(?:\t| {4})?t\.Skip(?:f|Now)?\(/,
  ],
  'm',
);
