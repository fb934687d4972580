import { oneLine, plain } from '../../base/text.ts';

// Whatever a person or a model wrote goes through one of these, and is then shown by Markdown and never obeyed.
// Little is escaped beyond that, since the file is read as it stands as often as it is rendered.

const ACTIVE = /[\\`*<|~$]|&(?=#?\w+;)|\](?=[([:])|(?<![A-Za-z\d])_|_(?![A-Za-z\d])/g;
/** A code span shows what it holds. It is kept unless an address, a table's bar or a link's label could break it open. */
const SPAN_OR_ACTIVE = new RegExp(`(?<=(?:^| )\\(?)\`(?![^\`]*\\]:)[^\`|]+\`(?=$|[ .,;:)'!?])|${ACTIVE.source}`, 'g');
const BLOCK_START = /^(\d+(?=[.)](?: |$)))?([#>+=.)-])/;

/** Text for within a line. */
export const prose = (text: string): string =>
  oneLine(plain(text)).replace(SPAN_OR_ACTIVE, (found) => (found.length > 1 ? found : `\\${found}`));

/** Text that starts a line. */
export const paragraph = (text: string): string => prose(text).replace(BLOCK_START, '$1\\$2');

/** A block quote, which keeps the text's paragraphs. */
export const quoted = (text: string, margin = ''): string =>
  text
    .split(/\n\s*\n/)
    .map((part) => `${margin}> ${paragraph(part)}`)
    .join(`\n${margin}>\n`);

const fenceFor = (text: string, shortest: number): string =>
  '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), shortest));

export function code(text: string): string {
  const line = oneLine(plain(text));
  const fence = fenceFor(line, 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `\`${line}\``;
}

/** An indented block cannot be closed from within, and none of its lines can pass for a heading. */
export const codeBlock = (text: string): string => plain(text).trimEnd().replace(/^/gm, '    ');

/** A longer text, with its paragraphs and its fenced code. */
export function passage(text: string): string {
  const parts = text.split(/^```\w*\n([\s\S]*?)^```$/m);
  return joined(parts.flatMap((part, at) => (at % 2 ? codeBlock(part) : part.split(/\n\s*\n/).map(paragraph))));
}

/** The cells are Markdown already. */
export const grid = (heading: string[], rows: string[][]): string =>
  [heading, heading.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');

export const joined = (blocks: string[]): string => blocks.filter(Boolean).join('\n\n');

export const document = (blocks: string[]): string => `${joined(blocks)}\n`;
