import type { Context } from '../../../base/context.ts';
import { refused } from '../../../base/errors.ts';
import { withLock } from '../../../base/lock.ts';
import { matcher } from '../../../base/patterns.ts';
import { shellWord } from '../../../base/text.ts';
import { TASK_STATE } from '../../../config/task-ownership.ts';
import type { Candidate } from '../attempt.ts';
import { removeNote } from '../notes.ts';
import { type Rules, rulesFor } from '../plan.ts';
import { forgetProof, type LimitProposal, type Measurement, recordOf } from '../proof.ts';
import { holds, type Standard, sameStandards, standardsOf, weakeningsOf } from './definition.ts';
import { commitLimits } from './limit-commit.ts';
import { type Measured, type Measuring, measure } from './measure.ts';
import {
  type BoundProposal,
  bindProposals,
  limitsDiff,
  proposalFor,
  proposalOf,
  proposalsIn,
  proposeCommand,
  weakenedError,
} from './proposals.ts';
import { boundOf } from './report.ts';

export interface Proposed extends Measured {
  proposal: BoundProposal;
  /** `standing`: this very proposal was on record for this commit. */
  outcome: 'proposed' | 'renewed' | 'standing';
}

interface Request extends Candidate, Measuring {
  standard: Standard;
  reason: string;
  dryRun: boolean;
}

/** The earlier proposal that the branch's limit comes from, if it is not the trunk's. Throws why none can be made. */
function earlierProposal(request: Request, { base, theirs, inherited }: Rules): BoundProposal | undefined {
  const { repository, commit, trunk, standard } = request;
  const { name, inputs } = standard;
  if (!sameStandards(standardsOf(theirs), standardsOf(inherited)))
    throw refused(
      'behind_trunk',
      `The standards on ${trunk.name} have changed since this branch left it. Merge them in first.`,
      'reins update',
    );
  const original = standardsOf(theirs).find((other) => other.name === name);
  if (!original)
    throw refused('not_proposable', `${trunk.name} has no standard ${name} yet, so set its limit in reins.toml.`);
  const [weakening] = weakeningsOf([original], [standard]);
  const earlier = weakening && proposalFor(weakening, proposalsIn(repository));
  if (weakening && !earlier) throw weakenedError([weakening], trunk.name);
  if (!earlier && standard.limit !== original.limit)
    throw refused(
      'not_proposable',
      `This branch has tightened ${name}. Put "limit = ${original.limit}" back, as ${trunk.name} has it, and commit.`,
      limitsDiff(trunk.name),
    );
  if (!repository.changedPaths(base ?? trunk.commit, commit).some(inputs ? matcher(inputs) : Boolean))
    throw refused(
      'not_proposable',
      `This branch changes none of the inputs of ${name}, so it is not what moved the number. A person changes the limit on ${trunk.name}.`,
    );
  return earlier;
}

const notRenewable = ({ name, from }: LimitProposal, why: string, next: string): Error =>
  refused(
    'proposal_changed',
    `The proposal for ${name} cannot be renewed: ${why} For a new one, put "limit = ${from}" back, commit, and propose afresh.`,
    next,
  );

/** A Proof of this commit with another proposal must not outlive it, nor be made meanwhile. */
const rebind = ({ repository, commit }: Request, proposal: LimitProposal): Promise<void> =>
  withLock(
    repository.own(TASK_STATE.gateLock),
    async () => {
      const proof = recordOf(repository, commit)?.proof;
      if (proof && !proof.limitProposals?.some(({ token }) => token === proposal.token)) {
        await removeNote(repository, commit);
        forgetProof(repository, commit);
      }
      bindProposals(repository, [proposal], commit);
    },
    { waitMs: Number.POSITIVE_INFINITY },
  );

/** A proposal is renewed only for the value that it was made for. */
function requireSameValue({ standard, trunk }: Request, earlier: BoundProposal, value: number): void {
  const { name } = standard;
  const original = { direction: standard.direction, limit: earlier.from };
  if (holds(original, value))
    throw refused(
      'proposal_changed',
      `${name} is now ${value} and may be ${boundOf(original)} on ${trunk.name}, so it needs no proposal any more. --pin takes that back.`,
      `reins standards ${shellWord(name)} --pin`,
    );
  if (value !== earlier.to)
    throw notRenewable(earlier, `it was for ${earlier.to}, and the value is now ${value}.`, limitsDiff(trunk.name));
}

/** Makes the breached value the limit, or renews an earlier proposal. The working tree must be clean. */
export async function proposeLimit(context: Context, request: Request): Promise<Proposed> {
  const { repository, commit, standard, reason, dryRun } = request;
  const { name } = standard;
  const earlier = earlierProposal(request, await rulesFor(request));
  if (earlier?.commit === commit) {
    const proposal = proposalOf(name, earlier.from, earlier.to, reason);
    const outcome = proposal.token === earlier.token ? 'standing' : 'renewed';
    if (outcome === 'renewed' && !dryRun) await rebind(request, proposal);
    return { proposal: { ...proposal, commit }, outcome, standards: [], jobs: [] };
  }
  if (earlier && earlier.reason !== reason)
    throw notRenewable(earlier, `its reason was "${earlier.reason}".`, proposeCommand(earlier));

  const measured = await measure(context, request, [standard]);
  const { value } = measured.standards[0] as Measurement;
  if (earlier) {
    requireSameValue(request, earlier, value);
    if (!dryRun) await rebind(request, earlier);
    return { proposal: { ...earlier, commit }, outcome: 'renewed', ...measured };
  }
  if (holds(standard, value))
    throw refused(
      'not_breached',
      `${name} is ${value} and may be ${boundOf(standard)}, so there is nothing to propose.`,
      'reins done',
    );
  const proposal = proposalOf(name, standard.limit, value, reason);
  const message = `Propose a limit of ${value} for ${name}\n\n${reason}`;
  const made = dryRun
    ? commit
    : await commitLimits(context, repository, { parent: commit, limits: [proposal], message, proposal });
  return { proposal: { ...proposal, commit: made }, outcome: 'proposed', ...measured };
}
