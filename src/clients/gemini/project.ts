import { basename, join } from 'node:path';
import { readOptional } from '../../base/files.ts';
import { fields, items, tryParse } from '../../base/json.ts';

// What Gemini CLI keeps about a project beside its chats, in `tmp/<name>/`.

export const projectFolderOf = (chatFile: string): string =>
  chatFile.replace(/[\\/]chats[\\/](?:[^\\/]+[\\/])?[^\\/]+$/, '');

export function projectRoot(folder: string): string | null {
  const recorded = readOptional(join(folder, '.project_root'))?.trim();
  if (recorded) return recorded;
  const { projects } = fields(tryParse(readOptional(join(folder, '..', '..', 'projects.json'))));
  return Object.entries(fields(projects)).find(([, name]) => name === basename(folder))?.[0] ?? null;
}

let last: { folder: string; sessions: Set<unknown> | null } | undefined;

/** Only what is typed at the prompt is logged, so this tells interactive sessions. Null if there is no log. */
export function loggedSessions(folder: string): Set<unknown> | null {
  if (last?.folder !== folder) {
    const log = tryParse(readOptional(join(folder, 'logs.json')));
    last = { folder, sessions: log ? new Set(items(log).map((entry) => fields(entry).sessionId)) : null };
  }
  return last.sessions;
}
