import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeFiller } from './filler.ts';
import { type Plant, planSessions } from './plan.ts';
import { DECOYS, FAILURES, PREFERENCES, PROJECTS } from './planted.ts';
import { Random } from './random.ts';
import { SessionWriter } from './sessions.ts';
import type { Totals } from './transcript.ts';

export interface CorpusOptions {
  /** The size to aim for, in millions of bytes. */
  mb?: number;
  seed?: number;
  /** The sessions are spread over this many days before `now`. */
  days?: number;
  /** Milliseconds since 1970. */
  now?: number;
}

export interface CorpusSummary extends Totals {
  seed: number;
  now: string;
  days: number;
  sessions: number;
}

export class BadCorpusOptions extends Error {}

/**
 * Fills `home`, which must be new or empty, with Claude Code and Codex transcripts, and with truth.json: what was
 * planted in them, and where. The same options, with `now` given, always produce the same bytes.
 */
export function makeCorpus(
  home: string,
  { mb = 100, seed = 1, days = 60, now = Date.now() }: CorpusOptions = {},
): CorpusSummary {
  if (!(Number.isFinite(mb) && mb > 0)) throw new BadCorpusOptions('--mb must be a number above 0');
  if (!(Number.isFinite(days) && days >= 1)) throw new BadCorpusOptions('--days must be 1 or more');
  if (!Number.isInteger(seed)) throw new BadCorpusOptions('--seed must be a whole number');
  if (!Number.isFinite(now)) throw new BadCorpusOptions('--now must be a time such as 2026-01-31T00:00:00Z');
  if (existsSync(home) && readdirSync(home).length) throw new BadCorpusOptions(`${home} is not empty`);

  const random = new Random(seed);
  const totals: Totals = { files: 0, bytes: 0, longestLine: 0, largestFile: 0 };
  const writer = new SessionWriter({ home, now, random, totals }, makeFiller(random));
  const sessions = planSessions(random, { bytes: mb * 1e6, now, days });
  for (const session of sessions) writer.write(session);

  const summary = { seed, now: new Date(now).toISOString(), days, sessions: sessions.length, ...totals };
  const located = (item: Plant['item']): object => ({ ...item, occurrences: writer.occurrencesOf(item) });
  const truth = {
    ...summary,
    projects: PROJECTS,
    preferences: PREFERENCES.map(located),
    failures: FAILURES.map(located),
    decoys: DECOYS.map(located),
  };
  writeFileSync(join(home, 'truth.json'), `${JSON.stringify(truth, null, 2)}\n`);
  return summary;
}
