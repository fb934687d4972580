import { fields, string, tryParse } from '../../base/json.ts';
import type { Headless } from '../client.ts';

const DENY_ALL = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n';
/** An empty list would allow every server. */
const NO_SUCH_SERVER = 'reins-allows-none';

export const headless: Headless = () => ({
  args: [
    ...['--output-format', 'json', '--skip-trust', '--approval-mode', 'default', '--policy', 'deny.toml'],
    ...['--extensions', 'none', '--allowed-mcp-server-names', NO_SUCH_SERVER, '--prompt', 'Reply as asked above.'],
  ],
  // The folder's settings are read before --skip-trust takes effect.
  env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
  files: { 'deny.toml': DENY_ALL, '.gemini/settings.json': JSON.stringify({ hooksConfig: { enabled: false } }) },
  reply: (stdout) => string(fields(tryParse(stdout.slice(stdout.indexOf('{')))).response),
});
