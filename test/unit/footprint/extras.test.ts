import { chmodSync, mkdirSync, rmSync } from 'node:fs';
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
