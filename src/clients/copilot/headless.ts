import { fields, string, tryParse } from '../../base/json.ts';
import type { Headless } from '../client.ts';

function lastOf(type: string, stdout: string) {
  const events = stdout.split('\n').map((line) => fields(tryParse(line)));
  return fields(events.findLast((event) => event.type === type)?.data);
}

export const headless: Headless = async ({ inspect }) => {
  // Hiding a server's tools does not keep it from starting.
  const servers = Object.keys(fields(fields(await inspect(['mcp', 'list', '--json'])).mcpServers));
  return {
    args: [
      ...['--output-format', 'json', '--no-custom-instructions', '--no-ask-user', '--trust-folder'],
      ...['--available-tools=none', '--deny-tool=shell', '--deny-tool=write', '--disable-builtin-mcps'],
      ...servers.map((name) => `--disable-mcp-server=${name}`),
    ],
    env: { COPILOT_ALLOW_ALL: undefined },
    files: { '.github/copilot/settings.json': JSON.stringify({ disableAllHooks: true }) },
    reply: (stdout) => string(lastOf('assistant.message', stdout).content),
    problem: (stdout) => string(lastOf('session.error', stdout).message),
  };
};
