import { posix } from 'node:path';
import type { Context } from '../../base/context.ts';
import { contradicts } from '../../language/claims/compare.ts';
import { withMemory } from '../../notes/memory.ts';
import { isLive, type Note } from '../../notes/notes.ts';
import { acceptanceOf, lastSaid, notedAt } from '../../notes/precedents.ts';
import type { Proposal } from '../../notes/proposals.ts';
import type { Store } from '../../notes/staging.ts';
import { checksIn } from '../compile/compile.ts';
import type { GuardClaim } from '../staging.ts';
import type { Outdated } from './written.ts';

const BULLET = /^(?:[-*+]|\d+[.)]) +/;

/** A preference, in a note or still waiting. */
interface Stated extends Pick<Proposal, 'body' | 'project' | 'root' | 'evidence' | 'prevalence'> {
  target: string;
  time: number;
}

/** A heading, an introduction or a nested item may narrow what follows it, so only a flat list is taken line by line. */
function rulesIn({ body }: Note): string[] {
  const lines = body.split(/\n+/);
  if (lines.every((line) => BULLET.test(line))) return lines.map((line) => line.replace(BULLET, ''));
  return lines.length > 1 ? [] : lines;
}

function statedIn({ proposals, notes }: Store, now: number): Stated[] {
  const noted = notes.flatMap((note) => {
    if (note.kind !== 'preference' || !isLive(note, now)) return [];
    const { evidence = [], prevalence = { k: 0, n: 0 }, root = note.root } = acceptanceOf(note, proposals) ?? {};
    const about = { project: note.project, root, evidence, prevalence, target: note.target };
    return rulesIn(note).map((body): Stated => ({ ...about, body, time: notedAt(note, proposals) }));
  });
  const waiting = proposals
    .filter(({ kind, status, body }) => kind === 'preference' && status === 'pending' && !body.includes('\n'))
    .map((proposal): Stated => ({ ...proposal, target: proposal.targetPath, time: lastSaid(proposal) }));
  return [...noted, ...waiting];
}

const overrules = (later: Stated, { body, project, time }: Pick<Stated, 'body' | 'project' | 'time'>): boolean =>
  later.project === project && later.time > time && contradicts(later.body, body);

function claimsOf(
  { body, project, root, prevalence, evidence, target }: Stated,
  source: Proposal['source'],
): GuardClaim[] {
  return checksIn(body).map((check) => ({
    ...check,
    body,
    source,
    project,
    root,
    prevalence,
    evidence,
    enforces: target,
  }));
}

/** A waiting guard has its preference's latest evidence, and is withdrawn if that has gone or changed. */
function followed(guard: Proposal, standing: Stated[]): Proposal[] {
  const stated = standing.find(({ project, body }) => project === guard.project && body === guard.body);
  if (!stated) return [{ ...guard, status: 'withdrawn' }];
  const { evidence, prevalence } = stated;
  return evidence.length === guard.evidence.length && prevalence.n === guard.prevalence.n
    ? []
    : [{ ...guard, evidence, prevalence }];
}

async function keepUp(
  context: Context,
  proposals: Proposal[],
  standing: Stated[],
  inScope: (proposal: Proposal) => boolean,
): Promise<void> {
  const isOfPreference = ({ enforces }: Proposal): boolean =>
    enforces !== undefined && !posix.basename(enforces).startsWith('failure');
  const changes = (all: Proposal[]): Proposal[] =>
    all
      .filter((one) => one.status === 'pending' && isOfPreference(one) && inScope(one))
      .flatMap((guard) => followed(guard, standing));
  if (changes(proposals).length) await withMemory(context, (memory) => memory.record(changes(memory.proposals)));
}

/**
 * A guard for each preference that has the form of one: the global ones, and those of `projects` (null for all). The
 * guards that wait are brought up to date on the way.
 */
export async function guardsFromPreferences(
  context: Context,
  store: Store,
  source: 'dream' | 'homework',
  projects: string[] | null,
): Promise<{ claims: GuardClaim[]; outdated: Outdated[] }> {
  const inScope = ({ project }: { project: string | null }): boolean =>
    project === null || projects === null || projects.includes(project);
  const stated = statedIn(store, context.now()).filter(inScope);
  const standing = stated.filter((one) => !stated.some((other) => overrules(other, one)));
  await keepUp(context, store.proposals, standing, inScope);

  const outdated = store.notes.flatMap((note): Outdated | [] => {
    if (note.kind !== 'guard' || !isLive(note, context.now()) || !inScope(note)) return [];
    const guard = { ...note, time: notedAt(note, store.proposals) };
    const later = stated.find((one) => overrules(one, guard) && one.target !== note.target);
    return later ? { note, why: `This guard goes against your later "${later.body}"` } : [];
  });
  return { claims: standing.flatMap((one) => claimsOf(one, source)), outdated };
}
