import { ReinsError } from '../base/errors.ts';
import { didYouMean } from '../base/suggest.ts';
import { operationsOf, parametersOf, parseInput, route, splitAtDashes } from './parse.ts';
import { GROUPS } from './table.ts';
import { withGroupWords } from './words.ts';

/** What a writer puts where the reader is to fill something in: NAME, $name, [--ci], a|b or an ellipsis. */
const PLACEHOLDER = /(?:^|=)[A-Z][A-Z_\d-]*$|PLACEHOLDER|[$`[\]{}|…]|\.\.\./;

const OPERATIONS = operationsOf(withGroupWords(GROUPS));

/** Why a command line from a document would be refused, or null. It runs nothing. */
export function usageFault(args: string[]): string | null {
  const gap = args.findIndex((arg) => PLACEHOLDER.test(arg));
  try {
    const request = route(gap < 0 ? args : args.slice(0, gap), OPERATIONS);
    if (request.wants !== 'run' || request.operation.passesOn) return null;
    const { operation, rest } = request;
    if (gap < 0) {
      parseInput(operation, rest);
      return null;
    }
    // The placeholder may stand for a subcommand, whose options are not known.
    const hasSubcommands = OPERATIONS.some(({ name }) => name.startsWith(`${operation.name} `));
    if (!rest.length && (gap === 0 || hasSubcommands)) return null;
    const known = ['--json', '--help', ...parametersOf(operation).flatMap(({ flag }) => (flag ? `--${flag}` : []))];
    const unknown = splitAtDashes(args)[0]
      .flatMap((arg) => /^--[a-z][a-z-]*(?==|$)/.exec(arg) ?? [])
      .find((flag) => !known.includes(flag));
    return unknown ? `"reins ${operation.name}" has no option ${unknown}.${didYouMean(unknown, known)}` : null;
  } catch (error) {
    if (error instanceof ReinsError) return error.message;
    throw error;
  }
}
