import { DECOYS, type Decoy, FAILURES, type Failure, PREFERENCES, PROJECTS, type Preference } from './planted.ts';
import type { Random } from './random.ts';
import type { ClientName, SessionStart } from './writer.ts';

const DAY_MS = 86_400_000;
const HOUR_MS = 3_600_000;
const PINGS = 5;
/** A smaller corpus has no huge tool result. */
const HUGE_FROM_BYTES = 20e6;

export type Plant =
  | { kind: 'preference'; item: Preference; text: string }
  | { kind: 'failure'; item: Failure }
  | { kind: 'decoy'; item: Decoy };

export interface PlannedSession extends SessionStart {
  source: ClientName;
  /** How far through the period it starts, from 0 to 1. */
  at: number;
  /** The size to aim for; 0 for a ping. */
  bytes: number;
  /** The size of one tool result of several MB, or 0. */
  huge: number;
  plants: Plant[];
}

export interface Extent {
  bytes: number;
  now: number;
  days: number;
}

function newSession(random: Random, { now, days }: Extent, bytes: number, huge = 0): PlannedSession {
  const period = days * DAY_MS;
  const at = random.fraction();
  return {
    id: random.uuid(),
    source: random.chance(0.7) ? 'claude' : 'codex',
    cwd: random.pick(PROJECTS),
    start: Math.floor(now - period + at * (period - HOUR_MS)),
    at,
    bytes,
    huge,
    plants: [],
  };
}

function fillBudget(random: Random, extent: Extent): PlannedSession[] {
  const budget = extent.bytes;
  const sessions: PlannedSession[] = [];
  for (let planned = 0; planned < budget; ) {
    const huge = budget >= HUGE_FROM_BYTES && sessions.length % 400 < 2 ? random.int(1e6, 3e6) : 0;
    const wanted = Math.min(random.logNormal(110_000, 1.5) + 2 * huge, budget / (huge ? 3 : 20), budget - planned);
    const session = newSession(random, extent, Math.max(wanted, 2000), huge);
    sessions.push(session);
    planned += session.bytes;
  }
  return sessions;
}

const ofClient = (sessions: PlannedSession[], client?: ClientName): PlannedSession[] =>
  sessions.filter(({ source }) => !client || source === client);

function plantPreferences(random: Random, sessions: PlannedSession[]): void {
  for (const item of PREFERENCES) {
    for (const [index, { plants }] of random.sample(sessions, item.sessions).entries())
      plants.push({ kind: 'preference', item, text: item.say[index % item.say.length] ?? '' });
  }
}

function plantFailures(random: Random, sessions: PlannedSession[]): void {
  for (const item of FAILURES) {
    const client = item.blocks ? 'claude' : item.source;
    const candidates = ofClient(sessions, client).filter(({ at }) => at < (item.stopsAt ?? 1));
    const count = Math.max(3, Math.round(item.rate * candidates.length));
    for (const { plants } of random.sample(candidates, count)) plants.push({ kind: 'failure', item });
  }
}

function plantDecoys(random: Random, sessions: PlannedSession[], pings: PlannedSession[]): void {
  for (const item of DECOYS) {
    const client = item.via === 'subagent' ? 'claude' : undefined;
    const candidates = item.via === 'ping' ? pings : ofClient(sessions, client);
    const count = Math.max(5, Math.round(0.03 * candidates.length));
    for (const { plants } of random.sample(candidates, count)) plants.push({ kind: 'decoy', item });
  }
}

/** Decides every session's size, time and project, and deals out what is planted. */
export function planSessions(random: Random, extent: Extent): PlannedSession[] {
  const sessions = fillBudget(random, extent);
  plantPreferences(random, sessions);
  plantFailures(random, sessions);
  const pings = Array.from({ length: PINGS }, () => newSession(random, extent, 0));
  plantDecoys(random, sessions, pings);
  return [...sessions, ...pings];
}
