import type { Context } from '../../base/context.ts';
import { shortHash } from '../../base/hash.ts';
import { clipMiddle, oneLine } from '../../base/text.ts';
import type { SessionEvent } from '../../clients/events.ts';
import { eventsOf } from '../../history/events.ts';
import type { Session } from '../../history/session.ts';
import { withoutInjected } from '../detect/spoken.ts';
import { type Bookmark, bookmarkLog } from '../tallies.ts';

/** How much of a message, and of the end of the reply before it, the reader gets. */
const SHOWN = { person: 1500, agent: 240 };

/** One page of the person's messages. */
export interface Batch {
  id: string;
  text: string;
  messages: number;
  bookmarks: Bookmark[];
}

/** Only a record's first line starts at the margin, so that no text can pass for another record. */
function entryOf(message: SessionEvent, reply: SessionEvent | undefined): string {
  const before = reply
    ? `\n  (in reply to the agent's: …${oneLine(withoutInjected(reply.text).slice(-SHOWN.agent))})`
    : '';
  const words = clipMiddle(withoutInjected(message.text).trim(), SHOWN.person).replace(/\s*\n\s*/g, '\n    ');
  return `L${message.line} person: ${words}${before}`;
}

/** A message of the person's, or a reply that they saw. */
export const isTalk = ({ kind, subagent }: SessionEvent): boolean =>
  kind === 'human' || (kind === 'assistant' && !subagent);

async function entriesOf(session: Session): Promise<string[]> {
  const events = await eventsOf(session, isTalk);
  return events.flatMap((event, index) => {
    const previous = events[index - 1];
    return event.kind === 'human' ? entryOf(event, previous?.kind === 'assistant' ? previous : undefined) : [];
  });
}

/** The messages that no agent has answered for yet, newest session first. */
export class Unread {
  readonly warnings: string[];
  readonly #sessions: Session[];
  readonly #through = new Map<string, number>();

  constructor(context: Context, sessions: Session[]) {
    const { entries, warnings } = bookmarkLog(context).read();
    this.warnings = warnings;
    this.#sessions = sessions.filter(({ automated }) => !automated);
    for (const { session, through, answered } of entries)
      if (answered) this.#through.set(session, Math.max(through, this.#through.get(session) ?? 0));
  }

  get count(): number {
    return this.#sessions.reduce((sum, session) => sum + this.#leftIn(session), 0);
  }

  /** Takes the next page of at most `limit` bytes. Null when there is none. */
  async take(limit: number): Promise<Batch | null> {
    const parts: string[] = [];
    const places: Pick<Bookmark, 'session' | 'project' | 'through'>[] = [];
    let [room, messages] = [limit, 0];
    for (const session of this.#sessions.filter((one) => this.#leftIn(one))) {
      const from = this.#through.get(session.id) ?? 0;
      const heading = `\n## Session ${session.id}\n  (in ${oneLine(session.project.name)})`;
      const entries = (await entriesOf(session)).slice(from, session.humanMessages);
      room -= Buffer.byteLength(heading) + 1;
      const taken = entries.filter((entry) => {
        room -= Buffer.byteLength(entry) + 1;
        return room >= 0;
      });
      // A transcript that has just lost its messages must not be offered for ever.
      const through = taken.length === entries.length ? session.humanMessages : from + taken.length;
      this.#through.set(session.id, through);
      if (through > from) places.push({ session: session.id, project: session.project.name, through });
      if (taken.length) parts.push(heading, ...taken);
      messages += taken.length;
      if (room < 0) break;
    }
    const id = shortHash(JSON.stringify(places));
    const bookmarks = places.map((place) => ({ ...place, batch: id, answered: false }));
    return places.length ? { id, text: parts.join('\n').trim(), messages, bookmarks } : null;
  }

  #leftIn({ id, humanMessages }: Session): number {
    return Math.max(0, humanMessages - (this.#through.get(id) ?? 0));
  }
}

/** Notes that a batch was handed out, or with `answered`, that it has been read. */
export function saveBookmarks(context: Context, bookmarks: Bookmark[], answered: boolean): Promise<void> {
  const log = bookmarkLog(context);
  const nameOf = (bookmark: Bookmark): string => `${bookmark.batch} ${bookmark.session} ${bookmark.answered}`;
  return log.locked(() => {
    const known = new Set(log.read().entries.map(nameOf));
    const fresh = bookmarks.map((bookmark) => ({ ...bookmark, answered })).filter((one) => !known.has(nameOf(one)));
    if (fresh.length) log.append(fresh);
  });
}
