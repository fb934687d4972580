import { realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY, NOW, ownBox } from './support.ts';

const FALLBACK = expect.stringContaining('--since-as-filter');
const pathsOf = ({ survey }) => survey.files.map(({ path }) => path);

/** Holds a debrief with one answer, and lets a day pass. */
async function debrief(box) {
  await box.own(['start']);
  await box.add('alpha');
  await box.record('alpha');
  await box.own(['close']);
  box.clock.now += DAY;
}

function onBranch() {
  const box = ownBox();
  const base = box.commit('Base', { 'base.ts': 'base' }, { at: NOW - 30 * DAY });
  box.git(['checkout', '-q', '-b', 'feature']);
  return { box, base, feature: box.commit('Feature', { 'feature.ts': 'feature' }, { at: NOW - 5 * DAY }) };
}

test('a cold start takes the branch from its merge-base, and --since overrides that for the debrief', async () => {
  const { box, base, feature } = onBranch();
  box.git(['checkout', '-q', 'main']);
  box.commit('Trunk moves on');
  box.git(['checkout', '-q', 'feature']);
  const newWork = async (...args) => (await box.own(['start', ...args])).newWork;
  expect(await newWork()).toMatchObject({ source: 'merge-base', commits: [feature], subjects: ['Feature'] });
  expect(await newWork('--since', 'HEAD')).toMatchObject({ source: 'range', commits: [] });
  expect(await newWork('--since', '1 week ago')).toMatchObject({ source: 'date', commits: [feature] });
  expect(await newWork('--since', '2030-01-01')).toMatchObject({ source: 'date', commits: [feature, base] });
  expect(await newWork()).toMatchObject({ commits: [feature, base] });
  for (const since of ['nonsense', '--all', 'main..HEAD'])
    expect(await box.own(['start', `--since=${since}`])).toMatchObject({ status: 1, error: 'bad_since' });
});

test("the default branch is the remote's, whatever its name", async () => {
  const { box } = onBranch();
  const cwd = join(box.root, 'clone');
  box.git(['clone', '-q', box.repo, cwd]);
  box.git(['checkout', '-q', '-b', 'topic'], cwd);
  const topic = box.commit('Topic', {}, { cwd });
  expect((await box.own(['start'], { cwd })).newWork.commits).toEqual([topic]);
});

test('a cold start on the trunk takes its last 20 commits', async () => {
  const box = ownBox();
  const commits = Array.from({ length: 22 }, (_, index) => box.commit(`Step ${index}`));
  expect((await box.own(['start'])).newWork.commits).toEqual(commits.slice(2).reverse());
});

test('later debriefs take the range, with a late-merged old branch in it', async () => {
  const { box, feature } = onBranch();
  box.git(['checkout', '-q', 'main']);
  await debrief(box);
  box.git(['merge', '-q', '--no-ff', '-m', 'Merge', 'feature']);
  const started = await box.own(['start']);
  expect(started).toMatchObject({
    newWork: { source: 'range', commits: [box.git(['rev-parse', 'HEAD']), feature] },
    warnings: [],
  });
  expect(pathsOf(started)).toEqual(['feature.ts']);
});

test('new work stays new through an empty debrief, an answer in this one, or a commit made during one', async () => {
  const { box } = onBranch();
  await debrief(box);
  const first = box.commit('First');
  await box.own(['start']);
  await box.own(['close']);
  await box.own(['start']);
  await box.record('alpha', 'pass', 'What if it restarts?');
  expect((await box.own(['start'])).newWork.commits).toEqual([first]);
  const during = box.commit('During');
  await box.own(['changed', '--concept', 'alpha']);
  await box.own(['close']);
  expect((await box.own(['start'])).newWork.commits).toEqual([during]);
});

test('work whose concepts were added is not surveyed again, even if no question was answered', async () => {
  const { box } = onBranch();
  await box.own(['start']);
  await box.add('alpha');
  await box.own(['close']);
  expect((await box.own(['start'])).newWork).toMatchObject({ source: 'range', commits: [] });
});

test('after a squash merge it falls back to dates, says so, and sees past an old commit', async () => {
  const { box } = onBranch();
  await debrief(box);
  box.git(['checkout', '-q', 'main']);
  box.git(['merge', '-q', '--squash', 'feature']);
  const squashed = box.commit('Squashed');
  box.commit('From a slow clock', {}, { at: NOW - 99 * DAY });
  const latest = box.commit('Latest');
  const expected = { newWork: { source: 'date', commits: [latest, squashed] }, warnings: [FALLBACK] };
  expect(await box.own(['start'])).toMatchObject(expected);

  const git = realpathSync(join(box.bin, 'git'));
  rmSync(join(box.bin, 'git'));
  const olderGit = `#!/bin/sh\ncase "$*" in *--since-as-filter*) exit 129;; esac\nexec '${git}' "$@"\n`;
  writeFileSync(join(box.bin, 'git'), olderGit, { mode: 0o755 });
  expect(await box.own(['start'])).toMatchObject(expected);
});

test('rebased work comes back', async () => {
  const { box } = onBranch();
  await debrief(box);
  box.git(['checkout', '-q', 'main']);
  box.commit('Trunk', { 'trunk.ts': 'trunk' });
  box.git(['rebase', '-q', 'main', 'feature']);
  expect(await box.own(['start'])).toMatchObject({
    newWork: { source: 'date', subjects: ['Feature', 'Trunk'] },
    warnings: [FALLBACK],
  });
});

test("a shallow clone lacks the last debrief's commit, and its oldest commit is not taken for all new", async () => {
  const { box } = onBranch();
  await debrief(box);
  const commits = ['one', 'two'].map((name) => box.commit(name, { [`${name}.ts`]: name })).reverse();
  const cwd = join(box.root, 'shallow');
  box.git(['clone', '-q', '--depth', '2', `file://${box.repo}`, cwd]);
  const started = await box.own(['start'], { cwd });
  expect(started).toMatchObject({
    newWork: { source: 'date', commits },
    warnings: [FALLBACK, expect.stringContaining('is shallow')],
  });
  expect(pathsOf(started)).toEqual(['two.ts']);
});

test('an empty repository can hold a debrief, and its first commit is then new work', async () => {
  const box = ownBox();
  expect(await box.own(['start'])).toMatchObject({ status: 0, newWork: { source: 'merge-base', commits: [] } });
  await debrief(box);
  const first = box.commit('First');
  expect((await box.own(['start'])).newWork.commits).toEqual([first]);
});

test('a missing Git is named, not taken for an empty repository', async () => {
  const box = ownBox();
  rmSync(join(box.bin, 'git'));
  expect(await box.own(['start'])).toMatchObject({ status: 1, error: 'git_failed' });
});
