import { posix } from 'node:path';
import type { Context } from '../base/context.ts';
import type { Session } from '../history/session.ts';
import { withMemory } from '../records/memory.ts';
import { isExpired, type Note, privateFolder } from '../records/notes.ts';
import { ABSENT, type Backtest, newProposal, type Proposal } from '../records/proposals.ts';
import { type Store, slugOf } from '../records/staging.ts';
import { guardId, type Rule, ruleIn } from '../rules/rule.ts';

/** A rule that might be worth enforcing. */
export interface GuardClaim
  extends Pick<Proposal, 'body' | 'source' | 'project' | 'root' | 'evidence' | 'prevalence' | 'enforces'> {
  rule: Rule;
  /** Commands that it must let through. */
  allows?: string[];
  /** It rests on the command never working, which history may disprove. */
  alwaysFails?: boolean;
}

export interface StagedGuards {
  staged: Proposal[];
  waiting: Proposal[];
}

/** What has already become of a rule. */
type Precedent = { fate: 'rejected' | 'waiting'; proposal: Proposal } | { fate: 'known'; note?: Note };

const reaches = (scope: string | null, project: string | null): boolean => scope === null || scope === project;

/** Whether the first rule plainly stops all that the second does. */
const covers = (a: Rule, b: Rule): boolean =>
  guardId(a) === guardId(b) ||
  (a.kind === 'deny-command' && b.kind === 'deny-command' && b.command.startsWith(`${a.command} `));

export function ruleOf({ fields, fault }: Pick<Note, 'fields' | 'fault'>): Rule | undefined {
  const read = fault ? null : ruleIn(fields);
  return read && 'rule' in read ? read.rule : undefined;
}

/** Whoever proposes a guard by hand means that very rule, whatever became of it or of others like it. */
export function precedentOf(claim: GuardClaim, { proposals, notes }: Store, now: number): Precedent | null {
  const { rule, project } = claim;
  const manual = claim.source === 'manual';
  const id = guardId(rule);
  const has = (other?: Rule): boolean => other !== undefined && (manual ? guardId(other) === id : covers(other, rule));
  const having = (status: Proposal['status']): Proposal[] =>
    proposals.filter((one) => one.kind === 'guard' && one.status === status);

  const rejected = having('rejected').find(
    (one) =>
      (reaches(one.project, project) || (project === null && !manual)) &&
      (one.meaning === id || has(one.rule) || (!manual && one.rule && covers(rule, one.rule))),
  );
  if (rejected) return { fate: 'rejected', proposal: rejected };
  const note = notes.find(
    (one) => reaches(one.project, project) && has(ruleOf(one)) && !(manual && isExpired(one, now)),
  );
  if (note) return { fate: 'known', note };
  if (
    !manual &&
    having('accepted').some((one) => reaches((one.decision?.note ?? one).project, project) && has(one.rule))
  )
    return { fate: 'known' };
  const waiting = having('pending').find((one) => reaches(one.project, project) && has(one.rule));
  return waiting ? { fate: 'waiting', proposal: waiting } : null;
}

function proposalOf(claim: GuardClaim, backtest: Backtest, notes: Note[], now: number): Proposal {
  const { rule, body, source, project, root, evidence, prevalence, enforces } = claim;
  const meaning = guardId(rule);
  const stem = posix.join(privateFolder(project), `guard-${slugOf(body)}-${meaning.slice(2)}`);
  // An expired guard keeps its file.
  let targetPath = `${stem}.md`;
  for (let count = 2; notes.some(({ target }) => target === targetPath); count++) targetPath = `${stem}-${count}.md`;
  const about = { body, meaning, project, root, source, prevalence, evidence, rule, enforces, backtest };
  return newProposal({ kind: 'guard', action: 'create', targetPath, baseHash: ABSENT, ...about }, now);
}

/** Backtests the claims and files them. Each takes the place of those that wait with its rule in its scope. */
export async function fileGuards(
  context: Context,
  claims: GuardClaim[],
  notes: Note[],
  sessions: Session[],
): Promise<Proposal[]> {
  if (!claims.length) return [];
  const tried = await (await import('./backtest/backtest.ts')).backtest(context, sessions, claims);
  return withMemory(context, (memory) => {
    const now = context.now();
    const filed: Proposal[] = [];
    for (const [claim, backtest] of tried) {
      // The lock was not held while history was read.
      const { proposals } = memory;
      const fate = precedentOf(claim, { proposals, notes }, now)?.fate;
      if (fate && !(fate === 'waiting' && claim.source === 'manual')) continue;
      const proposal = proposalOf(claim, backtest, notes, now);
      const twins = proposals.filter(
        ({ id, status, meaning, project }) =>
          status === 'pending' && meaning === proposal.meaning && id !== proposal.id && reaches(claim.project, project),
      );
      memory.record([proposal, ...twins.map((twin): Proposal => ({ ...twin, status: 'withdrawn' }))]);
      filed.push(proposal);
    }
    return filed;
  });
}

/** Files the claims that are new, as far as there is room. History is read only if there is one. */
export async function stageGuards(
  context: Context,
  claims: GuardClaim[],
  store: Store,
  sessions: Session[],
  room = Infinity,
): Promise<StagedGuards> {
  const waiting = new Set<Proposal>();
  const fresh: GuardClaim[] = [];
  for (const claim of claims.toSorted((a, b) => Number(b.project === null) - Number(a.project === null))) {
    const precedent = precedentOf(claim, store, context.now());
    if (precedent?.fate === 'waiting') waiting.add(precedent.proposal);
    else if (
      !precedent &&
      !fresh.some(({ rule, project }) => reaches(project, claim.project) && covers(rule, claim.rule))
    )
      fresh.push(claim);
  }
  const chosen = fresh.sort((a, b) => b.evidence.length - a.evidence.length).slice(0, Math.max(0, room - waiting.size));
  return { staged: await fileGuards(context, chosen, store.notes, sessions), waiting: [...waiting] };
}
