import { failed } from '../../base/errors.ts';
import { lineEndOf } from '../../base/exact-text.ts';
import { fields } from '../../base/json.ts';
import { parseToml } from '../../config/config.ts';
import { type Block, findBlock, withBlock, withoutBlock } from './block.ts';

const HEADER = /^[ \t]*\[\[?[^\n=]*\][ \t]*(?:#.*)?$/gm;

const nameOf = (header: string): string => header.replace(/\].*/s, '').replace(/[\s"'[]/g, '');

/** The text before the first header, and then each table from its header on. */
function sectionsOf(text: string): { name: string; text: string }[] {
  const headers = [...text.matchAll(HEADER)];
  return [
    { name: '', text: text.slice(0, headers[0]?.index) },
    ...headers.map((header, at) => ({
      name: nameOf(header[0]),
      text: text.slice(header.index, headers[at + 1]?.index),
    })),
  ];
}

/**
 * Codex adds new tables above a file's last comment, which may be our end marker. This moves the marker back up to the
 * end of our table, so that theirs stay.
 */
function tightened(text: string, block: Block, table: string): string {
  const sections = sectionsOf(block.body);
  const stranger = sections.findIndex(({ name }) => name && name !== table);
  if (stranger < 0) return text;
  const [ours, theirs] = [sections.slice(0, stranger), sections.slice(stranger)].map((part) =>
    part.map((section) => section.text).join(''),
  ) as [string, string];
  const body = ours.trimEnd();
  const inner = withBlock(text.slice(block.start, block.end), 'hash', body, '');
  const moved = `${ours.slice(body.length + 1)}${theirs}\n`.replaceAll('\n', lineEndOf(inner));
  return text.slice(0, block.start) + inner + moved + text.slice(block.end);
}

/** The part of the block that is ours. */
export function tableBlock(text: string, table: string[], path: string): Block | null {
  const block = findBlock(text, 'hash', path);
  return block && findBlock(tightened(text, block, table.join('.')), 'hash', path);
}

const parsed = (text: string, path: string): Promise<unknown> => parseToml(text, path, 'bad_settings');

/** Null if the person has defined the table, or its parent in a form that allows no more. */
export async function withTable(
  text: string | null,
  table: string[],
  body: string,
  path: string,
): Promise<string | null> {
  const document = await parsed(text ?? '', path);
  const block = findBlock(text ?? '', 'hash', path);
  if (!block && table.reduce((value, key) => fields(value)[key], document) !== undefined) return null;
  const tight = text && block ? tightened(text, block, table.join('.')) : text;
  const edited = withBlock(tight, 'hash', body, path);
  if (edited === tight) return text;
  return parsed(edited, path).then(
    () => edited,
    () => null,
  );
}

/** Tables under ours go too: a server that has settings and no command stops Codex from starting. */
export async function withoutTable(text: string, table: string[], path: string): Promise<string | null> {
  const block = findBlock(text, 'hash', path);
  if (!block) return text;
  await parsed(text, path);
  const name = table.join('.');
  const rest = withoutBlock(tightened(text, block, name), 'hash', path);
  if (rest === null) return null;
  const edited = sectionsOf(rest)
    .flatMap((section) => (section.name.startsWith(`${name}.`) ? [] : section.text))
    .join('');
  await parsed(edited, path).catch(() => {
    throw failed('bad_settings', `${path}: it would not be TOML without the reins block. Remove the block by hand.`);
  });
  return edited;
}

/** Sets a key that the text already has, and keeps the rest. Null if it cannot be found. */
export async function withValue(text: string, table: string, key: string, value: unknown): Promise<string | null> {
  const literal = JSON.stringify(value).replaceAll('","', '", "');
  const assignment = new RegExp(`(["']?\\b${key}["']?[ \\t]*=[ \\t]*)(?:\\[(?:#.*|[^\\]#])*\\]|true|false)`, 'g');
  // The name may also be in a comment, a string or another table, so each place is tried.
  for (const { 0: whole, 1: left, index } of text.matchAll(assignment)) {
    const edited = text.slice(0, index) + left + literal + text.slice(index + whole.length);
    const document = await parsed(edited, '').catch(() => null);
    if (JSON.stringify(fields(fields(document)[table])[key]) === JSON.stringify(value)) return edited;
  }
  return null;
}
