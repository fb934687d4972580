import { existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withoutSecrets } from '../../../src/base/without-secrets.ts';
import { concept, event, ownBox } from './support.ts';

const SHOP = 'git@github.com:acme/shop.git';
const IMPORTED = {
  'Retry backoff': concept('Retry backoff', event('authored', 9), event('pass', 4, { question: 'Née 재시도?' })),
};
const withOrigin = (box, url) => box.git(['config', 'remote.origin.url', url]);

test.each([
  [SHOP, 'github.com-acme-shop'],
  ['ssh://git@ssh.github.com:443/acme/shop.git', 'github.com-acme-shop'],
  ['https://ci:hunter@GitHub.com:8443/acme/shop/', 'github.com-acme-shop'],
  ['https://github.com/acme/moo.md.git', 'github.com-acme-moo.md'],
  ['git@ssh.dev.azure.com:v3/acme/web/shop', 'dev.azure.com-acme-web-_git-shop'],
  ['https://acme@dev.azure.com/acme/web/_git/shop', 'dev.azure.com-acme-web-_git-shop'],
  ['https://example.invalid/../../shop', 'example.invalid-..-..-shop'],
])('%s has the slug %s', async (url, slug) => {
  const box = ownBox();
  withOrigin(box, url);
  expect(await box.own(['start'])).toMatchObject({
    slug,
    ledger: join(box.home, '.local/share/reins/own', slug, 'ledger.json'),
  });
});

test('subfolders, worktrees and clones share a ledger; a project with the same slug does not', async () => {
  const box = ownBox();
  box.commit('Start', { 'src/a.ts': 'a' });
  const [worktree, clone] = ['tree', 'clone'].map((name) => join(box.root, name));
  box.git(['worktree', 'add', '-q', worktree]);
  box.git(['clone', '-q', box.repo, clone]);
  const ledgerFrom = async (cwd) => (await box.own(['adopt'], { cwd })).ledger;
  for (const cwd of [join(box.repo, 'src'), worktree, clone]) expect(await ledgerFrom(cwd)).toBe(box.ledgerPath);

  withOrigin(box, 'git@github.com:acme/web-shop');
  box.git(['config', 'remote.origin.url', 'git@github.com:acme-web/shop'], clone);
  const first = [await ledgerFrom(box.repo), await ledgerFrom(clone)];
  expect(first[0]).not.toBe(first[1]);
  expect([await ledgerFrom(worktree), await ledgerFrom(clone)]).toEqual(first);
});

test('when a remote appears the ledger moves, with its unfinished debrief, and that is said once', async () => {
  const box = ownBox();
  const { debriefId } = await box.own(['start']);
  await box.add('backoff');
  withOrigin(box, SHOP);
  const moved = await box.own(['start']);
  expect(moved).toMatchObject({
    debriefId,
    total: 1,
    warnings: [expect.stringMatching(/adopted.* to github.com-acme-shop/)],
  });
  expect(existsSync(box.ledgerPath)).toBe(false);
  expect((await box.own(['start'])).warnings).toEqual([]);
});

test("a path's ledger never replaces the remote's, and `own adopt` joins them", async () => {
  const box = ownBox();
  withOrigin(box, SHOP);
  await box.add('shared');
  box.seed({ local: concept('local') });
  const { total, warnings } = await box.own(['start']);
  expect(total).toBe(1);
  await box.own(['adopt', /reins own adopt (\S+)/.exec(warnings[0])[1]]);
  expect(await box.own(['start'])).toMatchObject({ total: 2, warnings: [] });
});

test('after a change of host the ledger moves, and adopting it does no harm', async () => {
  const box = ownBox();
  withOrigin(box, SHOP);
  await box.add('backoff');
  withOrigin(box, 'https://gitlab.com/acme/shop');
  expect(await box.own(['adopt', SHOP])).toMatchObject({ status: 0, adopted: null, others: [] });
  expect(await box.own(['start'])).toMatchObject({ slug: 'gitlab.com-acme-shop', total: 1 });
});

test('in a new clone from another host, start points to the old ledger and adopt takes it over', async () => {
  const box = ownBox();
  withOrigin(box, SHOP);
  const old = await box.own(['start']);
  await box.add('backoff');
  await box.record('backoff');
  const before = box.ledger(old.ledger);
  rmSync(join(box.home, '.local/share/reins/local'), { recursive: true });
  withOrigin(box, 'https://gitlab.com/acme/shop');
  const { ledger, warnings } = await box.own(['start']);
  expect(warnings).toEqual([expect.stringContaining('reins own adopt github.com-acme-shop')]);
  expect((await box.own(['adopt'])).others).toEqual([{ slug: old.slug, project: 'github.com/acme/shop' }]);

  const wrong = await box.own(['adopt', 'https://ci:hunter@github.com/acme/shap']);
  expect(wrong).toMatchObject({
    status: 1,
    detail: 'There is no ledger for github.com/acme/shap. Did you mean github.com-acme-shop?',
  });
  await box.own(['adopt', SHOP, '--dry-run']);
  expect(box.ledger(ledger)).toEqual({});
  const { adopted } = await box.own(['adopt', SHOP]);
  expect([box.ledger(ledger), box.ledger(adopted.keptAt)]).toEqual([before, before]);
  expect(await box.own(['start'])).toMatchObject({ debriefId: old.debriefId, asked: ['backoff'] });
});

