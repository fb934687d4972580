import { chmodSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shop } from './support.ts';

const MENTIONS = /brief|TODO|\bmap\b|scripts|checkpoint|standard/i;

test('a project that has none of the optional files, or only where a clone would not, hears nothing of them', async () => {
  const box = shop({ '.gitignore': 'TODO.md\nmine.md\n', 'reins/TODO.md': 'Private.\n', 'reins/map/mine.md': '' });
  box.put('reins/scripts/notes.txt', '');
  mkdirSync(join(box.repo, 'reins/brief.md'));
  await box.setup('codex');
  for (const file of ['AGENTS.md', '.gitattributes', 'reins.toml']) expect(box.read(file)).not.toMatch(MENTIONS);
});

test('each is named while it exists, without its text, and its going is no hand edit', async () => {
  const box = shop();
  await box.setup('codex');
  const before = box.read('AGENTS.md');
  const paths = ['reins/brief.md', 'reins/TODO.md', 'reins/map/deep/a.md', 'reins/scripts/seed'];
  for (const path of paths) chmodSync(box.put(path, 'Own words.\n'), 0o755);
  expect((await box.reins('refresh --check')).error).toBe('drift');
  await box.must('refresh');
  expect(box.read('AGENTS.md')).toMatch(/`reins\/brief.md`.*`reins\/TODO.md`.*`reins\/map\/`.*`reins scripts`/s);
  expect(box.read('AGENTS.md')).not.toContain('Own words');

  box.commit();
  rmSync(join(box.repo, '.git/reins'), { recursive: true });
  for (const path of paths) rmSync(join(box.repo, path));
  expect((await box.must('refresh')).warnings).toEqual([]);
  expect(box.read('AGENTS.md')).toBe(before);
});

test('moved files have their rows and diff attributes, and outlast uninstall', async () => {
  const files = { 'docs/why.md': 'Why.\n', 'TODO.txt': 'Later.\n', 'our book/a.md': '# A\n', 'bin/go': '#!/bin/sh\n' };
  const box = shop({
    ...files,
    'reins.toml': `project = { brief = "./docs/why.md", todo = "TODO.txt" }
map.dir = "our book/"
scripts.dir = "bin"
worktree = { root = "../trees", env_files = ["app/.env"], branch_prefix = "task/" }
`,
  });
  chmodSync(join(box.repo, 'bin/go'), 0o755);
  await box.setup('codex', '--generate');
  const driver = (path: string) => box.git(['check-attr', 'diff', '--', path]).split(': ').at(-1);
  expect(['docs/why.md', 'our book/a.md', 'bin/README.md'].map(driver)).toEqual(Array(3).fill('markdown'));
  expect(['docs/other.md', 'TODO.txt', 'bin/go'].map(driver)).toEqual(Array(3).fill('unspecified'));

  const rows = (await box.must('files')).files.map(({ path }) => path);
  expect(rows).toEqual(
    expect.arrayContaining([
      'docs/why.md',
      'TODO.txt',
      'our book/**',
      'bin/**',
      '../trees/**',
      'app/.env',
      'refs/heads/task/*',
    ]),
  );
  expect(rows).not.toContain('reins/TODO.md');

  expect((await box.uninstall()).kept).toEqual([
    'reins.toml',
    'reins/',
    'docs/why.md',
    'TODO.txt',
    'our book/',
    'bin/',
  ]);
  for (const [path, text] of Object.entries(files)) expect(box.read(path)).toBe(text);
  expect(box.has('AGENTS.md')).toBe(false);
});

const GATE = {
  standards: '[standards.size]\nrun = "echo REINS_METRIC size 1"\ndirection = "down"\nlimit = 1\n',
  checkpoints: '[checkpoints.schema]\nquestion = "Is it reversible?"\npaths = ["db/"]\n',
};

test('standards and checkpoints are each explained only where there are some', async () => {
  const box = shop();
  await box.setup('codex');
  const settings = box.read('reins.toml');
  for (const [topic, table] of Object.entries(GATE)) {
    box.put('reins.toml', settings + table);
    await box.must('refresh');
    expect(box.read('AGENTS.md').includes('reins standards propose')).toBe(topic === 'standards');
    expect(box.read('AGENTS.md').includes('--unmet NAME --why')).toBe(topic === 'checkpoints');
  }
});

test.each(['', '--generate'])('tasks go on while only such lines are stale (setup %s)', async (flags) => {
  const box = shop({ 'reins.toml': '[jobs]\ntest = ":"\n', 'reins/brief.md': 'Why.\n' });
  await box.setup('claude,codex', flags);
  box.append('reins.toml', GATE.standards + GATE.checkpoints);
  box.put('reins/map/a.md', '# A\n');
  rmSync(join(box.repo, 'reins/brief.md'));
  box.commit();
  expect((await box.reins('refresh --check')).error).toBe('drift');

  const { path, warnings } = await box.must('start --name a');
  expect(warnings).toEqual([]);
  expect(existsSync(join(path, '.claude/skills/ponder'))).toBe(true);
  await box.must('done', { cwd: path });

  box.write(join(path, 'reins/instructions.md'), 'Prices are in cents.\n');
  box.git(['commit', '-qam', 'Instruct'], path);
  expect((await box.reins('done', { cwd: path })).error).toBe('stale_agent_files');
});
