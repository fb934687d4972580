import type { Context } from '../base/context.ts';
import { fields, string, tryParse } from '../base/json.ts';
import type { Moment } from '../clients/dialect.ts';
import { CLIENTS } from '../clients/registry.ts';
import type { HookRequest, Occasion } from './occasion.ts';
import { servesSession } from './once.ts';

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
  async 'before-tool'(occasion) {
    const { call, dialect } = occasion;
    const reason = await (await import('./guarding.ts')).refusal(occasion);
    if (reason) return dialect.deny(reason);
    const command = string(fields(call.args).command);
    if (!dialect.ask || !command.includes('reins') || !occasion.serves()) return null;
    const { asksForDecision } = await import('./deciding.ts');
    return asksForDecision(command) ? dialect.ask("This reins command carries out a person's decision.") : null;
  },
  async stop(occasion) {
    const reason = !occasion.call.continued && (await (await import('./claims.ts')).objection(occasion));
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
  const moment = Object.hasOwn(dialect.events, request.event) && dialect.events[request.event];
  const call = moment && dialect.read(fields(tryParse(request.input)), base);
  if (!moment || !call) return null;
  const { env, home, now, progress, digests } = base;
  const context = { cwd: call.cwd || base.cwd, env, home, now, progress, digests, terminal: null, stdin: null };
  const serves = (): boolean => servesSession(context, [request.client, request.event, call.session], request.user);
  // These come at every call and turn, so they settle which hook serves only when they have something to say.
  if (moment !== 'before-tool' && moment !== 'stop' && !serves()) return null;
  return HANDLERS[moment]({ ...request, call, dialect, context, serves });
}
