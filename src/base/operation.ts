import type * as v from 'valibot';
import type { Context } from './context.ts';

/** What every result carries besides its payload. */
export interface Outcome {
  warnings: string[];
  /** The command to run next. It never contains `--yes`. */
  next: string | null;
}

type Paint = (text: string) => string;

/** How the text of a result may be laid out. Without colour, each paint returns its text. */
export interface Style extends Record<'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'cyan', Paint> {
  width: number;
  /** A path as people like to read it. */
  path: Paint;
}

export interface Implementation<Input, Result extends Outcome> {
  run(input: Input, context: Context): Result | Promise<Result>;
  /** Every string in `result` has already been stripped of terminal escapes. */
  render(result: Result, style: Style, input: Input): string;
}

type InputSchema = v.ObjectSchema<v.ObjectEntries, undefined>;

/** One command, declared once. The command line, its help and the command reference all come from here. */
export interface Operation<Schema extends InputSchema = InputSchema, Result extends Outcome = Outcome> {
  /** The words after `reins`. */
  name: string;
  summary: string;
  details?: string;
  /** A key in camel case is a flag in kebab case, unless it is listed in `positionals`. */
  input: Schema;
  positionals?: string[];
  examples: string[];
  load(): Promise<Implementation<v.InferOutput<Schema>, Result>>;
}

/** Operations that help lists under one heading. */
export interface Group {
  title: string;
  operations: Operation[];
}

/** Checks that a declaration and its implementation agree, and lets it stand in a table with others. */
export const defineOperation = <Schema extends InputSchema, Result extends Outcome>(
  operation: Operation<Schema, Result>,
): Operation => operation as unknown as Operation;
