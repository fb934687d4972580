import { ReinsError, refused } from '../../base/errors.ts';
import { shortHash } from '../../base/hash.ts';
import { oneLine } from '../../base/text.ts';
import { short } from '../../git/repository.ts';
import { configAt } from '../config.ts';
import { unsettled } from '../gate/governance.ts';
import { planGate } from '../gate/plan.ts';
import { approvalsOn, lastFailure, lastProved, recordOf } from '../gate/proof.ts';
import { currentProof } from '../gate/prove.ts';
import { labelOf } from '../gate/report.ts';
import { standardsOf } from '../gate/standards/definition.ts';
import { attemptOn } from '../proving.ts';
import { acceptCommand, type Situation } from '../situation.ts';
import { rulesChanged } from './authority.ts';
import type { Exception } from './exception.ts';
import { landsAsItIs } from './integrate.ts';
import { commandFor, type Offer } from './submission.ts';

export const TOKEN_MINUTES = 15;

/** An exception, before the person has agreed to it. */
export type Request = Omit<Exception, 'time' | 'relayedBy'>;

/** With a Proof that lands as it is, there is nothing to make an exception of. */
async function requireNeed(situation: Situation, offer: Offer): Promise<void> {
  const { branch, commit, task } = offer;
  const proof = currentProof(situation.home, commit);
  const isProved =
    proof &&
    (await landsAsItIs(situation, { ...offer, proof }).catch((error) => {
      if (!(error instanceof ReinsError)) throw error;
      return false;
    }));
  if (isProved)
    throw refused(
      'not_an_emergency',
      `${branch} has a current Proof at ${short(commit)}, so it can land in the ordinary way.`,
      acceptCommand({ task: task?.id ?? null, branch }),
    );
}

/** Each of done's requirements is quick, so one that objects is run, and listed with its objection. */
async function objectionsOf(requirements: (() => Promise<void>)[]): Promise<Exception['checks']> {
  const found: Exception['checks'] = [];
  for (const requirement of requirements)
    await requirement().catch((error) => {
      if (!(error instanceof ReinsError)) throw error;
      found.push({ name: error.kind, status: 'failed', run: oneLine(error.message.split('\n')[0] ?? '') });
    });
  return found;
}

/** What would land without having passed. It runs no job, and throws if not even an emergency may land this. */
export async function requestFor(situation: Situation, offer: Offer, reason: string): Promise<Request> {
  const { context, home } = situation;
  const { branch, commit, trunk, task, worktree } = offer;
  if (!home.contains(commit, trunk.commit))
    throw refused(
      'behind_trunk',
      `${trunk.name} has commits that ${branch} lacks. An emergency lands exactly the commit that the person saw, so merge them in first.`,
      commandFor(situation, offer, 'reins update'),
    );
  await requireNeed(situation, offer);
  const repository = worktree ?? home;
  const config = await configAt(home, commit, branch);
  const candidate = { repository, commit, trunk, config };
  const { unanswered, unmet, weakened } = await unsettled(candidate);
  const obstacles = [
    ...unanswered.map((name) => `The checkpoint ${name} has no answer.`),
    ...unmet.map((name) => `The checkpoint ${name} is unmet.`),
    ...weakened.map((change) => `${branch} ${change}.`),
  ];
  if (obstacles.length)
    throw refused(
      'emergency_blocked',
      ['An emergency passes over checks, but not over checkpoints or the limits of standards.', ...obstacles].join(
        '\n  ',
      ),
      commandFor(situation, offer, unanswered.length ? 'reins checkpoints' : 'reins status'),
    ).with({ unanswered, unmet, weakened });

  const plan = await planGate(candidate, approvalsOn(repository, branch));
  const failures = lastFailure(repository, commit)?.failed ?? [];
  const earlier = recordOf(repository, lastProved(repository) ?? commit)?.proof;
  const unpassed = (name: string, run: string[], passedBefore = false): Exception['checks'][number] => {
    const unlessFailed = passedBefore ? 'stale' : 'skipped';
    return { name, status: failures.includes(name) ? 'failed' : unlessFailed, run: run.join(' && ') };
  };
  const subject = worktree && { context, worktree, identity: task ?? null, config, trunk, commit, branch };
  const requirements = subject ? attemptOn({ ...subject, mode: 'usual' }).requirements : [];
  return {
    commit,
    branch,
    trunk: trunk.name,
    from: trunk.commit,
    reason,
    checks: [
      ...(await objectionsOf(requirements)),
      ...plan.checks.map((check) =>
        unpassed(
          labelOf(check),
          check.run,
          earlier?.jobs.some(({ name }) => name === check.name),
        ),
      ),
      ...standardsOf(config).map(({ name, run }) =>
        unpassed(
          `standards.${name}`,
          run,
          earlier?.standards?.some((measured) => measured.name === name),
        ),
      ),
    ],
    checkChanges: plan.changes.map(({ change }) => change),
    rules: rulesChanged(home, trunk.commit, commit, home.changedPaths(trunk.commit, commit)),
  };
}

// A token names all that the person was shown, and when. So nothing is stored, and it is void once the trunk has moved.

const tokenAt = (request: Request, second: number): string =>
  `E1-${second.toString(36)}-${shortHash(JSON.stringify([request, second]), 12)}`;

export const tokenFor = (request: Request, now: number): string => tokenAt(request, Math.floor(now / 1000));

const issuedAt = (token: string): number => Number.parseInt(token.split('-')[1] ?? '', 36);

export const expiryOf = (token: string): number => (issuedAt(token) + TOKEN_MINUTES * 60) * 1000;

/** `again` is the command that gives a new one. */
export function requireToken(token: string, request: Request, now: number, again: string): void {
  if (token !== tokenAt(request, issuedAt(token)))
    throw refused(
      'token_mismatch',
      'That token is not for this landing: the commit, the trunk, the reason or the state of the checks is different. Nothing has landed.',
      again,
    );
  if (now > expiryOf(token))
    throw refused(
      'token_expired',
      `More than ${TOKEN_MINUTES} minutes have passed since the checks were listed. Nothing has landed.`,
      again,
    );
}
