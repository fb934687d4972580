import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openDatabase } from '../../../src/base/sqlite.ts';
import { byId, homeworkAll, layRecorded, listAll, quotesOf, show } from '../../support/history.ts';
import { sandbox } from '../../support/sandbox.ts';
import { claudeSession, codexRollout, jsonl } from '../../support/transcripts.ts';

const CORRECTION = 'No, I told you to use pnpm.';

const cacheOf = (box) => join(box.home, '.cache/reins');
const cachedBytes = (box) =>
  readdirSync(cacheOf(box))
    .map((name) => readFileSync(join(cacheOf(box), name), 'latin1'))
    .join('');
const corrected = (id) => claudeSession({ id }).user('Install it.').say('Installed with npm.').user(CORRECTION);

describe('a second run', () => {
  test("reads nothing of any client's, and gives the same answer", async () => {
    const box = sandbox();
    layRecorded(box);
    const [first, second] = [await homeworkAll(box), await homeworkAll(box)];
    expect([first.read.sources, second.read]).toEqual([21, { sources: 0, bytes: 0 }]);
    expect(second.findings).toEqual(first.findings);
  });

  test('reads only the files that are new or have grown', async () => {
    const box = sandbox();
    const growing = corrected('growing');
    const file = growing.save(box);
    corrected('still').save(box);
    await listAll(box);

    appendFileSync(file, jsonl(growing.user('One more.').records.slice(-1)));
    corrected('new').save(box);

    const listing = await listAll(box);
    expect(listing.read.sources).toBe(2);
    expect(byId(listing, 'humanMessages')).toEqual({ growing: 3, still: 2, new: 2 });
  });

  test('notices a file that was rewritten with the same size and time', async () => {
    const box = sandbox();
    const session = claudeSession({ cwd: '/srv/aaa' }).user('Hello.');
    const file = session.save(box);
    utimesSync(file, 1e9, 1e9);
    await listAll(box);

    writeFileSync(file, session.text().replace('/srv/aaa', '/srv/bbb'));
    utimesSync(file, 1e9, 1e9);

    expect((await listAll(box)).sessions).toMatchObject([{ project: '/srv/bbb' }]);
  });

  test('reads a torn line once its writer has finished it', async () => {
    const box = sandbox();
    const text = corrected('live').text();
    const file = box.write('.claude/projects/shop/live.jsonl', text.slice(0, -20));
    expect(await listAll(box)).toMatchObject({ sessions: [{ humanMessages: 1 }], skipped: [{ line: 3 }] });

    appendFileSync(file, text.slice(-20));

    expect(await listAll(box)).toMatchObject({ sessions: [{ humanMessages: 2 }], skipped: [] });
  });

  test('drops a session whose file is gone, and keeps none of its words', async () => {
    const box = sandbox();
    const file = corrected('gone').save(box);
    claudeSession({ id: 'kept' }).user('Hello.').save(box);
    await listAll(box);
    expect(cachedBytes(box)).toContain(CORRECTION);

    rmSync(file);

    expect((await listAll(box)).sessions).toMatchObject([{ id: 'kept' }]);
    expect(cachedBytes(box)).not.toContain(CORRECTION);
  });
});

describe('the index is rebuilt', () => {
  test.each([
    ['overwritten', (bytes) => Buffer.alloc(bytes.length, 'garbage')],
    ['cut short', (bytes) => bytes.subarray(0, 5000)],
    ['damaged after its first page', (bytes) => bytes.fill(0xff, 4096)],
  ])('when it is %s', async (_, damage) => {
    const box = sandbox();
    corrected('main').save(box);
    await listAll(box);
    const index = join(cacheOf(box), 'history.db');
    writeFileSync(index, damage(readFileSync(index)));

    const result = await homeworkAll(box);

    expect(quotesOf(result, 'correction', 'person')).toEqual([CORRECTION]);
    expect(result.warnings).toEqual([expect.stringContaining('rebuilt')]);
    expect(await listAll(box)).toMatchObject({ read: { sources: 0 }, warnings: [] });
  });

  test('when another build wrote it', async () => {
    const box = sandbox();
    corrected('main').save(box);
    await listAll(box);
    const database = openDatabase(join(cacheOf(box), 'history.db'));
    database.exec("UPDATE edition SET id = 'another'");
    database.close();
    expect(await listAll(box)).toMatchObject({ read: { sources: 1 }, sessions: [{ id: 'main' }], warnings: [] });
  });
});

test('a cache that cannot be written costs a warning, not the answer', async () => {
  const box = sandbox();
  corrected('main').save(box);
  // A file in the folder's place stops root too, which permissions do not.
  box.write('.cache', '');
  const result = await homeworkAll(box);
  expect(quotesOf(result, 'correction', 'person')).toEqual([CORRECTION]);
  expect(result.warnings).toEqual([expect.stringContaining('cannot be written')]);
});

test('the index is private, and lies where XDG_CACHE_HOME says', async () => {
  const box = sandbox();
  const cache = join(box.root, 'cache');
  await listAll(box, { env: { XDG_CACHE_HOME: cache } });
  expect(['reins', 'reins/history.db'].map((path) => statSync(join(cache, path)).mode & 0o777)).toEqual([0o700, 0o600]);
  expect(existsSync(cacheOf(box))).toBe(false);
});

test('runs that start together agree, and read each file once between them', async () => {
  const box = sandbox();
  layRecorded(box);

  const runs = await Promise.all(Array.from({ length: 5 }, () => box.start(['sessions', '--all-projects'])));

  expect(runs[0].sessions).toHaveLength(21);
  for (const run of runs) expect(run).toMatchObject({ status: 0, sessions: runs[0].sessions, warnings: [] });
  expect(runs.reduce((sum, { read }) => sum + read.sources, 0)).toBe(21);
});

test('no secret reaches the index or the output, wherever in the transcript it stood', async () => {
  const box = sandbox();
  const body = (place) => `${place}Zq7Lm2Xv9Rt4Kw8Bn3Hc6Jd1Fs5Gp0YaQe7U`.slice(0, 36);
  const token = (place) => ['gh', 'p_', body(place)].join('');
  const password = ['hunter', '2-Qx91', 'zzTop'].join('');
  const session = claudeSession({ id: 'main' })
    .user('Deploy it.')
    .say(`Using ${token('said')}.`)
    .user(`No, I told you to use ${token('typed')}`)
    .bash(`curl -H "Authorization: token ${token('ran')}" example.com`, `error: bad ${token('failed')}`, 1)
    .bash('cat .env', `DB_PASSWORD=${password}`)
    .edit('config.js', `const key = '${token('wrote')}';`)
    .refused('git push', `Not with ${token('dialog')}`)
    .raw({ type: token('type') });
  session.save(box);
  const meta = { git: { repository_url: `https://deploy:${token('remote')}@example.com/acme/shop.git` } };
  box.write('.codex/sessions/remote.jsonl', codexRollout({ id: 'remote', meta }, [['Hello.', 'Hi.']]));

  const result = await homeworkAll(box);

  expect(result.findings.map(({ category }) => category)).toContain('secret');
  expect(cachedBytes(box)).toContain('No, I told you to use');
  const written = [
    cachedBytes(box),
    JSON.stringify([result, await listAll(box), await show(box, 'main')]),
    readFileSync(result.draft, 'utf8'),
  ].join('');
  const secrets = [password, ...['said', 'typed', 'ran', 'failed', 'wrote', 'dialog', 'type', 'remote'].map(body)];
  expect(secrets.filter((secret) => written.includes(secret))).toEqual([]);
});
