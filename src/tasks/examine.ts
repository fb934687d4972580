import type { Context } from '../base/context.ts';
import { type Diagnosis, diagnosed } from '../base/diagnosis.ts';
import { ReinsError } from '../base/errors.ts';
import { PATHS } from '../config/ownership.ts';
import { findCheckout } from '../git/git.ts';
import { openRepository, type Repository } from '../git/repository.ts';
import type { TaskConfig } from './config.ts';
import { installAdvice, missingInstallSteps } from './dependencies.ts';
import { hasGate } from './gate/plan.ts';
import { openLandings } from './landing/journal.ts';
import { acceptCommand, ownConfig, situate, trunkOf } from './situation.ts';
import { allPending, ifIdle, tasksOf } from './worktree/records.ts';
import { ledgerOf } from './worktree/resources.ts';

const check = 'tasks';
const PRUNE = 'reins worktree prune';

const leftover = (file: string | null, problem: string, command: string): Diagnosis => ({
  check,
  severity: 'warning',
  file,
  problem,
  fix: `Run "${command}".`,
  command,
});

async function leftovers(repository: Repository): Promise<Diagnosis[]> {
  const [tasks, pending] = [tasksOf(repository), allPending(repository)];
  const abandoned = [];
  for (const record of pending) if (await ifIdle(repository, record.id, () => true)) abandoned.push(record);
  const orphans = ledgerOf(repository).filter(({ task }) => ![...tasks, ...pending].some(({ id }) => id === task));
  return [
    ...openLandings(repository).map(({ journal: { task, branch } }) =>
      leftover(null, `A landing of ${branch} has begun and is not finished.`, acceptCommand({ task, branch })),
    ),
    ...abandoned.map(({ path }) => leftover(path, 'The command that was making or removing it was cut short.', PRUNE)),
    ...tasks
      .filter(({ present }) => !present)
      .map(({ id, root }) => leftover(root, `The worktree of the task ${id} has gone.`, PRUNE)),
    ...orphans.map(({ handle, task }) =>
      leftover(null, `The resource ${handle} has outlived its task, ${task}.`, PRUNE),
    ),
  ];
}

function installTrouble(repository: Repository, config: TaskConfig): Diagnosis[] {
  const missing = missingInstallSteps(repository, config);
  if (!missing.length) return [];
  const problem = "Nothing installs the project's dependencies in a new task, so its checks will fail.";
  return [{ check, severity: 'warning', file: PATHS.config, problem, fix: installAdvice(missing) }];
}

export async function examine(context: Context): Promise<Diagnosis[] | null> {
  if (!findCheckout(context.cwd)) return null;
  const repository = openRepository(context);
  const found: Diagnosis[] = [];
  try {
    found.push(...(await leftovers(repository)));
    // A reins.toml that cannot be read is already among the findings on files.
    const situation = await situate(context).catch(() => null);
    const config = situation && (await ownConfig(situation).catch(() => null));
    if (!situation || !config || !(hasGate(config) || tasksOf(repository).length)) return found.length ? found : null;
    found.push(...installTrouble(repository, config));
    trunkOf(situation);
  } catch (error) {
    const kind = error instanceof ReinsError ? error.kind : '';
    if (kind !== 'no_commit')
      found.push({ check, severity: kind === 'no_trunk' ? 'warning' : 'error', ...diagnosed(error) });
  }
  return found;
}
