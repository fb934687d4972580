import type { Category, Finding } from './finding.ts';
import type { StoredFinding } from './finding-log.ts';

/** An agent's finding, in the same form as those that code makes. */
export function fromStored(stored: StoredFinding): Finding {
  const { id, session, project, time, category, severity, title, symptom, cause, rules, proposal, guard } = stored;
  const quoted = stored.evidence.length > 0;
  return {
    id,
    category: category as Category,
    severity,
    title,
    symptom,
    cause,
    rules,
    guard,
    proposal,
    source: quoted ? 'agent' : 'recall',
    confidence: quoted ? 'high' : 'low',
    count: 1,
    projects: [project],
    sessions: session ? [session] : [],
    lastSeen: time,
    evidence: stored.evidence.map((evidence) => ({ session: session ?? '', ...evidence, occurrence: 1 })),
  };
}
