import { expect } from 'vitest';
import { GROUPS } from '../../../src/cli/table.ts';
import { runInside } from '../../support/in-process.ts';
import { ALL_AGENTS, project } from '../../support/project.ts';

export const shop = (files = {}) => inside(project(files));

/** A project whose commands run in this process, which is several times as quick. */
export function inside(box) {
  async function reins(line: string, extra = {}) {
    const { stdout, exitCode } = await runInside(box, GROUPS, line.split(' '), true, extra);
    return { ...JSON.parse(stdout), status: exitCode };
  }
  async function must(line: string, extra = {}) {
    const result = await reins(line, extra);
    expect(result.detail).toBeUndefined();
    return result;
  }
  return {
    ...box,
    reins,
    must,
    setup: (agents = ALL_AGENTS, flags = '') => must(`setup --agents ${agents} --yes ${flags}`.trim()),
    uninstall: (extra = {}) => must('uninstall --yes', extra),
    parsed: (path: string) => JSON.parse(box.read(path)),
  };
}

const crlf = (text: string) => text.replaceAll('\n', '\r\n');

/** Files as people have them, in every place that setup writes. */
export const HANDWRITTEN = {
  'AGENTS.md': '# Agents\n\nPrices are in cents.',
  'CLAUDE.md': `\ufeff${crlf('# Claude\n\n가격은 센트 단위입니다.\n')}`,
  'GEMINI.md': Buffer.from(`\ufeff${crlf('Be brief.\n')}`, 'utf16le'),
  '.gitignore': Buffer.from('# café\nnode_modules\n.claude/settings.local.json\n\n\n', 'latin1'),
  '.gitattributes': '',
  '.mcp.json': '{"mcpServers":{}}',
  '.claude/settings.json': crlf(
    '{\n\t"permissions": {\n\t\t"deny": ["Read(.env)"],\n\t\t"ask": [ ]\n\t},\n\t"hooks": {\n\t\t"SessionStart": [\n\t\t\t{"hooks": [{"type": "command", "command": "echo hi"}]}\n\t\t]\n\t}\n}\n',
  ),
  '.claude/skills/mine/SKILL.md': '---\nname: mine\ndescription: Mine.\n---\n',
  '.codex/config.toml':
    '# Ours\nmodel = "o9"  # for now\n\n[tui]\nnotifications = true\n\n[mcp_servers.docs]\ncommand = "docs"',
  '.codex/hooks.json': '',
  '.gemini/settings.json': '\ufeff{\n    // Team settings\n    "ui": {"theme": "dark"} // Do not change\n}',
  '.gemini/commands/deploy.toml': 'prompt = "Deploy"\n',
  'opencode.jsonc': '{\n  // Ours\n  "model": "a/b",\n  "permission": {\n    "bash": "ask", /* always */\n  },\n}\n',
  '.cursor/hooks.json': '{ "version": 1, "hooks": {} }\n',
};
