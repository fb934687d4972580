import { clip, clipMiddle } from '../../base/text.ts';
import type { SessionEvent, ToolEvent } from '../../clients/events.ts';
import { labelOf } from '../../history/describe.ts';
import type { Citation } from '../../instructions/rulebook.ts';

/** How much of each kind of text the reader gets. */
const SHOWN = { human: 3000, assistant: 2000, call: 400, added: 500, output: 400 };

/** Only a record's first line starts at the margin, so that no text can pass for another record. */
const hanging = (text: string): string => text.replace(/\n+/g, '\n    ');

function callText({ text, added, output, error }: ToolEvent): string {
  const printed = output ? `\noutput: ${clipMiddle(output, SHOWN.output)}` : '';
  return [
    `: ${clip(text, SHOWN.call)}`,
    added ? `\nadded: ${clip(added, SHOWN.added)}` : '',
    error && !printed.includes(error) ? `\nerror: ${error}` : '',
    printed,
  ].join('');
}

/** What a hook or the client said when it stopped the agent. */
function blockReason(event: SessionEvent): string | undefined {
  if (event.kind === 'assistant') return event.stopBlocked?.reason;
  return event.kind === 'denial' && event.by !== 'human' ? event.reason : undefined;
}

/** One event, for an agent to read and to quote from. */
export function condense(event: SessionEvent): string {
  const head = `L${event.line} ${labelOf(event)}`;
  if (event.kind === 'tool') return hanging(head + callText(event));
  const limit = event.kind === 'human' || event.kind === 'assistant' ? SHOWN[event.kind] : SHOWN.call;
  const reason = blockReason(event);
  const blocked = reason ? `\nblocked: ${clip(reason, SHOWN.output)}` : '';
  return hanging(`${head}${event.text && ': '}${clipMiddle(event.text, limit)}${blocked}`);
}

export const ruleLine = ({ id, file, text }: Citation): string => `${id} (${file}) ${text}`;
