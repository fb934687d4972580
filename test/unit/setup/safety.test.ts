import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { snapshot } from '../../support/project.ts';
import { HANDWRITTEN, shop } from './support.ts';

test.each([
  [
    '.claude/settings.json',
    '{\n  "permissions": {\n    "deny": ["Read(.env)"],\n  }\n}\n',
    '.claude/settings.json:3: this is not valid JSON (stray comma)',
  ],
  ['.gemini/settings.json', '{\r\n"a": 1\r\n"b": 2}', '.gemini/settings.json:3: '],
  ['.mcp.json', '{\n"mcpServers": []}', '.mcp.json:2: "mcpServers" is not an object'],
  ['.cursor/hooks.json', '[]', '.cursor/hooks.json:1: the file is not an object'],
  ['.codex/config.toml', 'a = 1\n[tui]\n[tui]\n', '.codex/config.toml:3: '],
  ['.gitignore', 'a\n# reins:begin\nmine\n', '.gitignore:2: this reins:begin has no reins:end'],
  ['AGENTS.md', 'a\n<!-- reins:end -->\n', 'AGENTS.md:2: '],
  ['reins.toml', '[project]\nagents = claude', 'reins.toml:2: '],
  ['reins.toml', '[project]\nagents = ["codx"]', 'Did you mean codex?'],
  ['reins.toml', '[instructions]\nsources = ["../secrets.md"]', 'instructions.sources must be a path from the top'],
  ['reins.toml', '[instructions]\nsources = ["AGENTS.md"]', 'cannot be a source'],
  ['reins.toml', '[generated.api]\npath = ["a"]', 'Did you mean paths?'],
  [
    'reins/instructions.md',
    Buffer.from('ok\ncaf\xe9', 'latin1'),
    'reins/instructions.md: line 2 has a character that is not UTF-8',
  ],
  ['reins/installed.json', '{\n<<<<<<< HEAD\n}', 'reins/installed.json:2: '],
  ['.codex', '', '.codex is a file'],
])('a fault in %s stops setup before any write (%#)', async (path, content, message) => {
  const box = shop({ [path]: content });
  const before = snapshot(box.repo);
  const result = await box.reins('setup --agents claude,codex,gemini,cursor --yes');
  expect(result).toMatchObject({ status: 1, detail: expect.stringContaining(message) });
  expect(snapshot(box.repo)).toEqual(before);
});

test('a broken file of an agent that is not set up is not in the way', async () => {
  const box = shop({ '.gemini/settings.json': '{,', '.codex/config.toml': '= =' });
  await box.setup('claude');
  await box.uninstall();
  expect(box.read('.gemini/settings.json')).toBe('{,');
});

test.each([
  ['reins.toml', 'version = 2'],
  ['reins/installed.json', '{"v": 2}'],
])('a newer %s is refused by name', async (path, content) => {
  expect(await shop({ [path]: content }).reins('upgrade')).toMatchObject({
    status: 2,
    error: 'newer_format',
    detail: expect.stringContaining(path),
  });
});

test('nothing is written without consent, on a no, or in a dry run', async () => {
  const box = shop(HANDWRITTEN);
  const shown = [];
  const terminal = { show: (text) => shown.push(text), confirm: async () => false };
  for (const command of ['setup', 'uninstall']) {
    const before = snapshot(box.repo, /^$/);
    const refusal = await box.reins(command);
    expect(refusal).toMatchObject({ status: 2, error: 'confirmation_required' });
    expect(await box.must(command, { terminal })).toMatchObject({ applied: false });
    expect(shown.pop()).toMatch(/update +AGENTS.md/);
    const preview = await box.must(refusal.next.command.slice('reins '.length));
    expect(preview.next.command).not.toContain('--yes');
    expect(snapshot(box.repo, /^$/)).toEqual(before);
    expect((await box.must(`${command} --yes`)).changes).toEqual(preview.changes);
  }
});

test('outside a repository, or in one that is the home folder, setup is refused', async () => {
  const box = shop();
  for (const extra of [{ cwd: box.home }, { home: box.repo }])
    expect(await box.reins('setup --yes', extra)).toMatchObject({ status: 2, error: 'not_a_project' });
});

test('a change made while the person reads the preview is kept', async () => {
  const box = shop({ '.mcp.json': '{"a": 1}' });
  const terminal = { show() {}, confirm: async () => Boolean(box.put('.mcp.json', '{"a": 1, "b": 2}')) };
  await box.must('setup --agents claude', { terminal });
  expect(box.parsed('.mcp.json')).toMatchObject({ b: 2, mcpServers: { reins: {} } });
});

/** Options that run `code` whenever the program calls one of these functions of fs, with `path` as its first argument. */
function preloading(box, functions: string[], code: string) {
  const module = box.write(
    join(box.root, 'preload.cjs'),
    `const fs = require('node:fs'); let calls = 0; const { writeFileSync } = fs;
    for (const name of ${JSON.stringify(functions)}) {
      const real = fs[name];
      fs[name] = (path, ...rest) => { ${code}; return real(path, ...rest); };
    }
    require('node:module').syncBuiltinESMExports();`,
  );
  return { env: { NODE_OPTIONS: `--require "${module}"` } };
}

