import { failed } from '../../base/errors.ts';
import { oneLine } from '../../base/text.ts';
import type { Candidate } from './attempt.ts';
import { Change } from './checkpoints/change.ts';
import { type Checkpoint, checkpointChanges, checkpointsOf } from './checkpoints/definition.ts';
import { type Match, matchesOf, type Question, questionsKnown } from './checkpoints/questions.ts';
import { unproved } from './checks.ts';
import { type GatePlan, planGate, type Rules, rulesFor } from './plan.ts';
import type { Proof } from './proof.ts';
import { digestOf, holds, type Standard, standardsOf, type Weakening, weakeningsOf } from './standards/definition.ts';
import { proposalFor } from './standards/proposals.ts';

// What the trunk asks of a commit, as far as that can be told without running any of the project's commands.

export function trunkCheckpoints({ repository, commit, trunk }: Candidate, { base, theirs }: Rules): Checkpoint[] {
  return checkpointsOf(repository, base === commit ? commit : trunk.commit, theirs, trunk.name);
}

export const matchesIn = ({ repository, commit, trunk }: Candidate, { base }: Rules, all: Checkpoint[]): Match[] =>
  all.length ? matchesOf(all, new Change(repository, base, trunk.commit, commit)) : [];

/** What landing would do to the checkpoints. It throws if one of the branch's own is unsound, before that can land. */
export function changedCheckpoints({ repository, commit, trunk, config }: Candidate, rules: Rules): string[] {
  const own = checkpointsOf(repository, commit, config, 'this branch');
  return checkpointChanges(checkpointsOf(repository, rules.base ?? trunk.commit, rules.inherited, trunk.name), own);
}

/** What the branch itself did, whatever the trunk has done since. */
export const weakenedBy = ({ config }: Candidate, { inherited }: Rules): Weakening[] =>
  weakeningsOf(standardsOf(inherited), standardsOf(config));

export const unmeasured = (standards: Standard[], proof: Proof): Standard[] =>
  standards.filter(
    (standard) =>
      !proof.standards?.some(
        ({ name, digest, value }) => name === standard.name && digest === digestOf(standard) && holds(standard, value),
      ),
  );

/** The checks, standards and checkpoints that this trunk asks of the commit and that the Proof does not show. */
export async function missingFrom(proof: Proof, candidate: Candidate): Promise<{ name: string; source: string }[]> {
  const plan = await planGate(candidate, proof.approved);
  const own = standardsOf(candidate.config);
  const weakened = weakeningsOf(standardsOf(plan.theirs), own).filter(
    (weakening) => !proposalFor(weakening, proof.limitProposals ?? []),
  );
  const unjudged = matchesIn(candidate, plan, trunkCheckpoints(candidate, plan)).filter(
    ({ checkpoint, basis }) => checkpoint.mode === 'stop' && !proof.judged?.includes(basis),
  );
  return [
    ...unproved(plan.checks, proof.jobs),
    ...unmeasured(own, proof).map(({ name }) => ({ name: `standards.${name}`, source: 'branch' })),
    ...weakened.map(({ name }) => ({ name: `standards.${name}`, source: 'trunk' })),
    ...unjudged.map(({ checkpoint }) => ({ name: `checkpoints.${checkpoint.name}`, source: 'trunk' })),
  ];
}

/** The trunk's checkpoints, and the state of those that the commit matches. */
export function questionsOn(candidate: Candidate, rules: Rules): { all: Checkpoint[]; questions: Question[] } {
  const all = trunkCheckpoints(candidate, rules);
  return { all, questions: questionsKnown(candidate.repository, candidate.commit, matchesIn(candidate, rules, all)) };
}

/** What stands in the way of a landing without Proof. A proposed limit counts as weakened. */
export async function unsettled(candidate: Candidate): Promise<Record<'unanswered' | 'unmet' | 'weakened', string[]>> {
  const rules = await rulesFor(candidate);
  const { all, questions } = questionsOn(candidate, rules);
  const stopping = questions.filter(({ name }) => all.some((one) => one.name === name && one.mode === 'stop'));
  const named = (...states: Question['state'][]): string[] =>
    stopping.flatMap(({ name, state }) => (states.includes(state) ? name : []));
  return {
    unanswered: named('open', 'pending'),
    unmet: named('unmet'),
    weakened: weakenedBy(candidate, rules).map(({ change }) => change),
  };
}

/** For a check whose pass may land a branch unseen, as in CI. */
export function requireApproved({ unapproved }: GatePlan): void {
  if (unapproved.length)
    throw failed(
      'decision_required',
      ['A person has to approve this commit, because it:', ...unapproved.map(({ change }) => oneLine(change))].join(
        '\n  ',
      ),
      'reins done approve',
    );
}

/** For a check whose pass may land a branch unseen, as in CI. */
export function requireNoDecision({ checkpoints = [], limitProposals = [] }: Proof): void {
  const matters = [
    ...checkpoints.flatMap(({ name, met, why }) => (met ? [] : `the checkpoint ${name} is unmet: ${why}`)),
    ...limitProposals.map(({ name, from, to, reason }) => `it loosens ${name} from ${from} to ${to}: ${reason}`),
  ];
  if (matters.length)
    throw failed(
      'decision_required',
      ['Only a person can land this commit, because:', ...matters.map((matter) => `  ${oneLine(matter)}`)].join('\n'),
      'reins proof show',
    );
}
