import { anyOf, lineAround } from '../base/text.ts';
import type { Check } from './events.ts';

// A pipe or `|| true` hides a command's exit code, so its output has to be read as well.

const TEST_FAILURE = anyOf(
  [
    /^\W{0,6}(?:FAIL(?:ED|URES?)?)\b(?![:=] ?0\b)/, // Go, Jest, Vitest, pytest, unittest
    /(?<![\w.:/-]|expected |want )[1-9]\d* (?:tests? |specs? |examples? |suites? )?(?:failed|failing|failures?)(?! (?:to|as expected|attempts?|logins?|jobs?|requests?)\b)\b/,
    /^(?:#|ℹ) fail +[1-9]|^ *[1-9]\d* fail$|^\(fail\) |^not ok \d+(?!.*# (?:TODO|SKIP))/, // node --test, Bun, TAP
    /\b(?:Failures|Errors|Failed): +[1-9]/, // JUnit, PHPUnit, .NET
    /^test result: FAILED|^npm (?:ERR!|error) Test failed|^panic: |^=+ .*\b[1-9]\d* errors?\b.* =+$/,
  ],
  'm',
);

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

const ERROR_LINE =
  /^.{0,80}?(?:\b(?:error|fatal|exception|panic|denied|not found|no such|cannot|failed)\b|[a-z](?:Error|Exception)\b)/im;

export interface Failure {
  /** The line that shows it. */
  line: string;
  checks: Check[];
}

/** Whether the output of a command that runs `checks` shows a failure, whatever its exit code. */
export function failureIn(output: string, checks: Check[]): Failure | null {
  const compiles = checks.filter((check) => check !== 'lint');
  const signs: [RegExp, Check[]][] = [
    [TEST_FAILURE, checks.filter((check) => check === 'test')],
    [COMPILE_FAILURE, compiles],
    [LINT_FAILURE, checks.filter((check) => check === 'lint')],
  ];
  const found = signs.flatMap(([sign, about]) => {
    const at = about.length ? output.search(sign) : -1;
    return at < 0 ? [] : { line: lineAround(output, at), checks: about };
  });
  if (found[0]) return { line: found[0].line, checks: [...new Set(found.flatMap((failure) => failure.checks))] };
  const at = checks.length
    ? Math.max(output.search(RUNNER_FAILURE), output.search(NOT_STARTED))
    : output.search(NOT_STARTED);
  return at < 0 ? null : { line: lineAround(output, at), checks: [] };
}

/** The line of a failed command's output that says most: the first error, or else the last line. */
export function errorLine(output: string): string {
  const trimmed = output.trimEnd();
  const at = trimmed.search(ERROR_LINE);
  return lineAround(trimmed, at < 0 ? trimmed.lastIndexOf('\n') + 1 : at);
}
