import { parseArgs } from 'node:util';
import * as v from 'valibot';
import { failed, type ReinsError } from '../base/errors.ts';
import { items } from '../base/json.ts';
import type { Group, Operation, Suite } from '../base/operation.ts';
import { didYouMean } from '../base/suggest.ts';
import { oneLine, shellWord } from '../base/text.ts';

/** One key of an operation's input, as the command line spells it. */
export interface Parameter {
  key: string;
  /** Without its dashes; null for a positional argument. */
  flag: string | null;
  type: string;
  placeholder: string;
  description: string;
  required: boolean;
}

export function parametersOf({ input, positionals = [] }: Operation): Parameter[] {
  return Object.entries(input.entries).map(([key, entry]) => {
    const schema = ('wrapped' in entry ? entry.wrapped : entry) as v.GenericSchema;
    const { placeholder = '' } = v.getMetadata(schema) as { placeholder?: string };
    const flag = positionals.includes(key) ? null : key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    return {
      key,
      flag,
      type: schema.type,
      placeholder,
      description: v.getDescription(schema) ?? '',
      required: schema === entry,
    };
  });
}

export const operationsOf = (groups: Group[]): Operation[] => groups.flatMap(({ operations }) => operations);

type Request =
  | { wants: 'version' }
  | { wants: 'help'; operation: Operation | null }
  | { wants: 'run'; operation: Operation; rest: string[] };

const HELP_FLAG = /^(?:--help|-h)$/;
const VERSION = /^(?:(?:--)?version|-[vV])$/;

/** After `--`, nothing is a flag. */
export function splitAtDashes(args: string[]): [string[], string[]] {
  const at = args.indexOf('--');
  return at < 0 ? [args, []] : [args.slice(0, at), args.slice(at)];
}

/** The suite that a command line addresses, however wrong the rest of it is. */
export function suiteOf(args: string[], operations: Operation[]): Suite | undefined {
  const word = args.find((arg) => arg !== '--json' && arg !== 'help' && !HELP_FLAG.test(arg));
  return operations.find(({ suite }) => suite && suite.name === word)?.suite;
}

/** Finds the operation with the longest name that the arguments start with. */
export function route(allArgs: string[], operations: Operation[]): Request {
  const [words, literal] = splitAtDashes(allArgs);
  const given = words.filter((arg) => arg !== '--json');
  const suite = suiteOf(given, operations);
  const isHelp = (arg: string, index: number): boolean =>
    HELP_FLAG.test(arg) || (arg === 'help' && index <= (suite ? 1 : 0));
  const args = given.filter((arg, index) => !isHelp(arg, index));
  const [first] = args;
  if (first === undefined) {
    const inbox = given.length === 0 && operations.find(({ name }) => name === 'inbox');
    return inbox ? { wants: 'run', operation: inbox, rest: literal } : { wants: 'help', operation: null };
  }
  if (args.length === 1 && VERSION.test(first)) return { wants: 'version' };
  if (suite) {
    const [, second = ''] = args;
    if (VERSION.test(second)) args[1] = 'version';
    else if (!second || (second.startsWith('-') && args.length < given.length))
      return { wants: 'help', operation: null };
  }

  const [operation] = operations
    .filter(({ name }) => name.split(' ').every((word, index) => word === args[index]))
    .sort((a, b) => b.name.length - a.name.length);
  const names = operations.map(({ name }) => name);
  if (!operation) {
    const typed = args.slice(0, suite ? 2 : 1).join(' ');
    const known = suite ? names : operations.map(({ name, suite }) => suite?.name ?? name);
    const help = suite ? `reins ${suite.name} help` : 'reins --help';
    throw failed('usage', `There is no command "${oneLine(typed)}".${didYouMean(typed, known)}`, help);
  }
  const rest = args.slice(operation.name.split(' ').length);
  const subcommands = names.filter((name) => name.startsWith(`${operation.name} `));
  if (rest[0] && !rest[0].startsWith('-') && subcommands.length && !operation.positionals) {
    const typed = `${operation.name} ${rest[0]}`;
    throw usage(operation, `There is no command "${typed}".${didYouMean(typed, subcommands)}`);
  }
  return args.length < given.length
    ? { wants: 'help', operation }
    : { wants: 'run', operation, rest: [...rest, ...literal] };
}

const usage = ({ name }: Operation, message: string): ReinsError => failed('usage', message, `reins ${name} --help`);

const spelling = ({ flag, placeholder }: Parameter): string => (flag ? `--${flag}` : placeholder);

/** A list grows by each value. Anything else keeps the last. */
function assign(input: Record<string, unknown>, { key, type }: Parameter, text: string): void {
  if (type === 'array') input[key] = [...items(input[key]), text];
  else input[key] = type === 'number' && text.trim() ? Number(text) : text;
}

export function parseInput(operation: Operation, args: string[]): Record<string, unknown> {
  const parameters = parametersOf(operation);
  const flags = parameters.filter(({ flag }) => flag);
  const positionals = parameters.filter(({ flag }) => !flag);
  const options = Object.fromEntries(
    flags.map(({ flag, type }) => [flag, { type: type === 'boolean' ? 'boolean' : 'string' }] as const),
  );
  const input: Record<string, unknown> = {};

  // Not strict, so that the messages can be ours.
  for (const token of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
    if (token.kind === 'positional') {
      const parameter =
        (positionals[0]?.type === 'array' ? positionals[0] : positionals.shift()) ??
        flags.find(({ key }) => key === operation.rest);
      if (!parameter) {
        const lacking = flags.find(({ key, required }) => required && !(key in input) && !args.includes(`--${key}`));
        const hint = lacking ? ` Did you mean ${spelling(lacking)} ${shellWord(token.value)}?` : '';
        throw usage(operation, `"reins ${operation.name}" did not expect "${token.value}".${hint}`);
      }
      assign(input, parameter, token.value);
    } else if (token.kind === 'option') {
      const { name, rawName, value, inlineValue } = token;
      const parameter = flags.find(({ flag }) => flag === name);
      if (!parameter)
        throw usage(
          operation,
          `"reins ${operation.name}" has no option ${rawName}.${didYouMean(rawName, [...flags.map(spelling), '--json'])}`,
        );
      if (parameter.type === 'boolean') {
        if (value !== undefined) throw usage(operation, `${rawName} takes no value.`);
        input[parameter.key] = true;
      } else if (value === undefined || (!inlineValue && /^--\S*$/.test(value))) {
        throw usage(operation, `${rawName} needs a value: ${parameter.placeholder}.`);
      } else assign(input, parameter, value);
    }
  }

  const result = v.safeParse(operation.input, input);
  if (result.success) return result.output;
  const [issue] = result.issues;
  const parameter = parameters.find(({ key }) => key === issue.path?.[0]?.key);
  const problem = parameter && input[parameter.key] === undefined ? 'is missing' : issue.message;
  throw usage(operation, `${parameter ? spelling(parameter) : 'The input'} ${problem}.`);
}
