import { join } from 'node:path';
import { fields, items, string } from '../../base/json.ts';
import { folderFrom } from '../../base/locations.ts';
import { DECIDING_COMMANDS } from '../../config/decisions.ts';
import { settingsAt } from '../settings.ts';
import {
  type Artifact,
  HOOK_SECONDS,
  hookEntries,
  listEntry,
  mcpEntry,
  type Site,
  type Skill,
  sharedSkills,
  type Wiring,
} from '../wiring.ts';
import { dialect } from './dialect.ts';

const homeOf = (site: Site): string => join(folderFrom(site, 'GEMINI_CLI_HOME', ''), '.gemini');
const inFolder = (site: Site, path: string): string => `${site.root ? '.gemini' : homeOf(site)}/${path}`;

const POLICY = `[[rule]]
toolName = "run_shell_command"
commandRegex = '.*reins (${DECIDING_COMMANDS.join('|')}|.*--yes)'
decision = "ask_user"
priority = 999`;

/**
 * Gemini offers every enabled skill to the model. So one that is the person's to start is disabled, and is a
 * command.
 */
function commandFor(site: Site, { name, description, body }: Skill): Artifact {
  // `!{…}` would run a command, and `@{…}` would read a file.
  const text = body.replace(/([!@])\{/g, '$1 {');
  const prompt = `${text}\n\nThe files that this links to are in ${sharedSkills(site)}/${name}/.\nThe person's arguments: {{args}}`;
  return {
    kind: 'file',
    path: inFolder(site, `commands/${name}.toml`),
    purpose: 'A skill that only the person starts, as a command.',
    body: `description = ${JSON.stringify(description)}\nprompt = ${JSON.stringify(prompt)}`,
    comment: '#',
    local: true,
  };
}

/** Gemini will not read a file that Git ignores, such as a skill's references, unless its own list takes it back. */
const readable = (site: Site, skills: Skill[]): Artifact => ({
  kind: 'block',
  path: '.geminiignore',
  purpose: 'Lets Gemini read the skills that Git ignores.',
  body: skills.map(({ name }) => `!/${sharedSkills(site)}/${name}/`).join('\n'),
});

export const wiring: Wiring = {
  signs: (site) => (site.root ? ['.gemini', 'GEMINI.md'] : [homeOf(site)]),
  instructions: {
    own: 'GEMINI.md',
    loads(_, site) {
      if (!site.read('.gemini/settings.json')?.includes('fileName')) return ['GEMINI.md'];
      const { fileName } = fields(settingsAt(site, '.gemini/settings.json').context);
      return [...new Set([...[fileName, ...items(fileName)].map(string).filter(Boolean), 'GEMINI.md'])];
    },
    also: (site) => (site.root ? [] : [inFolder(site, 'GEMINI.md')]),
    nested: ['GEMINI.md'],
    importsIn: ['GEMINI.md', 'AGENTS.md', 'CLAUDE.md'],
  },
  skillFolders: (site) => [sharedSkills(site), inFolder(site, 'skills')],
  hooksFile: (site) => inFolder(site, 'settings.json'),
  artifacts(request) {
    const { site, skills } = request;
    const commands = skills.filter(({ userInvoked }) => userInvoked);
    const policy = inFolder(site, 'policies/reins.toml');
    // A project's policies count only when named, and naming any would drop the user's own.
    const policyPaths = site.root ? ['~/.gemini/policies', policy] : [];
    const hooks = hookEntries('gemini', dialect, request, (command) => ({
      hooks: [{ type: 'command', name: 'reins', command, timeout: HOOK_SECONDS * 1000 }],
    }));
    return [
      {
        kind: 'json',
        path: wiring.hooksFile(site),
        purpose: 'Hooks, the MCP server, and policy and skill settings.',
        entries: [
          ...hooks,
          mcpEntry(),
          ...policyPaths.map((path) => listEntry(['policyPaths'], path)),
          ...commands.map(({ name }) => listEntry(['skills', 'disabled'], name)),
        ],
      },
      { kind: 'block', path: policy, purpose: 'A rule that asks before a decision.', body: POLICY },
      ...commands.map((skill) => commandFor(site, skill)),
      ...(site.root ? [readable(site, skills)] : []),
    ];
  },
  troubles: async (site) => (await import('./trust.ts')).distrust(site, homeOf(site)),
};
