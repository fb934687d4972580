import { failed } from '../../base/errors.ts';
import { lineAt, lineEndOf } from '../../base/exact-text.ts';

// A marked block in a text file. All that removal needs to restore the file is in the block, so it works in any clone.

export type Comments = 'hash' | 'html';

const UNENDED = ' (no final newline)';

const comment = (style: Comments, text: string): string => (style === 'hash' ? `# ${text}` : `<!-- ${text} -->`);

const MARKERS: Record<Comments, RegExp> = {
  hash: /^[ \t]*# reins:(begin|end)( \(no final newline\))?[ \t]*(?:\r?\n|(?![\s\S]))/gm,
  html: /^[ \t]*<!-- reins:(begin|end)( \(no final newline\))? -->[ \t]*(?:\r?\n|(?![\s\S]))/gm,
};

export interface Block {
  start: number;
  end: number;
  /** Between the markers, with line feeds and no last one, and without the padding of Markdown. */
  body: string;
  /** The text before it had no line end until the block was added. */
  unended: boolean;
}

const FENCE = /^ {0,3}(`{3,}(?!.*`)|~{3,})(.*)/gm;

/** Where the code fence starts that is still open at the end of the text. */
function openFence(text: string): number | undefined {
  let open: RegExpExecArray | undefined;
  for (const fence of text.matchAll(FENCE)) {
    if (!open) open = fence;
    else if (fence[1]?.startsWith(open[1] ?? '') && !fence[2]?.trim()) open = undefined;
  }
  return open?.index;
}

/** A page that shows what the markers look like has them in a code fence. */
const isQuoted = (text: string, { start, end }: Block): boolean =>
  openFence(text.slice(0, start)) !== undefined && /^\s*(?:```|~~~)\s*$/m.test(text.slice(end).split('\n')[0] ?? '');

/** Markers that do not pair up are refused: a guess at where the block ends could take the person's text with it. */
export function findBlock(text: string, style: Comments, path: string): Block | null {
  const fault = (offset: number, problem: string): Error =>
    failed('damaged_block', `${path}:${lineAt(text, offset)}: ${problem}`);
  const markers = [...text.matchAll(MARKERS[style])];
  const blocks: Block[] = [];
  for (let index = 0; index < markers.length; index += 2) {
    const [begin, end] = [markers[index] as RegExpExecArray, markers[index + 1]];
    if (begin[1] !== 'begin')
      throw fault(begin.index, 'this reins:end has no reins:begin. Delete it, or restore the other.');
    if (end?.[1] !== 'end')
      throw fault(begin.index, 'this reins:begin has no reins:end. Delete it, or restore the other.');
    const body = text
      .slice(begin.index + begin[0].length, end.index)
      .replaceAll('\r\n', '\n')
      .replace(style === 'html' ? /^\n|\n?\n$/g : /\n$/g, '');
    const block = { start: begin.index, end: end.index + end[0].length, body, unended: Boolean(end[2]) };
    if (style === 'hash' || !isQuoted(text, block)) blocks.push(block);
  }
  if (blocks[1]) throw fault(blocks[1].start, 'this is a second reins block. Delete one of them.');
  return blocks[0] ?? null;
}

/** Formatters put a blank line between a comment and Markdown. */
const padded = (style: Comments, body: string): string => (style === 'html' ? `\n${body}\n` : body);

const render = (style: Comments, body: string, unended: boolean, lineEnd: string): string =>
  `${comment(style, 'reins:begin')}\n${padded(style, body)}\n${comment(style, `reins:end${unended ? UNENDED : ''}`)}\n`.replaceAll(
    '\n',
    lineEnd,
  );

/** `text` is null for a file that does not exist. A new block goes at the end, or above a fence left open. */
export function withBlock(text: string | null, style: Comments, body: string, path: string): string {
  if (text === null) return render(style, body, false, '\n');
  const block = findBlock(text, style, path);
  if (block?.body === body) return text;
  if (block) {
    const lineEnd = lineEndOf(text.slice(block.start));
    return text.slice(0, block.start) + render(style, body, block.unended, lineEnd) + text.slice(block.end);
  }
  const lineEnd = lineEndOf(text);
  const fence = style === 'html' ? openFence(text) : undefined;
  if (fence !== undefined)
    return text.slice(0, fence) + lineEnd + render(style, body, false, lineEnd) + text.slice(fence);
  const unended = text !== '' && !text.endsWith('\n');
  return text + lineEnd.repeat(unended ? 2 : 1) + render(style, body, unended, lineEnd);
}

/** Null if the file was made for the block and holds nothing else. */
export function withoutBlock(text: string, style: Comments, path: string): string | null {
  const block = findBlock(text, style, path);
  if (!block) return text;
  const lineEnd = lineEndOf(text.slice(block.start));
  const after = text.slice(block.end);
  let before = text.slice(0, block.start);
  if (!before && !after) return null;
  const separated = before === lineEnd || before.endsWith(`\n${lineEnd}`);
  if (separated) before = before.slice(0, -lineEnd.length);
  if (separated && block.unended && !after && before.endsWith(lineEnd)) before = before.slice(0, -lineEnd.length);
  return before + after;
}
