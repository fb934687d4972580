import { fields, string, tryParse } from '../../base/json.ts';
import type { Headless } from '../client.ts';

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

export const headless: Headless = async ({ env, inspect }) => {
  // Denying a server's tools does not keep it from starting.
  const servers = Object.keys(fields(fields(await inspect(['debug', 'config'], NO_PROJECT)).mcp));
  const mcp = Object.fromEntries(servers.map((name) => [name, { enabled: false }]));
  // This variable outranks every file of the user's. What they keep in it, such as a provider, has to stay.
  const settings = { ...fields(tryParse(env.OPENCODE_CONFIG_CONTENT ?? null)), ...NO_TOOLS, mcp };
  return {
    args: ['run', '--format', 'json', '--agent', 'reins', '--title', 'reins'],
    env: { ...NO_PROJECT, OPENCODE_CONFIG_CONTENT: JSON.stringify(settings) },
    reply: (stdout) => string(fields(lastOf('text', stdout).part).text),
    problem: (stdout) => string(fields(fields(lastOf('error', stdout).error).data).message),
  };
};
