import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isSystemError } from '../../base/errors.ts';
import { readOptional, writeAtomic } from '../../base/files.ts';
import { shortHash } from '../../base/hash.ts';
import { fields, isFields, tryParse } from '../../base/json.ts';
import { cacheHome, type Place } from '../../base/locations.ts';
import { buildId } from '../../base/package.ts';
import { BREACHES_FOLDER } from '../../config/owned/guards.ts';
import type { Session } from '../../history/session.ts';
import { checkId, type Rule } from '../../rules/rule.ts';

// What replaying a session has found for a rule holds until the session or reins changes.

export const breachesFolder = (place: Place): string => join(cacheHome(place), BREACHES_FOLDER);

/** Changes whenever the session does, or one of its subagents. */
export const stampOf = (family: Session[]): string =>
  shortHash(
    JSON.stringify(
      family.map(({ project, sources }) => [
        project,
        sources.map(({ file, member, stamp, copied }) => [file, member, stamp, copied]),
      ]),
    ),
    12,
  );

const pathOf = (place: Place, rule: Rule): string => join(breachesFolder(place), `${checkId(rule)}.json`);

/** By the stamps of the sessions that have been replayed. */
export function keptMatches<Match>(place: Place, rule: Rule): Record<string, Match[]> {
  const { build, sessions } = fields(tryParse(readOptional(pathOf(place, rule))));
  return build === buildId() && isFields(sessions) ? (sessions as Record<string, Match[]>) : {};
}

export function keepMatches(place: Place, rule: Rule, sessions: Record<string, object[]>): void {
  try {
    writeAtomic(pathOf(place, rule), JSON.stringify({ build: buildId(), sessions }), { derived: true });
  } catch (error) {
    if (!isSystemError(error)) throw error; // A cache that cannot be written only costs time.
  }
}

/** They quote sessions, so they go when the person has reins forget anything. */
export const forgetMatches = (place: Place): void => rmSync(breachesFolder(place), { recursive: true, force: true });
