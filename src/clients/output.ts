import { anyOf, lineAround } from '../base/text.ts';
import type { Check } from './events.ts';

// A pipe or `|| true` hides a command's exit code, so its output has to be read as well.

const TEST_FAILURE = anyOf(
  [
    /^[^\w\n]{0,6}(?:FAIL(?:ED|URES?)?)\b(?![:=] ?0\b)/, // Go, Jest, Vitest, pytest, unittest
    /^(?:#|ℹ) fail +[1-9]|^ *[1-9]\d* fail$|^\(fail\) |^not ok \d+(?!.*# (?:TODO|SKIP))/, // node --test, Bun, TAP
    /\b(?:Failures|Errors|Failed): +[1-9]/, // JUnit, PHPUnit, .NET
    /^test result: FAILED|^npm (?:ERR!|error) Test failed|^panic: |^=+ .*\b[1-9]\d* errors?\b.* =+$/,
  ],
  'm',
);

/** Most runners sum up with such a count, but so may a test's name or a line that the code under test logs. */
const FAILED_COUNT =
  /(?<![\w.:/-]|expected |want )[1-9]\d* (?:tests? |specs? |examples? |suites? )?(?:failed|failing|failures?)(?! (?:to|as expected|attempts?|logins?|jobs?|requests?)\b)\b/g;
/** A passing test's name, a line with a log level or a test's place, or a sentence such as "upload 3 failed". */
const INCIDENTAL =
  /^\W*(?:[✓✔√]|ok \d|--- PASS)|\b(?:WARN(?:ING)?|DEBUG)\b|_test\.go:\d+: |^(?!.*\b(?:tests?|specs?|suites?|examples?|scenarios?|checks?|pass(?:ed|ing)?)\b).*\b[a-z]+ \d+ failed\b/;
const PASSING_SUMMARY =
  /\b[1-9]\d* (?:tests? )?pass(?:ed|ing)?\b|^(?:ok|OK|PASS)\b|^(?:#|ℹ) pass +[1-9]|\b0 failures\b/m;

function testFailureIn(output: string): number {
  const certain = output.search(TEST_FAILURE);
  const counts = output.includes(' fail') ? [...output.matchAll(FAILED_COUNT)].map(({ index }) => index) : [];
  const counted =
    counts.find((at) => !INCIDENTAL.test(lineAround(output, at))) ??
    (counts.length && !PASSING_SUMMARY.test(output) ? counts[0] : undefined);
  return counted !== undefined && (certain < 0 || counted < certain) ? counted : certain;
}

const COMPILE_FAILURE = anyOf(
  [
    /\berror (?:TS|CS)\d{4}\b|^error(?:\[E\d+\]|: could not compile)/,
    /^\S+:\d+(?::\d+)?: (?:fatal )?error\b|\[(?:build|setup) failed\]/,
    /^BUILD FAIL(?:ED|URE)|^\[INFO\] BUILD FAILURE|^Failed to compile|^error during build|^Found [1-9]\d* errors? in/,
  ],
  'm',
);

const LINT_FAILURE =
  /^✖ \d+ problems? \([1-9]\d* errors?|^Found [1-9]\d* errors?\.|(?:^|\] )[1-9]\d* issues?:$|[1-9]\d* offenses? detected/m;

const RUNNER_FAILURE =
  /^make(?:\[\d+\])?: \*\*\*|^npm (?:ERR!|error) |\bELIFECYCLE\b|ERROR task failed|^error: (?:script|Recipe) .*(?:exited|failed)|^error Command failed/m;

const NOT_STARTED = /^(?:\S*sh|\(eval\)):.{0,80}(?:command not found|: not found$)/m;

const ERROR_LINE = /(?:error|fatal|exception|panic|denied|not found|no such|cannot|failed)\b/i;

export interface Failure {
  /** Where the output shows it. */
  at: number;
  checks: Check[];
}

const SIGNS: [placeIn: (output: string) => number, Check[]][] = [
  [testFailureIn, ['test']],
  [(output) => output.search(COMPILE_FAILURE), ['test', 'build', 'types']],
  [(output) => output.search(LINT_FAILURE), ['lint']],
];

/** Whether the output of a command that runs `checks` shows a failure, whatever its exit code. */
export function failureIn(output: string, checks: Check[]): Failure | null {
  const found = SIGNS.flatMap(([placeIn, concerned]) => {
    const about = checks.filter((check) => concerned.includes(check));
    const at = about.length ? placeIn(output) : -1;
    return at < 0 ? [] : { at, checks: about };
  });
  if (found[0]) return { at: found[0].at, checks: [...new Set(found.flatMap((failure) => failure.checks))] };
  const at = Math.max(
    checks.length ? output.search(RUNNER_FAILURE) : -1,
    output.includes('not found') ? output.search(NOT_STARTED) : -1,
  );
  return at < 0 ? null : { at, checks: [] };
}

/** Where a failed command's output says most: the first error, or else the last line. */
export function errorIn(output: string): number {
  const at = output.search(ERROR_LINE);
  return at < 0 ? output.lastIndexOf('\n') + 1 : at;
}
