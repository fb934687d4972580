import { isSystemError } from '../base/errors.ts';
import type { SessionEvent } from '../clients/events.ts';
import { projectAt } from '../git/project.ts';
import { countBlocks } from '../guards/counting.ts';
import { activeGuards, type Guard, loadGuards } from '../guards/load.ts';
import { objectionText } from '../guards/messages.ts';
import { verdictOf } from '../guards/verdict.ts';
import { isAboutEnding } from '../rules/rule.ts';
import type { Occasion } from './occasion.ts';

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

/** Why the turn may not end, for the model. Null if it may. */
export async function objection(occasion: Occasion): Promise<string | null> {
  const { client, call, context } = occasion;
  const guards = await guardsToAsk(occasion);
  if (!guards.length) return null;
  const project = projectAt(context.cwd, context.env);
  const session = await (await import('./session-so-far.ts')).sessionAtEnd(occasion, project);
  if (!session) return null;
  const { events, timeline } = session;
  const closing = closingWords(events, call.message);
  // A turn that ends without a word was stopped by the person or by an error.
  if (!closing.length) return null;
  const ending = timeline.ending(closing);
  const { objections } = verdictOf(ending, guards, project.name, timeline.deeds);
  if (!objections.length || !occasion.serves()) return null;

  const turn = events.findLast(({ kind }) => kind === 'human' || kind === 'command')?.line ?? 0;
  const place = { project: project.name, client, session: call.session, turn };
  // For a client that does not say whether it was sent back, the log is what prevents a loop.
  const mustRemember = call.continued === undefined;
  if (mustRemember) {
    const { entries } = (await import('../guards/blocks.ts')).blockLog(context).read();
    if (entries.some((block) => block.client === client && block.session === call.session && block.turn === turn))
      return null;
  }
  try {
    const time = context.now();
    countBlocks(
      context,
      objections.map(({ guard: { id, rule } }) => ({
        time,
        guard: id,
        kind: rule.kind,
        ...place,
        action: rule.action,
      })),
    );
  } catch (error) {
    if (mustRemember || !isSystemError(error)) throw error;
  }
  return objectionText(objections);
}
