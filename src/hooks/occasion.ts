import type { Context } from '../base/context.ts';
import type { Dialect, HookCall } from '../clients/dialect.ts';
import type { ClientName } from '../clients/names.ts';

export interface HookRequest {
  client: ClientName;
  /** In the client's own words. */
  event: string;
  /** It was installed by `setup --user`. */
  user: boolean;
  /** What the client sent. */
  input: string;
}

export interface Occasion extends HookRequest {
  call: HookCall;
  dialect: Dialect;
  /** In the session's folder. */
  context: Context;
  /** Whether this hook is the one to answer, where the project and the user have each installed one. */
  serves(): boolean;
}
