import type { Context } from '../base/context.ts';
import { fields, tryParse } from '../base/json.ts';
import type { Dialect, HookCall, Moment } from '../clients/dialect.ts';
import type { ClientName } from '../clients/names.ts';
import { CLIENTS } from '../clients/registry.ts';
import { servesSession } from './once.ts';
import { sessionContext } from './session-context.ts';

// The agent waits for every hook, so each moment loads only what it needs.

export interface HookRequest {
  client: ClientName;
  /** In the client's own words. */
  event: string;
  /** It was installed by `setup --user`. */
  user: boolean;
  /** What the client sent. */
  input: string;
}

interface Occasion extends HookRequest {
  call: HookCall;
  dialect: Dialect;
  /** In the session's folder. */
  context: Context;
}

async function deliver({ dialect, event, context }: Occasion): Promise<object | null> {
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
  async 'before-tool'({ call, dialect }) {
    if (!dialect.ask || !call.command.includes('reins')) return null;
    const { asksForDecision } = await import('./deciding.ts');
    return asksForDecision(call.command) ? dialect.ask("This reins command carries out a person's decision.") : null;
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
  if (!servesSession(context, [request.client, request.event, call.session], request.user)) return null;
  return HANDLERS[moment]({ ...request, call, dialect, context });
}
