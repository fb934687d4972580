import { join } from 'node:path';
import { fields, items, string } from '../../base/json.ts';
import { DECIDING_COMMANDS } from '../../config/decisions.ts';
import { settingsAt } from '../settings.ts';
import {
  type Artifact,
  type Companion,
  HOOK_SECONDS,
  type HookShape,
  hookEntries,
  hooksOf,
  type JsonEntry,
  listEntry,
  mcpEntry,
  type Site,
  type Skill,
  sharedSkills,
  type Wiring,
} from '../wiring.ts';
import { dialect } from './dialect.ts';
import { FOR_SUBFOLDERS, homeOf, POLICY_FILE } from './subfolders.ts';

const inFolder = (site: Site, path: string): string => `${site.root ? '.gemini' : homeOf(site)}/${path}`;

export const POLICY = `[[rule]]
toolName = "run_shell_command"
commandRegex = '.*reins (${DECIDING_COMMANDS.join('|')}|.*--yes)'
decision = "ask_user"
priority = 999`;

/** A skill as a command. `links` gives the files that it links to, or says where they are. */
export function commandFile({ description, body }: Skill, links: string): string {
  // `!{…}` would run a command, and `@{…}` would read a file.
  const text = `${body}\n\n${links}`.replace(/([!@])\{/g, '$1 {');
  const prompt = `${text}\nThe person's arguments: {{args}}`;
  return `description = ${JSON.stringify(description)}\nprompt = ${JSON.stringify(prompt)}`;
}

/**
 * Gemini offers every enabled skill to the model. So one that is the person's to start is disabled, and is a
 * command.
 */
function commandFor(site: Site, skill: Skill): Artifact {
  return {
    kind: 'file',
    path: inFolder(site, `commands/${skill.name}.toml`),
    purpose: 'A skill that only the person starts, as a command.',
    body: commandFile(skill, `The files that this links to are in ${sharedSkills(site)}/${skill.name}/.`),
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

export const hookShape =
  (env?: Record<string, string>): HookShape =>
  ({ portable }) => ({
    hooks: [{ type: 'command', name: 'reins', command: portable, timeout: HOOK_SECONDS * 1000, ...(env && { env }) }],
  });

/** An extension's commands are a project's own, so that Gemini runs only the first of them. */
export const extensionHooks = (env?: Record<string, string>): JsonEntry[] =>
  hookEntries('gemini', dialect, { site: { root: '.' } }, hookShape(env));

/** Gemini reads a project's settings only in the folder where it starts, and extensions everywhere. */
function companion(site: Site): Companion {
  const name = 'reins-subfolders';
  const description = 'Runs the hooks of a project that has reins set up, when Gemini starts in one of its subfolders.';
  return {
    home: homeOf(site),
    folder: join(homeOf(site), 'extensions', name),
    purpose: "After a project's setup: its hooks, for a session in a subfolder.",
    files: {
      'hooks/hooks.json': hooksOf(extensionHooks({ [FOR_SUBFOLDERS]: '1' })),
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
          ...hookEntries('gemini', dialect, request, hookShape()),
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
  hasPlugin: (site) => site.read(join(homeOf(site), 'extensions/reins/gemini-extension.json')) !== null,
  troubles: async (site) => (await import('./trust.ts')).distrust(site, homeOf(site)),
};
