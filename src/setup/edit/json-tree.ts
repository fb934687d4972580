import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { failed } from '../../base/errors.ts';
import { lineAt, lineEndOf } from '../../base/exact-text.ts';

// Splices at the parser's offsets. Removing the child that `append` added gives back the same text.

const TRIVIA = /(?:\s|\/\/[^\n]*|\/\*[\s\S]*?\*\/)*/y;
const COMMENTS_ON_THE_LINE = /(?:[ \t]*(?:\/\/[^\r\n]*|\/\*[\s\S]*?\*\/))*/y;

function skip(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  return offset + (pattern.exec(text)?.[0].length ?? 0);
}

export const endOf = ({ offset, length }: Node): number => offset + length;

export const splice = (text: string, from: number, to: number, added = ''): string =>
  text.slice(0, from) + added + text.slice(to);

/** Null for a text that holds nothing but space and comments. */
export function treeOf(text: string, path: string, allowTrailingComma: boolean): Node | null {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma, allowEmptyContent: true });
  const [error] = errors;
  if (!error) return tree ?? null;
  const before = text.slice(0, error.offset).trimEnd();
  const stray = before.endsWith(',') && /[}\],]/.test(text[error.offset] ?? '');
  const problem = stray
    ? 'stray comma'
    : printParseErrorCode(error.error)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase();
  const line = lineAt(text, stray ? before.length : error.offset);
  throw failed('bad_settings', `${path}:${line}: this is not valid JSON (${problem}). Correct it and run this again.`);
}

/** The offset of the comma that follows a child, if one does. */
function commaAfter(text: string, child: Node): number | null {
  const offset = skip(TRIVIA, text, endOf(child));
  return text[offset] === ',' ? offset : null;
}

const lineBefore = (text: string, offset: number): string => text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset);

const indentAt = (text: string, offset: number): string => /^[ \t]*/.exec(lineBefore(text, offset))?.[0] ?? '';

const startsLine = (text: string, { offset }: Node): boolean => !lineBefore(text, offset).trim();

const indentUnit = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';

function layOut(text: string, value: unknown, indent: string | null): string {
  if (indent === null) return JSON.stringify(value);
  // Formatters keep a short list of words on one line.
  return JSON.stringify(value, null, indentUnit(text))
    .replace(/\[\s+("\S*"(?:,\s+"\S*")?)\s+\]/g, (_, words: string) => `[${words.replace(/,\s+/, ', ')}]`)
    .replaceAll('\n', lineEndOf(text) + indent);
}

export const insideOf = (text: string, container: Node): string =>
  text.slice(container.offset + 1, endOf(container) - 1);

/** Adds a last child; `key` is null in a list. An empty container on one line loses the spaces in it. */
export function append(text: string, container: Node, key: string | null, value: unknown): string {
  const lineEnd = lineEndOf(text);
  const child = (indent: string | null): string =>
    (key === null ? '' : `${JSON.stringify(key)}: `) + layOut(text, value, indent);
  const outer = indentAt(text, container.offset);
  const last = container.children?.at(-1);
  if (!last) {
    const inside = insideOf(text, container);
    const indent = outer + indentUnit(text);
    const [open, close] = [container.offset + 1, endOf(container) - 1];
    if (!/\S|\n/.test(inside)) return splice(text, open, close, lineEnd + indent + child(indent) + lineEnd + outer);
    const at = skip(COMMENTS_ON_THE_LINE, text, open);
    return splice(text, at, at, lineEnd + indent + child(indent));
  }
  const comma = commaAfter(text, last);
  const from = comma === null ? endOf(last) : comma + 1;
  const at = skip(COMMENTS_ON_THE_LINE, text, from);
  const ownLine = startsLine(text, last);
  const indent = ownLine ? indentAt(text, last.offset) : outer + indentUnit(text);
  const added = ownLine || at > from ? lineEnd + indent + child(indent) : ` ${child(null)}`;
  if (comma !== null) return splice(text, at, at, `${added},`);
  return splice(splice(text, at, at, added), from, from, ',');
}

const endsInLineComment = (trivia: string): boolean =>
  trivia.replace(/\/\/[^\n]*|\/\*[\s\S]*?\*\//g, (comment) => comment.slice(0, 2)).endsWith('//');

/** Takes out a property or an item, with the space before it and one comma. Comments stay. */
export function cut(text: string, child: Node): string {
  const siblings = child.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(child) - 1];
  const following = commaAfter(text, child);
  const preceding = previous ? commaAfter(text, previous) : null;
  const rest = following === null ? text : splice(text, following, following + 1);

  const gapStart = (preceding ?? child.parent?.offset ?? 0) + 1;
  const gap = text.slice(gapStart, child.offset);
  const kept = gap.replace(/(?:\r?\n)?[ \t]*$/, '');
  // What follows on the same line must not end up in a comment.
  const keepsLine = endsInLineComment(kept) && !/^[ \t]*\r?\n/.test(rest.slice(endOf(child), endOf(child) + 1000));
  const edited = splice(rest, keepsLine ? child.offset : gapStart + kept.length, endOf(child));
  return following === null && preceding !== null ? splice(edited, preceding, preceding + 1) : edited;
}

export function replace(text: string, node: Node, value: unknown): string {
  const inline = !startsLine(text, node.parent?.type === 'property' ? node.parent : node);
  return splice(text, node.offset, endOf(node), layOut(text, value, inline ? null : indentAt(text, node.offset)));
}