test("the hope plugin's ledger is copied on first use, and only then", async () => {
  const box = ownBox();
  withOrigin(box, SHOP);
  const text = JSON.stringify(IMPORTED);
  const original = box.write('.claude/hope/own/github.com-acme-shop/ledger.json', text);
  const { ledger, warnings } = await box.own(['start']);
  expect(warnings[0]).toContain(original);
  expect(box.ledger(ledger)).toEqual(IMPORTED);
  await box.add('other');
  expect((await box.own(['start'])).total).toBe(2);
  expect(readFileSync(original, 'utf8')).toBe(text);
});

test("the plugin's slug for a path is found however it was punctuated", async () => {
  const box = ownBox();
  box.write(`.claude/hope/own/${box.repo.replace(/\W/g, '_')}/ledger.json`, JSON.stringify(IMPORTED));
  expect((await box.own(['start'])).total).toBe(1);
});

test('a ledger reads the same with a byte order mark, CRLF or UTF-16', async () => {
  const box = ownBox();
  const text = JSON.stringify(IMPORTED, null, '\t').replaceAll('\n', '\r\n');
  await box.own(['start']);
  for (const saved of [text, `\ufeff${text}`, Buffer.from(`\ufeff${text}`, 'utf16le')]) {
    box.write(box.ledgerPath, saved);
    expect((await box.own(['sample'])).concepts).toMatchObject([{ priorQuestions: ['Née 재시도?'] }]);
  }
});

test.each([
  ['', 'it is empty'],
  ['{\n"a": {"name": "a",\n', 'not valid JSON'],
  ['[]', 'not an object keyed by concept'],
  [JSON.stringify({ a: { name: 'a', description: '' } }), 'in "a", it has neither'],
  [JSON.stringify({ a: concept('a', event('gone', 1)) }), 'event 1 has an outcome'],
  [
    JSON.stringify({ a: concept('a', event('pass', 2), event('pass', 1, { timestamp: 'soon' })) }),
    'event 2 has no ISO',
  ],
  [Buffer.from(JSON.stringify({ a: concept('café') }), 'latin1'), 'not UTF-8'],
])('a damaged ledger is named and left alone (%#)', async (content, fault) => {
  const box = ownBox();
  await box.own(['start']);
  box.write(box.ledgerPath, content);
  const results = [
    await box.own(['start']),
    await box.add('b'),
    await box.own(['sample']),
    await box.record('a'),
    await box.own(['close']),
  ];
  for (const result of results) {
    expect(result).toMatchObject({ status: 1, error: 'damaged_ledger', detail: expect.stringContaining(fault) });
    expect(result.detail).toContain(box.ledgerPath);
  }
  expect(readFileSync(box.ledgerPath)).toEqual(Buffer.from(content));
});

test('a damaged original is named, and no empty ledger takes its place', async () => {
  const box = ownBox();
  withOrigin(box, SHOP);
  const original = box.write('.claude/hope/own/github.com-acme-shop/ledger.json', '{');
  expect(await box.own(['start'])).toMatchObject({ status: 1, detail: expect.stringContaining(original) });
  box.write(original, JSON.stringify(IMPORTED));
  expect((await box.own(['start'])).total).toBe(1);
});

test('a debrief file that is damaged, or from a later release, is refused by name', async () => {
  const box = ownBox();
  const path = box.ledgerPath.replace('ledger.json', 'debrief.json');
  box.write(path, '{"v": 2}');
  expect(await box.own(['start'])).toMatchObject({ status: 2, error: 'newer_format' });
  box.write(path, '{');
  expect(await box.own(['start'])).toMatchObject({ status: 1, detail: expect.stringContaining(path) });
});

test('unknown fields and awkward keys come through a write', async () => {
  const box = ownBox();
  const entry = { ...concept('odd', event('pass', 1, { mood: 'calm' })), tags: ['x'] };
  box.write(box.ledgerPath, `{"__proto__": ${JSON.stringify(entry)}}`);
  await box.add('constructor', 'A lost \ufffd character');
  expect(Object.entries(box.ledger())).toEqual([
    ['__proto__', entry],
    ['constructor', expect.anything()],
  ]);
  expect((await box.own(['start'])).total).toBe(2);
});

test('the records are private, and stay out of a repository even if REINS_HOME is in it', async () => {
  const box = ownBox();
  const { ledger } = await box.own(['start'], { env: { REINS_HOME: join(box.repo, 'data') } });
  expect(statSync(ledger).mode & 0o777).toBe(0o600);
  expect(box.git(['status', '--porcelain'])).toBe('');
});

