import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isWithin, projectAt, remoteName } from '../../../src/git/project.ts';
import { sandbox } from '../../support/sandbox.ts';

function withWorktree() {
  const box = sandbox();
  const worktree = join(box.root, 'feature');
  box.git(['commit', '-q', '--allow-empty', '-m', 'Start']);
  box.git(['worktree', 'add', '-q', worktree]);
  return { ...box, worktree };
}

test.each([
  'git@github.com:acme/shop.git',
  'ssh://git@GitHub.com:22/acme/shop',
  'https://github.com/acme/shop.git/',
  `https://ci:${'r7Kq'}${'2vXm'}@github.com/acme/shop`,
])('every spelling of a remote is one name (%#)', (url) => {
  expect(remoteName(url)).toBe('github.com/acme/shop');
});

test("subfolders, links and worktrees have their repository's name: its origin, or else its path", () => {
  const { root, repo, worktree, env, git } = withWorktree();
  mkdirSync(join(repo, 'src'));
  symlinkSync(repo, join(root, 'link'));
  const projects = () => [join(repo, 'src'), join(root, 'link'), worktree].map((folder) => projectAt(folder, env));
  const named = (name) => [repo, repo, worktree].map((checkout) => ({ name, root: checkout }));
  expect(projects()).toEqual(named(repo));
  git(['remote', 'add', 'origin', 'git@github.com:acme/shop.git']);
  expect(projects()).toEqual(named('github.com/acme/shop'));
});

test('an origin that is a relative path, or is written unusually, is still found', () => {
  const { root, repo, env, git } = sandbox();
  git(['remote', 'add', 'origin', '../the hub.git']);
  expect(projectAt(repo, env).name).toBe(join(root, 'the hub'));
});

test('a folder outside any repository is its own project', () => {
  const { home, env } = sandbox();
  expect(projectAt(home, env)).toEqual({ name: home, root: home });
});

test('a folder is not within another that only starts the same', () => {
  expect(['/w/shop', '/w/shop/src', '/w/shop2'].map((path) => isWithin(path, '/w/shop'))).toEqual([true, true, false]);
});
