import { consent } from '../../base/consent.ts';
import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import { tilde } from '../../base/locations.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { plural } from '../../base/text.ts';
import type { ClientName } from '../../clients/names.ts';
import { CLIENTS } from '../../clients/registry.ts';
import { carryOut } from '../apply.ts';
import { planConfig } from '../config-file.ts';
import { detectAgents, detectToolchain, type Toolchain } from '../detect.ts';
import { startReleaseClock, sweepTemporaries } from '../housekeeping.ts';
import { agentsNamed, type Installation, openInstallation } from '../installation.ts';
import { launcherTrouble } from '../launcher.ts';
import { isIdle, makePlan, type Plan } from '../plan.ts';
import { commandIn, type Scope, scopeOf } from '../scope.ts';
import { listSteps, type Step, stepsOf } from '../summary.ts';

export interface Input {
  agents?: string;
  generate: boolean;
  homework: boolean;
  user?: boolean;
  dryRun: boolean;
  yes: boolean;
}

export interface Result extends Outcome, Toolchain {
  /** Null for the user's own settings. */
  root: string | null;
  agents: ClientName[];
  changes: Step[];
  applied: boolean;
  /** What the person has still to do inside each client. */
  remaining: string[];
}

/** What `setup begin` does around the writes. */
export interface Around {
  question: string;
  before(): void;
  after(plan: Plan): Promise<void>;
}

const DEFAULT_AGENTS: ClientName[] = ['claude', 'codex'];

function chooseAgents(installation: Installation, given: string | undefined): ClientName[] {
  const { config, receipt, choices, draft } = installation;
  if (given !== undefined) {
    const agents = agentsNamed(given.split(/[,\s]+/), 'usage', '--agents');
    if (!agents.length) throw failed('usage', '--agents names no agent.', 'reins setup --help');
    return agents;
  }
  if (config.project.agents || receipt) return choices.agents;
  const detected = detectAgents(installation);
  if (!detected.length)
    draft.warn('No agent was found, so this is for Claude Code and Codex. Name others with --agents.');
  return detected.length ? detected : DEFAULT_AGENTS;
}

async function planSetup(input: Input, context: Context, scope: Scope): Promise<Plan> {
  const found = await openInstallation(context, scope);
  const choices = {
    agents: chooseAgents(found, input.agents),
    generate: input.generate || found.choices.generate,
    homework: input.homework || (scope.checkout !== null && found.choices.homework),
  };
  const installation = { ...found, choices };
  if (scope.checkout) await planConfig(installation, detectToolchain(found.site));
  return makePlan(installation, { adopting: input.generate });
}

async function remainingSteps({ wirings, site, choices }: Installation): Promise<string[]> {
  const troubles = await Promise.all(
    // Settings that cannot be read are for doctor to report.
    choices.agents.map(async (agent) => wirings[agent].troubles(site)).map((found) => found.catch(() => [])),
  );
  return troubles.flat().map(({ problem, fix }) => `${problem} ${fix}`);
}

function describe(
  { agents, checks, installs, changes }: Pick<Result, 'agents' | 'checks' | 'installs' | 'changes'>,
  path: Style['path'],
): string {
  const labels = agents.map((agent) => CLIENTS[agent].label + (agent === 'cursor' ? ' (untested)' : ''));
  const commands = Object.values(checks);
  const found = [
    `Agents: ${labels.join(', ') || 'none'}`,
    ...(commands.length ? [`Checks: ${commands.join(', ')}`] : []),
    ...(installs.length ? [`A new task first runs: ${installs.join(', ')}`] : []),
  ];
  return [found.join('\n'), ...(changes.length ? [listSteps(changes, path)] : [])].join('\n\n');
}

export async function setUp(input: Input, context: Context, around?: Around): Promise<Result> {
  if (input.user && input.generate)
    throw failed('usage', '--generate is for a project, and --user writes no instructions.');
  const scope = scopeOf(context, input.user ?? false);
  let plan = await planSetup(input, context, scope);
  const { site, choices } = plan.installation;
  const found = { root: site.root, agents: choices.agents, ...detectToolchain(site) };
  const flags = [
    `--agents ${choices.agents.join(',')}`,
    input.generate && '--generate',
    input.homework && '--homework',
  ];
  const command = commandIn(scope, [around ? 'setup begin' : 'setup', ...flags.filter(Boolean)].join(' '));

  const applied =
    !input.dryRun &&
    (await consent(context, {
      yes: input.yes,
      preview: [
        describe({ ...found, changes: stepsOf(plan) }, (path) => tilde(path, context.home)),
        ...plan.warnings,
      ].join('\n\n'),
      question:
        around?.question ?? (site.root ? 'Set up reins in this project?' : 'Set up reins for all your projects?'),
      next: `${command} --dry-run`,
    }));
  if (applied) {
    const changing = !isIdle(plan);
    around?.before();
    // The agents that the person saw, even if a file of ours is now a sign of another.
    const agreed = { ...input, agents: choices.agents.join() || undefined };
    const { warnings } = plan;
    plan = await carryOut(scope, () => planSetup(agreed, context, scope));
    plan.warnings = [...new Set([...warnings, ...plan.warnings])];
    startReleaseClock(context, scope, changing);
    sweepTemporaries(context, scope);
    await around?.after(plan);
  }
  const launcher = launcherTrouble(context.env);
  return {
    ...found,
    changes: stepsOf(plan),
    applied,
    remaining: applied ? await remainingSteps(plan.installation) : [],
    warnings: [...plan.warnings, ...(launcher ? [`${launcher.problem} ${launcher.fix}`] : [])],
    next: applied ? 'reins doctor' : command,
  };
}

export const run = (input: Input, context: Context): Promise<Result> => setUp(input, context);

export function render(result: Result, style: Style, { dryRun, yes }: Input): string {
  const { applied, changes, remaining, root } = result;
  if (!applied && !dryRun) return 'Nothing was changed.';
  const commit = root ? ' Commit them to share the setup.' : '';
  const done = applied
    ? `${style.green('reins is set up.')} It made ${plural(changes.length, 'change')}.${commit}`
    : 'This is a preview. Nothing was changed.';
  // Whoever was asked has just seen the changes.
  const wasAsked = applied && !yes;
  return [
    ...(wasAsked ? [] : [describe(result, style.path)]),
    changes.length ? done : 'reins is set up, and nothing needs to change.',
    ...(remaining.length
      ? [`${style.bold('Left for you')}\n${remaining.map((step) => `  - ${step}`).join('\n')}`]
      : []),
  ].join('\n\n');
}
