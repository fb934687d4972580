import { brief, clip, clipMiddle } from '../../base/text.ts';
import type { SessionEvent, ToolEvent } from '../../clients/events.ts';
import { labelOf } from '../../history/describe.ts';
import type { Citation } from '../../instructions/rulebook.ts';
import { subjectsOf } from '../../language/asks/subjects.ts';
import { withoutPastes } from '../../memory/detect/spoken.ts';

/** How much of each kind of text the reader gets. */
const SHOWN = { human: 2000, reread: 240, assistant: 1200, call: 300, added: 400, output: 300, looks: 300 };
/** With more, the rules that the session has most to do with are given. */
const RULE_BYTES = 6000;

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

function wordsOf({ kind, text, line }: SessionEvent, wasRead: (line: number) => boolean): string {
  if (kind === 'human') return clipMiddle(withoutPastes(text), wasRead(line) ? SHOWN.reread : SHOWN.human);
  return clipMiddle(text, kind === 'assistant' ? SHOWN.assistant : SHOWN.call);
}

function condense(event: SessionEvent, wasRead: (line: number) => boolean): string {
  const head = `L${event.line} ${labelOf(event)}`;
  if (event.kind === 'tool') return hanging(head + callText(event));
  const reason = blockReason(event);
  const blocked = reason ? `\nblocked: ${clip(reason, SHOWN.output)}` : '';
  return hanging(`${head}${event.text && ': '}${wordsOf(event, wasRead)}${blocked}`);
}

const isLook = (event: SessionEvent | undefined): boolean =>
  event?.kind === 'tool' &&
  event.outcome === 'ok' &&
  (event.action === 'read' || event.viewing === true) &&
  !event.readsSecrets;

/** A session for an agent to read and to quote from. Calls that only looked share a line, and what `dream` had read is cut short. */
export function recordsOf(events: SessionEvent[], wasRead: (line: number) => boolean): string[] {
  const runs: SessionEvent[][] = [];
  for (const [index, event] of events.entries()) {
    if (isLook(event) && isLook(events[index - 1])) runs.at(-1)?.push(event);
    else runs.push([event]);
  }
  return runs.map(([first, ...more]) => {
    const record = condense(first as SessionEvent, wasRead);
    const others = more.map(({ text }) => brief(text.replace(/^\S*\//, ''), 40)).join(', ');
    return more.length ? `${record}\n    and ${more.length} more looks: ${clip(others, SHOWN.looks)}` : record;
  });
}

export const ruleLine = ({ id, file, text }: Citation): string => `${id} (${file}) ${text}`;

/** The rules that fit, in their own order. */
export function rulesFor(rules: Citation[], events: SessionEvent[]): Citation[] {
  const touched = new Set(events.flatMap(({ text }) => subjectsOf(clip(text, SHOWN.call))));
  const rated = rules.map((rule) => {
    const subjects = subjectsOf(rule.text);
    return { rule, bearing: subjects.filter((subject) => touched.has(subject)).length / (subjects.length + 1) };
  });
  const chosen = new Set<Citation>();
  let room = RULE_BYTES;
  for (const { rule } of rated.sort((a, b) => b.bearing - a.bearing)) {
    room -= Buffer.byteLength(ruleLine(rule)) + 1;
    if (room >= 0) chosen.add(rule);
  }
  return rules.filter((rule) => chosen.has(rule));
}
