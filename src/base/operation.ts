import type * as v from 'valibot';
import type { Context } from './context.ts';
import type { ReinsError } from './errors.ts';

/** The next step of a suite: the phase that is owed, and a command that satisfies it. */
export interface Step {
  phase: string;
  command: string;
  note?: string;
}

/**
 * Commands under one word that lead an agent through phases. `reins --help` gives them one line, the envelope's
 * `command` leaves the word out, and each ends with a `NEXT:` line on standard output, even when it fails.
 */
export interface Suite {
  name: string;
  summary: string;
  /** The step to name when no operation gave one: after help, or after `error`. `args` may not be valid. */
  resume(args: string[], context: Context, error: ReinsError | null): Promise<Step>;
}

/** What every result carries besides its payload. */
export interface Outcome<Next = string> {
  warnings: string[];
  /** The command to run next. It never contains `--yes`. */
  next: Next | null;
  /** From an operation that `passesOn`: the other program's exit code, which becomes that of reins. */
  exitCode?: number;
}

type AnyOutcome = Outcome<string | Step>;

type Paint = (text: string) => string;

/** How the text of a result may be laid out. Without colour, each paint returns its text. */
export interface Style extends Record<'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'cyan', Paint> {
  width: number;
  /** A path as people like to read it. */
  path: Paint;
}

export interface Implementation<Input, Result extends AnyOutcome> {
  run(input: Input, context: Context): Result | Promise<Result>;
  /** Every string in `result` has already been stripped of terminal escapes. */
  render(result: Result, style: Style, input: Input): string;
}

type InputSchema = v.ObjectSchema<v.ObjectEntries, undefined>;

/** One command, declared once. The command line, its help and the command reference all come from here. */
export interface Operation<Schema extends InputSchema = InputSchema, Result extends AnyOutcome = AnyOutcome> {
  /** The words after `reins`. */
  name: string;
  summary: string;
  details?: string;
  /** A key in camel case is a flag in kebab case, unless it is listed in `positionals`. */
  input: Schema;
  /** A list, if it comes last, takes all the arguments that are left. */
  positionals?: string[];
  /** A list option that also takes the arguments left over, so that a shell pattern can follow its flag. */
  rest?: string;
  /**
   * From its first argument on, the command line is another program's. The input also gets `json`, so that the
   * program can be kept off standard output.
   */
  passesOn?: boolean;
  suite?: Suite;
  /** `reins --help --all` gives its first word no line of its own, and only names it. */
  minor?: boolean;
  examples: string[];
  load(): Promise<Implementation<v.InferOutput<Schema>, Result>>;
}

/** Operations that help lists under one heading. */
export interface Group {
  title: string;
  operations: Operation[];
}

/** Checks that a declaration and its implementation agree, and lets it stand in a table with others. */
export const defineOperation = <Schema extends InputSchema, Result extends AnyOutcome>(
  operation: Operation<Schema, Result>,
): Operation => operation as unknown as Operation;
