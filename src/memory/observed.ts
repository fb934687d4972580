import type { Context } from '../base/context.ts';
import type { Located } from '../history/events.ts';
import type { History } from '../history/history.ts';
import type { Session } from '../history/session.ts';
import { type Tally, tallyLog } from '../records/tallies.ts';
import { isCounted } from '../records/window.ts';
import { FAILURES, isStumble, type Mishap } from './digested.ts';

/** The mishaps of every session that counts, with those of its subagents. */
export function mishapsIn(history: History): Map<Session, Located<Mishap>[]> {
  const byId = new Map(history.sessions.map((session) => [session.id, session]));
  const mishaps = new Map(history.sessions.filter(isCounted).map((session) => [session, [] as Located<Mishap>[]]));
  for (const [session, items] of history.digested<Mishap>(FAILURES, history.sessions)) {
    let owner: Session | undefined = session;
    // The bound stops a transcript that names itself as its own ancestor.
    for (let depth = 0; owner?.mode === 'subagent' && depth < 20; depth++) owner = byId.get(owner.parent ?? '');
    if (owner) mishaps.get(owner)?.push(...items);
  }
  return mishaps;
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

const sameCounts = (a: Record<string, number>, b: Record<string, number>): boolean =>
  Object.keys(a).length === Object.keys(b).length && Object.keys(a).every((key) => a[key] === b[key]);

const sameTally = (a: Tally, b: Tally): boolean =>
  a.ended === b.ended &&
  a.project === b.project &&
  sameCounts(a.failures, b.failures) &&
  sameCounts(a.blocked, b.blocked);

/** Brings the kept counts up to date, and returns all of them, including those of transcripts that are gone. */
export function keepTallies(
  context: Context,
  mishaps: Map<Session, Mishap[]>,
): Promise<{ tallies: Tally[]; warnings: string[] }> {
  const log = tallyLog(context);
  return log.locked(() => {
    const { entries, warnings } = log.read();
    const kept = new Map(entries.map((tally) => [tally.session, tally]));
    const changed = [...mishaps].flatMap(([session, items]) => {
      const [earlier, tally] = [kept.get(session.id), tallyOf(session, items)];
      kept.set(session.id, tally);
      return earlier && sameTally(earlier, tally) ? [] : tally;
    });
    if (changed.length) log.append(changed);
    return { tallies: [...kept.values()], warnings };
  });
}
