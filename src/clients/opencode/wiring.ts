import { join } from 'node:path';
import { DECIDING_COMMANDS } from '../../base/decisions.ts';
import { xdgConfigHome } from '../../base/locations.ts';
import { type Artifact, type JsonEntry, listEntry, type Site, sharedSkills, type Wiring } from '../wiring.ts';
import { pluginSource } from './plugin.ts';

const homeOf = (site: Site): string => join(xdgConfigHome(site), 'opencode');
const folderOf = (site: Site): string => (site.root ? '.opencode' : homeOf(site));

function settingsFile(site: Site): string {
  const file = site.root ? 'opencode.json' : join(homeOf(site), 'opencode.json');
  return site.read(`${file}c`) === null ? file : `${file}c`;
}

/**
 * Under `bash` a rule would replace a plain `"bash": "ask"` in the user's own settings, and so allow every other
 * command. `bash*` matches the same tool and collides with nothing.
 */
const rule = (tool: string, pattern: string, value: string): JsonEntry => ({
  at: ['permission', `${tool}*`, pattern],
  value,
  without: 'OpenCode gets no rules for reins. Write it as a table, such as {"*": "allow"}.',
});

const ASK = [...DECIDING_COMMANDS.map((command) => `reins ${command}*`), '*reins *--yes*'];

const OWN_IGNORES: Artifact = {
  kind: 'provider',
  path: '.opencode/.gitignore',
  purpose: 'OpenCode writes it on finding the plugin. Uninstall removes it if nothing else is left there.',
  ignore: false,
};

export const wiring: Wiring = {
  signs: (site) => (site.root ? ['.opencode', 'opencode.json', 'opencode.jsonc'] : [homeOf(site)]),
  instructions: {
    own: 'AGENTS.md',
    loads: (exists) => [exists('AGENTS.md') ? 'AGENTS.md' : 'CLAUDE.md'],
    importsIn: [],
    recoversHidden: true,
  },
  skillFolders: (site) => [sharedSkills(site), `${folderOf(site)}/skills`],
  artifacts: ({ site, skills, hidden, homework }) => [
    {
      kind: 'json',
      path: settingsFile(site),
      purpose: 'The MCP server, and rules for decisions and skills.',
      // OpenCode would add this itself.
      scaffold: { $schema: 'https://opencode.ai/config.json' },
      trailingCommas: true,
      entries: [
        { at: ['mcp', 'reins'], value: { type: 'local', command: ['reins', 'mcp'] } },
        ...hidden.map((file) => listEntry(['instructions'], file)),
        ...ASK.map((pattern) => rule('bash', pattern, 'ask')),
        ...skills.flatMap(({ name, userInvoked }) => (userInvoked ? rule('skill', name, 'deny') : [])),
      ],
    },
    {
      kind: 'file',
      path: `${folderOf(site)}/plugins/reins.js`,
      purpose: 'The plugin that calls the hooks.',
      body: pluginSource({ user: !site.root, homework }),
      comment: '//',
    },
    ...(site.root ? [OWN_IGNORES] : []),
  ],
  troubles: () => [],
};
