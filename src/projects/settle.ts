import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../base/context.ts';
import { isSystemError, ReinsError } from '../base/errors.ts';
import { localRecord } from '../base/local-records.ts';
import { dataHome } from '../base/locations.ts';
import { isUnwritable } from '../base/sqlite.ts';
import { shellWord } from '../base/text.ts';
import { hasRecords, identify, settledCommit } from '../git/identity.ts';
import { allKnown, isInPlace, type KnownProject, readKnown, saveKnown } from '../git/known-projects.ts';
import { projectAt } from '../git/project.ts';
import type { Move } from './carry.ts';

// Finishes, before a command runs, what git/identity.ts has noted: the records follow their project to its new name.

const carry = async (context: Context, move: Move): Promise<string[]> =>
  (await import('./carry.ts')).carry(context, move);

/** Whether a clone on this machine still goes by this name. */
export const isInUse = (context: Context, name: string): boolean =>
  allKnown(context).some(
    (one) => one.name === name && isInPlace(one) && projectAt(one.folder, context.env).name === name,
  );

/** Gives the records under this folder's path a name of their own, until the project that left them turns up. */
async function setAside(context: Context, { folder, born, displaces }: KnownProject): Promise<string[]> {
  const other = displaces && readKnown(context, displaces);
  if (!other) return [];
  const to = `${folder} (before ${new Date(born).toISOString().slice(0, 19).replace('T', ' ')})`;
  const rename = (name: string): string => (name === folder ? to : name);
  const earlier = other.earlier.map((one) => ({ ...one, name: rename(one.name) }));
  const { privateFolder } = await import('../notes/notes.ts');
  const hasNotes = existsSync(join(dataHome(context), privateFolder(folder)));
  await carry(context, { from: folder, to, left: [], root: folder });
  saveKnown(context, { ...other, name: rename(other.name), earlier, pending: other.pending.map(rename) });
  const advice = `To have them here: reins adopt ${shellWord(to)}`;
  return hasNotes
    ? [`Another project was in this folder before, and keeps its private notes and guards. ${advice}`]
    : [];
}

/** What another clone still uses stays where it is, and both read it. */
const movable = (context: Context, { name, earlier, pending }: KnownProject): string[] =>
  pending.filter((from) => from === name || (earlier.some((one) => one.name === from) && !isInUse(context, from)));

async function finishMoves(context: Context, id: string): Promise<string[]> {
  const project = readKnown(context, id);
  if (!project) return [];
  const warnings = await setAside(context, project);
  if (project.displaces) saveKnown(context, { ...project, displaces: null });
  const { name: to, folder: root, earlier } = project;
  const left = earlier.map(({ folder }) => folder).filter((folder) => folder !== root);
  const moving = movable(context, project);
  for (const from of moving) warnings.push(...(await carry(context, { from, to, left, root })));
  saveKnown(context, { ...project, displaces: null, pending: project.pending.filter((one) => !moving.includes(one)) });
  return warnings;
}

/** Returns what the person should hear. Where nothing can be written, the guards and notes are read where they lie. */
export async function settleProject(context: Context): Promise<string[]> {
  try {
    const project = hasRecords(context) && identify(context, projectAt(context.cwd, context.env));
    if (!project) return [];
    if (!project.displaces && !movable(context, project).length) {
      const commit = !project.commit && settledCommit(project, context);
      if (commit) saveKnown(context, { ...project, commit });
      return [];
    }
    const { withLock } = await import('../base/lock.ts');
    return await withLock(localRecord(context, 'projects.lock'), () => finishMoves(context, project.id));
  } catch (error) {
    if (isSystemError(error) || isUnwritable(error)) return [];
    if (error instanceof ReinsError)
      return [`Some records are still under this project's earlier name. ${error.message}`];
    throw error;
  }
}
