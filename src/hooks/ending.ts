import { isSystemError } from '../base/errors.ts';
import type { SessionEvent } from '../clients/events.ts';
import { type Project, projectAt } from '../git/project.ts';
import { countBlocks } from '../guards/counting.ts';
import { activeGuards, type Guard, loadGuards } from '../guards/load.ts';
import { objectionText } from '../guards/messages.ts';
import { type Objection, verdictLookingBack, verdictOf } from '../guards/verdict.ts';
import { isAboutEnding } from '../rules/rule.ts';
import type { Occasion } from './occasion.ts';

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
async function judgeTurn(occasion: Occasion, project: Project): Promise<{ objections: Objection[]; turn?: number }> {
  let turn: number | undefined;
  const { objections } = await verdictLookingBack(await guardsToAsk(occasion), async (guards, lastBytes) => {
    const { sessionAtEnd } = await import('./session-so-far.ts');
    const session = await sessionAtEnd(occasion, project, mustRemember(occasion) ? Infinity : lastBytes);
    const closing = session ? closingWords(session.events, occasion.call.message) : [];
    // A turn that ends without a word was stopped by the person or by an error.
    if (!session || !closing.length) return null;
    const { events, timeline, isCut } = session;
    if (!isCut) turn = events.findLast(({ kind }) => kind === 'human' || kind === 'command')?.line ?? 0;
    return verdictOf(timeline.ending(closing), guards, project.name, timeline.deeds);
  });
  return { objections, turn };
}

/** Why the turn may not end, for the model. Null if it may. */
export async function objection(occasion: Occasion): Promise<string | null> {
  const { client, call, context } = occasion;
  const project = projectAt(context.cwd, context.env);
  const { objections, turn } = await judgeTurn(occasion, project);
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
