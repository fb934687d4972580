import { type FileChange, newLines } from './file-change.ts';

const marked = (lines: string[], sign: string): string[] =>
  lines.flatMap((line) => (line[0] === sign ? line.slice(1).replace(/\r$/, '') : []));

/** The new lines in the hunks of one file. */
export const addedByHunks = (hunks: string[]): string => newLines(marked(hunks, '-'), marked(hunks, '+'));

const removedByHunks = (hunks: string[]): string => newLines(marked(hunks, '+'), marked(hunks, '-'));

/** What a patch in the form of Codex's `apply_patch` changes. Its paths are as it gives them. */
function changesOfEnvelope(patch: string): FileChange[] {
  return patch
    .split(/^[ \t]*\*\*\* (?=(?:Add|Update|Delete) File:)/m)
    .slice(1)
    .flatMap((section): FileChange[] => {
      const [heading = '', ...lines] = section.split('\n');
      const path = heading.slice(heading.indexOf(':') + 1).trim();
      if (heading.startsWith('Delete')) return [{ kind: 'delete', path }];
      const moved = /^\*\*\* Move to:(.+)/.exec(lines[0] ?? '')?.[1]?.trim();
      const added = addedByHunks(lines);
      const known = heading.startsWith('Add')
        ? { content: added }
        : { existed: !moved, removed: removedByHunks(lines) };
      const edit: FileChange = { kind: 'edit', path: moved ?? path, added, ...known };
      return moved ? [{ kind: 'delete', path }, edit] : [edit];
    });
}

function changesOfUnified(patch: string): FileChange[] {
  return patch
    .split(/^--- (?=.*\n\+\+\+ )/m)
    .slice(1)
    .map((section): FileChange => {
      const lines = section.split('\n');
      const [from = '', to = ''] = lines
        .slice(0, 2)
        .map((line) => line.replace(/^(?:\+\+\+ )?(?:[ab]\/)?|[\t\r].*/gs, ''));
      return to === '/dev/null'
        ? { kind: 'delete', path: from }
        : { kind: 'edit', path: to, added: addedByHunks(lines.slice(2)), removed: removedByHunks(lines.slice(2)) };
    });
}

export const changesOfPatch = (patch: string): FileChange[] =>
  patch.includes('*** Begin Patch') ? changesOfEnvelope(patch) : changesOfUnified(patch);
