import { isSystemError } from '../base/errors.ts';
import type { SessionEvent } from '../clients/events.ts';
import { type Project, projectAt } from '../git/project.ts';
import { countBlocks } from '../guards/counting.ts';
import { activeGuards, type Guard, loadGuards } from '../guards/load.ts';
import { objectionText } from '../guards/messages.ts';
import { type Verdict, verdictLookingBack, verdictOf } from '../guards/verdict.ts';
import { isAboutEnding } from '../rules/rule.ts';
import { inOtherRoots, type Occasion } from './occasion.ts';

/** For a client that does not say whether it was sent back, the log of blocks is what prevents a loop. */
const mustRemember = ({ call }: Occasion): boolean => call.continued === undefined;

async function guardsToAsk({ call: { message, mayGoOn }, context }: Occasion): Promise<Guard[]> {
  const loaded = loadGuards(context, projectAt(context.cwd, context.env), context.now());
  // A claim is false as soon as it is made, but work may be owed until the very end.
  const guards = activeGuards(loaded).filter(({ rule }) =>
    mayGoOn ? rule.kind === 'verify-claims' : isAboutEnding(rule),
  );
  if (!message || !guards.length) return guards;
  const { claimsIn } = await import('../history/success/claims.ts');
  return claimsIn(message).length ? guards : guards.filter(({ rule }) => rule.kind !== 'verify-claims');
}

/** The replies that end the turn. A client may not have written the last to its transcript yet. */
function closingWords(events: SessionEvent[], message = ''): string[] {
  const own = events.filter(({ subagent, kind }) => !subagent && kind !== 'compaction');
  const written = own.slice(own.findLastIndex(({ kind }) => kind !== 'assistant') + 1).map(({ text }) => text);
  // Gemini hands over all that was said in the turn, of which only the end counts.
  const isWritten = written.length > 0 && message.trimEnd().endsWith(written.at(-1)?.trimEnd() ?? '');
  return message && !isWritten ? [message] : written;
}

/** The verdict on the turn that has ended, and the line of the prompt that began it. */
async function judgeTurn(occasion: Occasion, project: Project): Promise<Verdict & { turn?: number }> {
  let turn: number | undefined;
  const verdict = await verdictLookingBack(await guardsToAsk(occasion), async (guards, lastBytes) => {
    const { sessionAtEnd } = await import('./session-so-far.ts');
    const session = await sessionAtEnd(occasion, project, mustRemember(occasion) ? Infinity : lastBytes);
    const closing = session ? closingWords(session.events, occasion.call.message) : [];
    // A turn that ends without a word was stopped by the person or by an error.
    if (!session || !closing.length) return null;
    const { events, timeline, isCut } = session;
    if (!isCut) turn = events.findLast(({ kind }) => kind === 'human' || kind === 'command')?.line ?? 0;
    return verdictOf(timeline.ending(closing), guards, project.name, timeline.deeds);
  });
  return { ...verdict, turn };
}

/** Why the turn may not end, for the model. Null if it may. Each guard that could not judge it adds to `skipped`. */
async function objection(occasion: Occasion, skipped: string[]): Promise<string | null> {
  const { client, call, context } = occasion;
  const project = projectAt(context.cwd, context.env);
  const { objections, warnings, turn } = await judgeTurn(occasion, project);
  skipped.push(...warnings);
  if (!objections.length || !occasion.serves()) return null;

  if (mustRemember(occasion)) {
    const { entries } = (await import('../guards/blocks.ts')).blockLog(context).read();
    if (entries.some((block) => block.client === client && block.session === call.session && block.turn === turn))
      return null;
  }
  const place = { time: context.now(), project: project.name, client, session: call.session, turn };
  try {
    countBlocks(
      context,
      objections.map(({ guard: { id, rule } }) => ({ ...place, guard: id, kind: rule.kind, action: rule.action })),
    );
  } catch (error) {
    if (mustRemember(occasion) || !isSystemError(error)) throw error;
  }
  return objectionText(objections);
}

/** Sends the agent back if a guard objects. Otherwise it tells the person of any guard that could not judge the turn. */
export async function atStop(occasion: Occasion): Promise<object | null> {
  const { dialect, serves } = occasion;
  const skipped: string[] = [];
  for (const one of [occasion, ...inOtherRoots(occasion)]) {
    const reason = await objection(one, skipped);
    if (reason) return dialect.carryOn(reason);
  }
  if (!skipped.length || !serves()) return null;
  return dialect.tell?.(`reins could not check the end of this turn. ${skipped.join(' ')}`) ?? null;
}
