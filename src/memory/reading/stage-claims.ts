import type { Context } from '../../base/context.ts';
import { carriedGuards } from '../../guards/sources/carried.ts';
import type { Session } from '../../history/session.ts';
import { Survey } from '../../history/window.ts';
import type { Claim } from '../../notes/precedents.ts';
import { stage } from '../../notes/staging.ts';
import { dreamGuards } from '../dream/guards.ts';
import { type Receipt, receiptOf } from '../dream/receipt.ts';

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
): Promise<{ receipt: Receipt; warnings: string[] }> {
  const survey = new Survey(scope.sessions, scope.maxSessions);
  const outcome = await stage(context, claims, survey);
  const carried = { claims: carriedGuards(claims, outcome, survey), outdated: [] };
  const guards = await dreamGuards(context, outcome, scope, carried);
  return { receipt: receiptOf(outcome, scope.project, guards), warnings: outcome.warnings };
}
