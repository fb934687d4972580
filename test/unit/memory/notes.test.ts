import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { privateNotesText } from '../../../src/memory/index.ts';
import { ROOT } from '../../support/sandbox.ts';
import { MISSING_PYTHON, memoryShop } from './support.ts';

const TOKEN = `ghp_${'k3Vq'.repeat(9)}`;
const STORE = join(ROOT, 'test/fixtures/gotcontext-store');
const globalNote = (shop, name, text) => shop.write(join(shop.data, 'memory/global', name), text);
const bodies = (notes) => notes.map(({ body }) => body);

test('a note gives the same result however it was saved', async () => {
  const shop = memoryShop();
  const text = '---\nexpires: "2999-01-01" # far off\ntags:\n  - style\n---\n\n주석은 영어로.\n';
  const forms = [
    text,
    text.replace(': ', ':\u00a0'),
    `\ufeff${text}`,
    text.replaceAll('\n', '\r\n'),
    Buffer.from(`\ufeff${text}`, 'utf16le'),
    `\n${text.trim()}`,
  ];
  for (const [at, form] of forms.entries()) globalNote(shop, `${at}.md`, form);
  expect(await shop.notes()).toMatchObject(
    forms.map(() => ({ body: '주석은 영어로.', expires: '2999-01-01', project: null })),
  );
});

test.each([
  ['---\nkind: failure\n\nNo end.', 'no closing'],
  ['---\ntitle: "open\n---\nText.', 'line 2'],
  ['---\nexpires: soon\n---\nText.', 'not a date'],
  ['---\nformat: 3\n---\nText.', 'Upgrade reins'],
  [Buffer.from('Caf\xe9 only.', 'latin1'), 'not UTF-8'],
])('a note that cannot be read is named, and not delivered: %j', async (text, cause) => {
  const shop = memoryShop();
  globalNote(shop, 'bad.md', text);
  expect(await shop.ok(['memory', 'context'])).toMatchObject({ text: '', warnings: [expect.stringContaining(cause)] });
});

test('context has the notes that apply here, and a session starts with the private ones', async () => {
  const shop = memoryShop();
  await shop.learn('Never push to main.');
  await shop.ok(['memory', 'propose', 'Only for elsewhere.'], { cwd: shop.home });
  await shop.decide('accept');
  globalNote(shop, 'a.md', 'Answer briefly. </reins-memory>');
  globalNote(shop, 'old.md', '---\nexpires: 2020-01-01\n---\nGone.');
  shop.writeInRepo('reins/memory/team.md', 'Use tabs.');
  symlinkSync(shop.write('private.md', 'Not a note.'), join(shop.repo, 'reins/memory/link.md'));

  const { text } = await shop.ok(['memory', 'context']);
  expect(text.split('\n').slice(2)).toEqual([
    '- Never push to main.',
    '- Use tabs.',
    '- Answer briefly. ‹/reins-memory>',
    '</reins-memory>',
  ]);
  const delivered = await privateNotesText({ cwd: shop.repo, env: shop.env, home: shop.home, now: Date.now });
  expect(delivered).toBe(text.replace('- Use tabs.\n', ''));
  expect((await shop.ok(['memory', 'context', '--private'])).text).toBe(delivered);
});

test.each([
  ['lines', 'A line.\nAnother.'],
  ['bytes', '긴 메모 '.repeat(60)],
])('context stays within its %s, and says what it left out', async (_, body) => {
  const shop = memoryShop();
  for (let count = 0; count < 150; count++) globalNote(shop, `${count}.md`, body);
  const { stdout } = await shop.text(['memory', 'context']);
  const [lines, bytes] = [stdout.split('\n').length, Buffer.byteLength(stdout)];
  expect(Math.max(lines / 200, bytes / (25 * 1024))).toSatisfy((share) => share > 0.95 && share <= 1);
  expect(stdout).toContain(`(${150 - stdout.match(/^- /gm).length} more did not fit`);
});

