import type { Context } from '../base/context.ts';
import { callingAgents } from '../clients/registry.ts';

/** The input of a command that asks the person about one task. */
export interface Deciding {
  name?: string;
  dryRun: boolean;
  yes: boolean;
}

/** What such a command says after a dry run, or when the person said no. */
export const unchangedText = (preview: string, dryRun: boolean): string =>
  dryRun ? `${preview}\n\nThis is a preview. Nothing was changed.` : 'Nothing was changed.';

/** When the person decided, and which agent passed it on. */
export const decisionNow = (context: Context): { time: string; relayedBy: string | null } => ({
  time: new Date(context.now()).toISOString(),
  relayedBy: callingAgents(context.env)[0]?.client ?? null,
});
