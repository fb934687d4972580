import { join } from 'node:path';
import { fields, items, string } from '../../base/json.ts';
import { xdgConfigHome } from '../../base/locations.ts';
import { escapeRegExp } from '../../base/text.ts';
import { DECIDING_COMMANDS } from '../../config/decisions.ts';
import { settingsAt } from '../settings.ts';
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

const matches = (pattern: string, text: string): boolean =>
  new RegExp(
    `^${escapeRegExp(pattern)
      .replace(/(?:\\\*)+/g, '.*')
      .replaceAll('\\?', '.')
      .replace(/ \.\*$/, '( .*)?')}$`,
    's',
  ).test(text);

/** For version 1. The last rule that matches decides, so one of ours would turn the person's `deny` into a question. */
function askRules(site: Site): JsonEntry[] {
  const theirs = Object.entries(fields(settingsAt(site, settingsFile(site)).permission))
    .filter(([tool]) => matches(tool, 'bash'))
    .flatMap(([, rules]) => Object.entries(typeof rules === 'string' ? { '*': rules } : fields(rules)))
    .filter(([pattern, action]) => !(action === 'ask' && ASK.includes(pattern)));
  const isDenied = (command: string): boolean =>
    theirs.findLast(([pattern]) => matches(pattern, command))?.[1] === 'deny';
  const denials = theirs.flatMap(([pattern, action]) => (action === 'deny' ? pattern : []));
  /** Commands that both our pattern and a denial may match. */
  const samples = (ours: string): string[] => [
    ours.replaceAll('*', ''),
    ...denials
      .filter((pattern) => pattern.includes('reins'))
      .flatMap((pattern) => [pattern.replaceAll('*', ''), `${pattern.replaceAll('*', '')} --yes`]),
    ...(ours.startsWith('*') ? [`npx ${ours.replaceAll('*', '')}`] : []),
  ];
  return ASK.filter((ours) => !samples(ours).some((command) => matches(ours, command) && isDenied(command))).map(
    (pattern) => rule('bash', pattern, 'ask'),
  );
}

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
    // Version 2 reads CLAUDE.md only because the settings name it.
    loads: (exists) => [exists('AGENTS.md') ? 'AGENTS.md' : 'CLAUDE.md'],
    also(site) {
      if (!site.root) return [join(homeOf(site), 'AGENTS.md')];
      // Of a pattern such as `docs/rules/*.md`, the folder is read.
      const named = items(settingsAt(site, settingsFile(site)).instructions).map(string);
      return named
        .filter((name) => /^[\w.]/.test(name) && !/:|\.\./.test(name))
        .map((name) => name.replace(/\/(?:\*\*\/)?\*\.md$/, '/'));
    },
    nested: ['AGENTS.md'],
    importsIn: [],
    recoversHidden: true,
  },
  skillFolders: (site) => [sharedSkills(site), `${folderOf(site)}/skills`],
  hooksFile: (site) => `${folderOf(site)}/plugins/reins.js`,
  artifacts: ({ site, skills, hidden }) => [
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
        ...askRules(site),
        ...skills.flatMap(({ name, userInvoked }) => (userInvoked ? rule('skill', name, 'deny') : [])),
      ],
    },
    {
      kind: 'file',
      path: wiring.hooksFile(site),
      purpose: 'The plugin that calls the hooks.',
      body: pluginSource({ user: !site.root }),
      comment: '//',
    },
    ...(site.root ? [OWN_IGNORES] : []),
  ],
  troubles(site) {
    // A tracked file cannot follow one person's settings, so they are told.
    const own = { ...site, root: null };
    const allowed = askRules(own).map(({ at }) => at.join());
    if (!site.root || askRules(site).every(({ at }) => allowed.includes(at.join()))) return [];
    return [
      {
        file: settingsFile(own),
        problem: "Your own OpenCode settings deny reins commands, and the project's rules make it ask instead.",
        fix: `To keep them denied, repeat the rule in ${settingsFile(site)} and run "reins refresh".`,
      },
    ];
  },
};
