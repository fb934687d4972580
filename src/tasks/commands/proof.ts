import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import type { Implementation, Outcome } from '../../base/operation.ts';
import { oneLine } from '../../base/text.ts';
import { NOTES_REF } from '../../config/task-ownership.ts';
import { openRepository, type Repository, short } from '../../git/repository.ts';
import { configAt } from '../config.ts';
import { missingFrom, requireApproved, requireNoDecision } from '../gate/governance.ts';
import { noteOn } from '../gate/notes.ts';
import { planGate } from '../gate/plan.ts';
import { type Proof, recordOf } from '../gate/proof.ts';
import { labelOf, proofMarkdown, proofText } from '../gate/report.ts';
import { requireGuardsKept } from '../guard-check.ts';
import { type Exception, exceptionOn, exceptionText } from '../landing/exception.ts';
import { ciTrunk, situate, trunkOf } from '../situation.ts';

interface Found {
  proof: Proof;
  /** The notes ref that it was read from; null if it is only in this clone's records. */
  ref: string | null;
  /** The commit landed in an emergency, and was proved only afterwards. */
  exception: Exception | null;
}

function find(repository: Repository, revision = 'HEAD'): Found {
  const commit = repository.commitOf(revision);
  if (!commit) throw failed('unknown_commit', `"${oneLine(revision)}" is not a commit here.`);
  const noted = noteOn(repository, commit);
  const record = noted ? null : recordOf(repository, commit);
  const found = noted ?? (record && { proof: record.proof, ref: null });
  const exception = exceptionOn(repository, commit);
  // A Proof from before the emergency was not good enough to land on.
  if (exception && !(found && found.proof.time > exception.time))
    throw failed('no_proof', exceptionText(exception)).with({ exception });
  if (found) return { ...found, exception };
  throw failed(
    'no_proof',
    `${short(commit)} has no Proof. If it was proved in another clone, push the notes there (git push origin ${NOTES_REF}) ` +
      `and fetch them here (git fetch origin '+${NOTES_REF}*:refs/reins/remotes/origin/notes*').`,
    'reins done',
  );
}

const provedLate = ({ exception }: Found): string[] =>
  exception ? [`This Proof was made only afterwards: ${exceptionText(exception)}`] : [];

export const show: Implementation<
  { commit?: string; format: 'text' | 'markdown' },
  Found & Outcome & { markdown: string }
> = {
  run({ commit, format }, context: Context) {
    const found = find(openRepository(context), commit);
    // Markdown is for a pipe, where a last line would become part of the text.
    return {
      ...found,
      markdown: proofMarkdown(found.proof),
      warnings: provedLate(found),
      next: format === 'markdown' ? null : 'reins status',
    };
  },
  render: ({ proof, markdown }, style, { format }) =>
    format === 'markdown' ? markdown : `${proofText(proof, style)}\nProved at ${proof.time} by reins ${proof.reins}.`,
};

export const verify: Implementation<{ commit?: string; trunk?: string }, Found & Outcome & { verified: true }> = {
  async run({ commit: revision, trunk: named }, context) {
    const situation = await situate(context);
    const { here, warnings } = situation;
    const found = find(here, revision);
    const { proof } = found;
    const { commit } = proof;
    const trunk = trunkOf(situation, named ?? ciTrunk(context));
    const candidate = { repository: here, commit, trunk, config: await configAt(here, commit, short(commit)) };
    const missing = await missingFrom(proof, candidate);
    if (missing.length)
      throw failed(
        'incomplete_proof',
        `The Proof of ${short(commit)} lacks checks that this commit or ${trunk.name} asks for: ${missing.map(labelOf).join(', ')}.`,
        'reins update && reins done',
      ).with({ missing: missing.map(({ name }) => name) });
    requireGuardsKept(context, here, proof, trunk);
    requireApproved(await planGate(candidate, proof.approved));
    if (!here.contains(trunk.commit, commit)) requireNoDecision(proof);
    warnings.push(
      ...provedLate(found),
      ...proof.approved.map(({ change }) => `The Proof says that a person approved this: the branch ${change}.`),
    );
    return { verified: true, ...found, warnings, next: null };
  },
  render: ({ proof }, style) =>
    `${proofText(proof, style)}\n\n${style.green('The Proof is of this commit, and covers every check.')} It is not signed.`,
};
