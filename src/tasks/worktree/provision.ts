import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../../base/context.ts';
import { failed, refused } from '../../base/errors.ts';
import { brief } from '../../base/text.ts';
import type { Repository } from '../../git/repository.ts';
import { homeOf } from '../checkouts.ts';
import { listed, type TaskConfig, timeLimit } from '../config.ts';
import { commandEnv, explained, runShell } from '../jobs/shell-command.ts';
import { writeEnvFiles } from './env-files.ts';
import { expand, type Identity, resourceHandle, valuesOf } from './identity.ts';
import { destroyResource, ledgerOf, ledgerPath, type Resource, saveResource } from './resources.ts';

/** A checkout to bring into working order. `identity` is null unless reins made it. */
export interface Site {
  context: Context;
  worktree: Repository;
  config: TaskConfig;
  identity: Identity | null;
}

export const valuesFor = ({ worktree, config, identity }: Omit<Site, 'context'>): Record<string, string> =>
  identity ? valuesOf(identity, worktree.root, Object.keys(config.worktree.resources ?? {})) : {};

/** Returns why it failed, or null. */
async function attempt(site: Site, what: string, given: string, resource?: string): Promise<string | null> {
  const { context, worktree, config, identity } = site;
  const command = identity ? expand(given, identity, resource) : given;
  context.progress(brief(`${what}: ${command}`, 78));
  const env = commandEnv(worktree, valuesFor(site));
  const result = await runShell(context, {
    name: 'setup',
    commands: [command],
    cwd: worktree.root,
    env,
    seconds: timeLimit(config),
    keepsServices: true,
  });
  return result.ended === 'passed' ? null : explained(what, result, command);
}

async function runAll(site: Site, what: string, commands: string | string[] | undefined): Promise<void> {
  for (const command of listed(commands)) {
    const failure = await attempt(site, what, command);
    if (failure) throw failed('setup_failed', failure);
  }
}

type ResourceSettings = NonNullable<TaskConfig['worktree']['resources']>[string];

/** Creates the resource unless the task has it. Returns why that failed, or null. */
async function createResource(
  site: Site,
  identity: Identity,
  name: string,
  settings: ResourceSettings,
): Promise<string | null> {
  const { context, worktree, config } = site;
  const { create, destroy, required = true, retries = 0, gc = true } = settings;
  const ledger = ledgerOf(worktree);
  const handle = resourceHandle(identity, name);
  const rival = ledger.find((other) => other.handle === handle && (other.task !== identity.id || other.name !== name));
  if (rival)
    throw refused(
      'name_taken',
      `The resource ${name} would be called ${handle}, as one of the task ${rival.task} is (${ledgerPath(worktree, rival)}). Choose another name.`,
    );
  if (ledger.some((other) => other.handle === handle && other.created)) return null;

  const resource: Resource = {
    task: identity.id,
    name,
    handle,
    order: (ledger[0]?.order ?? 0) + 1,
    created: false,
    destroy: destroy ? expand(destroy, identity, name) : null,
    values: valuesFor(site),
    seconds: timeLimit(config),
    gc,
    path: worktree.root,
    commit: worktree.run(['rev-parse', 'HEAD']),
  };
  saveResource(worktree, resource);
  const tryOnce = (): Promise<string | null> => attempt(site, `Creating the resource ${name}`, create, name);
  let failure = await tryOnce();
  for (let left = retries; failure && left > 0; left--) failure = await tryOnce();
  if (!failure) saveResource(worktree, { ...resource, created: true });
  else if (!required) await destroyResource(context, homeOf(worktree), resource, worktree.root);
  return failure;
}

/** Creates the resources that the task lacks, and ensures them all. Returns warnings. */
async function provideResources(site: Site, identity: Identity): Promise<string[]> {
  const warnings: string[] = [];
  for (const [name, settings] of Object.entries(site.config.worktree.resources ?? {})) {
    const { ensure, required = true } = settings;
    let failure = await createResource(site, identity, name, settings);
    if (!failure && ensure) failure = await attempt(site, `Ensuring the resource ${name}`, ensure, name);
    if (failure && required) throw failed('resource_failed', failure);
    if (failure) warnings.push(failure);
  }
  return warnings;
}

function writeEnv(site: Site): string[] {
  const { REINS_WORKTREE_PATH: _, REINS_WORKTREE_PORT: port = '', ...managed } = valuesFor(site);
  const { export_port: exportsPort = false } = site.config.worktree;
  const values = { ...managed, ...(exportsPort && { REINS_WORKTREE_PORT: port }) };
  return writeEnvFiles(site.worktree, homeOf(site.worktree).root, site.config, values, exportsPort);
}

function submoduleWarnings(worktree: Repository): string[] {
  if (!existsSync(join(worktree.root, '.gitmodules'))) return [];
  const empty = submodulePaths(worktree).filter((path) => !existsSync(join(worktree.root, path, '.git')));
  if (!empty.length) return [];
  return [
    `Git leaves submodules empty in a new worktree: ${empty.join(', ')}. ` +
      'To fill them, set ensure = "git submodule update --init --recursive" under [repository] in reins.toml.',
  ];
}

export const submodulePaths = (worktree: Repository): string[] =>
  worktree
    .list(['ls-files', '-z', '--stage'])
    .flatMap((entry) => (entry.startsWith('160000') ? entry.slice(entry.indexOf('\t') + 1) : []));

/** Everything that a checkout needs, in order. The one-time steps run only if it is `fresh`. Returns warnings. */
export async function provision(site: Site, fresh: boolean): Promise<string[]> {
  const { config, identity, worktree } = site;
  const warnings = identity ? [...writeEnv(site), ...(await provideResources(site, identity))] : [];
  if (fresh && config.worktree.setup?.steps) {
    await runAll(site, 'A set-up step', config.worktree.setup.steps);
    // A step may have made the env file from an example.
    warnings.push(...writeEnv(site));
  }
  await runAll(site, '[repository].ensure', config.repository.ensure);
  if (identity) await runAll(site, '[worktree].ensure', config.worktree.ensure);
  return [...new Set([...warnings, ...(fresh ? submoduleWarnings(worktree) : [])])];
}
