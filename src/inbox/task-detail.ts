import type { Context } from '../base/context.ts';
import { failed, ReinsError } from '../base/errors.ts';
import { redact } from '../base/redact.ts';
import { brief } from '../base/text.ts';
import type { Repository } from '../git/repository.ts';
import { run as drop } from '../tasks/commands/drop.ts';
import { remarksOn } from '../tasks/gate/report.ts';
import { situate, trunkIfAny } from '../tasks/situation.ts';
import { type DeskTask, deskTasks } from './tasks.ts';

const MOST_COMMITS = 50;
const MOST_FILES = 500;
const PATCH_CHARACTERS = 100_000;
/** Whatever the repository's settings say, looking at a change runs no program of theirs. */
const DIFF = ['diff', '--no-ext-diff', '--no-textconv', '--no-color', '--no-renames'];

export interface Change {
  trunk: string | null;
  /** Newest first. The task's `ahead` says how many there are in all. */
  commits: { commit: string; subject: string }[];
  /** The counts are null for a binary file. */
  files: { path: string; added: number | null; removed: number | null }[];
  moreFiles: number;
}

export async function findTask(context: Context, id: string): Promise<DeskTask> {
  const task = (await deskTasks(context)).tasks.find((listed) => listed.id === id);
  if (task) return task;
  throw failed('unknown_task', `reins has no task called "${brief(id, 80)}".`, 'reins worktree list');
}

/** The repository, its trunk, and where a commit left that. */
async function branchPoint(
  context: Context,
  commit: string | null,
): Promise<{ home: Repository; trunk: string | null; base: string | null }> {
  const situation = await situate(context);
  const { home, homeConfig } = situation;
  const trunk = trunkIfAny(situation, homeConfig.repository.trunk);
  return {
    home,
    trunk: trunk?.name ?? null,
    base: trunk && commit ? home.ask(['merge-base', trunk.commit, commit]) : null,
  };
}

/** What a commit would bring to the trunk. */
export async function changeOf(context: Context, commit: string | null): Promise<Change> {
  const { home, trunk, base } = await branchPoint(context, commit);
  if (!base || !commit) return { trunk, commits: [], files: [], moreFiles: 0 };
  const records = (args: string[]): string[] => home.run(args).split('\0').filter(Boolean);
  const log = ['log', '-z', '--no-show-signature', `--max-count=${MOST_COMMITS}`, '--format=%H %s'];
  const commits = records([...log, `${base}..${commit}`, '--']).map((line) => ({
    commit: line.slice(0, line.indexOf(' ')),
    subject: redact(line.slice(line.indexOf(' ') + 1)),
  }));
  const files = records([...DIFF, '--numstat', '-z', base, commit, '--']).map((line) => {
    const [added, removed, ...path] = line.split('\t');
    const count = (text: string | undefined): number | null => (text === '-' ? null : Number(text));
    return { path: path.join('\t'), added: count(added), removed: count(removed) };
  });
  return { trunk, commits, files: files.slice(0, MOST_FILES), moreFiles: Math.max(0, files.length - MOST_FILES) };
}

/** The hunks of one file of that change. */
export async function patchOf(
  context: Context,
  commit: string,
  path: string,
): Promise<{ patch: string; cut: boolean }> {
  const { home, base } = await branchPoint(context, commit);
  const whole = base ? home.run([...DIFF, base, commit, '--', `:(top,literal)${path}`]) : '';
  const hunks = whole.slice(whole.search(/^@@|^Binary files |(?![\s\S])/m));
  const cut = hunks.length > PATCH_CHARACTERS;
  return { patch: redact(cut ? hunks.slice(0, hunks.lastIndexOf('\n', PATCH_CHARACTERS)) : hunks), cut };
}

/** What dropping a task would remove, and whether some of that has not landed. */
export async function dropPreview(context: Context, name: string): Promise<{ preview: string; unlanded: boolean }> {
  const preview = async (force: boolean): Promise<string> =>
    (await drop({ name, force, dryRun: true, yes: false }, context)).preview;
  try {
    return { preview: await preview(false), unlanded: false };
  } catch (error) {
    if (!(error instanceof ReinsError && error.kind === 'unlanded_work')) throw error;
    return { preview: await preview(true), unlanded: true };
  }
}

/** What its Proof says besides the jobs, in the sentences of `proof show`. */
export const remarksOf = ({ proof }: DeskTask): string[] => (proof ? remarksOn(proof) : []);
