import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { route } from '../../../src/cli/parse.ts';
import { GROUPS } from '../../../src/cli/table.ts';
import { skillPage } from '../../support/project.ts';
import { shop } from './support.ts';

const remove = (box, ...paths) => {
  for (const path of paths) rmSync(join(box.repo, path), { recursive: true });
};
const saved = (box) =>
  box.has('reins/saved')
    ? readdirSync(join(box.repo, 'reins/saved')).map((name) => box.read(`reins/saved/${name}`))
    : [];
const change = (box, path, edit) => {
  const value = box.parsed(path);
  edit(value);
  box.put(path, JSON.stringify(value, null, 2));
};

test.each([[['reins']], [['reins', 'reins.toml']], [['reins/instructions.md']]])(
  'without %j, uninstall keeps the text of a generated file',
  async (paths) => {
    const box = shop({ 'AGENTS.md': 'precious\n' });
    await box.setup('codex', '--generate');
    remove(box, ...paths);
    await box.uninstall();
    expect(box.read('AGENTS.md')).toBe('precious\n');
  },
);

test.each(['', '--generate'])(
  'after setup %s, a missing source stops refresh, and setup saves its text',
  async (flags) => {
    const box = shop({ 'reins/instructions.md': 'precious\n' });
    await box.setup('codex', flags);
    remove(box, 'reins');
    expect(await box.reins('refresh')).toMatchObject({ error: 'source_missing' });
    expect(box.read('AGENTS.md')).toContain('precious');
    await box.setup('codex', flags);
    expect(saved(box).join()).toContain('precious');
  },
);

test("a teammate's own server stays, though the receipt claims its name", async () => {
  const box = shop({ '.gitignore': '.mcp.json\n' });
  await box.setup('claude');
  const theirs = '{"mcpServers":{"reins":{"command":"horses"}}}';
  box.put('.mcp.json', theirs);
  expect(await box.must('refresh')).toMatchObject({ changes: [], warnings: [expect.stringContaining('its own')] });
  await box.uninstall();
  expect(box.read('.mcp.json')).toBe(theirs);
});

test('keys added to our entries, and a wrapped hook, are no drift', async () => {
  const box = shop();
  await box.setup('claude,opencode,codex');
  change(box, '.mcp.json', (all) => Object.assign(all.mcpServers.reins, { env: { A: '1' } }));
  change(box, 'opencode.json', (all) => Object.assign(all.mcp.reins, { enabled: false }));
  change(box, '.codex/hooks.json', (all) => Object.assign(all.hooks.SessionStart[0].hooks[0], { timeout: 99 }));
  box.put('.claude/settings.json', box.read('.claude/settings.json').replace('"reins hook', '"./mine.sh; reins hook'));
  await box.must('refresh --check');
  // Its plain repeat would run beside it.
  expect((await box.must('refresh')).changes).toMatchObject([{ path: '.claude/settings.local.json' }]);
  expect(box.parsed('.claude/settings.local.json').hooks.SessionStart).toBeUndefined();
  await box.uninstall();
  expect(box.read('.claude/settings.json')).toContain('./mine.sh');
  expect(box.has('.mcp.json')).toBe(false);
});

test.each(['refresh', 'uninstall --yes'])(
  '%s saves edits to our blocks and files, and nothing else',
  async (command) => {
    const box = shop({ 'reins/skills/a/SKILL.md': skillPage('a', 'disable-model-invocation: true\n') });
    await box.setup();
    remove(box, 'reins/skills/a');
    await box.must('refresh');
    expect(saved(box)).toEqual([]);
    const blocks = ['.gitignore', '.gitattributes', '.codex/config.toml'];
    const files = ['.gemini/commands/own.toml', '.opencode/plugins/reins.js'];
    for (const path of blocks) box.put(path, box.read(path).replace('# reins:end', 'mine = 1\n# reins:end'));
    for (const path of files) box.append(path, 'mine = 1\n');
    const edits = [...blocks, ...files].map(box.read);
    expect((await box.must(command)).warnings).toHaveLength(edits.length);
    expect(saved(box).sort()).toEqual(edits.sort());
  },
);

test('an edit of a file that is now generated is a conflict, and doctor finds it if it is dropped', async () => {
  const box = shop({ 'AGENTS.md': 'One.\n' });
  box.commit();
  box.git(['switch', '-q', '-c', 'old']);
  box.append('AGENTS.md', 'Two.\n');
  box.commit();
  box.git(['switch', '-q', 'main']);
  await box.setup('codex', '--generate');
  box.commit();
  expect(() => box.git(['merge', '-q', '--no-edit', 'old'])).toThrow();
  expect(box.read('AGENTS.md')).toMatch(/=======\n.*Two\./s);
  box.git(['checkout', '--ours', 'AGENTS.md']);
  box.commit();
  const report = async () => JSON.stringify(await box.reins('doctor'));
  expect(await report()).toContain('dropped text');
  box.append('reins/instructions.md', 'Two.\n');
  remove(box, 'reins.toml');
  expect(await report()).not.toContain('dropped text');
  expect(await report()).toContain('It is missing, so every setting');
});

test("the person's own command is not ignored", async () => {
  const box = shop({ '.gemini/commands/own.toml': 'prompt = "Mine"\n' });
  await box.setup('gemini');
  expect(box.read('.gitignore')).not.toContain('own.toml');
});

