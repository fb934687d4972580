import { anyOf } from '../base/text.ts';

/** The counts that a test runner sums up with. */
export interface Tally {
  passed: number;
  failed: number;
  /** Where the first summary that counts a failure stands; -1 if none does. */
  failureAt: number;
}

/** A summary has only numbers and these words. "Job 2 failed" has another, and so is a line that the code logged. */
const RUNNERS_WORDS = new Set(
  `test tests file files suite suites spec specs example examples scenario scenarios step steps run runs ran result
  results summary total totals assertions snapshots doctests pass passed passing ok fail failed failing failure failures
  error errors skip skips skipped pending todo ignored measured filtered out deselected xfailed xpassed warning warnings
  flaky cancelled incomplete risky executed completed unexpected finished duration time elapsed in of with and did not
  ms sec seconds info`.split(/\s+/),
);

/** The package's name that a monorepo's runner puts before each line: `[web]`, `web:test:`, `apps/web test:`. */
const PACKAGE_PREFIX = /^\s*(?:\[[\w@/:.-]+\]|[\w@/.-]+(?:[: ][\w:-]+)?:(?=\s+\D|\s{2}))/;
const MAY_COUNT = /\d (?:pass|fail|test|example|spec)|(?:[Pp]ass(?:ed)?|[Ff]ail(?:ed|ures)?):? +\d/g;
const LONGEST_SUMMARY = 200;

const PASSED = anyOf([/(\d+) (?:tests? )?pass(?:ed|ing)?\b/, /\bpass(?:ed:)? +(\d+)/], 'i');
const FAILED = anyOf([/\bfail(?:ed|ures): +(\d+)/, /^\W*fail +(\d+)/, /(\d+) (?:tests? |specs? )?fail/], 'i');
/** Jest and Vitest count files on a line of their own. */
const COUNTS_FILES = /\b(?:Test (?:Suites|Files)|Snapshots)\b/;

const wordsOf = (line: string): string[] => line.toLowerCase().match(/\p{L}{2,}/gu) ?? [];

function isSummary(line: string): boolean {
  if (line.length > LONGEST_SUMMARY) return false;
  return wordsOf(line.replace(PACKAGE_PREFIX, '')).every((word) => RUNNERS_WORDS.has(word));
}

const countIn = (line: string, pattern: RegExp): number => Number(pattern.exec(line)?.slice(1).find(Boolean) ?? 0);

/** The sum of the summaries in an output. Null if it has none. */
export function tallyIn(output: string): Tally | null {
  let tally: Tally | null = null;
  let lineEnd = -1;
  for (const { index } of output.matchAll(MAY_COUNT)) {
    if (index < lineEnd) continue;
    const lineStart = output.lastIndexOf('\n', index) + 1;
    const next = output.indexOf('\n', index);
    lineEnd = next < 0 ? output.length : next;
    const line = output.slice(lineStart, lineEnd);
    if (!isSummary(line) || !(PASSED.test(line) || FAILED.test(line))) continue;
    tally ??= { passed: 0, failed: 0, failureAt: -1 };
    const failed = countIn(line, FAILED);
    if (failed && tally.failureAt < 0) tally.failureAt = lineStart;
    if (COUNTS_FILES.test(line)) continue;
    tally.passed += countIn(line, PASSED);
    tally.failed += failed;
  }
  return tally;
}
