import type { Context } from '../../base/context.ts';
import { failed, refused } from '../../base/errors.ts';
import type { Implementation, Outcome } from '../../base/operation.ts';
import { redact } from '../../base/redact.ts';
import { didYouMean } from '../../base/suggest.ts';
import { oneLine, shellWord } from '../../base/text.ts';
import { type Repository, short } from '../../git/repository.ts';
import { hiddenEdits, pathLines, requireCommit, requireSettled, statusOf, uncommitted } from '../../git/status.ts';
import { branchOf } from '../checkouts.ts';
import type { Candidate } from '../gate/attempt.ts';
import { weakenedBy } from '../gate/governance.ts';
import { rulesFor } from '../gate/plan.ts';
import { pinnedLimit, type Standard, standardsOf } from '../gate/standards/definition.ts';
import { commitLimits, recoverLimits } from '../gate/standards/limit-commit.ts';
import { type Measured, type Measuring, measure } from '../gate/standards/measure.ts';
import { proposalFor, proposalsIn, proposeCommand, weakenedError } from '../gate/standards/proposals.ts';
import { type Proposed, proposeLimit } from '../gate/standards/propose.ts';
import { breachError, isBreached, standardTable } from '../gate/standards/report.ts';
import { judgingTrunk } from '../judging-trunk.ts';
import { ownConfig, reproducer, situate } from '../situation.ts';
import { valuesFor } from '../worktree/provision.ts';

interface Site extends Candidate, Omit<Measuring, 'reuse'> {
  isTrunk: boolean;
  warnings: string[];
}

async function siteOf(context: Context): Promise<Site> {
  const situation = await situate(context);
  const { here, task, warnings } = situation;
  const recovered = await recoverLimits(here);
  // The settings that were read may be those that have just been undone.
  if (recovered.length)
    return siteOf(context).then((site) => ({ ...site, warnings: [...recovered, ...site.warnings] }));
  const config = await ownConfig(situation);
  const [commit, branch] = [requireCommit({ commit: here.commitOf('HEAD') }), branchOf(here)];
  const trunk = await judgingTrunk(situation, branch, undefined);
  const values = valuesFor({ worktree: here, config, identity: task ?? null });
  const reproduce = reproducer(here.root, values);
  return { repository: here, commit, trunk, config, values, reproduce, isTrunk: branch === trunk.name, warnings };
}

function chosen(all: Standard[], name: string): Standard {
  const standard = all.find((other) => other.name === name);
  if (standard) return standard;
  const hint = didYouMean(
    name,
    all.map((other) => other.name),
  );
  throw failed('unknown_standard', `reins.toml has no standard called "${oneLine(name)}".${hint}`, 'reins standards');
}

function requireCommitted(repository: Repository): void {
  requireSettled(repository);
  const paths = [...uncommitted(statusOf(repository)), ...hiddenEdits(repository)];
  if (paths.length)
    throw refused(
      'dirty_tree',
      `A limit is set from the measurement of a commit, and these are not committed:${pathLines(paths)}`,
      'git status',
    ).with({ paths });
}

interface Input {
  names: string[];
  pin: boolean;
  rerun: boolean;
  dryRun: boolean;
}

interface Result extends Outcome, Measured {
  /** The limits that can be tightened, or with `commit` that were. */
  tighter: { name: string; from: number; to: number }[];
  commit: string | null;
}