test.each([
  ['claude,codex', '--generate', { '.gitignore': 'CLAUDE.md\n.claude/\n', 'CLAUDE.md': 'Mine.\n' }],
  ['claude,gemini', '--generate', { '.gitignore': 'GEMINI.md\n', 'GEMINI.md': 'Mine.\n' }],
  ['claude,opencode', '', { '.gitignore': '.claude/skills\n', '.claude/skills/own/SKILL.md': 'Mine.\n' }],
])('for %s %s, ignored files do not shape tracked ones', async (agents, flags, files) => {
  const box = shop(files);
  await box.setup(agents, flags);
  for (const [path, text] of Object.entries(files)) expect(box.read(path)).toContain(text);
  box.commit();
  await box.must('refresh --check');
  box.git(['clean', '-qfdx']);
  await box.must('refresh --check');
});

test('a personal file that hides ours is named, and moves nothing', async () => {
  const box = shop({ '.gitignore': 'CLAUDE.local.md\n' });
  await box.setup('claude,copilot');
  box.put('CLAUDE.local.md', 'Mine.\n');
  expect(await box.must('refresh')).toMatchObject({ changes: [], warnings: [expect.stringContaining('"@AGENTS.md"')] });
});

test.each(['', '--generate'])('after setup %s, formatting is neither drift nor a hand edit', async (flags) => {
  const box = shop({ 'reins/instructions.md': '* One *rule*\n' });
  await box.setup('opencode', flags);
  box.put('AGENTS.md', box.read('AGENTS.md').replace('* One *rule*', '- One _rule_'));
  box.put('.opencode/plugins/reins.js', box.read('.opencode/plugins/reins.js').replaceAll("'", '"'));
  expect((await box.must('refresh')).changes).toEqual([]);
  box.put('reins/instructions.md', 'Another.\n');
  await box.must('refresh');
  await box.uninstall();
  expect(saved(box)).toEqual([]);
});

test('a block goes above a code fence that is left open', async () => {
  const text = 'Run:\n\n````sh\n```\nmake';
  const box = shop({ 'AGENTS.md': text });
  await box.setup('codex');
  expect(box.read('AGENTS.md')).toMatch(/begin -->\n\n## reins.*\n\n<!-- reins:end -->\n````sh/s);
  box.append('AGENTS.md', '\n````\n');
  expect((await box.must('refresh')).changes).toEqual([]);
  await box.uninstall();
  expect(box.read('AGENTS.md')).toBe(`${text}\n\`\`\`\`\n`);
});

test("setup begin fails with Git's words when a hook refuses the commit, and can be finished", async () => {
  const box = shop();
  box.commit();
  chmodSync(box.put('.git/hooks/pre-commit', '#!/bin/sh\necho lint says no\nexit 1\n'), 0o755);
  const begin = 'setup begin --agents codex --yes';
  expect(await box.reins(begin)).toMatchObject({ status: 1, detail: expect.stringContaining('lint says no') });
  remove(box, '.git/hooks/pre-commit');
  expect((await box.must(begin)).commit).toBe(box.git(['rev-parse', 'HEAD']));
  expect(box.git(['status', '--porcelain'])).toBe('');
});

test.each([
  [{ bash: { '*': 'deny' } }, false, false],
  [{ bash: 'deny' }, false, false],
  [{ '*': 'deny' }, false, false],
  [{ bash: { 'reins uninstall *': 'deny' } }, false, true],
  [{ bash: { '*': 'deny', 'reins *': 'allow' } }, true, true],
  [{ bash: { 'rm *': 'deny' } }, true, true],
])("OpenCode's %j is not weakened", async (permission, uninstall, setup) => {
  const box = shop({ 'opencode.json': JSON.stringify({ permission }) });
  await box.setup('opencode');
  const ours = box.parsed('opencode.json').permission['bash*'] ?? {};
  expect(['reins uninstall*' in ours, 'reins setup*' in ours]).toEqual([uninstall, setup]);
  expect((await box.must('refresh')).changes).toEqual([]);
});

test("setup says when the project's rules soften a denial in the person's own settings", async () => {
  const box = shop();
  box.write('.config/opencode/opencode.json', '{"permission":{"bash":{"*":"deny"}}}');
  expect((await box.setup('opencode')).remaining).toEqual([expect.stringContaining('deny reins commands')]);
});

test('uninstall passes over a broken reins.toml, and spares what another checkout uses', async () => {
  const box = shop({ 'AGENTS.md': 'Mine.\n', 'reins.toml': '[generated.a]\npaths = ["a/"]\n' });
  await box.setup('codex', '--generate');
  box.commit();
  const cwd = join(box.home, 'linked');
  box.git(['worktree', 'add', '-q', cwd]);
  await box.uninstall({ cwd });
  expect(box.read('.git/config')).toContain('reins-generated');
  expect(box.has('.git/reins/compiled.json')).toBe(true);
  box.append('reins.toml', '[oops');
  await box.uninstall();
  expect(box.read('AGENTS.md')).toBe('Mine.\n');
  expect(box.has('.git/reins')).toBe(false);
});

test('after --, nothing is a flag', () => {
  const rest = ['--', '--help', '--json', '-h'];
  const operations = GROUPS.flatMap((group) => group.operations);
  expect(route(['memory', 'search', ...rest], operations)).toMatchObject({ wants: 'run', rest });
});
