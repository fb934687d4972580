import * as v from 'valibot';
import { type ReinsError, refused } from '../../../base/errors.ts';
import { shortHash } from '../../../base/hash.ts';
import { objectName, StateFile } from '../../../base/state-file.ts';
import { shellWord } from '../../../base/text.ts';
import { GATE_STATE } from '../../../config/owned/gate.ts';
import { type Repository, short } from '../../../git/repository.ts';
import { type LimitProposal, limitProposalSchema } from '../proof.ts';
import type { Weakening } from './definition.ts';

const KEPT = 64;

const RECORD = new StateFile(
  v.object({ proposals: v.array(v.object({ ...limitProposalSchema.entries, commit: objectName })) }),
  { disposable: true },
);

export interface BoundProposal extends LimitProposal {
  commit: string;
}

export const proposalOf = (name: string, from: number, to: number, reason: string): LimitProposal => ({
  name,
  from,
  to,
  reason,
  token: shortHash(JSON.stringify([name, to, reason]), 16),
});

export const proposalsIn = (repository: Repository): BoundProposal[] =>
  RECORD.read(repository.own(GATE_STATE.proposals))?.proposals ?? [];

/** Binds these to a commit. Several plain branches may share a checkout, so the others stay. */
export function bindProposals(repository: Repository, proposals: LimitProposal[], commit: string): void {
  const isReplaced = (old: LimitProposal): boolean =>
    proposals.some(({ name, from, to }) => name === old.name && from === old.from && to === old.to);
  const all = [
    ...proposalsIn(repository).filter((old) => !isReplaced(old)),
    ...proposals.map((proposal) => ({ ...proposal, commit })),
  ];
  RECORD.write(repository.own(GATE_STATE.proposals), { proposals: all.slice(-KEPT) });
}

/** The proposal that asks for exactly this. */
export const proposalFor = <T extends LimitProposal>({ name, limits }: Weakening, proposals: T[]): T | undefined =>
  proposals.find((proposal) => proposal.name === name && proposal.from === limits?.from && proposal.to === limits.to);

export const proposeCommand = ({ name, reason }: Pick<LimitProposal, 'name' | 'reason'>): string =>
  `reins standards propose ${shellWord(name)} --reason=${shellWord(reason)}`;

export const limitsDiff = (trunk: string): string => `git diff ${shellWord(`${trunk}...`)} -- reins.toml`;

const HOW_TO_PROPOSE = ' To ask them for a looser limit, commit the old one and run "reins standards propose".';

export const weakenedError = (weakenings: Weakening[], trunk: string, aboutLimits = HOW_TO_PROPOSE): ReinsError =>
  refused(
    'standard_weakened',
    [
      `A branch cannot weaken the standards of ${trunk}, and this one:`,
      ...weakenings.map(({ change }) => `  ${change}`),
      `Put reins.toml back as ${trunk} has it. A person changes a standard on ${trunk} itself.` +
        (weakenings.some(({ limits }) => limits) ? aboutLimits : ''),
    ].join('\n'),
    limitsDiff(trunk),
  ).with({ weakened: weakenings.map(({ name, change }) => ({ name, change })) });

/** The proposals that account for every weakening. `stale` are those of other commits, which only explain a refusal. */
export function requireProposed(
  weakenings: Weakening[],
  trunk: string,
  current: LimitProposal[],
  stale: BoundProposal[],
): LimitProposal[] {
  const unasked = weakenings.filter((weakening) => !proposalFor(weakening, [...current, ...stale]));
  if (unasked.length) throw weakenedError(unasked, trunk);
  return weakenings.map((weakening) => {
    const proposal = proposalFor(weakening, current);
    if (proposal) return proposalOf(proposal.name, proposal.from, proposal.to, proposal.reason);
    const { name, to, reason, commit } = proposalFor(weakening, stale) as BoundProposal;
    throw refused(
      'proposal_stale',
      `The limit of ${to} for ${name} was proposed for ${short(commit)}, and the branch has moved on. Renew it, which measures again.`,
      proposeCommand({ name, reason }),
    );
  });
}
