import type { Context } from '../base/context.ts';
import type { Moment } from '../clients/dialect.ts';
import { CLIENTS } from '../clients/registry.ts';
import { type HookRequest, type Occasion, occasionOf } from './occasion.ts';

// The agent waits for every hook, so each moment loads only what it needs.

async function deliver({ dialect, event, context }: Occasion): Promise<object | null> {
  const { sessionContext } = await import('./session-context.ts');
  const text = await sessionContext(context, dialect.contextLimit);
  return text ? dialect.context(event, text) : null;
}

const HANDLERS: Record<Moment, (occasion: Occasion) => Promise<object | null>> = {
  start: async (occasion) => (occasion.call.startsAtPrompt ? null : deliver(occasion)),
  async prompt(occasion) {
    const { call, dialect } = occasion;
    if (call.startsAtPrompt) return deliver(occasion);
    const { lostInCompaction } = await import('./compaction.ts');
    return dialect.compactionMark && lostInCompaction(call.transcript, dialect.compactionMark)
      ? deliver(occasion)
      : null;
  },
  'before-tool': async (occasion) => (await import('./guarding.ts')).beforeTool(occasion),
  'after-tool': async (occasion) => (await import('./guarding.ts')).afterTool(occasion),
  async stop(occasion) {
    const reason = !occasion.call.continued && (await (await import('./ending.ts')).objection(occasion));
    return reason ? occasion.dialect.carryOn(reason) : null;
  },
  async end({ call, context, user }) {
    await (await import('./homework.ts')).startHomework(context, call.session, user);
    return null;
  },
};

/** The reply for the client, or null for silence. An event that reins does not know gets that too. */
export async function respond(request: HookRequest, base: Context): Promise<object | null> {
  const dialect = await CLIENTS[request.client].loadDialect();
  const occasion = occasionOf(request, dialect, base);
  if (!occasion) return null;
  const { moment } = occasion;
  // These come at every call and turn, so they settle which hook serves only when they have something to say.
  const isFrequent = moment === 'before-tool' || moment === 'after-tool' || moment === 'stop';
  return isFrequent || occasion.serves() ? HANDLERS[moment](occasion) : null;
}
