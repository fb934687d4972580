import type { Context } from '../../base/context.ts';
import { refused } from '../../base/errors.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { redact } from '../../base/redact.ts';
import { brief } from '../../base/text.ts';
import { withMemory } from '../../notes/memory.ts';
import { isExpired, type Note } from '../../notes/notes.ts';
import { hashOf, newProposal, type Proposal } from '../../notes/proposals.ts';
import { meaningOf } from '../../notes/staging.ts';
import { listed } from '../describe.ts';
import { type Accepted, acceptAll, acceptedText } from '../review/accept.ts';
import { findNote, guardsByNote } from './find.ts';

interface Result extends Outcome {
  proposal: Proposal;
  /** Set if it was accepted at once. */
  accepted: Accepted | null;
  remarks: string[];
}

/** Once a person has said that a note stays, only a person asks again. */
export function proposeExpiry(
  context: Context,
  { target, text, body, project, root }: Note,
  why: string | undefined,
  source: 'manual' | 'efficacy' | 'dream',
): Promise<{ proposal: Proposal; added: boolean }> {
  const about = { targetPath: target, baseHash: hashOf(text), body: brief(body, 2000), project, root, why, source };
  const unsupported = { prevalence: { k: 0, n: 0 }, evidence: [] };
  const proposal = newProposal(
    { kind: 'expiry', action: 'expire', ...about, meaning: meaningOf(about), ...unsupported },
    context.now(),
  );
  return withMemory(context, (memory) => {
    const earlier = memory.proposals.filter(
      (one) => one.kind === 'expiry' && one.targetPath === target && one.project === project,
    );
    const standing = earlier.find(({ id, status }) =>
      status === 'pending' ? id === proposal.id : status === 'rejected' && source !== 'manual',
    );
    if (standing) return { proposal: standing, added: false };
    const outdated = earlier.filter(({ status }) => status === 'pending');
    memory.record([proposal, ...outdated.map((one): Proposal => ({ ...one, status: 'withdrawn' }))]);
    return { proposal, added: true };
  });
}

export async function run(input: { note: string; reason?: string; yes: boolean }, context: Context): Promise<Result> {
  const note = await findNote(context, input.note);
  if (isExpired(note, context.now())) throw refused('already_expired', `${note.path} has already expired.`);
  const { proposal } = await proposeExpiry(context, note, input.reason && brief(redact(input.reason), 1000), 'manual');
  if (!input.yes)
    return { proposal, accepted: null, remarks: [], warnings: [], next: `reins review accept ${proposal.id}` };
  const guards = guardsByNote(context).get(note.name) ?? [];
  const { accepted, remarks, warnings, next } = await acceptAll(context, [proposal], { tallies: [] });
  return {
    proposal: { ...proposal, status: 'accepted' },
    accepted: accepted[0] ?? null,
    remarks: [
      ...remarks,
      ...guards.map((id) => `Its guard ${id} stays in force. To stop it: reins guard disable ${id}`),
    ],
    warnings,
    next,
  };
}

export const render = ({ proposal, accepted, remarks }: Result, style: Style): string =>
  accepted
    ? acceptedText({ accepted: [accepted], remarks, enforced: true }, style)
    : `Staged for review. The note stays until you accept.\n${listed(proposal, style)}`;