test('outside a repository there is no debrief', async () => {
  const box = ownBox();
  const cwd = join(box.root, 'plain');
  mkdirSync(cwd);
  expect(await box.own(['start'], { cwd })).toMatchObject({ status: 2, error: 'not_a_repository' });
});

test('processes that write at once lose nothing, and get one debrief with four questions', async () => {
  const box = ownBox();
  const together = (commands) => Promise.all(commands.map((args) => box.start(['own', ...args])));
  const names = ['a', 'b', 'c', 'd', 'e'];
  box.seed(Object.fromEntries([...names, 'moved'].map((name) => [name, concept(name)])));
  const [first, second] = await together([['start'], ['start']]);
  expect(first.debriefId).toBe(second.debriefId);

  const results = await together([
    ...names.map((name) => ['record', '--concept', name, '--outcome', 'pass', '--question', 'Why?']),
    ['changed', '--concept', 'moved'],
    ['add', '--name', 'fresh', '--description', 'A job'],
  ]);
  const ledger = box.ledger();
  const recorded = names.filter((name) => ledger[name].events.length === 1);
  expect(recorded).toEqual(names.filter((_, index) => results[index].ok));
  expect(recorded).toHaveLength(4);
  expect(ledger).toMatchObject({ moved: { events: [{ outcome: 'changed' }] }, fresh: { events: [] } });
});

test('remotes that differ only in case share a ledger', async () => {
  const box = ownBox();
  withOrigin(box, 'git@github.com:Acme/Shop.git');
  const first = await box.own(['start']);
  withOrigin(box, 'https://github.com/acme/shop');
  expect((await box.own(['start'])).ledger).toBe(first.ledger);
});

test('a ledger with one key twice is named, not read with one of the two lost', async () => {
  const box = ownBox();
  const entry = JSON.stringify(concept('Backoff'));
  box.write(box.ledgerPath, `{"backoff": ${entry}, "backoff": ${entry}}`);
  expect(await box.own(['start'])).toMatchObject({ error: 'damaged_ledger', detail: expect.stringContaining('two') });
});

test('a changed concept can be described anew', async () => {
  const box = ownBox();
  await box.own(['start']);
  await box.add('Backoff');
  await box.own(['changed', '--concept', 'Backoff', '--description', 'Waits a fixed minute']);
  expect(box.ledger().backoff).toMatchObject({ description: 'Waits a fixed minute', events: [{ outcome: 'changed' }] });
});

test('commits made while a debrief is paused are new work for the next', async () => {
  const box = ownBox();
  box.commit('First', { 'a.ts': 'export const a = 1;\n' });
  await box.own(['start']);
  await box.add('Backoff');
  await box.own(['sample']);
  const later = box.commit('Second', { 'b.ts': 'export const b = 2;\n' });
  await box.record('Backoff');
  await box.own(['start']);
  await box.own(['close']);
  expect((await box.own(['start'])).newWork.commits).toEqual([later]);
  expect((await box.own(['start', '--since', '2026-02-31'])).error).toBe('bad_since');
  expect((await box.own(['start', '--since', 'yesterday'])).newWork.source).toBe('date');
});

test('old secrets go at the next write, and every event, link and unknown field stays', async () => {
  const box = ownBox();
  const token = `ghp_${'a1B2c3D4e5'.repeat(3)}f6G7h8`;
  const answer = (question) => ({
    debriefId: 'd',
    timestamp: '2030-01-01T00:00:00Z',
    commit: 'a1'.repeat(20),
    outcome: 'pass',
    question,
  });
  const ledgerWith = (secret, key, link) => ({
    [key]: {
      name: `Rotating ${secret}`,
      description: 'How it is renewed',
      events: [answer(`Who holds ${secret} now?`)],
    },
    renewal: { name: 'Renewal', mergedInto: link, timestamp: '2030-01-02T00:00:00Z' },
    'api-key': {
      name: 'API key: rotation',
      description: 'The Bearer token in the Authorization header is compared with password_hash.',
      events: [answer('What if token = refreshToken(user) throws, or --password is empty?')],
      origin: { id: 'f3a9c2e1-7b44-4c1d-9a0e-5d6b8c7e2f10' },
    },
  });
  const oldKey = `rotating-${token.toLowerCase().replace('_', '-')}`;
  box.seed(ledgerWith(token, oldKey, `Rotating ${token}`));
  const open = { id: 'open', commit: '', timestamp: '2030-06-01T00:00:00Z', since: null, added: [], picks: [oldKey] };
  const state = { v: 1, project: box.repo, open, last: null, merges: [] };
  box.write(box.ledgerPath.replace('ledger.json', 'debrief.json'), JSON.stringify(state));
  await box.add('queue');
  const { queue: _, ...earlier } = box.ledger();
  const newKey = 'rotating-redacted-github-token';
  expect(earlier).toEqual(ledgerWith(withoutSecrets(token), newKey, newKey));
  expect(JSON.stringify(earlier).toLowerCase()).not.toContain(token.slice(4).toLowerCase());
  expect((await box.own(['sample'])).concepts).toMatchObject([{ description: 'How it is renewed' }]);
});
