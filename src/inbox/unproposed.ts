import type { Context } from '../base/context.ts';
import type { ReportedRule } from '../guards/written/report.ts';
import { withHistory } from '../history/history.ts';
import { sessionsIn } from '../history/select.ts';
import { sameClaim } from '../language/claims/compare.ts';
import { readable } from '../language/sentences.ts';
import { loadAskedFor } from '../memory/index.ts';
import type { AskedFor } from '../memory/lessons/asked-for.ts';
import type { Proposal } from '../notes/proposals.ts';
import { proposalsHere } from './proposals.ts';

// What `dream` would propose, seen without staging anything.

export interface UnguardedRule extends Pick<ReportedRule, 'file' | 'line' | 'text' | 'breaches' | 'sessions'> {
  /** The breaches since the line got its words. All of them, if Git cannot date it. */
  sinceWritten: number;
  /** Its check, in plain words. */
  description: string;
}

export type Ask = Pick<AskedFor, 'request' | 'sessions'>;

function unguarded(rules: ReportedRule[]): UnguardedRule[] {
  return rules
    .filter(({ repeats, checks }) => !repeats && checks.some(({ state }) => state === 'new'))
    .map(({ file, line, text, checks, breaches, sessions, written }) => ({
      ...{ file, line, breaches, sessions },
      text: readable(text),
      description: checks[0]?.description ?? '',
      sinceWritten: written?.since ?? breaches,
    }))
    .sort((a, b) => b.sinceWritten - a.sinceWritten || b.breaches - a.breaches);
}

/** The wording of a proposal may differ, so it is also known by the messages that it quotes. */
function isProposed({ note, evidence }: AskedFor, proposals: Proposal[]): boolean {
  const places = new Set(evidence.map(({ session, line }) => `${session}:${line}`));
  const quotesIt = (proposal: Proposal): boolean =>
    proposal.evidence.filter(({ session, line }) => places.has(`${session}:${line}`)).length * 2 >= places.size;
  return proposals.some((proposal) => proposal.kind === 'preference' && (proposal.body === note || quotesIt(proposal)));
}

export async function unproposed(
  context: Context,
): Promise<{ rules: UnguardedRule[]; asks: Ask[]; warnings: string[] }> {
  const { rules, warnings } = await (await import('../guards/written/report.ts')).reportRules({}, context);
  const { askedFor } = await loadAskedFor();
  const asked = await withHistory(context, (history) => askedFor(history, sessionsIn(history, {}, context.now())));
  const { proposals } = await proposalsHere(context);
  const isWritten = ({ note }: AskedFor): boolean => rules.some(({ text }) => sameClaim(text, note));
  const asks = asked
    .filter((ask) => !isProposed(ask, proposals) && !isWritten(ask))
    .map(({ request, sessions }) => ({ request, sessions }));
  return { rules: unguarded(rules), asks, warnings };
}
