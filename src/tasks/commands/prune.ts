import { existsSync } from 'node:fs';
import { consent } from '../../base/consent.ts';
import type { Context } from '../../base/context.ts';
import { failed, refused } from '../../base/errors.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { plural } from '../../base/text.ts';
import { openLandings } from '../landing/journal.ts';
import { goTo, situate, trunkOf } from '../situation.ts';
import { type Leftover, planPrune } from '../worktree/prune.ts';
import { removeHalfWritten, tasksOf } from '../worktree/records.ts';

interface Input {
  contained: boolean;
  dryRun: boolean;
  yes: boolean;
}

interface Result extends Outcome {
  applied: boolean;
  leftovers: Leftover[];
}

const listing = (leftovers: Leftover[], path: Style['path'] = String): string =>
  leftovers
    .map(
      (leftover) =>
        `  ${leftover.task}${leftover.kind === 'resource' ? '' : ` (${path(leftover.path)})`}\n    ${leftover.what}`,
    )
    .join('\n');

export async function run({ contained, dryRun, yes }: Input, context: Context): Promise<Result> {
  const situation = await situate(context);
  const { here, home, warnings } = situation;
  if (tasksOf(home).some(({ gitDir, present }) => !present && gitDir === here.gitDir))
    throw refused(
      'broken_worktree',
      `${here.root} has been moved, and Git has yet to learn of that.`,
      'git worktree repair',
    );
  const landings = openLandings(home);
  const { leftovers, spared, apply } = await planPrune({
    context,
    home,
    trunk: trunkOf(situation),
    contained,
    landing: landings.map(({ keeper }) => keeper.gitDir),
  });
  warnings.push(
    ...spared,
    ...landings.map(
      ({ journal }) => `A landing of ${journal.branch} has begun. If it was cut short, "reins accept" finishes it.`,
    ),
  );
  const command = `reins worktree prune${contained ? ' --contained' : ''}`;
  if (!dryRun) removeHalfWritten(home);
  if (dryRun || !leftovers.length)
    return { applied: false, leftovers, warnings, next: leftovers.length ? command : null };
  const question = `Clear away ${plural(leftovers.length, 'leftover')}?`;
  if (!(await consent(context, { yes, preview: listing(leftovers), question, next: `${command} --dry-run` })))
    return { applied: false, leftovers, warnings, next: null };
  const { removed, failures, ...outcome } = await apply();
  warnings.push(...outcome.warnings);
  if (failures.length)
    throw failed(
      'prune_failed',
      [`Cleared away ${removed.length} of ${leftovers.length}.`, ...failures].join('\n\n'),
      command,
    ).with({ leftovers: removed, warnings });
  return {
    applied: true,
    leftovers: removed,
    warnings,
    next: existsSync(here.root) ? 'reins worktree list' : goTo(home.root),
  };
}

export function render({ applied, leftovers }: Result, style: Style, { dryRun }: Input): string {
  if (!leftovers.length) return 'There is nothing to clear away.';
  if (!applied && !dryRun) return 'Nothing was changed.';
  return `${listing(leftovers, style.path)}\n\n${applied ? style.green(`Cleared away ${plural(leftovers.length, 'leftover')}.`) : 'This is a preview. Nothing was changed.'}`;
}
