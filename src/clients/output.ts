import { anyOf } from '../base/text.ts';
import type { Check } from './events.ts';
import { tallyIn } from './tally.ts';

// A pipe or `|| true` hides a command's exit code, so its output has to be read as well.

/** How a runner itself marks a test that failed. */
const FAILED_TEST = anyOf(
  [
    /^\s*--- FAIL: |^FAIL(?:\t|$)/, // Go
    /^[^\w\n]{0,6}FAIL +(?:\|?[\w-]+\|? +)?\S+[./]\w/, // Jest, Vitest
    /^FAILED (?:\S+::|\((?:failures|errors)=)|^=+ .*\b[1-9]\d* errors?\b.* =+$/, // pytest, unittest
    /^\(fail\) |^not ok \d+(?!.*# (?:TODO|SKIP))/, // Bun, TAP
    /^(?:\[\w+\] )?Tests(?: run)?: \d+,.*\bErrors: +[1-9]/, // JUnit, PHPUnit
    /^test result: FAILED|^npm (?:ERR!|error) Test failed/, // Cargo, npm
    /^\d+ (?:passed|runs|examples?),.* [1-9]\d* errors?\b/, // pytest -q, Minitest, RSpec
    /\*\* (?:\d+ )?TESTS? FAILED \*\*|^[\d:]+ \+\d+.*: Some tests failed/, // Xcode, sbt, Dart
  ],
  'm',
);

/** An unknown runner may say it so, but so may a test's name, or a line that the code under test logs. */
const SOUNDS_FAILED = anyOf(
  [
    /^[^\w\n]{0,6}FAIL(?:ED|URES?)?\b(?![:=] ?0\b)|^panic: /,
    /\b(?:Failures|Errors|Failed): +[1-9]/,
    /(?<![\w.:/-]|expected |want )[1-9]\d* (?:tests? |specs? |examples? |suites? )?(?:failed|failing|failures?)(?! (?:to|as expected|attempts?|logins?|jobs?|requests?)\b)\b/,
  ],
  'm',
);
/** How Go, Python's unittest, Gradle and Xcode, which give no counts, end a run that passed. */
const ALL_OK = /^ok +\t|^OK(?: \(.*\))?$|^BUILD SUCCESSFUL|^\*\* TEST SUCCEEDED/m;

/** The runner's own marks and summary decide. Anything else counts only where it gave neither. */
function testFailureIn(output: string): number {
  if (!/fail|error|not ok|panic/i.test(output)) return -1;
  const tally = tallyIn(output);
  const places = [output.search(FAILED_TEST), tally?.failureAt ?? -1].filter((at) => at >= 0);
  if (places.length) return Math.min(...places);
  return tally || ALL_OK.test(output) ? -1 : output.search(SOUNDS_FAILED);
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
