import { basename, dirname, join } from 'node:path';
import { listFolder, readOptional } from '../../base/files.ts';
import { fields, string, tryParse } from '../../base/json.ts';

// Cursor's records name no working folder. Its project folder is named after the path, but with every separator and
// dot turned into a hyphen, so the name can confirm a path and cannot give one.

const slugOf = (path: string): string =>
  path
    .replace(/[^A-Za-z0-9]+/g, '-')
    .replace(/^-|-$/g, '')
    .toLowerCase();

export const projectFolderOf = (transcript: string): string => transcript.replace(/[\\/]agent-transcripts[\\/].*/, '');

/** The folder above `path` that the project is named after, if any. */
export function workspaceAbove(path: string, projectFolder: string): string | null {
  const slug = slugOf(basename(projectFolder));
  for (let folder = path; folder !== dirname(folder); folder = dirname(folder)) {
    if (slugOf(folder) === slug) return folder;
  }
  return null;
}

function search(folder: string, slug: string, depth: number): string | null {
  try {
    for (const entry of depth ? listFolder(folder) : []) {
      const path = join(folder, entry.name);
      if (entry.isFile() || !`${slug}-`.startsWith(`${slugOf(path)}-`)) continue;
      const found = slugOf(path) === slug ? path : search(path, slug, depth - 1);
      if (found) return found;
    }
  } catch {
    // A folder that cannot be listed is not the way to the workspace.
  }
  return null;
}

/** The workspace as Cursor noted it on being trusted, or else the folder on this machine with the project's name. */
export function workspaceOf(projectFolder: string): string | null {
  const { workspacePath } = fields(tryParse(readOptional(join(projectFolder, '.workspace-trusted'))));
  return string(workspacePath) || search('/', slugOf(basename(projectFolder)), 24);
}
