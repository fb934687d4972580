import type { Rule } from '../../rules/rule.ts';

/** The guard that an instruction amounts to. */
export interface Check {
  rule: Rule;
  /** Commands that the instruction asks for, which no rule may stop. */
  allows: string[];
}

/** Where an instruction stands. */
export interface Setting {
  /** It is in an instruction file, where it was meant to last. Something said in passing is read more strictly. */
  written: boolean;
  /** The command that runs a script of the project's package.json, if it has one of that name. */
  scriptCommand(name: string): string | undefined;
  /** Whether the project has a folder of this name at its top. */
  hasFolder(name: string): boolean;
  /** Whether it has a file at this path. */
  hasFile(path: string): boolean;
}

export const SPOKEN: Setting = {
  written: false,
  scriptCommand: () => undefined,
  hasFolder: () => false,
  hasFile: () => false,
};

/** One way of putting a rule. It fits a whole clause, whose code is masked. */
export interface Form {
  name: string;
  pattern: RegExp;
  /** None if a part turns out not to be a command, a path or code. */
  checks(parts: (string | undefined)[], setting: Setting): Check[];
  /** A test holds the form to these. */
  matches: string[];
  rejects: string[];
}

/** A pattern for a whole clause, in any letter case. */
export const clause = (source: string): RegExp => new RegExp(`^(?:${source})$`, 'i');

export const SPAN = '`[^`]+`';
export const SPANS = `${SPAN}(?:(?:,|,? or|,? and| /) ${SPAN})*`;

export const checking = (rule: Rule, allows: string[] = []): Check => ({ rule, allows });

/** The checks of every item. If one has none, the words are not a list of such things. */
export function forEvery<Item>(items: Item[], checksOf: (item: Item) => Check[]): Check[] {
  const all = items.map(checksOf);
  return all.every(({ length }) => length) ? all.flat() : [];
}
