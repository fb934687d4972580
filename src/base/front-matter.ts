import { tryParse } from './json.ts';

// The one reader of front matter. Hand-typed values such as `glob: *.lock` are not YAML, and hooks have no time to load
// a YAML library, so flat values are read here. For nested values, hand `source` to `parseYaml`.

export interface FrontMatter {
  /** The line of the opening `---`, from 1. Only blank lines may come before it. */
  line: number;
  /** The text as far as the end of the closing line. */
  head: string;
  /** What is between the two lines of dashes, after blank lines that keep its line numbers the file's. */
  source: string;
  body: string;
}

/** A line at the margin of front matter. */
export interface Entry {
  line: number;
  /** Null if the line is not `name: value`. */
  name: string | null;
  /** The value as it was typed. */
  raw: string;
  /** The items of a list on the lines below. */
  items: string[];
}

const OPENING = /^\s*---[ \t]*\n/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*(?:\n|$)/m;
/** A range stands for the letters, because compiling `\p{L}` would slow every hook. */
const FIELD = /^([\w\u00c0-\uffff][\w\u00c0-\uffff -]*?)[ \t]*:(?:[ \t]+(.*))?$/;
const LIST_ITEM = /^\s*- (.*)/;
const BLANK_COMMENT_OR_NESTED = /^(?:\s|#|$)/;
const QUOTED = /^("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')\s*(?:#.*)?$/;
/** What an editor, or a habit from Markdown, puts round a value. */
const WRAPPED = /^(?:“(.*)”|‘(.*)’|`([^`]*)`)\s*(?:#.*)?$/;
const LEFT_OPEN = /^["']|^\[(?!.*\]$)|^\{(?!.*\}$)/;

/** The text's line ends alone. */
export const blanked = (text: string): string => text.replace(/[^\n]/g, '');

/** Whether the text starts as front matter does. If `frontMatterOf` finds none, it was never closed. */
export const opensFrontMatter = (text: string): boolean => OPENING.test(text);

export function frontMatterOf(text: string): FrontMatter | null {
  const opening = OPENING.exec(text)?.[0];
  if (!opening) return null;
  const closing = CLOSING.exec(text.slice(opening.length));
  if (!closing) return null;
  const end = opening.length + closing.index;
  const head = text.slice(0, end + closing[0].length);
  const before = blanked(opening);
  return { line: before.length, head, source: before + text.slice(opening.length, end), body: text.slice(head.length) };
}

/** Allows for non-breaking spaces, and for a margin that all the lines share. */
export function entriesOf({ source }: FrontMatter): Entry[] {
  const spaced = source.replaceAll('\u00a0', ' ');
  const margin = /^[ \t]*(?=[^\s#])/m.exec(spaced)?.[0] ?? '';
  const entries: Entry[] = [];
  for (const [index, indented] of spaced.split('\n').entries()) {
    const text = indented.startsWith(margin) ? indented.slice(margin.length) : indented;
    const item = LIST_ITEM.exec(text)?.[1];
    if (item !== undefined) entries.at(-1)?.items.push(item);
    else if (!BLANK_COMMENT_OR_NESTED.test(text)) {
      const [, name = null, raw = ''] = FIELD.exec(text.trim()) ?? [];
      entries.push({ line: index + 1, name, raw, items: [] });
    }
  }
  return entries;
}

/** A value without its quotes or its comment. Null if a quote or a bracket is left open. */
export function scalar(raw: string): string | null {
  const quoted = QUOTED.exec(raw)?.[1];
  if (quoted?.startsWith('"')) return String(tryParse(quoted) ?? quoted.slice(1, -1));
  if (quoted) return quoted.slice(1, -1).replaceAll("''", "'");
  const wrapped = WRAPPED.exec(raw);
  if (wrapped) return wrapped.slice(1).join('');
  const bare = raw.replace(/(?:^|\s)#.*/, '').trim();
  return LEFT_OPEN.test(bare) ? null : bare;
}
