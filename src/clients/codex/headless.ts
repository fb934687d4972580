import { fields, string } from '../../base/json.ts';
import type { Headless } from '../client.ts';

const FEATURES_OFF = [
  'shell_tool',
  'shell_snapshot',
  'multi_agent',
  'multi_agent_v2',
  'apps',
  'plugins',
  'hooks',
  'memories',
  'goals',
  'sleep_tool',
  'tool_suggest',
  'skill_mcp_dependency_install',
  'computer_use',
  'browser_use',
  'image_generation',
  'view_image',
];

const SETTINGS = [
  'approval_policy="never"',
  'web_search="disabled"',
  'notify=[]',
  'agents.enabled=false',
  // Unlike --disable, this form accepts a feature that the installed version does not know.
  ...FEATURES_OFF.map((feature) => `features.${feature}=false`),
].flatMap((setting) => ['-c', setting]);

/** OpenAI's structured output refuses a schema with an optional key. */
function requireEveryKey(_: string, value: unknown): unknown {
  const { type, properties } = fields(value);
  return type === 'object' && properties ? { ...fields(value), required: Object.keys(properties) } : value;
}

export const headless: Headless = async ({ replySchema, inspect }) => {
  // MCP servers run outside the sandbox, and can be switched off only by name. A dotted key cannot hold every name.
  const servers = Object.values(await inspect(['mcp', 'list', '--json', ...SETTINGS]));
  const off = servers.map((server) => `${JSON.stringify(string(fields(server).name))}={enabled=false}`);
  return {
    args: [
      ...['exec', '--ephemeral', '--skip-git-repo-check', '--sandbox', 'read-only', '--ignore-rules', ...SETTINGS],
      ...['-c', `mcp_servers={${off.join(',')}}`, '--color', 'never', '--output-schema', 'schema.json', '-'],
    ],
    files: { 'schema.json': JSON.stringify(replySchema, requireEveryKey) },
    reply: (stdout) => stdout,
  };
};