async function run({ names, pin, rerun, dryRun }: Input, context: Context): Promise<Result> {
  const site = await siteOf(context);
  const { repository, config, trunk, warnings } = site;
  // On the trunk itself, an uncommitted change to a limit is the person's to make.
  const weakenings = site.isTrunk ? [] : weakenedBy(site, await rulesFor(site));
  const unasked = weakenings.filter((weakening) => !proposalFor(weakening, proposalsIn(repository)));
  if (unasked.length) throw weakenedError(unasked, trunk.name);
  const all = standardsOf(config);
  const standards = names.length ? [...new Set(names)].map((name) => chosen(all, name)) : all;
  if (pin && standards.length) requireCommitted(repository);
  const measured = await measure(context, { ...site, reuse: !rerun }, standards);
  if (measured.standards.some(isBreached)) throw breachError(measured.standards, measured.jobs);

  const tighter = standards.flatMap((standard, index) => {
    const { name, limit: from, direction } = standard;
    const value = measured.standards[index]?.value ?? from;
    const to = pinnedLimit(standard, value);
    const limit = weakenings.find((weakening) => weakening.name === name)?.limits?.from;
    if (limit === undefined) return to === null ? [] : { name, from, to };
    // A proposed limit stays as it was proposed, until the trunk's own holds again. No margin goes beyond that.
    if (isBreached({ direction, limit, value })) return [];
    return { name, from, to: to === null || isBreached({ direction, limit, value: to }) ? limit : to };
  });
  const message = [
    `Tighten ${tighter.length === 1 ? `the standard ${tighter[0]?.name}` : `${tighter.length} standards`}\n`,
    ...tighter.map(({ name, from, to }) => `${name}: from ${from} to ${to}`),
  ].join('\n');
  const commit =
    pin && !dryRun && tighter.length
      ? await commitLimits(context, repository, { parent: site.commit, limits: tighter, message })
      : null;
  const toPin = ['reins standards', ...names.map(shellWord), '--pin'].join(' ');
  const afterMeasuring = tighter.length && !commit ? toPin : 'reins done';
  const next = all.length ? afterMeasuring : 'reins status';
  return { ...measured, tighter, commit, warnings, next };
}

export const standards: Implementation<Input, Result> = {
  run,
  render({ standards: measurements, tighter, commit }, { green }, { pin }) {
    if (!measurements.length)
      return 'reins.toml has no [standards]. A standard is a number that may not get worse:\n\n  [standards.todos]\n  run = "echo REINS_METRIC todos $(git grep TODO -- src | wc -l)"\n  direction = "down"\n  limit = 20';
    const limits = tighter.map(({ name, from, to }) => `\n  ${oneLine(name)} from ${from} to ${to}`).join('');
    const opening = commit ? ` Commit ${short(commit)} tightens:` : ' --pin would tighten:';
    const noneTighter = pin ? ' No limit can be tightened.' : '';
    const rest = limits ? opening + limits : noneTighter;
    return `${standardTable(measurements)}\n\n${green('Every standard holds.')}${rest}`;
  },
};

export const propose: Implementation<{ name: string; reason: string; dryRun: boolean }, Proposed & Outcome> = {
  async run({ name, reason, dryRun }, context) {
    const site = await siteOf(context);
    const standard = chosen(standardsOf(site.config), name);
    if (site.isTrunk)
      throw refused('not_proposable', `This is the trunk, ${site.trunk.name}, where a person edits the limit itself.`);
    requireCommitted(site.repository);
    const request = { ...site, standard, reason: redact(reason), reuse: false, dryRun };
    const again = proposeCommand({ name, reason: request.reason });
    return { ...(await proposeLimit(context, request)), warnings: site.warnings, next: dryRun ? again : 'reins done' };
  },
  render({ proposal: { name, from, to, reason, commit }, outcome }, _, { dryRun }) {
    const what = `loosen ${oneLine(name)} from ${from} to ${to}`;
    const openings = {
      proposed: dryRun ? `This would commit a proposal to ${what}` : `Commit ${short(commit)} proposes to ${what}`,
      renewed: `The proposal to ${what} ${dryRun ? 'would be' : 'is'} renewed for ${short(commit)}`,
      standing: `Commit ${short(commit)} already proposes to ${what}`,
    };
    return `${openings[outcome]}: ${reason}\nOnly the person can land it. After a later commit, renew it with this same command.`;
  },
};
