import { join } from 'node:path';
import type { Context } from '../base/context.ts';
import { failed } from '../base/errors.ts';
import { exactText } from '../base/exact-text.ts';
import { readBytes, writeAtomic } from '../base/files.ts';
import { matcher } from '../base/patterns.ts';
import { AGENT_FILES, PATHS } from '../config/ownership.ts';
import type { Repository } from '../git/repository.ts';
import { pathLines, unfinishedOperation } from '../git/status.ts';
import { SIGNATURE } from '../setup/instructions/compile.ts';
import { unformatted } from '../setup/instructions/edits.ts';
import { materialize, refreshAgentFiles } from './agent-files.ts';
import { configIn, type TaskConfig } from './config.ts';
import { checksOf } from './gate/checks.ts';
import { jobFailure } from './gate/report.ts';
import { hasPassed, jobEnv, runChecks } from './gate/schedule.ts';
import type { Identity } from './worktree/identity.ts';
import { provision, valuesFor } from './worktree/provision.ts';

export interface Merge {
  context: Context;
  worktree: Repository;
  identity: Identity | null;
  /** The worktree has not been set up yet. */
  fresh: boolean;
  message: string;
  reproduce(command: string): string;
}

export interface Merged {
  /** The settings of the result. */
  config: TaskConfig;
  /** Conflicts in generated files, which regenerating settled. */
  regenerated: string[];
  warnings: string[];
}

const BLOCK = /^<!-- reins:begin -->[\s\S]*?^<!-- reins:end/m;
const CONFLICT = /^(?:<{7}|>{7})/m;

const conflictsIn = (worktree: Repository): string[] => [
  ...new Set(worktree.list(['ls-files', '-z', '--unmerged']).map((entry) => entry.slice(entry.indexOf('\t') + 1))),
];

const generatedBy = (config: TaskConfig): ((path: string) => boolean) =>
  matcher(Object.values(config.generated).flatMap(({ paths, run }) => (run ? paths : [])));

const stage = (worktree: Repository, paths: string[]): string =>
  worktree.run(['update-index', '--add', '--remove', '-z', '--stdin'], {
    input: paths.map((path) => `${path}\0`).join(''),
  });

/** An agent file whose conflicts are all in compiled text, with our side of that text. Null for any other file. */
function withOurBlock(worktree: Repository, path: string): Buffer | null {
  const [merged, ours] = AGENT_FILES.includes(path)
    ? [readBytes(join(worktree.root, path)), worktree.fileAt('HEAD', path)]
    : [];
  if (!merged || !ours) return null;
  if (exactText(ours).text.startsWith(SIGNATURE)) return ours;
  const { text, encode } = exactText(merged);
  const block = BLOCK.exec(exactText(ours).text)?.[0];
  const isInside = CONFLICT.test(BLOCK.exec(text)?.[0] ?? '') && !CONFLICT.test(text.replace(BLOCK, ''));
  return block && isInside ? encode(text.replace(BLOCK, () => block)) : null;
}

/** The conflicts that no command can settle. */
export async function realConflicts(worktree: Repository): Promise<string[]> {
  const conflicts = conflictsIn(worktree);
  if (!conflicts.length || conflicts.includes(PATHS.config)) return conflicts;
  const isGenerated = generatedBy((await configIn(worktree)).config);
  return conflicts.filter((path) => !isGenerated(path) && !withOurBlock(worktree, path));
}

/** The merge driver keeps one side of a generated file. With no command to make it again, the other's change is lost. */
async function droppedByDriver(worktree: Repository, commit: string): Promise<string[]> {
  const { generated } = (await configIn(worktree)).config;
  const patterns = Object.values(generated).flatMap(({ paths, run }) => (run ? [] : paths));
  const base = patterns.length && unfinishedOperation(worktree) && worktree.ask(['merge-base', 'HEAD', commit]);
  if (!base) return [];
  const sides = ['HEAD', commit].map((tip) => new Set(worktree.changedPaths(base, tip)));
  const differing = worktree.changedPaths('HEAD', commit).filter(matcher(patterns));
  return differing.filter((path) => sides.every((side) => side.has(path)));
}

