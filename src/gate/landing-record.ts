import * as v from 'valibot';
import { objectName } from '../base/state-file.ts';

export const landingSchema = v.object({
  from: objectName,
  submitted: objectName,
  time: v.string(),
  /** The agent that passed the decision on. */
  relayedBy: v.nullable(v.string()),
});

export type LandingRecord = v.InferOutput<typeof landingSchema>;

/** `quote` wraps text that came from the project. */
export const landingRemarks = (landing: LandingRecord, trunk: string, quote: (text: string) => string): string[] => [
  `Landed on ${quote(trunk)} at ${quote(landing.time)} with the person's consent${landing.relayedBy ? ` (relayed by ${quote(landing.relayedBy)})` : ''}.`,
];
