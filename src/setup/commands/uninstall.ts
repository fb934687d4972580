import { existsSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { consent } from '../../base/consent.ts';
import type { Context } from '../../base/context.ts';
import { refused } from '../../base/errors.ts';
import { listFolder, readOptional } from '../../base/files.ts';
import { dataHome, tilde } from '../../base/locations.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { shellWord } from '../../base/text.ts';
import { PATHS, STATE } from '../../config/ownership.ts';
import { EXCEPTIONS_REF, KEPT_FILES, NOTES_REF, TASK_STATE } from '../../config/task-ownership.ts';
import { type Checkout, git, realPath } from '../../git/git.ts';
import { carryOut, prune } from '../apply.ts';
import { openInstallation } from '../installation.ts';
import { makePlan, type Plan } from '../plan.ts';
import { commandIn, type Scope, scopeOf, sharesGitState } from '../scope.ts';
import { listSteps, type Step, stepsOf } from '../summary.ts';
import { foreseen } from './refresh.ts';

interface Input {
  user: boolean;
  dryRun: boolean;
  yes: boolean;
}

interface Result extends Outcome {
  changes: Step[];
  applied: boolean;
  kept: string[];
  /** reins's own refs, which may be the only name of some commits, each with the command that deletes it. */
  refs: { name: string; command: string }[];
}

/** Either of these in a worktree's state shows that reins made it. */
const MADE_BY_REINS = [TASK_STATE.ready, TASK_STATE.task];

const worktreeRecords = ({ commonDir }: Checkout): string[] =>
  listFolder(join(commonDir, 'worktrees')).map(({ name }) => join(commonDir, 'worktrees', name));

/** The state that is about to go is all that knows how to clean up after these. */
function requireNoTasks(checkout: Checkout): void {
  const worktrees = worktreeRecords(checkout)
    .filter((record) => MADE_BY_REINS.some((name) => existsSync(join(record, STATE.folder, name))))
    .map((record) => dirname(resolve(record, readOptional(join(record, 'gitdir'))?.trim() ?? '.git')));
  if (worktrees.length)
    throw refused(
      'worktrees_remain',
      `reins made these worktrees, so land or remove them first: ${worktrees.join(', ')}`,
      'reins worktree list',
    ).with({ worktrees });
  const shared = join(checkout.commonDir, STATE.folder);
  const holdsRecords = (folder: string): boolean =>
    listFolder(join(shared, folder)).some(({ name }) => name.endsWith('.json'));
  if (
    [checkout.commonDir, ...worktreeRecords(checkout)].some((record) =>
      existsSync(join(record, STATE.folder, TASK_STATE.landing)),
    )
  )
    throw refused('landing_unfinished', 'A landing has begun and is not finished.', 'reins accept');
  if (holdsRecords(TASK_STATE.pending) || holdsRecords(TASK_STATE.integrations))
    throw refused(
      'worktrees_remain',
      'A worktree that reins was making or removing is not finished with.',
      'reins worktree prune',
    );
  if (holdsRecords(TASK_STATE.resources))
    throw refused(
      'resources_remain',
      `${join(shared, TASK_STATE.resources)} holds the only commands that destroy some provisioned resources. Reclaim them first.`,
      'reins worktree prune',
    );
}

const stateFolders = (scope: Scope): string[] =>
  scope.checkout && !sharesGitState(scope)
    ? [scope.checkout.commonDir, ...worktreeRecords(scope.checkout)]
        .map((folder) => join(folder, STATE.folder))
        .filter(existsSync)
    : [];

/** The folder with the ignored files of removed worktrees, if it holds any. They may exist nowhere else. */
function keptFiles({ checkout, base }: Scope): string[] {
  const folder = checkout && join(checkout.commonDir, KEPT_FILES);
  return folder && listFolder(folder).length ? [`${folder.replace(`${base}/`, '')}/`] : [];
}

function privateRefs({ checkout }: Scope, context: Context): Result['refs'] {
  const args = [
    'for-each-ref',
    '--format=%(refname)',
    'refs/reins/',
    NOTES_REF,
    EXCEPTIONS_REF,
    'refs/worktree/reins/',
  ];
  const names = (checkout && git(args, checkout.root, context.env))?.split('\n').filter(Boolean) ?? [];
  return names.map((name) => ({ name, command: `git update-ref -d ${shellWord(name)}` }));
}

function removeState(scope: Scope, context: Context): void {
  for (const folder of stateFolders(scope)) rmSync(folder, { recursive: true });
  if (scope.checkout) return;
  rmSync(scope.lock, { force: true });
  prune(realPath(dirname(scope.lock)), realPath(context.home));
}

export async function run({ user, dryRun, yes }: Input, context: Context): Promise<Result> {
  const scope = scopeOf(context, user);
  if (scope.checkout) requireNoTasks(scope.checkout);
  const planRemoval = async (): Promise<Plan> =>
    makePlan(await openInstallation(context, scope, { leaving: true }), { removing: true });
  let plan = await planRemoval();
  const state = stateFolders(scope).map(
    (folder): Step => ({
      path: `${folder.replace(`${scope.base}/`, '')}/`,
      action: 'delete',
      what: 'runtime records',
    }),
  );
  const command = commandIn(scope, 'uninstall');
  const applied =
    !dryRun &&
    (await consent(context, {
      yes,
      preview: [
        listSteps([...stepsOf(plan), ...state], (path) => tilde(path, context.home)),
        ...foreseen(plan.warnings),
      ].join('\n\n'),
      question: user ? "Remove reins from your agents' own settings?" : 'Remove reins from this project?',
      next: `${command} --dry-run`,
    }));
  if (applied) {
    plan = await carryOut(scope, planRemoval);
    removeState(scope, context);
  }
  const { layout } = plan.installation;
  const moved = [
    ...layout.sources,
    layout.brief,
    layout.todo,
    ...[layout.skills, layout.map, layout.scripts].map((dir) => `${dir}/`),
  ].filter((path) => !path.startsWith('reins/'));
  const kept = user
    ? [dataHome(context)]
    : [PATHS.config, 'reins/', ...new Set(moved), '.ponder/', ...keptFiles(scope)];
  const changes = [...stepsOf(plan), ...state];
  return {
    changes,
    applied,
    kept: kept.filter((path) => existsSync(resolve(scope.base, path))),
    refs: privateRefs(scope, context),
    warnings: applied ? plan.warnings : foreseen(plan.warnings),
    next: applied || !changes.length ? null : command,
  };
}

export function render({ changes, applied, kept, refs }: Result, style: Style, { dryRun }: Input): string {
  if (!applied && !dryRun) return 'Nothing was changed.';
  const done = applied ? style.green('reins is removed.') : 'This is a preview. Nothing was changed.';
  return [
    ...(changes.length ? [listSteps(changes, style.path), done] : ['There is nothing of reins to remove here.']),
    ...(kept.length ? [`Yours to keep or delete: ${kept.map(style.path).join(', ')}`] : []),
    ...(refs.length
      ? [
          `These refs stay, as they may be the only name of some commits. To delete them:\n${refs.map(({ command }) => `  ${command}`).join('\n')}`,
        ]
      : []),
  ].join('\n\n');
}
