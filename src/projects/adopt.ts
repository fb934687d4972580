import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import type { Context } from '../base/context.ts';
import { failed, refused } from '../base/errors.ts';
import { table } from '../base/layout.ts';
import type { Outcome, Style } from '../base/operation.ts';
import { plural, shellWord } from '../base/text.ts';
import { identify } from '../git/identity.ts';
import { allKnown, isInPlace, type KnownProject, removeKnown, saveKnown } from '../git/known-projects.ts';
import { projectAt, remoteName } from '../git/project.ts';
import { readMemory } from '../notes/memory.ts';
import { allPrivateNotes } from '../notes/notes.ts';
import { isInUse, settleProject } from './settle.ts';

/** Private records under a name that no project here is known to have. */
interface Unclaimed {
  project: string;
  notes: number;
  proposals: number;
}

interface Result extends Outcome {
  project: string;
  adopted: Unclaimed | null;
  others: Unclaimed[];
}

async function unclaimedRecords(context: Context): Promise<Unclaimed[]> {
  const notes = allPrivateNotes(context);
  const { proposals } = await readMemory(context);
  const isAt = (name: string, folder: string | null): boolean =>
    folder !== null && existsSync(folder) && projectAt(folder, context.env).name === name;
  const isClaimed = (name: string): boolean =>
    isAt(name, context.cwd) ||
    isAt(name, isAbsolute(name) ? name : null) ||
    isInUse(context, name) ||
    [...new Set(proposals.flatMap(({ project, root }) => (project === name ? root : [])))].some((root) =>
      isAt(name, root),
    );
  const names = new Set([...notes, ...proposals].flatMap(({ project }) => project ?? []));
  return [...names]
    .filter((name) => !isClaimed(name))
    .map((name) => ({
      project: name,
      notes: notes.filter(({ project }) => project === name).length,
      proposals: proposals.filter(({ project }) => project === name).length,
    }));
}

/** Makes the name, and the folders of the projects that had it, earlier ones of this project. */
function succeed(context: Context, known: KnownProject, name: string): void {
  const gone = allKnown(context).filter((one) => one.name === name && !isInPlace(one));
  const folders = gone.length ? gone.map(({ folder }) => folder) : [isAbsolute(name) ? name : known.folder];
  const earlier = [
    ...gone.flatMap((one) => one.earlier),
    ...folders.map((folder) => ({ name, folder, until: context.now() })),
    ...known.earlier,
  ];
  const pending = [...new Set([...known.pending, ...gone.flatMap((one) => one.pending), name])];
  saveKnown(context, { ...known, earlier, pending });
  for (const one of gone) removeKnown(context, one);
}

export async function run({ from }: { from?: string }, context: Context): Promise<Result> {
  const here = projectAt(context.cwd, context.env);
  const unclaimed = await unclaimedRecords(context);
  if (!from) {
    const [only, other] = unclaimed;
    const next = only ? `reins adopt ${other ? '<old>' : shellWord(only.project)}` : null;
    return { project: here.name, adopted: null, others: unclaimed, warnings: [], next };
  }
  // The name has no credentials, unlike the URL, so only it is ever printed.
  const name = remoteName(from);
  const spellings = [
    from,
    name,
    resolve(
      context.cwd,
      from.replace(/^~(?=\/)/, () => context.home),
    ),
  ];
  const adopted = unclaimed.find(({ project }) => spellings.includes(project));
  if (!adopted)
    throw failed('unknown_project', `${name} has left no notes or proposals, or is still in use.`, 'reins adopt');
  const known = identify(context, here);
  if (!known) throw refused('no_folder', `${context.cwd} is gone.`);
  succeed(context, known, adopted.project);
  const others = unclaimed.filter((one) => one !== adopted);
  return { project: here.name, adopted, others, warnings: await settleProject(context), next: 'reins memory list' };
}

const counted = ({ notes, proposals }: Unclaimed): string =>
  `${plural(notes, 'private note')} and ${plural(proposals, 'proposal')}`;

export function render({ project, adopted, others }: Result, { path, dim }: Style): string {
  if (adopted) return `Adopted ${counted(adopted)} from ${path(adopted.project)}, with its counts and history.`;
  if (!others.length) return `This project is ${path(project)}. No records are left without a project.`;
  const rows = table(others.map((one) => [`  ${path(one.project)}`, dim(counted(one))]));
  return [`This project is ${path(project)}. No project on this machine is known to go by:`, ...rows].join('\n');
}
