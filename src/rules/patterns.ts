import { createContext, Script } from 'node:vm';
import { codeOf, failed } from '../base/errors.ts';
import { remembering } from '../base/remembering.ts';

const PATTERN_MS = 1000;
/** Once one pattern has run out of time, the others together must still end before a client gives up on its hook. */
const HURRIED_MS = 50;
/** Steps of backtracking that take a few hundredths of a second. */
const SAFE_STEPS = 2e7;

/** A context takes a millisecond to make, so there is one, made when first needed. */
const stopwatch: { script?: Script; context: { work?: () => unknown }; limitMs: number } = {
  context: {},
  limitMs: PATTERN_MS,
};

/** Only `vm` can stop a regular expression that is running. */
function within<T>(limitMs: number, work: () => T): T {
  if (!stopwatch.script) createContext(stopwatch.context);
  stopwatch.script ??= new Script('work()');
  stopwatch.context.work = work;
  return stopwatch.script.runInContext(stopwatch.context, { timeout: limitMs }) as T;
}

/** A bound on the work is `choices` × length ^ `power`: each repetition can end anywhere, and each choice doubles it. */
const costOf = remembering((pattern) => {
  const bare = pattern.replace(/\\[^1-9k]|\[(?:\\.|[^\]\\])*\]|(?<=\()\?/g, 'x');
  const power = (bare.match(/[*+{]/g)?.length ?? 0) + 1;
  const choices =
    2 ** (bare.match(/\?/g)?.length ?? 0) * bare.split('|').length ** (bare.match(/\([^(]*\|/g)?.length || 1);
  return { power, choices: /\)[*+{]|\\/.test(bare) ? Infinity : choices };
});

/** JavaScript has no `(?i)`, which people know from every other language. At the start of a pattern, reins reads it. */
export const expressionOf = remembering((pattern) =>
  pattern.startsWith('(?i)') ? new RegExp(pattern.slice('(?i)'.length), 'i') : new RegExp(pattern),
);

/** The first text that matches. Throws `slow_pattern` rather than hang. */
export function firstMatch(pattern: string, texts: string[]): string | undefined {
  const expression = expressionOf(pattern);
  const search = (): string | undefined => texts.find((text) => expression.test(text));
  const { power, choices } = costOf(pattern);
  if (texts.reduce((steps, { length }) => steps + length ** power, 0) * choices < SAFE_STEPS) return search();
  const { limitMs } = stopwatch;
  try {
    return within(limitMs, search);
  } catch (error) {
    if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw failed('slow_pattern', `The pattern /${pattern}/ ran for more than ${limitMs} ms, and was stopped.`);
  }
}

export const isMatch = (pattern: string, text: string): boolean => firstMatch(pattern, [text]) !== undefined;

/** Runs `work` with less patience for patterns. */
export function hurried<T>(work: () => T): T {
  stopwatch.limitMs = HURRIED_MS;
  try {
    return work();
  } finally {
    stopwatch.limitMs = PATTERN_MS;
  }
}
