import type { Context } from '../base/context.ts';
import type { Moment } from '../clients/dialect.ts';
import { CLIENTS } from '../clients/registry.ts';
import { type HookRequest, inOtherRoots, type Occasion, occasionOf } from './occasion.ts';

// The agent waits for every hook, so each moment loads only what it needs.

async function deliver(occasion: Occasion): Promise<object | null> {
  const { dialect, event } = occasion;
  const { sessionContext } = await import('./session-context.ts');
  const roots = [occasion, ...inOtherRoots(occasion)].map(({ context }) => context);
  const { text, notice } = await sessionContext(roots, dialect.contextLimit);
  return text ? { ...dialect.context(event, text), ...(notice && dialect.tell?.(notice)) } : null;
}

async function lacksContext({ call, dialect }: Occasion): Promise<boolean> {
  if (call.startsAtPrompt) return true;
  if (!dialect.compactionMark) return false;
  return (await import('./compaction.ts')).lostInCompaction(call.transcript, dialect.compactionMark);
}

async function atPrompt(occasion: Occasion): Promise<object | null> {
  const { call, dialect } = occasion;
  const delivered = (await lacksContext(occasion)) && occasion.serves() ? await deliver(occasion) : null;
  // Where the start waited for the prompt, that is a command's text.
  const isTyped = call.prompt && !call.startsAtPrompt;
  const line = isTyped ? await (await import('./prompt.ts')).catchRules(occasion) : null;
  if (!line) return delivered;
  if (dialect.tell) return { ...dialect.tell(line), ...delivered };
  return delivered ?? dialect.tellAtPrompt?.(line) ?? null;
}

const HANDLERS: Record<Moment, (occasion: Occasion) => Promise<object | null>> = {
  start: async (occasion) => (occasion.call.startsAtPrompt ? null : deliver(occasion)),
  prompt: atPrompt,
  'before-tool': async (occasion) => (await import('./guarding.ts')).beforeTool(occasion),
  'after-tool': async (occasion) => (await import('./guarding.ts')).afterTool(occasion),
  stop: async (occasion) => (occasion.call.continued ? null : (await import('./ending.ts')).atStop(occasion)),
  async end({ call, context }) {
    await (await import('./homework.ts')).startHomework(context, call.session);
    return null;
  },
};

/** The reply for the client, or null for silence. An event that reins does not know gets that too. */
export async function respond(request: HookRequest, base: Context): Promise<object | null> {
  const dialect = await CLIENTS[request.client].loadDialect();
  const occasion = occasionOf(request, dialect, base);
  if (!occasion) return null;
  const { moment } = occasion;
  if (moment === 'start' || moment === 'stop' || moment === 'end')
    await (await import('./background.ts')).startKeeping(occasion.context, { atOnce: moment === 'end' });
  // These come at every call and turn, so they settle which hook serves only when they have something to say.
  const isFrequent = moment !== 'start' && moment !== 'end';
  return isFrequent || occasion.serves() ? HANDLERS[moment](occasion) : null;
}
