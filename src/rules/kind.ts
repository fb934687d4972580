import type { Attempt, Deed } from './attempt.ts';

/** How an attempt breaks a rule. Nothing in it is redacted. */
export interface Breach {
  /** The command, the path, the line or the text. */
  subject: string;
  /** From the top of the project. Null where no file is concerned. */
  path: string | null;
  /** What the model is told of it, as a sentence. */
  effect: string;
}

/** One of a rule's settings. Notes, options, validation and ids all follow from these. */
export interface Field {
  type: 'command' | 'glob' | 'pattern' | 'text' | 'flag';
  list?: true;
  required?: true;
  choices?: readonly string[];
  /** Notes of format 1 could hold it. */
  original?: true;
}

/** One kind of rule. Its first field is what its own option takes, as in `--deny-command COMMAND`. */
export interface RuleKind<Rule extends { kind: string }> {
  name: Rule['kind'];
  fields: { [Key in Exclude<keyof Rule, 'kind'>]-?: Field };
  /** One line, such as `deny the command "npm install"`. */
  describe(rule: Rule): string;
  /** Throws `slow_pattern` rather than hang. `earlier` is empty unless the rule `looksBack`. */
  evaluate(rule: Rule, attempt: Attempt, earlier: readonly Deed[]): Breach[];
  /** Whether the verdict on this attempt depends on the session so far. */
  looksBack?(rule: Rule, attempt: Attempt): boolean;
  /** What is wrong with the rule beyond its single fields, as a clause. */
  fault?(rule: Rule): string | undefined;
}

/** `a, b or c`. */
export const either = (items: readonly string[]): string =>
  items.length > 1 ? `${items.slice(0, -1).join(', ')} or ${items.at(-1)}` : (items[0] ?? '');

export const quoted = (text: string): string => `"${text}"`;

/** The words and the items, or nothing if there is none. */
export const listed = (words: string, items: readonly string[] = []): string =>
  items.length ? `${words} ${items.join(', ')}` : '';
