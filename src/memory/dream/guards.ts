import type { Context } from '../../base/context.ts';
import type { Session } from '../../history/session.ts';
import { guardPreferences } from '../../records/guarding/from-preferences.ts';
import { type Proposal, strongestFirst } from '../../records/proposals.ts';
import type { Staged } from '../../records/staging.ts';

/** A dream's outcome, with the guards that its preferences amount to. They take what room the notes have left. */
export async function withGuards(
  context: Context,
  outcome: Staged,
  {
    project,
    sessions,
    maxProposals = Infinity,
  }: { project: string | null; sessions: Session[]; maxProposals?: number },
): Promise<Staged> {
  const { staged, waiting, suppressed, store } = outcome;
  const room = maxProposals - staged.length - waiting.length;
  const guards = await guardPreferences(context, store, {
    source: 'dream',
    projects: project ? [project] : null,
    sessions,
    room,
  });
  const expiries: Proposal[] = [];
  for (const { note, by } of guards.outdated) {
    const { proposeExpiry } = await import('../notes/expire.ts');
    const { proposal, added } = await proposeExpiry(
      context,
      note,
      `This guard goes against your later "${by}"`,
      'dream',
    );
    if (added) expiries.push(proposal);
  }
  return {
    ...outcome,
    staged: [...staged, ...guards.staged, ...expiries].sort(strongestFirst),
    waiting: [...waiting, ...guards.waiting],
    suppressed: {
      ...suppressed,
      rejected: suppressed.rejected + guards.suppressed.rejected,
      overLimit: suppressed.overLimit + guards.suppressed.overLimit,
    },
  };
}
