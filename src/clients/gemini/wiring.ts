import { join } from 'node:path';
import { fields, items, string } from '../../base/json.ts';
import { DECIDING_COMMANDS } from '../../config/decisions.ts';
import { settingsAt } from '../settings.ts';
import {
  type Artifact,
  type Companion,
  HOOK_SECONDS,
  hookEntries,
  hooksOf,
  type JsonEntry,
  listEntry,
  mcpEntry,
  type Site,
  type Skill,
  sharedSkills,
  type Wiring,
  type WiringRequest,
} from '../wiring.ts';
import { dialect } from './dialect.ts';
import { FOR_SUBFOLDERS, homeOf, POLICY_FILE } from './subfolders.ts';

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

const hooksFor = (request: WiringRequest, env?: Record<string, string>): JsonEntry[] =>
  hookEntries('gemini', dialect, request, ({ portable }) => ({
    hooks: [{ type: 'command', name: 'reins', command: portable, timeout: HOOK_SECONDS * 1000, ...(env && { env }) }],
  }));

/**
 * Gemini reads a project's settings only in the folder where it starts, and extensions everywhere. The commands are the
 * project's own, so that at its top Gemini drops them as repeats.
 */
function companion(site: Site): Companion {
  const name = 'reins-subfolders';
  const description = 'Runs the hooks of a project that has reins set up, when Gemini starts in one of its subfolders.';
  const request = { site: { ...site, root: '.' }, agents: [], skills: [], hidden: [] };
  return {
    home: homeOf(site),
    folder: join(homeOf(site), 'extensions', name),
    purpose: "After a project's setup: its hooks, for a session in a subfolder.",
    files: {
      'hooks/hooks.json': hooksOf(hooksFor(request, { [FOR_SUBFOLDERS]: '1' })),
      'gemini-extension.json': { name, version: '1.0.0', description },
    },
  };
}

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
    const policy = inFolder(site, POLICY_FILE);
    // A project's policies count only when named, and naming any would drop the user's own.
    const policyPaths = site.root ? ['~/.gemini/policies', policy] : [];
    return [
      {
        kind: 'json',
        path: wiring.hooksFile(site),
        purpose: 'Hooks, the MCP server, and policy and skill settings.',
        entries: [
          ...hooksFor(request),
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
  companion,
  troubles: async (site) => (await import('./trust.ts')).distrust(site, homeOf(site)),
};
