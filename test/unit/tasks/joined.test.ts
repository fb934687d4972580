import { existsSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { covers } from '../../../src/config/ownership.ts';
import { JOBS, project, RESOURCE } from '../../support/tasks.ts';

async function setUp(config) {
  const shop = project(config);
  shop.git(['remote', 'add', 'origin', '../nowhere']);
  await shop.must('setup --agents claude --yes');
  shop.commit(shop.repo, {});
  return shop;
}

test('the task commands write only where the registry says', async () => {
  const shop = await setUp(
    `repository.proof_notes_mode = "fetch"\n${JOBS}lint = { run = "true", inputs = ["app.txt"] }\n${RESOURCE}`,
  );
  const path = await shop.task('changed', {
    'reins.toml': shop.read(shop.repo, 'reins.toml').replace('"true"', '":"'),
  });
  await shop.must('done approve --yes', path);
  await shop.must('done', path);
  await shop.ask('done', await shop.task('failed', { broken: '' }));
  await shop.must('worktree drop failed --force --yes');
  await shop.task('parked', { a: '' });
  await shop.must('worktree park parked');
  await shop.must('accept --yes', await shop.proved('landed'));
  await shop.must('done');

  const { files: rows } = await shop.must('files');
  const filesIn = (folder) =>
    readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((entry) =>
      entry.isFile() ? relative(folder, join(entry.parentPath, entry.name)) : [],
    );
  const written = {
    git: filesIn(join(shop.repo, '.git')).filter((name) => /^(?:worktrees\/[^/]+\/)?reins\//.test(name)),
    temp: filesIn(shop.env.TMPDIR),
    ref: shop.refs('refs').filter((name) => name !== 'refs/heads/main'),
    'git-setting': shop.git(['config', '--local', '--name-only', '--get-regexp', '.', 'reins|origin']).split('\n'),
  };
  for (const [area, names] of Object.entries(written)) {
    expect(names).not.toEqual([]);
    expect(names.filter((name) => !rows.some((row) => row.area === area && covers(row, name)))).toEqual([]);
  }
});

test('the agents learn the loop, and must ask before they land or drop', async () => {
  const shop = await setUp(JOBS);
  expect(shop.read(shop.repo, 'CLAUDE.md') + shop.read(shop.repo, 'AGENTS.md')).toMatch(
    /reins start.*reins done.*reins accept/s,
  );
  expect(JSON.parse(shop.read(shop.repo, '.claude/settings.json')).permissions.ask.join()).toMatch(
    /reins accept.*done approve.*worktree drop/,
  );
  expect(existsSync(join(await shop.task('a'), '.claude/skills/homework/SKILL.md'))).toBe(true);
});

test("uninstall removes the fetch mapping that reins added, and leaves the person's own", async () => {
  const shop = await setUp(`repository.proof_notes_mode = "fetch"\n${JOBS}`);
  shop.git(['remote', 'add', 'fork', '../fork']);
  shop.git(['config', '--add', 'remote.fork.fetch', '+refs/notes/reins*:refs/reins/remotes/fork/notes*']);
  const mapped = () =>
    shop.git(['config', '--name-only', '--get-regexp', '.', 'refs/reins|^origin$|^fork$']).split('\n').sort();
  expect((await shop.must('refresh')).changes).toEqual([]);
  expect(mapped()).toEqual(['reins.proofnotesfetchremote', 'remote.fork.fetch', 'remote.origin.fetch']);
  await shop.must('uninstall --yes');
  expect(mapped()).toEqual(['remote.fork.fetch']);
});

test('the last-done-answer that release 0.1.0 left troubles neither doctor nor uninstall', async () => {
  const shop = await setUp(JOBS);
  const before = await shop.ask('doctor');
  const left = shop.write(join(shop.repo, '.git/reins/last-done-answer'), '{"v":1}\n');
  expect(await shop.ask('doctor')).toEqual(before);
  expect((await shop.must('uninstall --yes')).warnings).toEqual([]);
  expect(existsSync(left)).toBe(false);
});

test('a worktree root inside the repository is refused until refresh has ignored it', async () => {
  const shop = await setUp(JOBS);
  shop.commit(shop.repo, { 'reins.toml': `worktree.root = ".tasks/"\n${JOBS}` });
  expect((await shop.ask('start --name a')).error).toBe('root_not_ignored');
  await shop.must('refresh');
  shop.commit(shop.repo, {});
  await shop.must('accept --yes', await shop.proved('a'));
});

test('a misspelt setting is named at any depth', async () => {
  const shop = project(
    '[jobs.test]\nrun = "true"\nimputs = []\n[worktree.resources.db]\ncreate = "true"\ndestory = "true"',
  );
  expect((await shop.must('done')).warnings.join()).toMatch(
    /resources.db\] has no setting "destory". Did you mean destroy\?.*Did you mean inputs\?/,
  );
});

test('doctor names what a task left, and done sweeps old logs', async () => {
  const shop = await setUp(JOBS + RESOURCE);
  expect((await shop.ask('doctor')).checks).toContainEqual({ name: 'tasks', status: 'ok' });
  const path = await shop.task('a');
  rmSync(path, { recursive: true });
  expect((await shop.ask('doctor')).problems).toContainEqual(
    expect.objectContaining({ file: path, command: 'reins worktree prune' }),
  );
  const log = shop.write(join(shop.env.TMPDIR, 'reins-job-test-0.log'), '');
  utimesSync(log, 0, 0);
  await shop.must('done', shop.repo, { now: () => Date.now() + 7_200_000 });
  expect(existsSync(log)).toBe(false);
});
