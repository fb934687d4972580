import { DECIDING_COMMANDS } from '../../config/decisions.ts';
import { HOOK_SECONDS, type HookShape, hookEntries, type Site, sharedSkills, type Wiring } from '../wiring.ts';
import { dialect } from './dialect.ts';
import { folderOf, RULES_FILE } from './folders.ts';

const inFolder = (site: Site, path: string): string => `${folderOf(site)}/${path}`;
const homeOf = (site: Site): string => folderOf({ ...site, root: null });

/** Codex gives a server only the variables that are named, and these say where the records and transcripts are. */
export const SERVER_VARIABLES = [
  'REINS_HOME',
  'XDG_DATA_HOME',
  'XDG_CACHE_HOME',
  'CODEX_HOME',
  'CLAUDE_CONFIG_DIR',
  'GEMINI_CLI_HOME',
  'COPILOT_HOME',
  'CURSOR_DATA_DIR',
  'OPENCODE_DB',
  'XDG_CONFIG_HOME',
];

const SERVER = `[mcp_servers.reins]
command = "reins"
args = ["mcp"]
env_vars = ${JSON.stringify(SERVER_VARIABLES).replaceAll(',', ', ')}`;

const promptBefore = (pattern: (string | string[])[]): string =>
  `prefix_rule(pattern = ${JSON.stringify(pattern).replaceAll(',', ', ')}, decision = "prompt")`;

/** A rule can only match the start of a command, so the one for filing from `homework` is the best that it allows. */
const RULES = [
  ...DECIDING_COMMANDS.map((command) => promptBefore(['reins', ...command.split(' ')])),
  promptBefore(['reins', 'homework', ['--repo', '--yes']]),
];

/** By default it cuts the middle out of a long context, and it allows a hook at the end three seconds at most. */
export const hookShape: HookShape = ({ unix, portable }, moment) => ({
  hooks: [
    {
      type: 'command',
      command: unix,
      commandWindows: portable,
      timeout: moment === 'end' ? 3 : HOOK_SECONDS,
      ...(moment === 'start' && { additionalContextLimit: 0 }),
    },
  ],
});

/** Codex records the plugin in one table, and the person's review of its hook before a tool in another. */
const PLUGIN_TABLES = [/^\[plugins\."reins@[^"]+"\]\s*enabled = true/m, /"reins@[^"]+:pre_tool_use:/];

export const wiring: Wiring = {
  signs: (site) => [site.root ? '.codex' : homeOf(site)],
  instructions: {
    own: 'AGENTS.md',
    loads: (exists) => [exists('AGENTS.override.md') ? 'AGENTS.override.md' : 'AGENTS.md'],
    also: (site) => (site.root ? [] : [inFolder(site, 'AGENTS.md')]),
    nested: ['AGENTS.md'],
    importsIn: [],
    byteLimit: 32 * 1024,
  },
  skillFolders: (site) => [sharedSkills(site), inFolder(site, 'skills')],
  hooksFile: (site) => inFolder(site, 'hooks.json'),
  artifacts(request) {
    const { site } = request;
    const entries = hookEntries('codex', dialect, request, hookShape);
    return [
      { kind: 'json', path: wiring.hooksFile(site), purpose: 'Hooks.', entries },
      {
        kind: 'block',
        path: inFolder(site, 'config.toml'),
        purpose: 'The MCP server.',
        body: SERVER,
        table: ['mcp_servers', 'reins'],
      },
      {
        kind: 'block',
        path: inFolder(site, RULES_FILE),
        purpose: 'Rules that ask before a decision.',
        body: RULES.join('\n'),
      },
    ];
  },
  hasPlugin: (site) => PLUGIN_TABLES.every((table) => table.test(site.read(`${homeOf(site)}/config.toml`) ?? '')),
  troubles: async (site) => (await import('./trust.ts')).distrust(site, homeOf(site), wiring.hooksFile(site)),
};
