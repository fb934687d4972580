import type { Repository } from '../git/repository.ts';
import { commandsReached } from '../setup/toolchains/commands-reached.ts';
import { detectInstalls, type Install } from '../setup/toolchains/installs.ts';
import { ProjectFolder } from '../setup/toolchains/project-folder.ts';
import { listed, type TaskConfig } from './config.ts';
import { checksOf } from './gate/checks.ts';

// A new worktree has only the files that Git tracks, and so none of the project's dependencies.

/** Set-up commands that plainly install nothing. Any other may be the project's own way to do it. */
const CHORES = /^(?:git|cp|ln|mkdir|touch|echo|createdb|true)$/;
/** In a job, these bring the dependencies with them. */
const INSTALLING = /^(?:(?:npm|pnpm|yarn|bun|poetry) (?:ci|i|install)|uv sync|mix deps\.get)(?: |$)/;

const folderOf = ({ root, env }: Repository): ProjectFolder => new ProjectFolder(root, env);

const jobCommands = (config: TaskConfig): string[] => checksOf(config).flatMap(({ run }) => run);

/** The install commands that the project needs, if its settings have none. */
export function missingInstallSteps(repository: Repository, config: TaskConfig): string[] {
  const folder = folderOf(repository);
  const wordsIn = (lines: string[]): string[][] =>
    lines.flatMap((line) => commandsReached(folder, line)).map(({ words }) => words);
  const { repository: shared, worktree } = config;
  const setUp = wordsIn([shared.ensure, worktree.ensure, worktree.setup?.steps].flatMap(listed));
  const jobs = jobCommands(config);
  if (setUp.some(([program = '']) => !CHORES.test(program))) return [];
  if (wordsIn(jobs).some((words) => INSTALLING.test(words.join(' ')))) return [];
  // "uv run" installs the default groups by itself.
  const isImplied = (command: string): boolean =>
    /^uv sync(?: --frozen)?$/.test(command) && jobs.some((job) => job.includes('uv run'));
  return detectInstalls(folder, jobs)
    .map(({ command }) => command)
    .filter((command) => !isImplied(command));
}

/** The install commands that have evidently not run in this checkout. */
export function notInstalled(repository: Repository, config: TaskConfig): string[] {
  const folder = folderOf(repository);
  const isAbsent = ({ leaves }: Install): boolean => !leaves.some((path) => folder.has(path));
  return detectInstalls(folder, jobCommands(config))
    .filter(isAbsent)
    .map(({ command }) => command);
}

export function installAdvice(commands: string[]): string {
  const value = JSON.stringify(commands.length === 1 ? commands[0] : commands);
  return `Set ensure = ${value} under [worktree] in reins.toml, and commit that.`;
}
