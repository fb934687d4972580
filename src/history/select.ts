import type { Context } from '../base/context.ts';
import { failed } from '../base/errors.ts';
import { plural } from '../base/text.ts';
import { callingAgents } from '../clients/registry.ts';
import type { History } from './history.ts';
import type { Session } from './session.ts';

export const DAY_MS = 86_400_000;
const SHORTEST_PREFIX = 4;

/** How many days a period must have to reach back past this time. */
export const daysSince = (time: number, now: number): number => Math.floor((now - time) / DAY_MS) + 1;

export interface Scope {
  allProjects?: boolean;
  /** Active in the last so many days. */
  days?: number;
}

export function sessionsIn(
  history: Pick<History, 'sessions' | 'here'>,
  { allProjects, days }: Scope,
  now: number,
): Session[] {
  const since = days ? now - days * DAY_MS : -Infinity;
  return history.sessions.filter(
    ({ project, ended }) => (allProjects || project.name === history.here.name) && ended >= since,
  );
}

/** The session with this id, or the only one whose id starts so, in any project. `CLIENT:ID` picks among clients. */
export function findSession({ sessions, forgotten }: Pick<History, 'sessions' | 'forgotten'>, id: string): Session {
  const exact = sessions.filter((session) => session.id === id || `${session.client}:${session.id}` === id);
  const matches = exact.length
    ? exact
    : sessions.filter((session) => id.length >= SHORTEST_PREFIX && session.id.startsWith(id));
  const [match] = matches;
  if (!match && id.length >= SHORTEST_PREFIX && [...forgotten].some((gone) => gone.startsWith(id)))
    throw failed('unknown_session', `You had reins forget the session "${id}".`, 'reins sessions --all-projects');
  if (!match)
    throw failed(
      'unknown_session',
      `No session has the id "${id}". Its client may have deleted the transcript.`,
      'reins sessions --all-projects',
    );
  if (matches.length === 1) return match;
  const some = matches
    .slice(0, 5)
    .map((session) => (exact.length ? `${session.client}:${session.id}` : session.id))
    .join(', ');
  throw failed(
    'ambiguous_session',
    `${plural(matches.length, 'session')} have an id that starts with "${id}": ${some}.`,
    'reins sessions --all-projects',
  );
}

/** The session of the agent that is calling, or else this project's latest. */
export function currentSession(history: Pick<History, 'sessions' | 'here'>, context: Context): Session | undefined {
  const callers = callingAgents(context.env);
  const named = history.sessions.find(({ id, client }) =>
    callers.some((caller) => caller.client === client && caller.session === id),
  );
  if (named) return named;
  const recent = sessionsIn(history, {}, context.now()).filter(
    ({ mode, startedByReins, events }) => mode !== 'subagent' && !startedByReins && events > 0,
  );
  return recent.find(({ client }) => callers.some((caller) => caller.client === client)) ?? recent[0];
}

/** The sessions, and after them all the subagents that they started. */
export function withSubagents({ sessions }: Pick<History, 'sessions'>, chosen: Session[]): Session[] {
  const all = new Set(chosen);
  const subagents = sessions.filter(({ parent }) => parent);
  for (let size = 0; size < all.size; ) {
    size = all.size;
    const ids = new Set([...all].map(({ id }) => id));
    for (const subagent of subagents) if (ids.has(subagent.parent ?? '')) all.add(subagent);
  }
  return [...all];
}

/** Why a search found no session, and what would find one. */
export function explainNothing(
  history: History,
  { allProjects, days }: Scope,
  command: string,
): { message: string; next: string | null } {
  const { sessions, here, lookedIn } = history;
  const where = allProjects ? '' : ` for ${here.name}`;
  const when = days ? ` in the last ${plural(days, 'day')}` : '';
  const older = sessionsIn(history, { allProjects }, 0).length;
  const looked = `Looked in: ${lookedIn.join(', ')}.`;
  if (older && days) {
    return {
      message: `No sessions${where}${when}; there are ${older} older. ${looked}`,
      next: `reins sessions${allProjects ? ' --all-projects' : ''}`,
    };
  }
  if (sessions.length && !allProjects) {
    return {
      message: `No sessions${where}; other projects have ${sessions.length}. ${looked}`,
      next: `${command} --all-projects`,
    };
  }
  return { message: `No agent sessions found. ${looked}`, next: null };
}
