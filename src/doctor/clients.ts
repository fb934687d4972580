import type { Context } from '../base/context.ts';
import type { Diagnosis } from '../base/diagnosis.ts';
import { isSystemError, ReinsError } from '../base/errors.ts';
import { run } from '../base/process.ts';
import { hookPrefix } from '../clients/hook-command.ts';
import { CLIENT_NAMES, type ClientName } from '../clients/names.ts';
import { CLIENTS } from '../clients/registry.ts';
import { standingOf, TESTED_VERSIONS, versionIn } from '../clients/version.ts';
import type { Site } from '../clients/wiring.ts';
import { sitesOf } from '../guards/lapses.ts';
import { launcherTrouble } from '../setup/launcher.ts';
import { type TrialResult, tryHook } from './hook-trial.ts';

const VERSION_MS = 20_000;

interface Trial {
  scope: 'project' | 'user';
  file: string;
  result: TrialResult;
}

/** A client that has a hook from reins. */
export interface ClientReport {
  client: ClientName;
  /** Null if its program is not on the PATH, and empty if that prints no version. */
  version: string | null;
  tested: string[];
  trials: Trial[];
}

async function versionOf(client: ClientName, { home, env }: Context): Promise<string | null> {
  if (!TESTED_VERSIONS[client].length) return null;
  // Copilot would look for an update.
  const options = { cwd: home, env: { ...env, COPILOT_AUTO_UPDATE: 'false' }, timeoutMs: VERSION_MS };
  const { ended, exitCode, stdout } = await run(client, ['--version'], options);
  if (ended === 'missing') return null;
  return exitCode === 0 ? versionIn(stdout) : '';
}

/** Null where the client has no hook from reins. */
async function trialAt(client: ClientName, site: Site, context: Context): Promise<Trial | null> {
  const file = (await CLIENTS[client].loadWiring()).hooksFile(site);
  if (!site.read(file)?.includes(hookPrefix(client))) return null;
  // Without reins on the PATH every trial would fail, for a cause that doctor names once.
  const result = launcherTrouble(context.env) ? 'not-tried' : await tryHook(client, site, file, context);
  return { scope: site.root ? 'project' : 'user', file, result };
}

/** A client keeps a plugin's hooks in a place of its own, so those are not tried. */
async function hasPlugin(client: ClientName, context: Context): Promise<boolean> {
  const wiring = await CLIENTS[client].loadWiring();
  return sitesOf(context).some((site) => wiring.hasPlugin?.(site));
}

async function reportOn(client: ClientName, context: Context): Promise<ClientReport[]> {
  try {
    const tried = await Promise.all(sitesOf(context).map((site) => trialAt(client, site, context)));
    const trials = tried.filter((trial) => trial !== null);
    if (!trials.length && !(await hasPlugin(client, context))) return [];
    return [{ client, version: await versionOf(client, context), tested: TESTED_VERSIONS[client], trials }];
  } catch (error) {
    // Settings that cannot be read have a check of their own.
    if (error instanceof ReinsError || isSystemError(error)) return [];
    throw error;
  }
}

export async function examineClients(context: Context): Promise<ClientReport[]> {
  context.progress("Trying the agents' hooks");
  return (await Promise.all(CLIENT_NAMES.map((client) => reportOn(client, context)))).flat();
}

type Trouble = Pick<Diagnosis, 'file' | 'problem' | 'fix'>;

function trialTrouble(client: ClientName, { file, result }: Trial): Trouble[] {
  const { label } = CLIENTS[client];
  if (result === 'changed') {
    const problem = `${label}'s hook is not as this reins writes it. A project's files may have come with a clone, so doctor did not run it.`;
    return [{ file, problem, fix: 'Run "reins refresh". If you changed the hook yourself, try it in the agent.' }];
  }
  if (result !== 'let-through') return [];
  const problem = `${label}'s hook did not refuse a trial command that a guard forbids, so no guard holds there.`;
  const fix = 'Check that "reins --version" runs in the shell that starts your agent, and that it is this release.';
  return [{ file, problem, fix }];
}

function versionTrouble({ client, version, tested }: ClientReport): Trouble[] {
  if (version === null) return [];
  const { label } = CLIENTS[client];
  const standing = version && standingOf(client, version);
  if (standing === 'supported') return [];
  const subject = version ? `${label} ${version}` : `${label}, which printed no version`;
  const problem = `reins cannot vouch for ${subject}: it is tested with ${tested.join(' and ')}. The client may ignore its hooks.`;
  const fixes = {
    '': `Check that "${client} --version" works.`,
    older: `Update ${label}.`,
    newer: 'Update reins. Until then, check in the agent that a guard stops a command.',
  };
  return [{ file: null, problem, fix: fixes[standing] }];
}

export const clientProblems = (reports: ClientReport[]): Diagnosis[] =>
  reports
    .flatMap((report) => [
      ...report.trials.flatMap((trial) => trialTrouble(report.client, trial)),
      ...versionTrouble(report),
    ])
    .map((trouble) => ({ check: 'clients', severity: 'warning', ...trouble }));

function releaseOf({ version, tested }: ClientReport): string {
  if (!tested.length) return ' (reins is not tested with it)';
  if (version === null) return ' (not on the PATH)';
  return ` ${version}${tested.includes(version) ? '' : ` (reins is tested with ${tested.join(' and ')})`}`;
}

/** A line for each client of which there is nothing worse to say. */
export const clientLines = (reports: ClientReport[]): string[] =>
  reports
    .filter((report) => !clientProblems([report]).length)
    .map((report) => {
      const wasTried = report.trials.some(({ result }) => result === 'refused');
      return `${CLIENTS[report.client].label}${releaseOf(report)}: its hook ${wasTried ? 'refused a trial command' : 'was not tried'}`;
    });
