import * as v from 'valibot';
import { trimmed } from '../agent/handed-in.ts';
import type { Context } from '../base/context.ts';
import type { Project } from '../git/project.ts';
import type { Session } from '../history/session.ts';
import type { StoredFinding } from '../homework/finding-log.ts';
import { OFFERED as FINDING, REQUESTED_FINDING } from '../homework/reading/offered.ts';
import { recordOf } from '../homework/reading/record.ts';
import { verify } from '../homework/reading/verify.ts';
import { groupBy } from '../memory/dream/claims.ts';
import {
  type Offered as OfferedClaim,
  REQUESTED_CLAIM,
  type Refusal,
  refusalOf,
  Verifier,
} from '../memory/reading/offered.ts';
import type { Claim } from '../notes/precedents.ts';

// What an agent hands back for a page of excerpts, however it was given the page.

/** A page has excerpts of many sessions, so a finding names its own. */
export const OFFERED_FINDING = v.object({ ...FINDING.entries, session: trimmed }, 'must be an object');

export const REQUESTED = v.strictObject({
  claims: v.array(REQUESTED_CLAIM),
  findings: v.optional(v.array(v.strictObject({ session: v.string(), ...REQUESTED_FINDING.entries }))),
});

export interface Answer {
  claims: OfferedClaim[];
  findings: v.InferOutput<typeof OFFERED_FINDING>[];
}

export interface Verified {
  claims: Claim[];
  findings: StoredFinding[];
  refused: Refusal[];
}

/** Checks every quote of an answer against the transcripts. It stores nothing. */
export async function verifyAnswer(
  context: Context,
  answer: Answer,
  sessions: Session[],
  here: Project,
): Promise<Verified> {
  const verifier = new Verifier(sessions);
  const verified: Verified = { ...(await verifier.verify(answer.claims)), findings: [] };
  for (const findings of groupBy(answer.findings, ({ session }) => session)) {
    const session = verifier.sessionNamed(findings[0]?.session ?? '');
    const quoted = findings.filter(({ evidence }) => evidence.some(({ quote }) => quote));
    // The reader was in none of these sessions, so it has nothing to recall.
    const unfit = typeof session === 'string' ? findings : findings.filter((one) => !quoted.includes(one));
    const problem = typeof session === 'string' ? session : 'it quotes nobody';
    verified.refused.push(...unfit.map(({ title }) => refusalOf(title, [problem])));
    if (typeof session === 'string') continue;
    const { accepted, refused } = verify(quoted, await recordOf(context, session, here));
    verified.findings.push(...accepted);
    verified.refused.push(...refused.map(({ title, problems }) => refusalOf(title, problems)));
  }
  return verified;
}
