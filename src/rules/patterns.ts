import { createContext, Script } from 'node:vm';
import { codeOf, failed } from '../base/errors.ts';

const PATTERN_MS = 1000;
/** Steps of backtracking that take a few hundredths of a second. */
const SAFE_STEPS = 2e7;

/** A context takes a millisecond to make, so there is one, made when first needed. */
const stopwatch: { script?: Script; context: { work?: () => unknown } } = { context: {} };

/** Only `vm` can stop a regular expression that is running. */
function within<T>(limitMs: number, work: () => T): T {
  if (!stopwatch.script) createContext(stopwatch.context);
  stopwatch.script ??= new Script('work()');
  stopwatch.context.work = work;
  return stopwatch.script.runInContext(stopwatch.context, { timeout: limitMs }) as T;
}

/** A bound on the work: each repetition can end anywhere in a line, and each choice doubles it. */
function worstSteps(pattern: string, lines: string[]): number {
  const bare = pattern.replace(/\\[^1-9k]|\[(?:\\.|[^\]\\])*\]|(?<=\()\?/g, 'x');
  if (/\)[*+{]|\\/.test(bare)) return Number.POSITIVE_INFINITY;
  const repetitions = bare.match(/[*+{]/g)?.length ?? 0;
  const choices = bare.match(/[?|]/g)?.length ?? 0;
  return lines.reduce((steps, { length }) => steps + length ** (repetitions + 1), 0) * 2 ** choices;
}

/** The first line that matches. Throws `slow_pattern` rather than hang. */
export function firstMatch(pattern: string, lines: string[], limitMs = PATTERN_MS): string | undefined {
  const expression = new RegExp(pattern);
  const search = (): string | undefined => lines.find((line) => expression.test(line));
  if (worstSteps(pattern, lines) < SAFE_STEPS) return search();
  try {
    return within(limitMs, search);
  } catch (error) {
    if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw failed('slow_pattern', `The pattern /${pattern}/ ran for more than ${limitMs} ms, and was stopped.`);
  }
}
