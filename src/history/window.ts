import type { Session } from './session.ts';

export const DEFAULT_MAX_SESSIONS = 400;

interface Dated {
  client: string;
  ended: number;
}

/** At most `limit` sessions of each client: two thirds are its newest, and the rest are spread evenly over the older. */
export function windowOf<T extends Dated>(sessions: T[], limit: number): T[] {
  const newestFirst = sessions.toSorted((a, b) => b.ended - a.ended);
  return [...new Set(newestFirst.map(({ client }) => client))].flatMap((client) => {
    const all = newestFirst.filter((session) => session.client === client);
    if (all.length <= limit) return all;
    const newest = Math.max(1, Math.floor((limit * 2) / 3));
    const strata = limit - newest;
    const stride = (all.length - newest) / strata;
    const middles = Array.from({ length: strata }, (_, index) => all[newest + Math.floor((index + 0.5) * stride)] as T);
    return [...all.slice(0, newest), ...middles];
  });
}

/** A subagent's work counts as its parent's, and reins's own runs count for nothing. */
export const isCounted = ({ mode, startedByReins, events }: Session): boolean =>
  mode !== 'subagent' && !startedByReins && events > 0;

/** Gives the session that another's work counts for: itself, or the one that started it. */
export function ownersOf(sessions: Session[]): (session: Session) => Session | undefined {
  let byId: Map<string, Session> | undefined;
  return (session) => {
    let owner: Session | undefined = session;
    // The bound stops a transcript that names itself as its own ancestor.
    for (let depth = 0; owner?.mode === 'subagent' && depth < 20; depth++) {
      byId ??= new Map(sessions.map((one) => [one.id, one]));
      owner = byId.get(owner.parent ?? '');
    }
    return owner && isCounted(owner) ? owner : undefined;
  };
}

/** The sessions that prevalence is counted over. */
export class Survey {
  readonly #sessions: Session[];
  readonly #limit: number;
  readonly #windows = new Map<string | null, Set<string>>();

  constructor(sessions: Session[], limit = DEFAULT_MAX_SESSIONS) {
    this.#sessions = sessions.filter(isCounted);
    this.#limit = limit;
  }

  /** The ids in the window of one project, or of all for null. */
  window(project: string | null): Set<string> {
    let ids = this.#windows.get(project);
    if (!ids) {
      const sessions = this.#sessions.filter((session) => project === null || session.project.name === project);
      ids = new Set(windowOf(sessions, this.#limit).map(({ id }) => id));
      this.#windows.set(project, ids);
    }
    return ids;
  }

  prevalence(project: string | null, evidence: { session: string }[]): { k: number; n: number } {
    const ids = this.window(project);
    return { k: new Set(evidence.map(({ session }) => session).filter((id) => ids.has(id))).size, n: ids.size };
  }

  rootOf(name: string): string | null {
    return this.#sessions.find(({ project }) => project.name === name && project.root)?.project.root ?? null;
  }
}
