import * as v from 'valibot';
import { objectName } from '../../base/state-file.ts';

export const landingSchema = v.object({
  from: objectName,
  submitted: objectName,
  time: v.string(),
  /** The agent that passed the decision on: the consent, or the grant to one task. */
  relayedBy: v.nullable(v.string()),
  /** What let it land. Notes from before there were grants have none, and were all by consent. */
  authority: v.optional(v.picklist(['consent', 'task', 'scopes'])),
  /** With `task`: when the grant was given. */
  granted: v.optional(v.string()),
  /** With `scopes`: those that held the change. */
  scopes: v.optional(v.array(v.string())),
  /** With `consent`: the unmet checkpoints, and the standards with looser limits, that it included. */
  variances: v.optional(v.array(v.string())),
  approvedStandards: v.optional(v.array(v.string())),
});

export type LandingRecord = v.InferOutput<typeof landingSchema>;

/** `quote` wraps text that came from the project. */
export function landingRemarks(landing: LandingRecord, trunk: string, quote: (text: string) => string): string[] {
  const {
    time,
    relayedBy,
    authority = 'consent',
    granted = '',
    scopes = [],
    variances = [],
    approvedStandards = [],
  } = landing;
  const relayed = relayedBy ? ` (relayed by ${quote(relayedBy)})` : '';
  const how = {
    consent: `with the person's consent${relayed}`,
    task: `under the grant that the person gave this task at ${quote(granted)}${relayed}`,
    scopes: `under the standing grant for ${scopes.map((name) => quote(name)).join(', ')}`,
  };
  return [
    `Landed on ${quote(trunk)} at ${quote(time)} ${how[authority]}.`,
    ...variances.map((name) => `The person allowed a variance from the checkpoint ${quote(name)}.`),
    ...approvedStandards.map((name) => `The person approved the looser limit of ${quote(name)}.`),
  ];
}