/** Leaves the merge uncommitted, and returns its real conflicts. */
export async function beginMerge(worktree: Repository, commit: string): Promise<string[]> {
  // These overrule the settings that would make it another kind of merge, or replay an old resolution.
  const options = ['--ff', '--no-commit', '--no-squash', '--no-autostash', '--no-edit'];
  const args = ['-c', 'rerere.enabled=false', 'merge', ...options, commit];
  const answer = worktree.attempt(args);
  if (!answer.ok && !conflictsIn(worktree).length) throw worktree.failure(args, answer);
  const conflicts = await realConflicts(worktree);
  return conflicts.length ? conflicts : droppedByDriver(worktree, commit);
}

export const conflictError = (opening: string, paths: string[], advice: string, next: string): Error =>
  failed('merge_conflict', `${opening}:${pathLines(paths)}\n${advice}`, next).with({ paths });

/** Either side will do, since both are about to be replaced. */
function pickSides(worktree: Repository, conflicts: string[]): void {
  for (const path of conflicts) {
    const patched = withOurBlock(worktree, path);
    if (patched) writeAtomic(join(worktree.root, path), patched, { shared: true });
    else worktree.attempt(['--literal-pathspecs', 'checkout', '--ours', '--', path]);
  }
  stage(worktree, conflicts);
}

/** Whether the other side added a line to an agent file that compiling has not brought back, so one written by hand. */
function lostTheirLine(worktree: Repository, path: string): boolean {
  const textOf = (bytes: Buffer | null): string => (bytes ? exactText(bytes).text : '');
  const base = worktree.ask(['merge-base', 'HEAD', 'MERGE_HEAD']);
  const known = [readBytes(join(worktree.root, path)), base ? worktree.fileAt(base, path) : null];
  const present = unformatted(known.map(textOf).join('\n'));
  return textOf(worktree.fileAt('MERGE_HEAD', path))
    .split('\n')
    .some((line) => !present.includes(unformatted(line)));
}

/** Puts back the conflicts that compiling did not settle. */
function requireNoLostLines(worktree: Repository, regenerated: string[]): void {
  const paths = regenerated.filter((path) => AGENT_FILES.includes(path) && lostTheirLine(worktree, path));
  if (!paths.length) return;
  worktree.attempt(['checkout', '--merge', '--', ...paths]);
  const advice = 'Move those lines to a source of instructions, which is compiled again.';
  throw conflictError('The other side wrote by hand in the compiled text of', paths, advice, 'reins update');
}

/** Sets the worktree up for the merged files, regenerates what is generated, and commits. Only such conflicts may remain. */
export async function concludeMerge({
  context,
  worktree,
  identity,
  fresh,
  message,
  reproduce,
}: Merge): Promise<Merged> {
  const regenerated = conflictsIn(worktree);
  if (regenerated.length) pickSides(worktree, regenerated);
  const { config } = await configIn(worktree);
  const site = { context, worktree, config, identity };
  const warnings = await provision(site, fresh);
  if (unfinishedOperation(worktree) !== 'merge')
    return { config, regenerated, warnings: [...warnings, ...(await materialize(context, worktree))] };

  // Even without a conflict, the merge of two outputs need not be the output of the merged sources.
  const unstaged = (): string[] => worktree.list(['ls-files', '-z', '--modified', '--others', '--exclude-standard']);
  const generators = checksOf(config).filter((check) => check.stage === 'generate');
  const env = jobEnv(worktree, valuesFor(site));
  const jobs = await runChecks(context, generators, { repository: worktree, env, failFast: true });
  if (!jobs.every(hasPassed)) throw jobFailure(jobs, reproduce, 'reins update');
  const refreshed = await refreshAgentFiles(context, worktree);
  requireNoLostLines(worktree, regenerated);
  const isGenerated = generatedBy(config);
  stage(
    worktree,
    unstaged().filter((path) => isGenerated(path) || refreshed.includes(path)),
  );
  worktree.run(['commit', '--quiet', '--no-edit', '--message', message]);
  return { config, regenerated, warnings };
}
