import { posix, resolve } from 'node:path';
import type { Context } from '../base/context.ts';
import { failed, ReinsError } from '../base/errors.ts';
import { readOptional, readText } from '../base/files.ts';
import { didYouMean } from '../base/suggest.ts';
import { CLIENT_NAMES, type ClientName } from '../clients/names.ts';
import { CLIENTS } from '../clients/registry.ts';
import type { Site, Wiring } from '../clients/wiring.ts';
import { type Config, configPath, parseConfig } from '../config/config.ts';
import { DEFAULT_LAYOUT, type Layout, PATHS } from '../config/ownership.ts';
import { Draft } from './draft.ts';
import { type Receipt, readReceipt } from './receipt.ts';
import type { Scope } from './scope.ts';

export type Wirings = Record<ClientName, Wiring>;

/** What a person chooses at setup. */
export type Choices = Pick<Receipt, 'agents' | 'generate' | 'homework'>;

/** A scope as it stands, and the draft of what is to become of it. */
export interface Installation {
  context: Context;
  scope: Scope;
  draft: Draft;
  site: Site;
  wirings: Wirings;
  config: Config;
  receipt: Receipt | null;
  /** Also true when the receipt has been lost. */
  installed: boolean;
  /** reins.toml has the say. The receipt stands in where that is silent, and for the user's own settings. */
  choices: Choices;
  layout: Layout;
  /** The instructions are to mention the optional features that they mention now, whichever the project has. */
  keepsTopics?: boolean;
}

export async function loadWirings(): Promise<Wirings> {
  const entries = CLIENT_NAMES.map(async (name) => [name, await CLIENTS[name].loadWiring()]);
  return Object.fromEntries(await Promise.all(entries)) as Wirings;
}

/** In the registry's order, each once. `source` says where the names came from. */
export function agentsNamed(names: string[], kind: string, source: string): ClientName[] {
  const given = names.map((name) => name.trim().toLowerCase()).filter(Boolean);
  const unknown = given.find((name) => !Object.hasOwn(CLIENTS, name));
  if (unknown === undefined) return CLIENT_NAMES.filter((name) => given.includes(name));
  const hint = didYouMean(unknown, [...CLIENT_NAMES]);
  throw failed(kind, `${source} names "${unknown}", which is not one of ${CLIENT_NAMES.join(', ')}.${hint}`);
}

const tidy = (path: string): string => posix.normalize(path).replace(/\/$/, '');

async function configOf(root: string | null, leaving: boolean): ReturnType<typeof parseConfig> {
  const text = root && readText(configPath(root));
  try {
    return await parseConfig(text, PATHS.config);
  } catch (error) {
    if (!(leaving && error instanceof ReinsError && error.kind === 'bad_config')) throw error;
    return { ...(await parseConfig(null, PATHS.config)), warnings: [`${error.message} Uninstall goes on without it.`] };
  }
}

function choicesOf(config: Config, receipt: Receipt | null): Choices {
  const { agents } = config.project;
  return {
    agents: agents ? agentsNamed(agents, 'bad_config', `${PATHS.config}: project.agents`) : (receipt?.agents ?? []),
    generate: config.instructions.generate ?? receipt?.generate ?? false,
    homework: config.hooks.homework ?? receipt?.homework ?? false,
  };
}

const layoutOf = (config: Config, receipt: Receipt | null): Layout => ({
  sources: config.instructions.sources?.map(tidy) ?? [PATHS.instructions],
  skills: tidy(config.skills.dir ?? PATHS.skills),
  brief: tidy(config.project.brief ?? PATHS.brief),
  todo: tidy(config.project.todo ?? PATHS.todo),
  map: tidy(config.map.dir ?? PATHS.map),
  scripts: tidy(config.scripts.dir ?? PATHS.scripts),
  worktrees: tidy(config.worktree.root ?? DEFAULT_LAYOUT.worktrees),
  envFiles: config.worktree.env_files?.map(tidy) ?? DEFAULT_LAYOUT.envFiles,
  branchPrefix: config.worktree.branch_prefix ?? DEFAULT_LAYOUT.branchPrefix,
  generated: receipt?.generated ?? [],
});

/** When `leaving`, a reins.toml that cannot be read is passed over: the receipt says what to take out. */
export async function openInstallation(
  context: Context,
  scope: Scope,
  { leaving = false } = {},
): Promise<Installation> {
  const draft = new Draft(scope);
  const root = scope.checkout?.root ?? null;
  const texts = new Map<string, string | null>();
  function read(path: string): string | null {
    if (!texts.has(path)) texts.set(path, readOptional(resolve(scope.base, path)));
    return texts.get(path) ?? null;
  }
  const { config, warnings } = await configOf(root, leaving);
  draft.warnings.push(...warnings);
  const receipt = readReceipt(draft);
  return {
    context,
    scope,
    draft,
    site: { cwd: context.cwd, env: context.env, home: context.home, root, read },
    wirings: await loadWirings(),
    config,
    receipt,
    installed: receipt !== null || /^# reins:begin\s*$/m.test((root && draft.text('.gitignore')) ?? ''),
    choices: choicesOf(config, receipt),
    layout: layoutOf(config, receipt),
  };
}