test('a change between the read and the write is kept, and one that never stops is refused', async () => {
  const box = shop({ '.mcp.json': '{}' });
  const meddling = (times) =>
    preloading(
      box,
      ['openSync'],
      `if (/mcp.json.*tmp$/.test(path) && calls++ < ${times}) writeFileSync('.mcp.json', '{"n": ' + calls + '}')`,
    );
  const args = ['setup', '--agents', 'claude', '--yes'];

  expect(box.json(args, meddling(99))).toMatchObject({ status: 2, error: 'concurrent_change' });
  expect(box.read('.mcp.json')).toBe('{"n": 4}');

  box.ok(args, meddling(1));
  expect(box.parsed('.mcp.json')).toMatchObject({ n: 1, mcpServers: { reins: {} } });
  await box.uninstall();
  expect(box.read('.mcp.json')).toBe('{"n": 1}');
});

test('setups that run at once leave what one would', async () => {
  const [box, alone] = [shop(HANDWRITTEN), shop(HANDWRITTEN)];
  const results = await Promise.all([1, 2, 3].map(() => box.start(['setup', '--agents', 'claude,codex', '--yes'])));
  await alone.setup('claude,codex');
  expect(results.map(({ status }) => status)).toEqual([0, 0, 0]);
  expect(snapshot(box.repo)).toEqual(snapshot(alone.repo));
});

/** Every point with REINS_TEST_ALL_KILLS=1, and otherwise a seeded sample. */
function killPoints(count: number): number[] {
  const all = [...Array(count).keys()];
  if (process.env.REINS_TEST_ALL_KILLS === '1') return all;
  return fc.sample(fc.subarray(all, { minLength: 2, maxLength: 2 }), { seed: 15, numRuns: 1, unbiased: true })[0];
}

test.each([
  ['setup', ''],
  ['setup', ' --generate'],
  ['uninstall', ' --generate'],
])('%s%s, killed at any write, can be finished or undone', async (command, flags) => {
  const files = {
    'AGENTS.md': HANDWRITTEN['AGENTS.md'],
    '.mcp.json': HANDWRITTEN['.mcp.json'],
    'reins.toml': '[skills]\nexclude = ["dream", "own", "ponder"]\n',
  };
  const setup = `setup --agents claude --yes${flags}`;
  const whole = shop(files);
  const untouched = whole.tree();
  await whole.must(setup);

  const args = (command === 'setup' ? setup : 'uninstall --yes').split(' ');
  async function runWith(code: string) {
    const box = shop(files);
    if (command === 'uninstall') await box.must(setup);
    return { box, ...box.run(args, preloading(box, ['renameSync', 'rmSync'], code)) };
  }
  const writes = (await runWith('console.error("write")')).stderr.match(/^write$/gm).length;
  expect(writes).toBeGreaterThan(8);

  for (const point of killPoints(writes)) {
    const { box, signal } = await runWith(`if (calls++ === ${point}) process.kill(process.pid, 'SIGKILL')`);
    expect(signal).toBe('SIGKILL');

    const cwd = join(box.root, 'copy');
    cpSync(box.repo, cwd, { recursive: true });
    await box.must(setup, { cwd });
    expect(box.tree(cwd), `finished after write ${point}`).toEqual(whole.tree());
    await box.uninstall({ cwd });
    await box.uninstall();
    for (const folder of [cwd, box.repo]) expect(box.tree(folder), `undone after write ${point}`).toEqual(untouched);
  }
});

test('uninstall is refused for worktrees that reins made and for resources, and never deletes a ref', async () => {
  const box = shop();
  await box.setup('codex');
  box.commit();
  box.git(['worktree', 'add', '-q', '../task']);
  box.git(['update-ref', 'refs/reins/recovery/one', 'HEAD']);
  box.git(['notes', '--ref', 'reins-exceptions', 'add', '-m', 'An emergency.']);
  const ready = box.put('.git/worktrees/task/reins/worktree-ready', '');
  expect(await box.reins('uninstall --yes')).toMatchObject({ status: 2, worktrees: [join(box.root, 'task')] });
  rmSync(ready);
  const resource = box.put('.git/reins/resources/db.json', '{}');
  expect(await box.reins('uninstall --yes')).toMatchObject({ status: 2, error: 'resources_remain' });
  expect(box.git(['status', '--porcelain'])).toBe('');
  rmSync(resource);

  expect((await box.uninstall()).refs).toEqual([
    { name: 'refs/notes/reins-exceptions', command: 'git update-ref -d refs/notes/reins-exceptions' },
    { name: 'refs/reins/recovery/one', command: 'git update-ref -d refs/reins/recovery/one' },
  ]);
  expect(box.git(['for-each-ref', 'refs/reins'])).toContain('recovery/one');
  expect(['.git/reins', '.git/worktrees/task/reins'].map(box.has)).toEqual([false, false]);
});

test('setup begin commits on its own branch from a clean tree, from any folder', async () => {
  const box = shop({ 'AGENTS.md': 'Mine.\n', 'src/a.js': '' });
  expect(await box.reins('setup begin --yes')).toMatchObject({ status: 2, error: 'dirty_tree' });
  box.commit();
  expect(await box.reins('setup begin')).toMatchObject({ status: 2, error: 'confirmation_required' });
  expect(box.git(['branch', '--list', 'reins-setup'])).toBe('');

  const { commit } = await box.must('setup begin --yes --agents claude', { cwd: join(box.repo, 'src') });

  expect(box.git(['rev-parse', 'reins-setup'])).toBe(commit);
  expect(box.git(['status', '--porcelain', '--branch'])).toBe('## reins-setup');
  expect(box.git(['show', 'main:AGENTS.md'])).toBe('Mine.');
  expect(await box.must('setup begin --yes')).toMatchObject({ changes: [], commit: null });
  box.git(['switch', '-q', 'main']);
  expect(await box.reins('setup begin --yes')).toMatchObject({ status: 2, error: 'branch_exists' });
});
