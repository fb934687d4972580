import { basename } from 'node:path';
import type { Context } from '../../base/context.ts';
import { pathInProject } from '../../git/project.ts';
import { changedFiles, type Edited, editedPath, editsDigest } from '../../history/edits.ts';
import { eventsOf } from '../../history/events.ts';
import { withHistory } from '../../history/history.ts';
import type { Session } from '../../history/session.ts';
import { essenceOf } from './changes.ts';

const MOST_SESSIONS = 100;

export interface AgentEdits {
  /** For each file that an agent edited, the essence of the lines that it wrote. */
  lines: Map<string, Set<string>>;
  warnings: string[];
}

/** The lines that each edit of a session added. `files` gives the path in the project for each path that it wrote. */
async function editsIn(session: Session, files: Map<string, string>) {
  const events = await eventsOf(session, changedFiles);
  return events.flatMap((event) => {
    if (!changedFiles(event)) return [];
    const paths = event.paths?.flatMap((name) => files.get(editedPath(name, event.cwd)) ?? []) ?? [];
    return paths.map((path) => ({ path, added: event.added?.split('\n') ?? [] }));
  });
}

/**
 * The index says which sessions edited these files, and only those are read again. Lines are matched by their text,
 * which, unlike times and commits, comes through a rebase or a squash merge.
 */
export async function agentEdits(context: Context, paths: Set<string>): Promise<AgentEdits> {
  const names = new Set([...paths].map((path) => basename(path)));
  const { here, edits, warnings } = await withHistory(context, (history) => ({
    here: history.here,
    edits: history.digested<Edited>(editsDigest.name, history.sessions),
    warnings: [...history.warnings],
  }));
  const relevant = [...edits].flatMap(([session, edited]) => {
    const candidates = new Set(edited.map(({ path }) => path).filter((path) => names.has(basename(path))));
    const files = [...candidates].flatMap((written): [string, string][] => {
      const path = pathInProject(written, session, here.name, context.env);
      return path && paths.has(path) ? [[written, path]] : [];
    });
    return files.length ? { session, files: new Map(files) } : [];
  });
  if (relevant.length > MOST_SESSIONS)
    warnings.push(`${relevant.length} sessions edited these files. Only the newest ${MOST_SESSIONS} were read.`);

  const lines = new Map<string, Set<string>>();
  for (const { session, files } of relevant.slice(0, MOST_SESSIONS)) {
    context.progress(`Reading the edits of session ${session.id}`);
    for (const { path, added } of await editsIn(session, files)) {
      const written = lines.get(path) ?? new Set();
      for (const line of added) written.add(essenceOf(line));
      lines.set(path, written);
    }
  }
  context.progress('');
  return { lines, warnings };
}
