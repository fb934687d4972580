import type { Context } from '../../base/context.ts';
import { guardPreferences } from '../../guards/sources/preferences.ts';
import type { Session } from '../../history/session.ts';
import type { Proposal } from '../../records/proposals.ts';
import type { Staged } from '../../records/staging.ts';

interface Scope {
  /** Null for all. */
  project: string | null;
  sessions: Session[];
  maxProposals?: number;
}

/** Stages the guards that a dream's preferences amount to, in the room that the notes left, and the expiry of outdated ones. */
export async function dreamGuards(
  context: Context,
  { staged, waiting, store }: Staged,
  scope: Scope,
): Promise<Proposal[]> {
  const { project, sessions, maxProposals = Infinity } = scope;
  const room = maxProposals - staged.length - waiting.length;
  const projects = project === null ? null : [project];
  const guards = await guardPreferences(context, store, { source: 'dream', projects, sessions, room });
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
  return [...guards.staged, ...expiries];
}
