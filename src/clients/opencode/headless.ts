import { type Fields, fields, items, string, tryParse } from '../../base/json.ts';
import type { Headless, HeadlessRequest } from '../client.ts';

/** An agent of our own, because a user's settings for a built-in one would override a general denial. */
const NO_TOOLS = { agent: { reins: { mode: 'primary', permission: { '*': 'deny' } } }, share: 'disabled' };
/** OpenCode would otherwise load settings and plugins from every folder above the one it runs in. */
const NO_PROJECT = { OPENCODE_DISABLE_PROJECT_CONFIG: '1' };

const lastOf = (type: string, stdout: string) =>
  fields(
    stdout
      .split('\n')
      .map((line) => fields(tryParse(line)))
      .findLast((event) => event.type === type),
  );

/** Denying a server's tools does not keep it from starting. */
async function withoutServers({ inspect }: HeadlessRequest): Promise<Fields> {
  const servers = Object.keys(fields(fields(await inspect(['debug', 'config'], NO_PROJECT)).mcp));
  return { mcp: Object.fromEntries(servers.map((name) => [name, { enabled: false }])) };
}

/** Version 2 has built-in plugins that start the MCP servers, and that offer skills even to an agent that is denied them. */
const PLUGINS_OFF = ['-opencode.config.mcp', '-opencode.tool.skill'];

export const headless: Headless = async (request) => {
  const isVersion1 = /^[01]\./.test(await request.version());
  // This variable outranks every file of the user's. What they keep in it, such as a provider, has to stay.
  const own = fields(tryParse(request.env.OPENCODE_CONFIG_CONTENT ?? null));
  const off = isVersion1 ? await withoutServers(request) : { plugins: [...items(own.plugins), ...PLUGINS_OFF] };
  const settings = { ...own, ...NO_TOOLS, ...off };
  // Version 2 would hand the prompt to the user's background service, which has none of these settings.
  const alone = isVersion1 ? [] : ['--standalone'];
  return {
    args: ['run', ...alone, '--format', 'json', '--agent', 'reins', '--title', 'reins'],
    env: { ...NO_PROJECT, OPENCODE_CONFIG_CONTENT: JSON.stringify(settings) },
    reply: (stdout) => string(fields(lastOf('text', stdout).part).text),
    problem(stdout) {
      const error = fields(lastOf('error', stdout).error);
      return string(error.message ?? fields(error.data).message);
    },
  };
};
