import { join } from 'node:path';
import { fields, items } from '../../base/json.ts';
import { folderFrom } from '../../base/locations.ts';
import { DECIDING_COMMANDS } from '../../config/decisions.ts';
import { enablesPlugin, settingsAt } from '../settings.ts';
import {
  type Artifact,
  HOOK_SECONDS,
  type HookShape,
  hookEntries,
  listEntry,
  mcpEntry,
  type Site,
  type Wiring,
} from '../wiring.ts';
import { dialect } from './dialect.ts';

const homeOf = (site: Site): string => folderFrom(site, 'CLAUDE_CONFIG_DIR', '.claude');
const inFolder = (site: Site, path: string): string => `${site.root ? '.claude' : homeOf(site)}/${path}`;

/** Started in a subfolder, Claude Code reads this file at the top, and not the shared one. It runs equal hooks once. */
const LOCAL_SETTINGS = '.claude/settings.local.json';

const ASK = ['Bash', 'PowerShell'].flatMap((tool) => [
  ...DECIDING_COMMANDS.map((command) => `${tool}(reins ${command}:*)`),
  `${tool}(*reins *--yes*)`,
]);

export const hookShape: HookShape = ({ portable }) => ({
  hooks: [{ type: 'command', command: portable, timeout: HOOK_SECONDS }],
});

/** The nearest first. */
const settingsFiles = (site: Site): string[] => [
  ...(site.root ? [LOCAL_SETTINGS, '.claude/settings.json'] : []),
  join(homeOf(site), 'settings.json'),
];

export const wiring: Wiring = {
  signs: (site) => (site.root ? ['.claude', 'CLAUDE.md'] : [homeOf(site)]),
  instructions: {
    own: 'CLAUDE.md',
    loads(exists) {
      const own = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'].filter(exists);
      return own.length ? own : ['AGENTS.md'];
    },
    also: (site) => [...(site.root ? [] : [inFolder(site, 'CLAUDE.md')]), inFolder(site, 'rules/')],
    nested: ['CLAUDE.md'],
    importsIn: ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md'],
    importsAnchored: true,
  },
  skillFolders: (site) => [inFolder(site, 'skills')],
  hooksFile: (site) => inFolder(site, 'settings.json'),
  artifacts(request) {
    const { site } = request;
    const hooks = hookEntries('claude', dialect, request, hookShape);
    const path = wiring.hooksFile(site);
    const entries = [...hooks, ...ASK.map((rule) => listEntry(['permissions', 'ask'], rule))];
    const local: Artifact = {
      kind: 'json',
      path: LOCAL_SETTINGS,
      purpose: 'The same hooks and rules, for a session in a subfolder.',
      entries,
      repeats: path,
    };
    return [
      { kind: 'json', path, purpose: 'Hooks, and rules that ask before a decision.', entries },
      {
        kind: 'json',
        path: site.root ? '.mcp.json' : join(folderFrom(site, 'CLAUDE_CONFIG_DIR', ''), '.claude.json'),
        purpose: 'The MCP server.',
        entries: [mcpEntry()],
      },
      ...(site.root ? [local] : []),
    ];
  },
  hasPlugin: (site) => enablesPlugin(site, settingsFiles(site)),
  troubles(site) {
    const all = settingsFiles(site).map((file) => ({ file, settings: settingsAt(site, file) }));
    // The nearest file that has the switch decides.
    const decider = all.find(({ settings }) => 'disableAllHooks' in settings);
    const refuser = all.find(({ settings }) => items(fields(settings).disabledMcpjsonServers).includes('reins'));
    return [
      ...(decider?.settings.disableAllHooks
        ? [
            {
              file: decider.file,
              problem: 'Claude Code runs no hooks.',
              fix: 'Remove "disableAllHooks".',
              silences: 'all' as const,
            },
          ]
        : []),
      ...(refuser && site.root
        ? [
            {
              file: refuser.file,
              problem: 'Claude Code does not start the MCP server.',
              fix: 'Remove "reins" from "disabledMcpjsonServers".',
            },
          ]
        : []),
    ];
  },
};
