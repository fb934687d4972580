import type { Context } from '../base/context.ts';
import type { Located } from '../history/events.ts';
import type { History } from '../history/history.ts';
import type { Session } from '../history/session.ts';
import { type Tally, tallyLog } from '../records/tallies.ts';
import { isCounted } from '../records/window.ts';
import { FAILURES, isStumble, type Mishap } from './digested.ts';

/** The mishaps of every session that counts, with those of its subagents. */
export function mishapsIn(history: History): Map<Session, Located<Mishap>[]> {
  const mishaps = history.digested<Mishap>(FAILURES, history.sessions.filter(isCounted));
  const subagents = history.sessions.filter(({ mode }) => mode === 'subagent');
  let byId: Map<string, Session> | undefined;
  history.digested<Mishap>(FAILURES, subagents).forEach((items, subagent) => {
    if (!items.length) return;
    byId ??= new Map(history.sessions.map((session) => [session.id, session]));
    let owner: Session | undefined = subagent;
    // The bound stops a transcript that names itself as its own ancestor.
    for (let depth = 0; owner?.mode === 'subagent' && depth < 20; depth++) owner = byId.get(owner.parent ?? '');
    if (owner) mishaps.get(owner)?.push(...items);
  });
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
  mishaps: Map<Session, Mishap[]>,
): Promise<{ tallies: Tally[]; warnings: string[] }> {
  const log = tallyLog(context);
  return log.locked(() => {
    const { entries, warnings } = log.read();
    const kept = new Map<string, Tally>();
    for (const tally of entries) kept.set(tally.session, tally);
    const changed: Tally[] = [];
    mishaps.forEach((items, session) => {
      const earlier = kept.get(session.id);
      if (earlier && isCurrent(earlier, session, items)) return;
      const tally = tallyOf(session, items);
      kept.set(session.id, tally);
      changed.push(tally);
    });
    if (changed.length) log.append(changed);
    return { tallies: [...kept.values()], warnings };
  });
}
