import { isSystemError } from '../base/errors.ts';
import { projectAt } from '../base/project.ts';
import { isObjection } from '../clients/guard-marks.ts';
import { countBlocks } from '../guards/counting.ts';
import { activeGuards, loadGuards } from '../guards/load.ts';
import { objectionText } from '../guards/messages.ts';
import type { Occasion } from './occasion.ts';

/** Why the turn may not end, for the model. Null if it may. */
export async function objection(occasion: Occasion): Promise<string | null> {
  const { client, call, context } = occasion;
  const time = context.now();
  const project = projectAt(context.cwd, context.env);
  const isOnClaims = (name: string): boolean => name === 'verify-claims';
  const guards = activeGuards(loadGuards(context, project, time, { kind: isOnClaims, rule: () => true }));
  const guard = guards.find(({ rule }) => isOnClaims(rule.kind));
  if (!guard) return null;
  if (call.message && !(await import('../records/success/claims.ts')).claimsIn(call.message).length) return null;
  const events = await (await import('./turn.ts')).eventsOfTurn(occasion);
  const { unverifiedTestClaim, whyUnverified } = await import('../records/success/turn.ts');
  // Gemini hands over all that was said in the turn, of which only the end counts.
  const last = events?.at(-1);
  const isWritten = last?.kind === 'assistant' && call.message?.trimEnd().endsWith(last.text.trimEnd());
  const claim = events && unverifiedTestClaim(events, isWritten ? undefined : call.message);
  if (!claim || !occasion.serves()) return null;

  const { session } = call;
  const turn =
    events.findLast(({ kind, text }) => (kind === 'human' || kind === 'command') && !isObjection(text))?.line ?? 0;
  // For a client that does not say whether it was sent back, the log is what prevents a loop.
  const mustRemember = call.continued === undefined;
  if (mustRemember) {
    const { entries } = (await import('../guards/blocks.ts')).blockLog(context).read();
    if (entries.some((block) => block.client === client && block.session === session && block.turn === turn))
      return null;
  }
  try {
    countBlocks(context, [
      { time, guard: guard.id, kind: 'verify-claims', project: project.name, client, session, turn },
    ]);
  } catch (error) {
    if (mustRemember || !isSystemError(error)) throw error;
  }
  return objectionText(guard, whyUnverified(claim));
}
