import { consent } from '../../base/consent.ts';
import type { Context } from '../../base/context.ts';
import { failed, ReinsError } from '../../base/errors.ts';
import { oneLine } from '../../base/text.ts';
import { decisionNow } from '../decision.ts';
import { proofText } from '../gate/report.ts';
import { Acceptance, type Accepted, acceptedText, whatFollows } from '../landing/acceptance.ts';
import { type Allowances, allowancesFor, type Coverage, flagsFor, requireExactly } from '../landing/authority.ts';
import { landsAsItIs } from '../landing/integrate.ts';
import { land } from '../landing/land.ts';
import { submittedIn } from '../landing/queue.ts';
import { type Offer, offerOf, requireSeen, type Submission, submissionOf } from '../landing/submission.ts';
import { coverageFor, termsOf } from '../prospects.ts';
import { acceptCommand, type Situation, situate } from '../situation.ts';

interface Input extends Allowances {
  name?: string;
  commit?: string;
  dryRun: boolean;
  yes: boolean;
}

function authorityText({ authority, needsPerson }: Coverage, { proof }: Submission): string {
  if (authority?.scopes) return `The standing grant for ${authority.scopes.join(', ')} covers it, so nobody is asked.`;
  if (authority) return "This task's grant covers it, so nobody is asked.";
  const flags = flagsFor(allowancesFor(proof));
  return [
    ...(needsPerson.length ? ['Only the person can land this:', ...needsPerson.map((why) => `  ${why}`)] : []),
    ...(flags.length ? [`With --yes, it also needs ${flags.join(' ')}`] : []),
  ].join('\n');
}

async function previewOf(situation: Situation, submission: Submission, coverage: Coverage): Promise<string> {
  const { proof, trunk } = submission;
  const how = (await landsAsItIs(situation, submission))
    ? `${trunk.name} moves forward to this commit.`
    : `${trunk.name} has moved since, so the merge is proved in a worktree of its own first, and lands only if it passes.`;
  const base = situation.home.ask(['merge-base', trunk.commit, proof.commit]) ?? trunk.commit;
  const paths = situation.home.changedPaths(base, proof.commit).map(oneLine);
  // First, so that a long list does not push the Proof out of sight.
  const files = paths.length && ['Changed files:', ...paths].join('\n  ');
  return [files, proofText(proof), `${how} ${whatFollows(situation, submission)}`, authorityText(coverage, submission)]
    .filter(Boolean)
    .join('\n\n');
}

function questionOf({ branch, trunk, proof }: Submission): string {
  const along = [
    ...allowancesFor(proof).variance.map((name) => `the unmet checkpoint ${name}`),
    ...(proof.limitProposals ?? []).map(({ name }) => `the looser limit of ${name}`),
  ];
  return oneLine(`Land ${branch} on ${trunk.name}${along.length ? `, with ${along.join(' and ')}` : ''}?`);
}

function requireCommit(situation: Situation, offer: Offer, given: string): void {
  const seen = situation.here.commitOf(given);
  if (!seen) throw failed('unknown_commit', `--commit names "${oneLine(given)}", which is not a commit here.`);
  requireSeen(situation, offer, seen);
}

/** Without a terminal, the refusal says what only the person can decide. */
async function askPerson(
  { context }: Situation,
  submission: Submission,
  coverage: Coverage,
  { preview, next }: { preview: string; next: string },
): Promise<boolean> {
  try {
    return await consent(context, { yes: false, preview, question: questionOf(submission), next });
  } catch (error) {
    if (!(error instanceof ReinsError)) throw error;
    error.message = [error.message, authorityText(coverage, submission)].filter(Boolean).join('\n');
    throw error.with({ needsPerson: coverage.needsPerson });
  }
}

/** The command that leaves it in the queue. Null for a plain branch, or if it is there already. */
function queueCommand({ task, commit }: Submission, name: string | undefined): string | null {
  if (!task || submittedIn(task.gitDir)?.commit === commit) return null;
  return name ? `reins accept queue ${task.id}` : 'reins accept queue';
}

async function accept(situation: Situation, acceptance: Acceptance, input: Input): Promise<Accepted> {
  const { dryRun, yes } = input;
  const { name } = acceptance;
  const offer = offerOf(situation, name);
  if (input.commit) requireCommit(situation, offer, input.commit);
  const submission = submissionOf(situation, offer);
  const { task, branch, proof } = submission;
  const again = name ? acceptCommand({ task: task?.id ?? null, branch }) : 'reins accept';
  const landAsDecided = (): Promise<Accepted> => {
    situation.warnings.push(...proof.checkChanges.map((change) => `${branch} ${change}.`));
    return acceptance.carryOut(submission, () => land(situation, submission, decisionNow(situation.context)));
  };

  const isDecided = yes && !dryRun;
  if (isDecided || flagsFor(input).length) requireExactly(input, proof, `${again} --dry-run`);
  if (isDecided) return landAsDecided();
  const coverage = coverageFor(situation, await termsOf(situation, submission.trunk), submission);
  if (coverage.authority && !dryRun) return acceptance.carryOut(submission, () => land(situation, submission, null));
  const preview = await previewOf(situation, submission, coverage);
  if (dryRun) return acceptance.unchanged(preview, again);
  const next = queueCommand(submission, name) ?? `${again} --dry-run`;
  const agrees = await askPerson(situation, submission, coverage, { preview, next });
  return agrees ? landAsDecided() : acceptance.unchanged(preview, null);
}

export async function run(input: Input, context: Context): Promise<Accepted> {
  const situation = await situate(context);
  const acceptance = new Acceptance(situation, input.name, input.dryRun);
  return acceptance.unlessLanded(() => accept(situation, acceptance, input));
}

export const render = acceptedText;
