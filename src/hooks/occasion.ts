import type { Context } from '../base/context.ts';
import { fields, tryParse } from '../base/json.ts';
import type { Dialect, HookCall, Moment } from '../clients/dialect.ts';
import type { ClientName } from '../clients/names.ts';
import type { HookOrigin } from '../guards/held.ts';
import { nativePath, portablePath } from '../shell/words.ts';
import { eventOf, isAnsweredElsewhere } from './borrowed.ts';
import { servesSession } from './once.ts';

export interface HookRequest {
  client: ClientName;
  /** In the client's own words. */
  event: string;
  /** It was installed by `setup --user`. */
  user: boolean;
  /** It came with the plugin. */
  plugin?: boolean;
  /** What the client sent. */
  input: string;
}

export const originOf = ({ user, plugin }: HookRequest): HookOrigin =>
  (plugin && 'plugin') || (user ? 'user' : 'project');

export interface Occasion extends HookRequest {
  moment: Moment;
  call: HookCall;
  dialect: Dialect;
  /** In the session's folder. */
  context: Context;
  /** Whether this hook is the one to answer, where there are several. */
  serves(): boolean;
}

/** Null for an event that reins does not know, and for a call that is not this hook's to answer. */
export function occasionOf(request: HookRequest, own: Dialect, base: Context): Occasion | null {
  const moment = Object.hasOwn(own.events, request.event) && own.events[request.event];
  if (!moment) return null;
  const input = fields(tryParse(request.input));
  const borrower = own.borrower?.(input, base);
  const { client, dialect } = borrower ?? { client: request.client, dialect: own };
  const event = borrower ? eventOf(borrower, moment) : request.event;
  const call = event && dialect.read(input, base);
  if (!call) return null;
  const { env, home, now, progress, digests } = base;
  const context = {
    cwd: nativePath(portablePath(call.cwd || base.cwd)),
    env,
    home,
    now,
    progress,
    digests,
    terminal: null,
    stdin: null,
  };
  if (borrower && isAnsweredElsewhere(borrower, input, context)) return null;
  const serves = (): boolean => servesSession(context, [client, event, call.session], originOf(request));
  return { ...request, client, event, moment, call, dialect, context, serves };
}

/** The same occasion in each other folder that the session may be working in. */
export const inOtherRoots = (occasion: Occasion): Occasion[] =>
  (occasion.call.otherRoots ?? []).map((cwd) => ({
    ...occasion,
    call: { ...occasion.call, cwd },
    context: { ...occasion.context, cwd: nativePath(portablePath(cwd)) },
  }));
