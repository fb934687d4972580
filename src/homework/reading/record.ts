import type { Context } from '../../base/context.ts';
import type { Project } from '../../base/project.ts';
import { eventsOf } from '../../history/events.ts';
import type { Session } from '../../history/session.ts';
import { findingLog, type StoredFinding } from '../../records/findings.ts';
import { readRules } from '../rules.ts';
import type { SessionRecord } from './verify.ts';

/** Without a session there is nothing to quote, so only recall can pass. */
export async function recordOf(session: Session | undefined, here: Project, now: number): Promise<SessionRecord> {
  const project = session?.project ?? here;
  const root = project.name === here.name ? here.root : project.root;
  return {
    session: session?.id ?? null,
    project: project.name,
    time: session?.ended ?? now,
    events: session ? await eventsOf(session) : [],
    rules: root ? readRules(root) : [],
  };
}

export async function keepFindings(context: Context, findings: StoredFinding[]): Promise<void> {
  const log = findingLog(context);
  await log.locked(() => {
    const known = new Map(
      log.read().entries.map((entry) => [entry.id, JSON.stringify({ ...entry, v: undefined, time: undefined })]),
    );
    const fresh = findings.filter(
      (finding) => known.get(finding.id) !== JSON.stringify({ ...finding, time: undefined }),
    );
    if (fresh.length) log.append(fresh);
  });
}
