import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import type { Context } from '../base/context.ts';
import { type Diagnosis, diagnosed } from '../base/diagnosis.ts';
import { readOptional } from '../base/files.ts';
import { findCheckout } from '../base/git.ts';
import { projectAt } from '../base/project.ts';
import type { Moment } from '../clients/dialect.ts';
import { CLIENT_NAMES, type ClientName } from '../clients/names.ts';
import { CLIENTS } from '../clients/registry.ts';
import { hookPrefix, type Site } from '../clients/wiring.ts';
import { activeGuards, loadGuards } from '../records/guards/guards.ts';
import { ruleFault } from '../records/guards/validity.ts';

/** A client with a session in the project this recently is in use. */
const RECENT_DAYS = 14;

type Lapse = Pick<Diagnosis, 'file' | 'problem' | 'fix' | 'command'>;

/** How one client stands in one place: the project's settings or the user's. */
type Standing = { installed: false } | { installed: true; lapse: Lapse | null };

async function standingAt(client: ClientName, site: Site, needed: Moment[]): Promise<Standing> {
  const { label, loadWiring, loadDialect } = CLIENTS[client];
  const [wiring, { events }] = await Promise.all([loadWiring(), loadDialect()]);
  const file = wiring.hooksFile(site);
  const text = site.read(file) ?? '';
  if (!text.includes(hookPrefix(client))) return { installed: false };
  const lapsed = (lapse: Lapse): Standing => ({ installed: true, lapse });
  // OpenCode's plugin names its events in quotes.
  const isWired = (event: string): boolean => text.includes(`${hookPrefix(client)} ${event}`) || text.includes(`hook('${event}'`);
  if (Object.entries(events).some(([event, moment]) => needed.includes(moment) && !isWired(event))) {
    const command = `reins refresh${site.root ? '' : ' --user'}`;
    return lapsed({ file, problem: `${label} is not running the guards: its hooks are out of date.`, fix: `Run "${command}".`, command });
  }
  try {
    const trouble = (await wiring.troubles(site)).find(({ silences = [] }) => silences === 'all' || silences.some((moment) => needed.includes(moment)));
    if (!trouble) return { installed: true, lapse: null };
    return lapsed({ file: trouble.file, problem: `${label} is not running the guards. ${trouble.problem}`, fix: trouble.fix });
  } catch (error) {
    const { file, problem } = diagnosed(error);
    return lapsed({ file, problem: `${label} may not be running the guards. ${problem}`, fix: 'Correct the file.' });
  }
}

async function recentlyUsed(context: Context): Promise<ClientName[]> {
  const [{ withHistory }, { sessionsIn }] = await Promise.all([import('../history/history.ts'), import('../history/select.ts')]);
  const sessions = await withHistory(context, (history) => sessionsIn(history, { days: RECENT_DAYS }, context.now()));
  return sessions.flatMap(({ client, startedByReins }) => (startedByReins ? [] : client));
}

/** npx puts reins on the PATH for one command only. */
const isOnPath = ({ env }: Context): boolean =>
  (env.PATH ?? '').split(delimiter).some((folder) => !/\/_npx\/|\/dlx[/-]|\/bunx-/.test(folder) && existsSync(join(folder, 'reins')));

async function lapses(context: Context, needed: Moment[], used: ClientName[]): Promise<Lapse[]> {
  const top = findCheckout(context.cwd)?.root;
  const { cwd, env, home } = context;
  const sites = [...(top ? [top] : []), null].map((root): Site => ({ cwd, env, home, root, read: (path) => readOptional(resolve(root ?? home, path)) }));
  const standings = new Map<ClientName, (Lapse | null)[]>();
  for (const client of CLIENT_NAMES) {
    const all = await Promise.all(sites.map((site) => standingAt(client, site, needed)));
    standings.set(client, all.flatMap((standing) => (standing.installed ? [standing.lapse] : [])));
  }
  const installed = CLIENT_NAMES.filter((client) => standings.get(client)?.length);
  // One hook that works is enough, be it the project's or the user's.
  const found = [...standings.values()].flatMap((own) => (own.every(Boolean) && own[0]) || []);

  const missing = CLIENT_NAMES.filter((client) => used.includes(client) && !installed.includes(client));
  const agents = installed.length ? ` --agents ${[...installed, ...missing].join(',')}` : '';
  const command = `reins setup${top ? '' : ' --user'}${agents}`;
  const setUp = { file: null, fix: `Run "${command}".`, command };
  for (const client of missing)
    found.push({ ...setUp, problem: `${CLIENTS[client].label} is not running the guards: it has no hook from reins.` });
  if (!installed.length && !missing.length)
    found.push({ ...setUp, problem: 'No agent is running the guards: none has a hook from reins.' });
  if (installed.length && !isOnPath(context))
    found.push({
      file: null,
      problem: 'No agent can run the guards while "reins" is not on the PATH.',
      fix: 'Install reins with "npm install --global". "reins doctor" gives the whole command.',
    });
  return found;
}

export async function examine(context: Context, used?: ClientName[]): Promise<Diagnosis[]> {
  const loaded = loadGuards(context, projectAt(context.cwd, context.env), context.now());
  const guards = activeGuards(loaded);
  const slow = guards.flatMap(({ path, rule }) => [ruleFault(rule) ?? []].flat().map((fault) => ({ path, fault })));
  const broken = [...loaded.problems, ...slow].map(
    ({ path, fault }): Diagnosis => ({
      check: 'guards',
      severity: 'error',
      file: path,
      problem: `This guard cannot load: ${fault}.`,
      fix: 'Correct the note, or delete it.',
    }),
  );
  if (!guards.length) return broken;
  const needed = guards.map(({ rule }): Moment => (rule.kind === 'verify-claims' ? 'stop' : 'before-tool'));
  const found = await lapses(context, needed, used ?? (await recentlyUsed(context)));
  return [...broken, ...found.map((lapse): Diagnosis => ({ check: 'guards', severity: 'warning', ...lapse }))];
}
