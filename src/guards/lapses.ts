import { resolve } from 'node:path';
import { type Diagnosis, diagnosed } from '../base/diagnosis.ts';
import { readOptional } from '../base/files.ts';
import { fields, items, string, tryParse } from '../base/json.ts';
import type { Place } from '../base/locations.ts';
import { foldersWith } from '../base/programs.ts';
import type { Moment } from '../clients/dialect.ts';
import { CLIENT_NAMES, type ClientName } from '../clients/names.ts';
import { CLIENTS } from '../clients/registry.ts';
import { hookPrefix, type Site } from '../clients/wiring.ts';
import { findCheckout } from '../git/git.ts';
import { isAboutEnding, type Rule } from '../rules/rule.ts';

const GUARDING: Moment[] = ['before-tool', 'after-tool', 'stop'];

type Lapse = Pick<Diagnosis, 'file' | 'problem' | 'fix' | 'command'>;

/** How one client stands in one place: the project's settings or the user's. */
type Standing = { installed: false } | { installed: true; lapse: Lapse | null };

/** Guards may be about any tool, so the hook has to be called for all of them. */
function skipsTools(text: string, client: ClientName): boolean {
  const groups = Object.values(fields(fields(tryParse(text)).hooks)).flatMap(items);
  const own = groups.filter((group) => JSON.stringify(group).includes(hookPrefix(client)));
  return client !== 'cursor' && own.some((group) => !/^(?:\.?\*)?$/.test(string(fields(group).matcher)));
}

async function standingAt(client: ClientName, site: Site, needed: Moment[]): Promise<Standing> {
  const { label, loadWiring, loadDialect } = CLIENTS[client];
  const [wiring, { events }] = await Promise.all([loadWiring(), loadDialect()]);
  const file = wiring.hooksFile(site);
  const text = site.read(file) ?? '';
  if (!text.includes(hookPrefix(client)))
    return wiring.hasPlugin?.(site) ? { installed: true, lapse: null } : { installed: false };
  const lapsed = (lapse: Lapse): Standing => ({ installed: true, lapse });
  // OpenCode's plugin names OpenCode's own events, and this one came last.
  const isWired = (event: string): boolean =>
    text.includes(client === 'opencode' ? 'experimental.idle' : `${hookPrefix(client)} ${event}`);
  const lacksEvent = Object.entries(events).some(([event, moment]) => GUARDING.includes(moment) && !isWired(event));
  if (lacksEvent || skipsTools(text, client)) {
    const command = `reins refresh${site.root ? '' : ' --user'}`;
    return lapsed({
      file,
      problem: `${label} is not running every guard: its hooks are out of date.`,
      fix: `Run "${command}".${lacksEvent ? '' : ' If you have changed the hook, remove its "matcher" yourself.'}`,
      command,
    });
  }
  try {
    const [trouble, ...others] = (await wiring.troubles(site)).filter(
      ({ silences = [] }) => silences === 'all' || silences.some((moment) => needed.includes(moment)),
    );
    if (!trouble) return { installed: true, lapse: null };
    return lapsed({
      file: trouble.file,
      problem: `${label} is not running the guards. ${trouble.problem}`,
      // Whoever mends only the first would think that the guards now run.
      fix: [trouble.fix, ...others.map(({ problem, fix }) => `${problem} ${fix}`)].join(' '),
    });
  } catch (error) {
    const { file, problem } = diagnosed(error);
    return lapsed({ file, problem: `${label} may not be running the guards. ${problem}`, fix: 'Correct the file.' });
  }
}

/** npx puts reins on the PATH for one command only. */
const isOnPath = ({ env }: Place): boolean =>
  foldersWith('reins', env).some((folder) => !/\/_npx\/|\/dlx[/-]|\/bunx-/.test(folder));

/** The project's settings, if there is a project, and the user's. */
export function sitesOf({ cwd, env, home }: Place): Site[] {
  const top = findCheckout(cwd)?.root;
  return [...(top ? [top] : []), null].map(
    (root): Site => ({ cwd, env, home, root, read: (path) => readOptional(resolve(root ?? home, path)) }),
  );
}

/** The clients that have a hook from reins here, and those of them that will run it when a session starts. */
export async function startHooks(context: Place): Promise<{ installed: ClientName[]; running: ClientName[] }> {
  const installed: ClientName[] = [];
  const running: ClientName[] = [];
  for (const client of CLIENT_NAMES) {
    const standings = await Promise.all(sitesOf(context).map((site) => standingAt(client, site, ['start'])));
    if (standings.some((standing) => standing.installed)) installed.push(client);
    // Hooks that only need a refresh still run at the start.
    const runs = standings.some((standing) => standing.installed && (!standing.lapse || standing.lapse.command));
    if (runs && isOnPath(context)) running.push(client);
  }
  return { installed, running };
}

/** Why these rules would not be enforced here. `used` names the clients that are known to be in use. */
export async function lapsesFor(context: Place, rules: Rule[], used: ClientName[]): Promise<Lapse[]> {
  const needed = rules.map((rule): Moment => (isAboutEnding(rule) ? 'stop' : 'before-tool'));
  const top = findCheckout(context.cwd)?.root;
  const sites = sitesOf(context);
  const standings = new Map<ClientName, (Lapse | null)[]>();
  for (const client of CLIENT_NAMES) {
    const all = await Promise.all(sites.map((site) => standingAt(client, site, needed)));
    standings.set(
      client,
      all.flatMap((standing) => (standing.installed ? [standing.lapse] : [])),
    );
  }
  const installed = CLIENT_NAMES.filter((client) => standings.get(client)?.length);
  // One hook that works is enough, be it the project's or the user's.
  const found = [...standings.values()].flatMap((own) => (own.every(Boolean) && own[0]) || []);

  for (const client of installed.filter((name) => used.includes(name) && needed.includes('stop')))
    if ((await CLIENTS[client].loadDialect()).omitsResults)
      found.push({
        file: null,
        problem: `${CLIENTS[client].label} seldom records how a command ended, so a claim after a failed run gets past the guard.`,
        fix: 'Have "reins done" run the tests before you take its word.',
      });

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
