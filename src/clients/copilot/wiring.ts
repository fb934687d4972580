import { join } from 'node:path';
import { items, string } from '../../base/json.ts';
import { isWithin } from '../../git/project.ts';
import { enablesPlugin, settingsAt } from '../settings.ts';
import {
  HOOK_SECONDS,
  type HookShape,
  hookEntries,
  MCP_SERVER,
  mcpEntry,
  sharedSkills,
  type Trouble,
  type Wiring,
  type WiringRequest,
} from '../wiring.ts';
import { dialect, homeOf, hooksFile } from './dialect.ts';

/** Copilot reads this only where there is no `.mcp.json`. */
const OWN_SERVERS = '.github/mcp.json';

function serversFile({ site, agents }: WiringRequest): string {
  if (!site.root) return join(homeOf(site), 'mcp-config.json');
  const inUse = site.read(OWN_SERVERS) !== null && site.read('.mcp.json') === null;
  return inUse && !agents.includes('claude') ? OWN_SERVERS : '.mcp.json';
}

export const hookShape: HookShape = ({ unix, portable }) => ({
  type: 'command',
  bash: unix,
  powershell: portable,
  timeoutSec: HOOK_SECONDS,
});

export const wiring: Wiring = {
  signs: (site) =>
    site.root ? ['.github/copilot-instructions.md', '.github/hooks', '.github/instructions'] : [homeOf(site)],
  instructions: {
    own: 'AGENTS.md',
    loads: () => ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'],
    also(site) {
      const folder = site.root ? '.github' : homeOf(site);
      return [`${folder}/copilot-instructions.md`, `${folder}/instructions/`, ...(site.root ? ['.claude/rules/'] : [])];
    },
    nested: ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'],
    importsIn: ['AGENTS.md', 'CLAUDE.md'],
    mergesCopies: true,
  },
  skillFolders: (site) => [sharedSkills(site), site.root ? '.github/skills' : join(homeOf(site), 'skills')],
  hooksFile,
  artifacts(request) {
    const { site } = request;
    return [
      {
        kind: 'json',
        path: wiring.hooksFile(site),
        purpose: 'Hooks, one of which asks before a decision.',
        scaffold: { version: 1 },
        entries: hookEntries('copilot', dialect, request, hookShape),
      },
      {
        kind: 'json',
        path: serversFile(request),
        purpose: 'The MCP server.',
        entries: [mcpEntry(site.root ? MCP_SERVER : { type: 'local', ...MCP_SERVER, tools: ['*'] })],
      },
    ];
  },
  hasPlugin: (site) => enablesPlugin(site, [join(homeOf(site), 'settings.json')]),
  troubles(site) {
    const { root } = site;
    const [state, settings] = [join(homeOf(site), 'config.json'), join(homeOf(site), 'settings.json')];
    const troubles: Trouble[] = [];
    if (settingsAt(site, settings).disableAllHooks)
      troubles.push({
        file: settings,
        problem: 'Copilot runs no hooks.',
        fix: 'Remove "disableAllHooks".',
        silences: 'all',
      });
    if (!root) return troubles;
    const { trustedFolders, trusted_folders } = settingsAt(site, state);
    if (!items(trustedFolders ?? trusted_folders).some((folder) => folder && isWithin(root, string(folder))))
      troubles.push({
        file: state,
        problem: 'Copilot does not trust this folder, so it ignores the hooks and MCP server.',
        fix: 'Start copilot here and choose to trust the folder for future sessions.',
        silences: 'all',
      });
    if (site.read(OWN_SERVERS) !== null && site.read('.mcp.json') !== null)
      troubles.push({
        file: OWN_SERVERS,
        problem: 'Copilot starts none of these servers while there is a .mcp.json.',
        fix: 'Move them to .mcp.json.',
      });
    return troubles;
  },
};
