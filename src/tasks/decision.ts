import type { Context } from '../base/context.ts';
import { callingAgents } from '../clients/registry.ts';

/** When the person decided, and which agent passed it on. */
export const decisionNow = (context: Context): { time: string; relayedBy: string | null } => ({
  time: new Date(context.now()).toISOString(),
  relayedBy: callingAgents(context.env)[0]?.client ?? null,
});
