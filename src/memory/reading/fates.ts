import { brief, plural } from '../../base/text.ts';
import { nearClaim } from '../../language/claims/compare.ts';
import { type Claim, isAbout, rewords } from '../../notes/precedents.ts';
import type { Staged } from '../../notes/staging.ts';

const SHOWN_CHARACTERS = 60;

/** What became of one of an agent's claims. */
export interface Fate {
  text: string;
  fate: 'staged' | 'joined' | 'rejected' | 'known';
  /** The proposal that has it, or that the person rejected. */
  proposal: string | null;
  /** How many sessions that proposal now quotes. */
  sessions: number;
  /** The proposals by code whose place it took. */
  replaced: string[];
}

export function fateOf(claim: Claim, { staged, waiting, earlier, store }: Staged): Fate {
  const text = claim.body;
  const reaches = (project: string | null): boolean =>
    project === null || claim.evidence.some((one) => one.project === project);
  const holder = [...staged, ...waiting].find((one) => reaches(one.project) && isAbout(claim, one));
  if (!holder) {
    const rejected = earlier.find(
      (one) => one.status === 'rejected' && reaches(one.project) && isAbout(claim, one, nearClaim),
    );
    return { text, fate: rejected ? 'rejected' : 'known', proposal: rejected?.id ?? null, sessions: 0, replaced: [] };
  }
  const isGone = (id: string): boolean => !store.proposals.some((one) => one.id === id && one.status === 'pending');
  const replaced = earlier.filter((one) => one.status === 'pending' && rewords(claim, one) && isGone(one.id));
  return {
    text,
    fate: staged.includes(holder) && holder.body === text ? 'staged' : 'joined',
    proposal: holder.id,
    sessions: new Set(holder.evidence.map(({ session }) => session)).size,
    replaced: replaced.map(({ id }) => id),
  };
}

export function describeFate({ text, fate, proposal, sessions, replaced }: Fate): string {
  const inPlace = replaced.length ? `, in place of ${replaced.join(' and ')}` : '';
  const outcomes = {
    staged: `staged as ${proposal}${inPlace} (${plural(sessions, 'session')})`,
    joined: `added as evidence to ${proposal}${inPlace} (now ${plural(sessions, 'session')})`,
    rejected: `left out, as the person rejected ${proposal}`,
    known: 'left out, as a note has settled it',
  };
  return `- "${brief(text, SHOWN_CHARACTERS)}": ${outcomes[fate]}`;
}