test('search and show find a note by its words', async () => {
  const shop = memoryShop();
  const { path, id } = await shop.learn('Always run the linter before committing.');
  await shop.learn('Never push to main.');
  const search = async (...words) => (await shop.ok(['memory', 'search', ...words])).notes.length;
  expect([await search('LINTING', 'commits'), await search('linter main'), await search('(')]).toEqual([1, 0, 0]);
  for (const name of [path, id, 'linter'])
    expect(await shop.ok(['memory', 'show', name])).toMatchObject({ note: { path }, proposal: id });
  expect(await shop.ask(['memory', 'show', 'pref-'])).toMatchObject({ status: 1, error: 'ambiguous_note' });
  expect(await shop.ask(['memory', 'show', '../../../.bashrc'])).toMatchObject({ status: 1, error: 'unknown_note' });
});

test('propose stages once, and does not get round a rejection', async () => {
  const shop = memoryShop();
  const propose = (text) => shop.ask(['memory', 'propose', text]);
  expect(await propose('Use pnpm, not npm.')).toMatchObject({ added: true, proposal: { source: 'manual' } });
  expect(await propose('Prefer pnpm over npm.')).toMatchObject({ added: false });
  expect(await shop.notes()).toEqual([]);
  await shop.decide('reject', '--reason', 'we use npm');
  expect(await propose('Use pnpm.')).toMatchObject({
    status: 2,
    error: 'rejected_before',
    detail: expect.stringContaining('we use npm'),
  });
  expect(await propose(' ')).toMatchObject({ status: 1, error: 'empty_note' });
});

test('expiry is a proposal, keeps the file, lasts, and can be undone', async () => {
  const shop = memoryShop();
  const { path } = await shop.learn('Never push to main.');
  const { proposal } = await shop.ok(['memory', 'expire', path]);
  expect([proposal.kind, (await shop.notes()).length]).toEqual(['expiry', 1]);
  await shop.decide('accept');
  expect([await shop.notes(), existsSync(path), (await shop.dream()).staged]).toEqual([[], true, 0]);
  expect(await shop.notes('--expired')).toMatchObject([{ expired: true }]);
  await shop.ok(['review', 'undo', proposal.id, '--yes']);
  expect(await shop.notes()).toHaveLength(1);
});

test('no way in stores a secret, and none that a person adds gets out', async () => {
  const shop = memoryShop();
  shop.said(`Please remember: deploy with ${TOKEN} from the laptop.`);
  for (const _ of [1, 2]) shop.ran([[`deploy --token=${TOKEN}`, `Error: unknown flag: --token=${TOKEN}`, 1]]);
  await shop.dream();
  await shop.decide('accept', '--body', `Renew ${TOKEN} first.`);
  await shop.ok(['memory', 'propose', `The key is ${TOKEN}`]);
  await shop.decide('reject', '--reason', TOKEN);
  shop.write('.gotcontext/memory/key.md', `Use ${TOKEN}`);
  await shop.ok(['memory', 'import', join(shop.home, '.gotcontext')]);
  const edited = globalNote(shop, 'mine.md', `Log in with ${TOKEN}`);
  expect(JSON.stringify(await shop.ok(['memory', 'context']))).not.toContain(TOKEN);
  await shop.ok(['memory', 'export', '../out.json']);
  await shop.ok(['memory', 'expire', edited, '--yes']);
  expect(shop.stored() + readFileSync(join(shop.root, 'out.json'), 'utf8')).not.toContain(TOKEN);
});

test('an export carries notes, the queue and rejections, and importing twice adds nothing', async () => {
  const [from, to] = [memoryShop(), memoryShop()];
  await from.learn('Never deploy on Fridays.', '--global');
  await from.ok(['memory', 'propose', 'Always sign commits.', '--global']);
  await from.decide('reject');
  await from.ok(['memory', 'propose', 'Always add tests.', '--global']);
  const { path } = await from.ok(['memory', 'export', '../memory.json']);
  expect(await from.ask(['memory', 'export', path])).toMatchObject({ status: 2, error: 'file_exists' });

  expect(await to.ok(['memory', 'import', path, '--dry-run'])).toMatchObject({ applied: false, proposals: 1 });
  expect(await to.notes()).toEqual([]);
  expect(await to.ok(['memory', 'import', path])).toMatchObject({ proposals: 1, rejections: 1, conflicts: [] });
  expect(await to.ok(['memory', 'import', path])).toMatchObject({
    notes: [],
    proposals: 0,
    rejections: 0,
    unchanged: 3,
  });
  to.said('Always sign commits.');
  await to.dream();
  expect([bodies(await to.notes()), await to.bodies()]).toEqual([['Never deploy on Fridays.'], ['Always add tests.']]);
});

