import { stripVTControlCharacters } from 'node:util';

export { escapeRegExp } from './escape.ts';

const range = (first: number, last: number): string[] =>
  Array.from({ length: last - first + 1 }, (_, index) => String.fromCharCode(first + index));

/** Control characters other than the tab and the line feed, and direction overrides. */
export const UNSAFE_CHARACTERS = [
  ...range(0, 0x08),
  ...range(0x0b, 0x1f),
  ...range(0x7f, 0x9f),
  ...range(0x202a, 0x202e),
  ...range(0x2066, 0x2069),
];
const UNSAFE = new RegExp(`[${UNSAFE_CHARACTERS.join('')}]`, 'g');
// biome-ignore lint/suspicious/noControlCharactersInRegex: matching them is the point
const STRING_SEQUENCE = /\x1b[\]P_^][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)/g;

/** Removes terminal escapes, control characters and direction overrides. Keeps tabs and line feeds. */
export function plain(text: string): string {
  if (text.search(UNSAFE) < 0) return text;
  return stripVTControlCharacters(text.replace(STRING_SEQUENCE, '')).replace(/\r\n?/g, '\n').replace(UNSAFE, '');
}

/** JSON that is also safe to print on a terminal. */
export const safeJson = (value: unknown): string =>
  JSON.stringify(value).replace(UNSAFE, (unsafe) => `\\u${unsafe.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** At most `limit` characters, ending in an ellipsis if any were cut. */
export const clip = (text: string, limit: number): string =>
  text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;

/** Keeps both ends of a text. */
export function clipMiddle(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2);
  return `${clip(text, half)}\n${text.slice(1 - half).replace(/^[\udc00-\udfff]/, '')}`;
}

/** A copy to keep. V8 holds on to the whole of a large text for as long as any slice of it lives. */
export const detached = (text: string): string => ` ${text}`.slice(1);

export const oneLine = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, ' ').trim();

/** One line of at most `limit` characters. */
export const brief = (text: string, limit: number): string => clip(oneLine(text.slice(0, limit * 8)), limit);

/** The line of `text` that holds position `at`, cut to about `limit` characters around it. */
export function lineAround(text: string, at: number, limit = 200): string {
  const start = at > 0 ? text.lastIndexOf('\n', at - 1) + 1 : 0;
  const end = text.indexOf('\n', at);
  const from = Math.max(start, at - Math.floor(limit / 2));
  return clip(text.slice(from, end < 0 ? undefined : end).trim(), limit);
}

export const plural = (count: number, noun: string, many = `${noun}s`): string =>
  `${String(count).replace(/\B(?=(?:\d{3})+$)/g, ',')} ${count === 1 ? noun : many}`;

/** One word for a POSIX shell. */
export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** One pattern that matches wherever any of several does. Their own flags are dropped. */
export const anyOf = (patterns: RegExp[], flags = ''): RegExp =>
  new RegExp(patterns.map(({ source }) => `(?:${source})`).join('|'), flags);
