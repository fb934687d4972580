import type { Mode } from '../clients/events.ts';
import type { ClientName } from '../clients/names.ts';
import type { Project } from '../git/project.ts';
import type { Placement } from './projects.ts';
import type { SourceRow } from './store.ts';

export interface Session {
  /** The client's own. */
  id: string;
  client: ClientName;
  project: Project;
  cwd: string | null;
  /** The top of the working tree that it ran in, which may be gone. The project's paths are from there. */
  top: string | null;
  mode: Mode;
  /** Nobody was talking to it: it ran headless on a single prompt, or reins started it. */
  automated: boolean;
  startedByReins: boolean;
  parent: string | null;
  model: string | null;
  started: number;
  ended: number;
  /** Counts leave out what was copied from another session. */
  humanMessages: number;
  events: number;
  /** Nearly always one. */
  sources: SourceRow[];
}

/** The sessions that the index holds, newest first. */
export function sessionsOf(rows: SourceRow[], placementOf: (row: SourceRow) => Placement): Session[] {
  const sessions = new Map<string, Session>();
  for (const row of rows) {
    const { summary, client } = row;
    if (summary.events === 0 && !summary.startedByReins) continue;
    const { id, parent, model, startedByReins, ended } = summary;
    const untyped = row.copiedHumans + (row.templates?.length ?? 0);
    const own = { humanMessages: summary.humans - untyped, events: summary.events - row.copied };
    const known = sessions.get(`${client}:${id}`);
    if (known) {
      known.sources.push(row);
      known.sources.sort((a, b) => a.copied - b.copied || a.summary.created - b.summary.created);
      known.humanMessages += own.humanMessages;
      known.events += own.events;
      known.started = Math.min(known.started, summary.created || ended);
      known.ended = Math.max(known.ended, ended);
      known.automated &&= known.humanMessages <= 1;
      continue;
    }
    const { project, cwd, top } = placementOf(row);
    const mode = startedByReins ? 'headless' : summary.mode;
    sessions.set(`${client}:${id}`, {
      id,
      client,
      project,
      cwd,
      top,
      mode,
      automated: mode === 'headless' && summary.humans <= 1 && !summary.forkOf,
      startedByReins,
      parent,
      model,
      started: summary.created || ended,
      ended,
      ...own,
      sources: [row],
    });
  }
  return [...sessions.values()].sort((a, b) => b.ended - a.ended || (a.id < b.id ? -1 : 1));
}
