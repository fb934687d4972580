import type { Context } from '../../base/context.ts';
import type { Session } from '../../history/session.ts';
import { type Bookmark, bookmarkLog } from '../tallies.ts';

/** What agents have already answered for, to `dream` or to `homework`. */
export class ReadSoFar {
  readonly warnings: string[];
  readonly #sessions = new Map<string, { through: number; reviewed: number; lines: Set<number> }>();

  constructor(context: Context) {
    const { entries, warnings } = bookmarkLog(context).read();
    this.warnings = warnings;
    for (const { session, through, lines = [], reviewed = 0, answered } of entries) {
      if (!answered) continue;
      const known = this.#sessions.get(session) ?? { through: 0, reviewed: 0, lines: new Set() };
      known.through = Math.max(known.through, through);
      known.reviewed = Math.max(known.reviewed, reviewed);
      for (const line of lines) known.lines.add(line);
      this.#sessions.set(session, known);
    }
  }

  /** Whether a message has been read for its lessons. `nth` is how many came before it. */
  has({ id }: Pick<Session, 'id'>, line: number, nth = Infinity): boolean {
    const known = this.#sessions.get(id);
    return known !== undefined && (nth < known.through || line <= known.reviewed || known.lines.has(line));
  }

  /** The last line of a session that has been read whole, with the agent's calls. */
  reviewedTo({ id }: Pick<Session, 'id'>): number {
    return this.#sessions.get(id)?.reviewed ?? 0;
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

/** Notes that a session has been read whole, up to the last of these events. */
export function markReviewed(context: Context, { id, project }: Session, events: { line: number }[]): Promise<void> {
  const reviewed = events.reduce((last, { line }) => Math.max(last, line), 0);
  const bookmark = { session: id, project: project.name, through: 0, reviewed, batch: `L${reviewed}`, answered: true };
  return saveBookmarks(context, [bookmark], true);
}
