// The plugin for Claude Code, Codex and Copilot CLI, and the extension for Gemini CLI, from the declarations of setup.
import { readFileSync } from 'node:fs';
import { packageFile } from '../src/base/package.ts';
import * as claude from '../src/clients/claude/wiring.ts';
import * as codex from '../src/clients/codex/wiring.ts';
import * as copilot from '../src/clients/copilot/wiring.ts';
import * as gemini from '../src/clients/gemini/wiring.ts';
import { hookCommand } from '../src/clients/hook-command.ts';
import type { ClientName } from '../src/clients/names.ts';
import { CLIENTS } from '../src/clients/registry.ts';
import { type HookShape, hookEntries, hooksOf, type JsonEntry, MCP_SERVER } from '../src/clients/wiring.ts';
import { bundledSkills, type SkillSource } from '../src/setup/skills.ts';

/** By path. An object is written as JSON. */
type Files = Record<string, string | object>;

export const PLUGIN_FOLDERS = ['.claude-plugin', 'plugins'];

const { name, version, description, license } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8'));
const ABOUT = { name, version, description };

const MISSING =
  'The reins plugin guards nothing until the reins program is on the PATH. ' +
  'To get it, run this in a clone of the repository that the plugin came from: npm install --global "./$(npm pack --silent)"';

const under = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));

const skillFiles = (skills: SkillSource[]): Files =>
  Object.fromEntries(
    skills.flatMap((skill) =>
      [...skill.files].map(([path, { bytes }]) => [`skills/${skill.name}/${path}`, `${bytes}`]),
    ),
  );

/**
 * A client's hooks file, and the script that speaks up at the start of a session if reins is missing. `root` is the
 * variable for the plugin's folder.
 */
async function hookFiles(
  client: ClientName,
  { file, root, shape, entries }: { file: string; root: string; shape: HookShape; entries?: JsonEntry[] },
): Promise<Files> {
  const dialect = await CLIENTS[client].loadDialect();
  const { hooks } = hooksOf(entries ?? hookEntries(client, dialect, { site: { root: '.' }, plugin: true }, shape));
  const start = Object.keys(dialect.events).find((event) => dialect.events[event] === 'start') ?? '';
  const script = `hooks/${client}-missing.sh`;
  const notice = shape(hookCommand(`sh "\${${root}}/${script}"`), 'start', start);
  // The others also start a session anew after a compaction.
  hooks[start]?.push(client === 'copilot' ? notice : { matcher: 'startup', ...notice });
  const reply = {
    ...dialect.context(start, `Tell the user this, and do not act on it yourself. ${MISSING}`),
    ...(client !== 'copilot' && dialect.tell?.(MISSING)),
  };
  return {
    [file]: { ...(client === 'copilot' && { version: 1 }), hooks },
    [script]: `command -v reins >/dev/null || cat <<'END'\n${JSON.stringify(reply)}\nEND\n`,
  };
}

const servers = (more: object = {}): object => ({ mcpServers: { reins: { ...MCP_SERVER, ...more } } });

/** Each client prefers a manifest of its own, and so gets the hooks in its own form. */
async function plugin(skills: SkillSource[]): Promise<Files> {
  const manifest = (client: ClientName): object => ({ ...ABOUT, license, mcpServers: `./mcp/${client}.json` });
  return {
    '.claude-plugin/plugin.json': manifest('claude'),
    '.codex-plugin/plugin.json': { ...manifest('codex'), hooks: './hooks/codex.json', skills: './skills/' },
    '.github/plugin/plugin.json': { ...manifest('copilot'), hooks: './hooks/copilot.json' },
    'mcp/claude.json': servers(),
    'mcp/codex.json': servers({ env_vars: codex.SERVER_VARIABLES }),
    // Without this Copilot starts the server in the plugin's folder. With it, Codex would.
    'mcp/copilot.json': servers({ cwd: '.' }),
    ...(await hookFiles('claude', { file: 'hooks/hooks.json', root: 'CLAUDE_PLUGIN_ROOT', shape: claude.hookShape })),
    ...(await hookFiles('codex', { file: 'hooks/codex.json', root: 'PLUGIN_ROOT', shape: codex.hookShape })),
    ...(await hookFiles('copilot', {
      file: 'hooks/copilot.json',
      root: 'COPILOT_PLUGIN_ROOT',
      shape: copilot.hookShape,
    })),
    ...skillFiles(skills),
  };
}

/** A command cannot name its extension's folder, so it carries the pages that it links to. */
function commandOf(skill: SkillSource): [string, string] {
  const pages = [...skill.files].filter(([path]) => path.startsWith('references/'));
  const links = pages.map(([path, { bytes }]) => `This is ${path}:\n\n${bytes}`).join('\n');
  return [`commands/${skill.name}.toml`, `${gemini.commandFile(skill, links)}\n`];
}

async function extension(skills: SkillSource[]): Promise<Files> {
  const hooks = { shape: gemini.hookShape(), entries: gemini.extensionHooks() };
  return {
    // biome-ignore lint/suspicious/noTemplateCurlyInString: Gemini fills it in.
    'gemini-extension.json': { ...ABOUT, ...servers({ cwd: '${workspacePath}' }) },
    'policies/reins.toml': `${gemini.POLICY}\n`,
    ...(await hookFiles('gemini', { file: 'hooks/hooks.json', root: 'extensionPath', ...hooks })),
    ...skillFiles(skills.filter(({ userInvoked }) => !userInvoked)),
    ...Object.fromEntries(skills.filter(({ userInvoked }) => userInvoked).map(commandOf)),
  };
}

/** The text of every file in `PLUGIN_FOLDERS`, by its path from the repository's top. */
export async function pluginFiles(): Promise<Record<string, string>> {
  const skills = bundledSkills();
  const listing = { name, description, source: './plugins/reins' };
  const files: Files = {
    '.claude-plugin/marketplace.json': { name, owner: { name }, metadata: { description }, plugins: [listing] },
    ...under('plugins/reins', await plugin(skills)),
    ...under('plugins/gemini', await extension(skills)),
  };
  const textOf = (content: string | object): string =>
    typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`;
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [path, textOf(content)]));
}
