import type { Context } from '../../base/context.ts';
import { carriedGuards } from '../../guards/sources/carried.ts';
import type { Session } from '../../history/session.ts';
import { Survey } from '../../history/window.ts';
import type { Claim } from '../../notes/precedents.ts';
import { stage } from '../../notes/staging.ts';
import { dreamGuards } from '../dream/guards.ts';
import { type Receipt, receiptOf } from '../dream/receipt.ts';
import { type Fate, fateOf } from './fates.ts';

interface Scope {
  /** Null for all. */
  project: string | null;
  /** Of every project. */
  sessions: Session[];
  maxSessions?: number;
}

/** Stages an agent's verified claims, with their guards. */
export async function stageClaims(
  context: Context,
  claims: Claim[],
  scope: Scope,
): Promise<{ receipt: Receipt; fates: Fate[]; warnings: string[] }> {
  const survey = new Survey(scope.sessions, scope.maxSessions);
  const outcome = await stage(context, claims, survey);
  const carried = { claims: carriedGuards(claims, outcome, survey), outdated: [] };
  const guards = await dreamGuards(context, outcome, scope, carried);
  const fates = claims.map((claim) => fateOf(claim, outcome));
  return { receipt: receiptOf(outcome, scope.project, guards), fates, warnings: outcome.warnings };
}
