import { chmodSync, lstatSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { snapshot } from '../../support/project.ts';
import { HANDWRITTEN, shop } from './support.ts';

test.each(['', '--generate', '--homework'])(
  'setup %s and then uninstall leaves every byte, mode and link as it was',
  async (flags) => {
    const box = shop({ ...HANDWRITTEN, 'config/mcp.json': '{ "mcpServers": { "docs": { "command": "docs" } } }' });
    chmodSync(join(box.repo, '.claude/settings.json'), 0o600);
    chmodSync(join(box.repo, 'AGENTS.md'), 0o755);
    symlinkSync('../config/mcp.json', join(box.repo, '.cursor/mcp.json'));
    mkdirSync(join(box.repo, '.github'));
    const before = { tree: box.tree(), git: snapshot(join(box.repo, '.git')), home: snapshot(box.home) };

    await box.setup(undefined, flags);
    const installed = snapshot(box.repo);
    expect(installed['.claude/settings.json']).toMatch(/^600 .*reins hook claude/s);
    expect(installed['.claude/settings.json']).not.toMatch(/(?<!\r)\n|\n +/);
    expect(installed['.cursor/mcp.json']).toBe('-> ../config/mcp.json');
    expect(Object.keys(box.parsed('config/mcp.json').mcpServers)).toEqual(['docs', 'reins']);
    expect(box.has('opencode.json')).toBe(false);
    expect(snapshot(box.home)).toEqual(before.home);

    for (const line of [`setup --yes ${flags}`.trim(), 'refresh', 'refresh --check', 'upgrade'])
      expect((await box.must(line)).changes).toEqual([]);
    expect(snapshot(box.repo)).toEqual(installed);

    await box.uninstall();
    expect({ tree: box.tree(), git: snapshot(join(box.repo, '.git')), home: snapshot(box.home) }).toEqual(before);
    expect(Object.keys(snapshot(join(box.repo, 'reins')))).toEqual(['instructions.md']);
    expect((await box.uninstall()).changes).toEqual([]);
    expect(await box.reins('refresh')).toMatchObject({
      status: 2,
      error: 'not_set_up',
      next: { command: 'reins setup' },
    });
  },
);

test.each(['', '--generate'])(
  'a fresh clone of setup %s has no drift, and uninstalls to the earlier commit',
  async (flags) => {
    const box = shop(HANDWRITTEN);
    box.commit();
    await box.setup(undefined, flags);
    box.commit();
    const cwd = join(box.root, 'clone');
    box.git(['clone', '-q', box.repo, cwd]);

    await box.must('refresh --check', { cwd });
    await box.uninstall({ cwd });

    expect(box.git(['diff', '--name-only', 'HEAD~'], cwd).split('\n')).toEqual(['reins.toml', 'reins/instructions.md']);
    expect(box.git(['ls-files', '--others'], cwd)).toBe('');
  },
);

test('a clone that Git converted to CRLF has no drift', async () => {
  const box = shop({ 'AGENTS.md': 'Mine.\n' });
  await box.setup();
  box.commit();
  const cwd = join(box.root, 'clone');
  box.git(['clone', '-q', '-c', 'core.autocrlf=true', box.repo, cwd]);
  await box.must('refresh', { cwd });
  expect(box.git(['status', '--porcelain'], cwd)).toBe('');
});

test('edits made in between survive, even inside our own entries', async () => {
  const box = shop();
  await box.setup();
  const theirs = { type: 'command', command: 'echo "not reins hook claude"' };
  const settings = box.parsed('.claude/settings.json');
  settings.hooks.SessionStart[0].hooks.push(theirs);
  settings.permissions.ask.push('Bash(reins dream:*)');
  box.put('.claude/settings.json', JSON.stringify(settings));
  box.put('AGENTS.md', `# Title\n${box.read('AGENTS.md')}A rule.\n`);
  box.append('.gitignore', 'dist/\n');
  box.append('.codex/config.toml', '[mcp_servers.reins.tools.x]\napproval_mode = "approve"\n[tui]\na = 1\n');
  box.put('.agents/skills/homework/notes.txt', 'Mine');
  box.put('.opencode/.gitignore', 'node_modules\n');

  await box.must('refresh --check');
  await box.uninstall();

  expect(box.parsed('.claude/settings.json')).toEqual({
    hooks: { SessionStart: [{ hooks: [theirs] }] },
    permissions: { ask: ['Bash(reins dream:*)'] },
  });
  expect(['AGENTS.md', '.gitignore', '.codex/config.toml', '.agents/skills/homework/notes.txt'].map(box.read)).toEqual([
    '# Title\nA rule.\n',
    'dist/\n',
    '[tui]\na = 1\n',
    'Mine',
  ]);
  expect(box.has('.opencode')).toBe(false);
});

test("the person's own entries and files of the same name are left, named, and still there afterwards", async () => {
  const box = shop({
    '.mcp.json': '{"mcpServers": {"reins": {"command": "npx", "args": ["reins", "mcp"]}}}',
    '.cursor/mcp.json': '{"mcpServers": {"reins": {"command": "reins", "args": ["mcp"]}}}',
    '.claude/settings.json': '{"permissions": {"ask": ["Bash(reins setup:*)"]}}',
    '.codex/config.toml': 'mcp_servers = { docs = { command = "docs" } }\n',
    '.gemini/commands/homework.toml': 'prompt = "Mine"\n',
    'opencode.json': '{"permission": "ask"}',
    'reins.toml': '[homework]\nlang = "ko"',
  });
  const before = box.tree();

  const { warnings } = await box.setup();
  for (const path of ['.mcp.json', '.codex/config.toml', '.gemini/commands/homework.toml', 'opencode.json:1'])
    expect(warnings.join('\n')).toContain(path);
  expect((await box.must('refresh')).changes).toEqual([]);

  await box.uninstall();
  expect(box.tree()).toEqual(before);
  expect(box.read('reins.toml')).toBe('[homework]\nlang = "ko"');
});

test('with the receipt lost, refresh writes it again and uninstall still knows our entries', async () => {
  const box = shop({ '.mcp.json': '{"mcpServers": {"docs": {}}}' });
  const before = box.tree();
  await box.setup();
  const receipt = box.read('reins/installed.json');
  rmSync(join(box.repo, 'reins/installed.json'));
  expect((await box.must('refresh')).changes).toMatchObject([{ path: 'reins/installed.json' }]);
  expect(JSON.parse(receipt)).toMatchObject(box.parsed('reins/installed.json'));
  rmSync(join(box.repo, 'reins/installed.json'));
  await box.uninstall();
  expect(box.tree()).toEqual(before);
});

test('dropping an agent takes out its files and edits one line of reins.toml', async () => {
  const [box, fresh] = [shop(), shop()];
  await box.setup();
  box.put('reins.toml', `# agents = ["x"]\n${box.read('reins.toml')}`);
  await box.setup('codex');
  await fresh.setup('codex');
  expect(box.tree()).toEqual(fresh.tree());
  expect(box.read('reins.toml')).toBe(`# agents = ["x"]\n${fresh.read('reins.toml')}`);
});

test('links that leave the project are neither written through nor read', async () => {
  const box = shop({ 'reins/instructions.md': 'Ours.\n' });
  const secret = box.write('secret.md', 'Private words.\n');
  box.write('.claude/settings.json', '{}');
  mkdirSync(join(box.repo, 'reins/memory'));
  for (const [path, target] of [
    ['.gitignore', secret],
    ['CLAUDE.md', secret],
    ['reins/memory/a.md', secret],
    ['.claude', join(box.home, '.claude')],
    ['.gitattributes', '.git/config'],
  ])
    symlinkSync(target, join(box.repo, path));
  const before = [snapshot(box.home), box.read('.git/config')];

  const { warnings } = await box.setup();

  expect([snapshot(box.home), box.read('.git/config')]).toEqual(before);
  expect(box.read('AGENTS.md')).not.toContain('Private words');
  for (const path of ['.gitignore', 'CLAUDE.md', '.claude/settings.json'])
    expect(warnings.join('\n')).toContain(`${path} links to a place outside`);
  expect(lstatSync(join(box.repo, 'CLAUDE.md')).isSymbolicLink()).toBe(true);
});

test('--user writes only in the home folder, follows its variables and links, and is undone exactly', async () => {
  const box = shop();
  box.write('.claude.json', '{\n  "numStartups": 3\n}');
  box.write('dotfiles/codex.toml', 'model = "o9"\n');
  mkdirSync(join(box.home, 'codex'));
  mkdirSync(join(box.home, '.gemini'));
  symlinkSync('../dotfiles/codex.toml', join(box.home, 'codex/config.toml'));
  const env = { CODEX_HOME: join(box.home, 'codex') };
  const before = [snapshot(box.home), snapshot(box.repo, /^$/)];

  expect((await box.must('setup --user --yes', { env })).agents).toEqual(['codex', 'gemini']);
  await box.must('setup --user --yes --agents claude,codex,gemini,opencode,copilot,cursor', { env });
  expect(readFileSync(join(box.home, 'dotfiles/codex.toml'), 'utf8')).toContain('[mcp_servers.reins]');
  expect(JSON.parse(readFileSync(join(box.home, '.claude.json'), 'utf8')).mcpServers.reins.command).toBe('reins');
  expect(snapshot(box.repo, /^$/)).toEqual(before[1]);
  const installed = snapshot(box.home);
  await box.setup();
  await box.uninstall();
  expect((await box.must('refresh --user', { env })).changes).toEqual([]);
  expect(snapshot(box.home)).toEqual(installed);

  expect(await box.reins('uninstall --user --yes')).toMatchObject({ status: 2, error: 'settings_moved' });
  await box.must('uninstall --user --yes', { env, cwd: box.root });
  expect(snapshot(box.home)).toEqual(before[0]);
});
