import type { Context } from '../../base/context.ts';
import { failed, refused } from '../../base/errors.ts';
import { indent, table } from '../../base/layout.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { oneLine } from '../../base/text.ts';
import { PATHS } from '../../config/ownership.ts';
import { type Repository, short } from '../../git/repository.ts';
import { materialize } from '../agent-files.ts';
import { branchPrefix, configIn } from '../config.ts';
import { goTo, type Situation, situate, trunkOf } from '../situation.ts';
import { createTask, type Order } from '../worktree/create.ts';
import { requireId } from '../worktree/identity.ts';
import { provision } from '../worktree/provision.ts';
import { forgetParked, parkedTasks, type Task, taskCalled, withTask } from '../worktree/records.ts';
import { settle } from '../worktree/remove.ts';
import { ledgerOf } from '../worktree/resources.ts';

interface Input {
  name: string;
  title?: string;
  brief?: string;
  from?: string;
}

interface Result extends Outcome, Pick<Task, 'id' | 'title' | 'brief' | 'branch' | 'port'> {
  path: string;
  commit: string;
  /** It took up a parked task. */
  resumed: boolean;
  resources: { name: string; handle: string }[];
}

/** A name means here what it means to Git here, so `HEAD` is this checkout's. */
function sourceOf(here: Repository, from: string): string {
  const meanings = ['refs/heads/', 'refs/tags/', 'refs/remotes/'].flatMap((space) =>
    here.ask(['show-ref', '--verify', space + from]) ? space + from : [],
  );
  if (new Set(meanings.map((ref) => here.commitOf(ref))).size > 1)
    throw failed('ambiguous_source', `--from ${from} could mean ${meanings.join(' or ')}. Give one of those.`);
  const commit = here.commitOf(from);
  if (commit) return commit;
  throw failed('unknown_commit', `--from names "${oneLine(from)}", which is not a branch, tag or commit here.`);
}

/** `heir` is a parked task of another name, whose wording the new one takes over. */
function orderFor(situation: Situation, id: string, input: Input): { order: Order; heir?: string } {
  const { here, home, homeConfig } = situation;
  const trunk = trunkOf(situation);
  const parked = parkedTasks(home).map((task) => ({ ...task, tip: home.commitOf(`refs/heads/${task.branch}`) }));
  const source = input.from ? sourceOf(here, input.from) : undefined;
  const same = parked.find((task) => task.id === id && task.tip);
  const earlier = same ?? parked.find((task) => task.branch === input.from);
  const wording = {
    id,
    title: oneLine(input.title ?? earlier?.title ?? input.name),
    brief: input.brief ?? earlier?.brief ?? null,
  };
  if (same?.tip) {
    if (source && source !== same.tip && source !== same.from)
      throw refused(
        'name_taken',
        `${id} is a parked task, on ${same.branch}. Leave out --from to take it up, or choose another name.`,
      );
    return { order: { ...wording, branch: same.branch, from: same.from, tip: same.tip, resumed: true } };
  }
  const branch = branchPrefix(homeConfig) + id;
  if (branch.startsWith('-') || !home.attempt(['check-ref-format', `refs/heads/${branch}`]).ok)
    throw failed(
      'bad_config',
      `reins.toml: worktree.branch_prefix gives "${branch}", which Git does not allow as a branch's name.`,
    );
  if (home.commitOf(`refs/heads/${branch}`))
    throw refused(
      'name_taken',
      `There is a branch ${branch} already. Choose another name; --from ${branch} starts from its commits.`,
    );
  const tip = source ?? trunk.commit;
  return { order: { ...wording, branch, from: earlier?.from ?? tip, tip, resumed: false }, heir: earlier?.id };
}

async function begin(situation: Situation, id: string, input: Input): Promise<Pick<Result, 'commit' | 'resumed'>> {
  const { context, home, homeConfig, warnings } = situation;
  const earlier = await settle(context, home, id);
  warnings.push(...(earlier?.warnings ?? []));
  const existing = taskCalled(home, id);
  // A start that was killed just before it could say that it had finished.
  if (existing && earlier?.pending.doing === 'creating')
    return { commit: home.at(existing.root).run(['rev-parse', 'HEAD']), resumed: false };
  if (existing)
    throw refused(
      'name_taken',
      `There is a task ${id} already, at ${existing.root}.`,
      existing.present ? goTo(existing.root) : 'reins worktree prune',
    ).with({ path: existing.root, branch: existing.branch });
  const { order, heir } = orderFor(situation, id, input);
  const commit = await createTask(context, home, homeConfig, order, async (worktree, identity) => {
    const { config } = await configIn(worktree);
    warnings.push(
      ...(await provision({ context, worktree, config, identity }, true)),
      ...(await materialize(context, worktree)),
    );
    return worktree.run(['rev-parse', 'HEAD']);
  });
  if (heir) forgetParked(home, heir);
  return { commit, resumed: order.resumed };
}

export async function run(input: Input, context: Context): Promise<Result> {
  const situation = await situate(context);
  const { here, home, task: current, warnings } = situation;
  const id = requireId(input.name);
  if (current)
    throw refused(
      'inside_task',
      `This is the worktree of the task ${current.id}. Start another from the main checkout.`,
      goTo(home.root),
    );
  if (here.ask(['status', '--porcelain', '--untracked-files=normal', '--', PATHS.config]))
    warnings.push(
      `${PATHS.config} has changes here that are not committed, so the task does not have them. Commit them, then run "reins update" in the task.`,
    );
  const { commit, resumed, title, brief, branch, port, root } = await withTask(context, home, id, async () => ({
    ...(await begin(situation, id, input)),
    ...(taskCalled(home, id) as Task),
  }));
  const resources = ledgerOf(home).flatMap(({ task, name, handle, created }) =>
    task === id && created ? { name, handle } : [],
  );
  return {
    id,
    path: root,
    branch,
    commit,
    title,
    brief,
    port,
    resumed,
    resources: resources.reverse(),
    warnings,
    next: goTo(root),
  };
}

export function render({ id, path, branch, commit, port, resumed, resources }: Result, style: Style): string {
  const rows = [
    ['Worktree', style.path(path)],
    ['Branch', `${branch}, at ${short(commit)}`],
    ['Port', `${port}, in REINS_WORKTREE_PORT`],
    ...resources.map(({ name, handle }) => ['Resource', `${name}: ${handle}`]),
  ];
  return [
    style.green(`${resumed ? 'Took up' : 'Started'} ${id}.`),
    indent(table(rows).join('\n'), 2),
    'Work and commit there. Then run "reins done".',
  ].join('\n\n');
}
