import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../base/context.ts';
import { isSystemError } from '../base/errors.ts';
import { readOptional, writeAtomic } from '../base/files.ts';
import { cacheHome } from '../base/locations.ts';
import { buildId } from '../base/package.ts';
import type { Located } from '../history/events.ts';
import type { History } from '../history/history.ts';
import type { Session } from '../history/session.ts';
import { isCounted, ownersOf } from '../history/window.ts';
import { DIGEST_NAME, isStumble, type Mishap, type Statement } from './digested.ts';
import { type Tally, tallyLog } from './tallies.ts';

export interface Observed {
  /** Every session that counts. */
  sessions: Session[];
  /** These have only the sessions with something in them. A subagent's mishaps are its parent's. */
  statements: Map<Session, Located<Statement>[]>;
  mishaps: Map<Session, Located<Mishap>[]>;
}

export function observe(history: History): Observed {
  const observed: Observed = {
    sessions: history.sessions.filter(isCounted),
    statements: new Map(),
    mishaps: new Map(),
  };
  const ownerOf = ownersOf(history.sessions);
  const add = <Item>(lists: Map<Session, Item[]>, session: Session, item: Item): void => {
    if (!lists.get(session)?.push(item)) lists.set(session, [item]);
  };
  history.digested<Statement | Mishap>(DIGEST_NAME, history.sessions).forEach((items, session) => {
    const owner = items.length ? ownerOf(session) : undefined;
    if (!owner) return;
    for (const item of items) {
      if ('instruction' in item) add(observed.statements, owner, item);
      else add(observed.mishaps, owner, item);
    }
  });
  return observed;
}

function tallyOf({ id, client, model, project, started, ended }: Session, mishaps: Mishap[]): Tally {
  const failures = new Map<string, number>();
  const blocked = new Map<string, number>();
  for (const mishap of mishaps) {
    const [counts, name] = isStumble(mishap) ? [failures, mishap.key] : [blocked, mishap.blocked];
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const counted = { failures: Object.fromEntries(failures), blocked: Object.fromEntries(blocked) };
  return { session: id, client, model, project: project.name, started, ended, ...counted };
}

/** There are thousands to check on every run, and nearly all are. */
function isCurrent({ ended, project, failures, blocked }: Tally, session: Session, mishaps: Mishap[]): boolean {
  let counted = 0;
  for (const key in failures) counted += failures[key] ?? 0;
  for (const command in blocked) counted += blocked[command] ?? 0;
  return (
    ended === session.ended &&
    project === session.project.name &&
    counted === mishaps.length &&
    mishaps.every((mishap) => !isStumble(mishap) || mishap.key in failures)
  );
}

/** Brings the kept counts up to date, and returns all of them, including those of transcripts that are gone. */
export function keepTallies(
  context: Context,
  { sessions, mishaps }: Observed,
): Promise<{ tallies: Tally[]; warnings: string[] }> {
  const log = tallyLog(context);
  return log.locked(() => {
    const { entries, warnings } = log.read();
    const kept = new Map<string, Tally>();
    for (const tally of entries) kept.set(tally.session, tally);
    const changed: Tally[] = [];
    for (const session of sessions) {
      const items = mishaps.get(session) ?? [];
      const earlier = kept.get(session.id);
      if (earlier && isCurrent(earlier, session, items)) continue;
      const tally = tallyOf(session, items);
      kept.set(session.id, tally);
      changed.push(tally);
    }
    if (changed.length) log.append(changed);
    return { tallies: [...kept.values()], warnings };
  });
}

/** Changes whenever a session does, or the log. */
function stampOf(context: Context, { sessions, mishaps }: Observed): string {
  const log = statSync(tallyLog(context).path, { throwIfNoEntry: false });
  let sum = 0;
  for (const { ended, events, project } of sessions) sum = (sum * 31 + ended + events + project.name.length) % 2 ** 47;
  const found = [...mishaps.values()].reduce((count, { length }) => count + length, 0);
  return [buildId(), log?.ino, log?.size, sessions.length, sum, found].join(' ');
}

/** The same for a caller that needs no counts back. The log is long, so it is not read if nothing has changed. */
export async function refreshTallies(context: Context, observed: Observed): Promise<string[]> {
  const path = join(cacheHome(context), 'tallies.stamp');
  if (readOptional(path) === stampOf(context, observed)) return [];
  const { warnings } = await keepTallies(context, observed);
  try {
    if (!warnings.length) writeAtomic(path, stampOf(context, observed));
  } catch (error) {
    if (!isSystemError(error)) throw error; // A cache that cannot be written only costs time.
  }
  return warnings;
}
