import { posix } from 'node:path';
import type { Context } from '../base/context.ts';
import type { Session } from '../history/session.ts';
import { readMemory, withMemory } from '../notes/memory.ts';
import { isExpired, type Note, privateFolder } from '../notes/notes.ts';
import {
  ABSENT,
  type Backtest,
  hashOf,
  newProposal,
  type Proposal,
  settledFor,
  strongestFirst,
} from '../notes/proposals.ts';
import { type Store, slugOf } from '../notes/staging.ts';
import { ruleIn } from '../rules/fields.ts';
import { describeRule, guardId, isAboutEnding, type Rule } from '../rules/rule.ts';
import { forbids } from './examples.ts';
import { conflictOver, covers } from './overlap.ts';

const OFTEN = { times: 2, share: 1 / 3 };

/** A rule that might be worth enforcing. */
export interface GuardClaim
  extends Pick<Proposal, 'body' | 'source' | 'project' | 'root' | 'evidence' | 'prevalence' | 'enforces' | 'written'> {
  rule: Rule;
  /** Commands that it must let through. */
  allows?: string[];
  /** It rests on the command never working, which history may disprove. */
  alwaysFails?: boolean;
  /** The guard that it takes the place of. */
  replaces?: Note;
}

export interface StagedGuards {
  staged: Proposal[];
  waiting: Proposal[];
}

/** What has already become of a rule. */
export type Precedent = { fate: 'rejected' | 'waiting'; proposal: Proposal } | { fate: 'known'; note?: Note };

const reaches = (scope: string | null, project: string | null): boolean => scope === null || scope === project;

export function ruleOf({ fields, fault }: Pick<Note, 'fields' | 'fault'>): Rule | undefined {
  const read = fault ? null : ruleIn(fields);
  return read && 'rule' in read ? read.rule : undefined;
}

/** Whoever proposes a guard by hand means that very rule, whatever became of it or of others like it. */
export function precedentOf(claim: GuardClaim, { proposals, notes }: Store, now: number): Precedent | null {
  const { rule, project } = claim;
  const manual = claim.source === 'manual';
  const id = guardId(rule);
  // A guard that went, or made way, because its line did comes back with the line.
  const followedLine = (one: Proposal): boolean =>
    one.status === 'accepted' && one.source === 'dream' && one.action !== 'create';
  const retired = proposals.filter(followedLine).map(({ targetPath }) => targetPath);
  const mayReturn =
    manual ||
    (claim.written !== undefined &&
      proposals.some(
        (one) =>
          one.written && one.rule && covers(one.rule, rule) && retired.includes(one.decision?.note?.target ?? ''),
      ));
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
    (one) =>
      one.path !== claim.replaces?.path &&
      reaches(one.project, project) &&
      has(ruleOf(one)) &&
      !(mayReturn && isExpired(one, now)),
  );
  if (note) return { fate: 'known', note };
  if (
    !mayReturn &&
    !claim.replaces &&
    having('accepted').some((one) => reaches(settledFor(one), project) && has(one.rule))
  )
    return { fate: 'known' };
  const waiting = having('pending').find((one) => reaches(one.project, project) && has(one.rule));
  return waiting ? { fate: 'waiting', proposal: waiting } : null;
}

/** A rule that the person often wanted broken asks them, and does not refuse. */
function softened({ rule, source }: GuardClaim, { matches, wanted }: Backtest): Rule {
  const isOften = wanted >= OFTEN.times && wanted >= matches * OFTEN.share;
  return isOften && source !== 'manual' && !rule.action && !isAboutEnding(rule) ? { ...rule, action: 'ask' } : rule;
}

function proposalOf(claim: GuardClaim, backtest: Backtest | undefined, notes: Note[], now: number): Proposal {
  const { body, source, project, root, evidence, prevalence, enforces, written, replaces } = claim;
  const rule = backtest ? softened(claim, backtest) : claim.rule;
  const meaning = guardId(rule);
  const about = {
    kind: 'guard' as const,
    body,
    meaning,
    project,
    root,
    source,
    prevalence,
    evidence,
    rule,
    enforces,
    written,
    backtest,
  };
  if (replaces) {
    const { target, text } = replaces;
    const place = {
      targetPath: target,
      baseHash: hashOf(text),
      project: replaces.project,
      root: replaces.root ?? root,
    };
    return newProposal({ ...about, action: 'supersede', ...place, replaces: { target, body: replaces.body } }, now);
  }
  const stem = posix.join(privateFolder(project), `guard-${slugOf(body)}-${meaning.slice(2)}`);
  // An expired guard keeps its file.
  let targetPath = `${stem}.md`;
  for (let count = 2; notes.some(({ target }) => target === targetPath); count++) targetPath = `${stem}-${count}.md`;
  return newProposal({ ...about, action: 'create', targetPath, baseHash: ABSENT }, now);
}

