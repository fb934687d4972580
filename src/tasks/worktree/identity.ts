import { createServer } from 'node:net';
import { codeOf, failed, refused } from '../../base/errors.ts';
import { shortHash } from '../../base/hash.ts';

const FIRST_PORT = 17_290;
const PORTS = 2000;
const LONGEST_ID = 48;
/** The most that a host name's label or a PostgreSQL name holds. */
const LONGEST_HANDLE = 63;

export interface Identity {
  id: string;
  /** The name of the main checkout's folder, with a hash if another clone holds that name. */
  project: string;
  port: number;
}

/** Only letters, digits and hyphens, so that it is safe as a folder, in a branch's name and in a command. */
export function idFor(name: string): string {
  const words =
    name
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  return [...words.join('-')].slice(0, LONGEST_ID).join('').replace(/-$/, '');
}

export function requireId(name: string): string {
  const id = idFor(name);
  if (id) return id;
  throw failed('usage', "A task's name needs at least one letter or digit.", 'reins start --help');
}

/** ASCII, for databases and hosts. Where that loses something, a hash keeps different names apart. */
function handle(...parts: string[]): string {
  const whole = parts.join('-').toLowerCase();
  const ascii = whole.replace(/[^a-z0-9]+/g, '-').replace(/^-|-$/g, '');
  if (ascii === whole && ascii.length <= LONGEST_HANDLE) return ascii;
  return `${ascii.slice(0, LONGEST_HANDLE - 9).replace(/-$/, '') || 'task'}-${shortHash(whole)}`;
}

export const slugOf = (project: string): string => handle(idFor(project) || 'project');

export const resourceHandle = ({ project, id }: Identity, name: string): string =>
  handle(slugOf(project), id, name.replaceAll('_', '-'));

const resourceVariable = (name: string): string => `REINS_RESOURCE_${name.toUpperCase().replace(/[^A-Z0-9]/g, '_')}`;

/** What every command that runs in a task's worktree finds in its environment. */
export const valuesOf = (identity: Identity, root: string, resources: string[]): Record<string, string> => ({
  REINS_WORKTREE: identity.id,
  REINS_WORKTREE_PORT: String(identity.port),
  REINS_WORKTREE_PATH: root,
  ...Object.fromEntries(resources.map((name) => [resourceVariable(name), resourceHandle(identity, name)])),
});

/** The quote that is open at the end of a piece of shell text. */
function openQuote(text: string): string {
  let quote = '';
  for (const [token] of text.matchAll(/\\*['"]/g)) {
    const mark = token.slice(-1);
    const isEscaped = quote !== "'" && token.length % 2 === 0;
    if (!isEscaped && (!quote || quote === mark)) quote = quote ? '' : mark;
  }
  return quote;
}

/** Fills in `@name@`. A path can hold anything, so `@dir@` becomes a variable, whose value the shell never parses. */
export function expand(command: string, identity: Identity, resource?: string): string {
  const site = handle(slugOf(identity.project), identity.id);
  const tokens = new Map([
    ['worktree', identity.id],
    ['port', String(identity.port)],
    ['project_slug', slugOf(identity.project)],
    ['site', site],
    ['db', site.replaceAll('-', '_')],
    ...(resource ? [['resource', resourceHandle(identity, resource)] as const] : []),
  ]);
  return command.replace(/@(worktree|port|project_slug|site|db|resource|dir)@/g, (whole, name: string, at: number) => {
    if (name !== 'dir') return tokens.get(name) ?? whole;
    const quote = openQuote(command.slice(0, at));
    return `${quote}"$REINS_WORKTREE_PATH"${quote}`;
  });
}

const isInUse = (port: number): Promise<boolean> =>
  new Promise((resolve) => {
    const server = createServer().on('error', (error) => resolve(codeOf(error) === 'EADDRINUSE'));
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(false)));
  });

/** The same name tends to get the same port. */
export async function freePort(project: string, id: string, held: Set<number>): Promise<number> {
  const first = Number.parseInt(shortHash(`${project}/${id}`), 16);
  for (let step = 0; step < PORTS; step++) {
    const port = FIRST_PORT + ((first + step) % PORTS);
    if (!held.has(port) && !(await isInUse(port))) return port;
  }
  throw refused(
    'no_port',
    `Every port from ${FIRST_PORT} to ${FIRST_PORT + PORTS - 1} is taken.`,
    'reins worktree prune',
  );
}
