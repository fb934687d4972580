import type { Context } from '../base/context.ts';
import { failed, ReinsError, refused } from '../base/errors.ts';
import { didYouMean } from '../base/suggest.ts';
import { oneLine, shellWord } from '../base/text.ts';
import { openRepository, type Repository } from '../git/repository.ts';
import { homeOf } from './checkouts.ts';
import { branchPrefix, configIn, type TaskConfig } from './config.ts';
import { findTrunk, type Trunk } from './trunk.ts';
import { idFor } from './worktree/identity.ts';
import { type Task, taskCalled, taskHere } from './worktree/records.ts';

/** Where a command was run. */
export interface Situation {
  context: Context;
  here: Repository;
  /** The main checkout. Its settings name the trunk, so that a task cannot choose its own. */
  home: Repository;
  homeConfig: TaskConfig;
  task: Task | undefined;
  warnings: string[];
}

export async function situate(context: Context): Promise<Situation> {
  const here = openRepository(context);
  const home = homeOf(here);
  const { config, warnings } = await configIn(home.root === home.commonDir ? here : home);
  return {
    context,
    here,
    home,
    homeConfig: config,
    task: taskHere(here),
    warnings: home.root === here.root ? warnings : [],
  };
}

/** The settings of the checkout that the command was run in. */
export async function ownConfig({ here, home, homeConfig, warnings }: Situation): Promise<TaskConfig> {
  if (here.root === home.root) return homeConfig;
  const own = await configIn(here);
  warnings.push(...own.warnings);
  return own.config;
}

export const trunkOf = ({ home, homeConfig }: Situation, named = homeConfig.repository.trunk): Trunk =>
  findTrunk(home, named, branchPrefix(homeConfig));

export function trunkIfAny(situation: Situation, named?: string): Trunk | null {
  try {
    return findTrunk(situation.home, named, branchPrefix(situation.homeConfig));
  } catch (error) {
    if (error instanceof ReinsError && (error.kind === 'no_trunk' || error.kind === 'no_commit')) return null;
    throw error;
  }
}

/** In CI, the branch that the pull request is aimed at. GitHub and GitLab each say which that is. */
export const ciTrunk = ({ env }: Context): string | undefined =>
  env.GITHUB_BASE_REF || env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME || undefined;

type Named = { id: string; branch: string };

/** A task answers to its branch, its id, or the name that it was started with. */
export const findNamed = <T extends Named>(candidates: T[], name: string): T | undefined =>
  candidates.find(({ branch }) => branch === name) ?? candidates.find(({ id }) => id === idFor(name));

export function unknownTask(name: string, known: Named[]): ReinsError {
  const hint = didYouMean(
    idFor(name),
    known.map(({ id }) => id),
  );
  return failed('unknown_task', `reins has no task called "${oneLine(name)}".${hint}`, 'reins worktree list');
}

/** The task that was named, or else the one whose worktree this is. */
export function chooseTask<T extends Named>({ task }: Situation, candidates: T[], name: string | undefined): T {
  const chosen = name ? findNamed(candidates, name) : candidates.find(({ id }) => id === task?.id);
  if (chosen) return chosen;
  if (name) throw unknownTask(name, candidates);
  throw refused(
    'no_task',
    'This is not a worktree that reins made. Name a task, or run this in its worktree.',
    'reins worktree list',
  );
}

export function requirePresent({ id, root, present }: Task): void {
  if (!present)
    throw refused('broken_worktree', `The worktree of ${id} is not at ${root} any more.`, 'reins worktree prune');
}

/** After `reins accept`, these are commands. */
const isSubcommand = (name: string | null): boolean => name === 'queue' || name === 'emergency';

/** Lands a task or a plain branch from anywhere. A name that would be taken for a command is spelt as its branch. */
export function acceptCommand({ task, branch }: { task: string | null; branch: string | null }): string {
  const name = [task, branch].find((word) => word && !isSubcommand(word));
  if (name) return `reins accept ${shellWord(name)}`;
  return branch ? `reins accept refs/heads/${branch}` : `reins accept -- ${task}`;
}

/** Stops `reins accept WORD` where it has nothing to act on, and a task of that name may be what was meant. */
export function requireNotMeant({ home, task }: Situation, word: string, name: string | undefined): void {
  const namesake = !name && !task && taskCalled(home, word);
  if (namesake)
    throw refused(
      'no_task',
      `"reins accept ${word}" is a command, and needs a task. To land the task called ${word}, name its branch.`,
      acceptCommand({ task: word, branch: namesake.branch }),
    );
}

export const goTo = (folder: string): string => `cd ${shellWord(folder)}`;

/** A job's command as it can be pasted into any shell. */
export function reproducer(root: string, values: Record<string, string>): (command: string) => string {
  const settings = Object.entries(values).flatMap(([name, value]) =>
    name === 'REINS_WORKTREE_PATH' ? [] : `${name}=${shellWord(value)}`,
  );
  return (command) => {
    const all = command.includes('REINS_WORKTREE_PATH')
      ? [...settings, `REINS_WORKTREE_PATH=${shellWord(root)}`]
      : settings;
    return `${goTo(root)} && ${all.length ? `${all.join(' ')} /bin/sh -c ${shellWord(command)}` : command}`;
  };
}