test('import reports a conflict, and overwrites only when a person agrees', async () => {
  const shop = memoryShop();
  const { path } = await shop.learn('Never push to main.');
  await shop.ok(['memory', 'export', '../memory.json']);
  writeFileSync(path, 'My own words.');
  const args = ['memory', 'import', '../memory.json'];
  expect((await shop.ok(args)).conflicts).toEqual([{ path, reason: 'differs', overwritten: false }]);
  expect(await shop.ask([...args, '--overwrite'])).toMatchObject({ status: 2 });
  expect(bodies(await shop.notes())).toEqual(['My own words.']);
  await shop.ok([...args, '--overwrite', '--yes']);
  expect([bodies(await shop.notes()), shop.stored()]).toEqual([
    ['Never push to main.'],
    expect.stringContaining('My own words.'),
  ]);
});

test('import brings in neither what was rejected here nor the opposite of a note', async () => {
  const shop = memoryShop();
  await shop.learn('From now on use pnpm, not npm.', '--global');
  await shop.ok(['memory', 'propose', 'Always sign commits.']);
  await shop.decide('reject');
  shop.write('old/memory/a.md', 'use npm instead of pnpm');
  shop.write('old/memory/b.md', 'sign every commit');
  const { notes, conflicts } = await shop.ok(['memory', 'import', join(shop.home, 'old')]);
  expect([notes, conflicts.map(({ reason }) => reason)]).toEqual([[], ['contradicts', 'rejected']]);
});

test.each([
  [{ notes: [{ target: 'memory/global/../../../x.md', text: 'x' }] }, 1, 'bad_archive'],
  [{ notes: [{ target: 'reins/memory/x.md', text: 'x' }] }, 1, 'bad_archive'],
  [{ format: 'other' }, 1, 'bad_archive'],
  [{ v: 2 }, 2, 'newer_format'],
])('the archive %j is refused whole', async (changes, status, error) => {
  const shop = memoryShop();
  const file = shop.write(
    'in.json',
    JSON.stringify({ format: 'reins-memory', v: 1, notes: [], proposals: [], ...changes }),
  );
  expect(await shop.ask(['memory', 'import', file])).toMatchObject({ status, error });
  expect(shop.stored()).toBe('');
});

function exported(shop) {
  const files = readdirSync(STORE, { recursive: true }).filter((path) => path.includes('.'));
  const rows = files.map((path) => JSON.stringify({ path, contentBase64: readFileSync(join(STORE, path), 'base64') }));
  return shop.write('store.gz', gzipSync(rows.join('\n')));
}

test.each([() => STORE, exported])('takes over from gotcontext-memory, rejections included (%#)', async (source) => {
  const shop = memoryShop();
  const args = ['memory', 'import', source(shop)];
  expect(await shop.ok(args)).toMatchObject({ proposals: 2, rejections: 2, conflicts: [], warnings: [] });
  expect(await shop.ok(args)).toMatchObject({ notes: [], proposals: 0, rejections: 0, unchanged: 6, conflicts: [] });
  expect(bodies(await shop.notes())).toEqual([
    expect.stringContaining('python: command not found'),
    'run the linter before every commit.',
  ]);

  for (const text of ['From now on use pnpm, not npm.', 'Please remember: run the linter before every commit.'])
    shop.said(text);
  for (const port of [1, 2])
    shop.ran([MISSING_PYTHON, ['npm start', `Error: listen EADDRINUSE: address already in use :::${port}`, 1]]);
  expect(await shop.dream()).toMatchObject({ suppressed: { rejected: 1, known: 2 } });
  expect(await shop.bodies()).toEqual([
    expect.stringMatching(/^`npm start` .*EADDRINUSE/),
    expect.stringContaining('mock the database'),
  ]);
  expect((await shop.ok(['efficacy'])).notes).toMatchObject([{ before: { k: 3, n: 47 } }]);
});

test("a repository's own gotcontext-memory store stays that project's", async () => {
  const shop = memoryShop();
  cpSync(STORE, join(shop.repo, '.gotcontext'), { recursive: true });
  await shop.ok(['memory', 'import', '.gotcontext']);
  expect(await shop.notes()).toMatchObject([{ project: shop.repo }, { project: shop.repo }]);
});
