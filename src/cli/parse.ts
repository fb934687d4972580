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
  /** The values that it takes, if they are fixed. */
  choices: string[];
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
      choices: 'options' in schema && schema.type === 'picklist' ? items(schema.options).map(String) : [],
    };
  });
}

export const operationsOf = (groups: Group[]): Operation[] => groups.flatMap(({ operations }) => operations);

type Request =
  | { wants: 'version' }
  | { wants: 'help'; operation: Operation | null; all?: boolean }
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

function unknownCommand(args: string[], operations: Operation[], suite: Suite | undefined): ReinsError {
  const typed = args.slice(0, suite ? 2 : 1).join(' ');
  const known = operations.map((operation) => (suite ? operation.name : (operation.suite?.name ?? operation.name)));
  const help = suite ? `reins ${suite.name} help` : 'reins --help';
  return failed('usage', `There is no command "${oneLine(typed)}".${didYouMean(typed, known)}`, help);
}

/** Finds the operation with the longest name that the arguments start with, and the arguments after that name. */
function findOperation(args: string[], operations: Operation[], suite: Suite | undefined): [Operation, string[]] {
  const [operation] = operations
    .filter(({ name }) => name.split(' ').every((word, index) => word === args[index]))
    .sort((a, b) => b.name.length - a.name.length);
  if (!operation) throw unknownCommand(args, operations, suite);
  const rest = args.slice(operation.name.split(' ').length);
  const subcommands = operations.map(({ name }) => name).filter((name) => name.startsWith(`${operation.name} `));
  if (rest[0] && !rest[0].startsWith('-') && subcommands.length && !operation.positionals) {
    const typed = `${operation.name} ${rest[0]}`;
    throw usage(operation, `There is no command "${typed}".${didYouMean(typed, subcommands)}`);
  }
  return [operation, rest];
}

const OVERVIEW = { wants: 'help', operation: null } as const;

/** What a command line asks for. */
export function route(allArgs: string[], operations: Operation[]): Request {
  const [words, literal] = splitAtDashes(allArgs);
  const given = words.filter((arg) => arg !== '--json');
  const inbox = operations.find(({ name }) => name === 'inbox');
  if (given.length === 0 && inbox) return { wants: 'run', operation: inbox, rest: literal };

  const suite = suiteOf(given, operations);
  const isHelp = (arg: string, index: number): boolean =>
    HELP_FLAG.test(arg) || (arg === 'help' && index <= (suite ? 1 : 0));
  const args = given.filter((arg, index) => !isHelp(arg, index));
  const wantsHelp = args.length < given.length;
  const [first, second = ''] = args;
  if (first === undefined) return OVERVIEW;
  if (wantsHelp && args.join() === '--all') return { ...OVERVIEW, all: true };
  if (args.length === 1 && VERSION.test(first)) return { wants: 'version' };
  if (suite && VERSION.test(second)) args[1] = 'version';
  else if (suite && (!second || (second.startsWith('-') && wantsHelp))) return OVERVIEW;

  const [operation, rest] = findOperation(args, operations, suite);
  return wantsHelp ? { wants: 'help', operation } : { wants: 'run', operation, rest: [...rest, ...literal] };
}

const usage = ({ name }: Operation, message: string): ReinsError => failed('usage', message, `reins ${name} --help`);

const spelling = ({ flag, placeholder }: Parameter): string => (flag ? `--${flag}` : placeholder);

type Input = Record<string, unknown>;
type OptionToken = { name: string; rawName: string; value?: string; inlineValue?: boolean };

const flagsOf = (operation: Operation): Parameter[] => parametersOf(operation).filter(({ flag }) => flag);

/** A list grows by each value. Anything else keeps the last. */
function assign(input: Input, { key, type }: Parameter, text: string): void {
  if (type === 'array') input[key] = [...items(input[key]), text];
  else input[key] = type === 'number' && text.trim() ? Number(text) : text;
}

/** Puts an option into the input, and returns its parameter. */
function takeOption(operation: Operation, input: Input, { name, rawName, value, inlineValue }: OptionToken): Parameter {
  const flags = flagsOf(operation);
  const parameter = flags.find(({ flag }) => flag === name);
  if (!parameter) {
    const hint = didYouMean(rawName, [...flags.map(spelling), '--json']);
    throw usage(operation, `"reins ${operation.name}" has no option ${rawName}.${hint}`);
  }
  if (parameter.type === 'boolean') {
    if (value !== undefined) throw usage(operation, `${rawName} takes no value.`);
    input[parameter.key] = true;
  } else if (value === undefined || (!inlineValue && /^--\S*$/.test(value))) {
    throw usage(operation, `${rawName} needs a value: ${parameter.placeholder}.`);
  } else assign(input, parameter, value);
  return parameter;
}

/**
 * The list that takes a left-over word: the option just before it, or else the operation's `rest`.
 * If another list came earlier, the word could belong to either, and so to none.
 */
function listForLeftOver(operation: Operation, optionsSoFar: Parameter[]): Parameter | undefined {
  if (!operation.rest) return undefined;
  const lastList = optionsSoFar.findLast(({ type }) => type === 'array');
  if (!lastList) return flagsOf(operation).find(({ key }) => key === operation.rest);
  return lastList === optionsSoFar.at(-1) || lastList.key === operation.rest ? lastList : undefined;
}

function unexpected(operation: Operation, word: string, input: Input, args: string[]): ReinsError {
  const lacking = flagsOf(operation).find(
    ({ key, required }) => required && !(key in input) && !args.includes(`--${key}`),
  );
  const hint = lacking ? ` Did you mean ${spelling(lacking)} ${shellWord(word)}?` : '';
  return usage(operation, `"reins ${operation.name}" did not expect "${word}".${hint}`);
}

function validated(operation: Operation, input: Input): Input {
  const result = v.safeParse(operation.input, input);
  if (result.success) return result.output;
  const [issue] = result.issues;
  const parameter = parametersOf(operation).find(({ key }) => key === issue.path?.[0]?.key);
  const problem = parameter && input[parameter.key] === undefined ? 'is missing' : issue.message;
  throw usage(operation, `${parameter ? spelling(parameter) : 'The input'} ${problem}.`);
}

export function parseInput(operation: Operation, args: string[]): Input {
  const positionals = parametersOf(operation).filter(({ flag }) => !flag);
  const nextPositional = (): Parameter | undefined =>
    positionals[0]?.type === 'array' ? positionals[0] : positionals.shift();
  const options = Object.fromEntries(
    flagsOf(operation).map(({ flag, type }) => [flag, { type: type === 'boolean' ? 'boolean' : 'string' }] as const),
  );
  const input: Input = {};
  const optionsSoFar: Parameter[] = [];

  // Not strict, so that the messages can be ours.
  for (const token of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
    if (token.kind === 'option') optionsSoFar.push(takeOption(operation, input, token));
    if (token.kind !== 'positional') continue;
    const parameter = nextPositional() ?? listForLeftOver(operation, optionsSoFar);
    if (!parameter) throw unexpected(operation, token.value, input, args);
    assign(input, parameter, token.value);
  }
  return validated(operation, input);
}
