import type { Context } from '../../base/context.ts';
import type { Session } from '../../history/session.ts';
import { contradicts } from '../../records/claims/compare.ts';
import { withMemory } from '../../records/memory.ts';
import { isLive, type Note } from '../../records/notes.ts';
import { acceptanceOf, lastSaid, notedAt } from '../../records/precedents.ts';
import type { Proposal } from '../../records/proposals.ts';
import type { Store } from '../../records/staging.ts';
import { guardId } from '../../rules/rule.ts';
import { formsIn } from '../compile/forms.ts';
import { type GuardClaim, type StagedGuards, stageGuards } from '../staging.ts';

/** One false claim of success is a slip. */
const REPEATED = 2;
const BULLET = /^(?:[-*+]|\d+[.)]) +/;

/** A preference, in a note or still waiting. */
interface Stated extends Pick<Proposal, 'body' | 'project' | 'root' | 'evidence' | 'prevalence'> {
  target: string;
  time: number;
  /** Unset for a note. */
  proposal?: Proposal;
}

export interface GuardsFromPreferences extends StagedGuards {
  /** Guards in force that the person has since spoken against, each with those words. */
  outdated: { note: Note; by: string }[];
}

/** A heading, an introduction or a nested item may narrow what follows it, so only a flat list is taken line by line. */
function rulesIn({ body }: Note): string[] {
  const lines = body.split(/\n+/);
  return lines.every((line) => BULLET.test(line))
    ? lines.map((line) => line.replace(BULLET, ''))
    : lines.length > 1
      ? []
      : lines;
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
    .map((proposal): Stated => ({ ...proposal, target: proposal.targetPath, time: lastSaid(proposal), proposal }));
  return [...noted, ...waiting];
}

const overrules = (later: Stated, { body, project, time }: Pick<Stated, 'body' | 'project' | 'time'>): boolean =>
  later.project === project && later.time > time && contradicts(later.body, body);

function claimsOf(stated: Stated, all: Stated[], source: Proposal['source']): GuardClaim[] {
  const { body, project, root, prevalence, evidence, target, proposal } = stated;
  const slip = proposal?.source === 'homework' && evidence.length < REPEATED;
  const forms = formsIn(body).filter(({ rule }) => !(slip && rule.kind === 'verify-claims'));
  if (!forms.length || all.some((other) => overrules(other, stated))) return [];
  const about = { body, source, project, root, prevalence, evidence };
  return forms.map((form) => ({ ...form, ...about, enforces: target }));
}

/** A waiting guard has its preference's latest evidence, and is withdrawn if that has gone or changed. */
function followed(guard: Proposal, claims: GuardClaim[]): Proposal[] {
  const claim = claims.find(
    ({ rule, project, body }) => guardId(rule) === guard.meaning && project === guard.project && body === guard.body,
  );
  if (!claim) return [{ ...guard, status: 'withdrawn' }];
  const { evidence, prevalence } = claim;
  return evidence.length === guard.evidence.length && prevalence.n === guard.prevalence.n
    ? []
    : [{ ...guard, evidence, prevalence }];
}

async function keepUp(
  context: Context,
  proposals: Proposal[],
  claims: GuardClaim[],
  inScope: (proposal: Proposal) => boolean,
): Promise<Proposal[]> {
  const changes = (all: Proposal[]): Proposal[] =>
    all
      .filter((one) => one.status === 'pending' && one.enforces && one.source !== 'efficacy' && inScope(one))
      .flatMap((guard) => followed(guard, claims));
  if (!changes(proposals).length) return proposals;
  return withMemory(context, (memory) => {
    memory.record(changes(memory.proposals));
    return memory.proposals;
  });
}

/** Proposes a guard for each preference that has the form of one: the global ones, and those of `projects` (null for all). */
export async function guardPreferences(
  context: Context,
  store: Store,
  options: { source: 'dream' | 'homework'; projects: string[] | null; sessions: Session[]; room?: number },
): Promise<GuardsFromPreferences> {
  const { source, projects, sessions, room } = options;
  const inScope = ({ project }: { project: string | null }): boolean =>
    project === null || projects === null || projects.includes(project);
  const stated = statedIn(store, context.now()).filter(inScope);
  const claims = stated.flatMap((one) => claimsOf(one, stated, source));

  const proposals = await keepUp(context, store.proposals, claims, inScope);

  const outdated = store.notes.flatMap((note) => {
    if (note.kind !== 'guard' || !isLive(note, context.now()) || !inScope(note)) return [];
    const guard = { ...note, time: notedAt(note, proposals) };
    const later = stated.find((one) => overrules(one, guard) && one.target !== note.target);
    return later ? { note, by: later.body } : [];
  });
  return { ...(await stageGuards(context, claims, { ...store, proposals }, sessions, room)), outdated };
}
