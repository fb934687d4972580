import { clip, clipMiddle } from '../../base/text.ts';
import type { SessionEvent } from '../../clients/events.ts';
import { labelOf } from '../../history/describe.ts';
import type { Citation } from '../../instructions/rulebook.ts';

/** How much of each kind of text the reader gets. */
const SHOWN = { person: 3000, agent: 2000, call: 400, added: 500, output: 400 };

/** Only a record's first line starts at the margin, so that no text can pass for another record. */
const hanging = (text: string): string => text.replace(/\n+/g, '\n    ');

/** One event, for an agent to read and to quote from. */
export function condense(event: SessionEvent): string {
  const head = `L${event.line} ${labelOf(event)}`;
  if (event.kind === 'tool') {
    const added = event.added ? `\nadded: ${clip(event.added, SHOWN.added)}` : '';
    const output = event.output ? `\noutput: ${clipMiddle(event.output, SHOWN.output)}` : '';
    const error = event.error && !output.includes(event.error) ? `\nerror: ${event.error}` : '';
    return hanging(`${head}: ${clip(event.text, SHOWN.call)}${added}${error}${output}`);
  }
  const reason =
    event.kind === 'denial' && event.by !== 'human'
      ? event.reason
      : event.kind === 'assistant' && event.stopBlocked?.reason;
  const limit = event.kind === 'human' ? SHOWN.person : event.kind === 'assistant' ? SHOWN.agent : SHOWN.call;
  return hanging(
    `${head}${event.text && ': '}${clipMiddle(event.text, limit)}${reason ? `\nblocked: ${clip(reason, SHOWN.output)}` : ''}`,
  );
}

export const ruleLine = ({ id, file, text }: Citation): string => `${id} (${file}) ${text}`;

/** Packs whole entries into pages of at most `limit` bytes. */
export function paginate(entries: string[], limit: number): string[] {
  const pages: string[][] = [];
  let room = 0;
  for (const entry of entries) {
    const size = Buffer.byteLength(entry) + 1;
    if (size > room) {
      pages.push([]);
      room = limit;
    }
    pages.at(-1)?.push(entry);
    room -= size;
  }
  return pages.map((page) => page.join('\n'));
}