/** A proposal for each claim, with its backtest. One is left out if it would stop a "failing" command that works. */
async function tried(
  context: Context,
  claims: GuardClaim[],
  notes: Note[],
  sessions: Session[] | null,
): Promise<[GuardClaim, Proposal][]> {
  if (!sessions) return claims.map((claim) => [claim, proposalOf(claim, undefined, notes, context.now())]);
  const results = await (await import('./backtest/backtest.ts')).backtest(context, sessions, claims);
  return results.flatMap(({ backtest, hasWorked, fault }, at): [GuardClaim, Proposal][] => {
    const claim = claims[at] as GuardClaim;
    if (fault && claim.source === 'manual') throw fault;
    return fault || (claim.alwaysFails && hasWorked)
      ? []
      : [[claim, proposalOf(claim, backtest, notes, context.now())]];
  });
}

/** The proposal, with a warning if it cannot be kept along with one of these guards. */
function withConflict(proposal: Proposal, others: Pick<Proposal, 'rule' | 'project'>[]): Proposal {
  for (const { rule, project } of others) {
    const meets = reaches(project, proposal.project) || proposal.project === null;
    const command = meets && rule && proposal.rule && conflictOver(proposal.rule, rule);
    if (command)
      return {
        ...proposal,
        why: `This conflicts with the guard to ${describeRule(rule)}: with both, \`${command}\` always breaks one.`,
      };
  }
  return proposal;
}

/** Backtests the claims and files the strongest that there is room for. Each takes the place of those that wait with its rule. */
export async function fileGuards(
  context: Context,
  claims: GuardClaim[],
  notes: Note[],
  sessions: Session[] | null,
  room = Infinity,
): Promise<Proposal[]> {
  if (!claims.length || room <= 0) return [];
  const drafts = (await tried(context, claims, notes, sessions))
    .sort(([, a], [, b]) => strongestFirst(a, b))
    .slice(0, room);
  return withMemory(context, (memory) => {
    // The lock was not held while history was read.
    const { proposals } = memory;
    const fresh = drafts.flatMap(([claim, proposal]) => {
      const fate = precedentOf(claim, { proposals, notes }, context.now())?.fate;
      return !fate || (fate === 'waiting' && claim.source === 'manual') ? proposal : [];
    });
    const inForce = notes.flatMap((note) =>
      isExpired(note, context.now()) ? [] : { rule: ruleOf(note), project: note.project },
    );
    const waiting = proposals.filter(({ kind, status }) => kind === 'guard' && status === 'pending');
    const filed = fresh.map((proposal) => withConflict(proposal, [...inForce, ...waiting, ...fresh]));
    const isTwin = ({ id, status, meaning, project }: Proposal): boolean =>
      status === 'pending' &&
      filed.some((one) => one.meaning === meaning && one.id !== id && reaches(one.project, project));
    memory.record([...filed, ...proposals.filter(isTwin).map((twin): Proposal => ({ ...twin, status: 'withdrawn' }))]);
    return filed;
  });
}

const subsumes = (a: GuardClaim, b: GuardClaim): boolean => reaches(a.project, b.project) && covers(a.rule, b.rule);

/** Of claims that come to the same, the one that reaches furthest, and among equals the first. */
const merged = (claims: GuardClaim[]): GuardClaim[] =>
  claims.filter(
    (claim, at) =>
      !claims.some(
        (other, index) => other !== claim && subsumes(other, claim) && (index < at || !subsumes(claim, other)),
      ),
  );

/** Files the claims that are new, as far as there is room. History is read only if there is one, and `sessions`. */
export async function stageGuards(
  context: Context,
  claims: GuardClaim[],
  store: Store,
  sessions: Session[] | null,
  room = Infinity,
): Promise<StagedGuards> {
  const waiting = new Set<Proposal>();
  const fresh = claims.filter((claim) => {
    const precedent = precedentOf(claim, store, context.now());
    if (precedent?.fate === 'waiting') waiting.add(precedent.proposal);
    return !precedent && !claim.allows?.some((command) => forbids(claim.rule, command));
  });
  return {
    staged: await fileGuards(context, merged(fresh), store.notes, sessions, room - waiting.size),
    waiting: [...waiting],
  };
}

const awaitsBacktest = ({ kind, status, source, enforces, backtest }: Proposal): boolean =>
  kind === 'guard' && status === 'pending' && source === 'dream' && enforces !== undefined && !backtest;

/** Gives their backtests to the guards that a prompt's hook staged without. */
export async function backtestWaiting(context: Context, sessions: Session[]): Promise<void> {
  const waiting = (await readMemory(context)).proposals.filter(awaitsBacktest);
  const claims = waiting.flatMap(({ rule, replaces: _, ...proposal }) => (rule ? { ...proposal, rule } : []));
  if (!claims.length) return;
  const results = await (await import('./backtest/backtest.ts')).backtest(context, sessions, claims);
  await withMemory(context, (memory) => {
    // The lock was not held while history was read.
    const changes = memory.proposals.filter(awaitsBacktest).flatMap((proposal): Proposal[] => {
      const at = claims.findIndex(({ id }) => id === proposal.id);
      const [claim, result] = [claims[at], results[at]];
      if (!claim || !result || result.fault) return [];
      const { backtest } = result;
      if (softened(claim, backtest) === claim.rule) return [{ ...proposal, backtest }];
      // One that asks is another guard than the one that the person may have seen.
      const successor = proposalOf(claim, backtest, [], context.now());
      return successor.id === proposal.id ? [successor] : [{ ...proposal, status: 'withdrawn' }, successor];
    });
    memory.record(changes);
  });
}
