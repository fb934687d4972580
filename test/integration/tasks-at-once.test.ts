import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, ROOT, sandbox } from '../support/sandbox.ts';
import { project, RESOURCE } from '../support/tasks.ts';

const NAMES = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'];

/** It passes with either of two files and fails with both, and it records each tree that it passed. */
const CONFIG = `[jobs]
test = '! { test -e left && test -e right; } && git rev-parse HEAD^{tree} >> "$HOME/runs"'
${RESOURCE}`;

async function acceptedAtOnce(filesOf) {
  const shop = project(CONFIG);
  const started = await Promise.all(NAMES.map((name) => shop.start(['start', '--name', name])));
  expect(new Set(started.map(({ port }) => port)).size).toBe(8);
  for (const { id, path } of started) shop.commit(path, filesOf(id));
  const everywhere = (args) => Promise.all(started.map(({ path }) => shop.start(args, { cwd: path })));
  const proofs = await everywhere(['done']);
  for (const { proof } of proofs)
    expect(await shop.must(['proof', 'verify', proof.commit])).toMatchObject({ ref: 'refs/notes/reins' });

  const results = await everywhere(['accept', '--yes']);

  const held = shop
    .git(['reflog', '--format=%H %T', 'main'])
    .split('\n')
    .slice(0, -1)
    .map((line) => line.split(' '));
  expect(held).toHaveLength(results.filter(({ ok }) => ok).length);
  for (const [commit, tree] of held) {
    expect(shop.runs()).toContain(tree);
    expect((await shop.must(['proof', 'show', commit])).proof.landing).toBeDefined();
  }
  expect(shop.git(['status', '--porcelain'])).toBe('');
  return { shop, results, started };
}

test('eight tasks that are started, proved and accepted at once all land, each on a tree that was proved', async () => {
  const { shop, results } = await acceptedAtOnce((name) => ({ [name]: name }));
  expect(results.map(({ ok, detail }) => detail ?? ok)).toEqual(NAMES.map(() => true));
  expect(NAMES.map((name) => shop.read(shop.repo, name))).toEqual(NAMES);
  expect(shop.traces()).toEqual([]);
});

test('of eight at once, those that conflict or fail together are told why, and keep their work', async () => {
  const special = { a: { left: '' }, b: { right: '' }, c: { 'app.txt': 'c\n' }, d: { 'app.txt': 'd\n' } };
  const { shop, results, started } = await acceptedAtOnce((name) => special[name] ?? { [name]: name });
  const outcomes = results.map(({ error }) => error ?? 'landed');
  expect(outcomes.slice(0, 2).sort()).toEqual(['integration_failed', 'landed']);
  expect(outcomes.slice(2, 4).sort()).toEqual(['landed', 'merge_conflict']);
  expect(outcomes.slice(4)).toEqual(['landed', 'landed', 'landed', 'landed']);
  expect(started.map(({ path }) => existsSync(path))).toEqual(results.map(({ ok }) => !ok));
  expect((await shop.must('worktree list')).tasks.map(({ state }) => state)).toEqual(['proved', 'proved']);
  expect(shop.resources()).toHaveLength(2);
});

test('one task that is accepted four times at once lands once', async () => {
  const shop = project(CONFIG);
  await shop.proved('a');
  const results = await Promise.all([1, 2, 3, 4].map(() => shop.start(['accept', 'a', '--yes'])));
  expect(results.map(({ resumed, detail }) => detail ?? resumed).sort()).toEqual([false, true, true, true]);
  expect(shop.git(['reflog', 'main']).split('\n')).toHaveLength(2);
});

test('a granted task that is landed, queued, listed and revoked at once lands only if the revocation came too late', async () => {
  const shop = project(CONFIG);
  await shop.proved('a');
  await shop.must('grant a --yes');
  const commit = shop.tip('agent/a');
  const [revoked, ...others] = await Promise.all(
    ['revoke a --yes', 'land a', 'land a', 'worktree list', 'status'].map((line) => shop.start(line.split(' '))),
  );
  expect(revoked.error).toBeOneOf([undefined, 'grant_ended', 'unknown_task']);
  for (const { error } of others) expect(error).toBeOneOf([undefined, 'confirmation_required']);
  expect(shop.tip() === commit).toBe(!revoked.revoked);
});

test('a copy of this repository takes a change through setup, start, done and accept', () => {
  const box = sandbox();
  const env = { PATH: `${box.bin}:${process.env.PATH}` };
  const reins = (args, cwd = box.repo) => {
    const result = box.json(args, { cwd, env });
    expect(result.detail).toBeUndefined();
    return result;
  };
  symlinkSync(BIN, join(box.bin, 'reins'));
  for (const path of box.git(['ls-files', '-z'], ROOT).split('\0').filter(Boolean))
    if (existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(box.repo, path));
  const commit = (cwd, message) => {
    box.git(['add', '--all'], cwd);
    box.git(['commit', '-q', '-m', message], cwd);
    return box.git(['rev-parse', 'HEAD'], cwd);
  };
  commit(box.repo, 'Import');
  // Two of the real checks, with the packages that are installed here already.
  box.write(
    join(box.repo, 'reins.toml'),
    `[jobs]
typecheck = "npx tsc"
test = "npx vitest run --project unit test/unit/layout.test.ts"
[worktree.setup]
steps = [${JSON.stringify(`cp -a "${ROOT}/node_modules" .`)}]
`,
  );
  reins(['setup', '--agents', 'claude,codex', '--yes']);
  commit(box.repo, 'Set up reins');

  const { path } = reins(['start', '--name', 'add a constant']);
  expect(existsSync(join(path, '.claude/skills/homework/SKILL.md'))).toBe(true);
  box.write(join(path, 'src/base/answer.ts'), "export const ANSWER: number = 'forty-two';\n");
  commit(path, 'Add a constant');
  expect(box.json(['done'], { cwd: path, env }).detail).toMatch(/typecheck failed.*answer\.ts.*TS2322/s);
  box.write(join(path, 'src/base/answer.ts'), 'export const ANSWER: number = 42;\n');
  const fixed = commit(path, 'Make it a number');
  expect(reins(['done'], path).proof.commit).toBe(fixed);
  expect(reins(['accept', '--yes'], path)).toMatchObject({ commit: fixed, warnings: [] });
  expect([box.git(['rev-parse', 'main']), box.git(['status', '--porcelain']), existsSync(path)]).toEqual([
    fixed,
    '',
    false,
  ]);
});
