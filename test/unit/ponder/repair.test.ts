import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { add, change, finding, retract, seeded, unitEdit } from '../../support/ponder.ts';

const DELTAS = [
  add(finding('a', { title: '读取 a value' })),
  change('f-0001', { score: 1 }),
  unitEdit('u.b', { label: 'Bee' }),
];
const COPY = 'passes/01/deltas.jsonl';

/** An audit after a batch, with its files as they were before and after. */
async function afterBatch() {
  const shop = await seeded();
  const before = shop.snapshot();
  await shop.feed('delta', DELTAS);
  const editLines = (name, alter) =>
    shop.overwrite(name, `${alter(shop.read(name).trimEnd().split('\n')).join('\n')}\n`);
  return { ...shop, editLines, before, after: shop.snapshot() };
}

test.each([
  ['a finding that the state file lacks', (shop) => shop.tamper('findings.json', ({ findings }) => findings.pop())],
  ['a unit that the state file lacks', (shop) => shop.tamper('units.json', ({ units }) => units.shift())],
  ['a field that is behind', (shop) => shop.overwrite('units.json', shop.before['units.json'])],
  [
    'a label edited by hand',
    (shop) => shop.tamper('units.json', ({ units }) => Object.assign(units[0], { label: 'x' })),
  ],
  [
    'a forged removal',
    (shop) => shop.tamper('units.json', ({ units }) => Object.assign(units[0], { removalKind: 'phantom' })),
  ],
  ['a missing state file', (shop) => rmSync(join(shop.folder, 'findings.json'))],
  ['a copy that is a strict prefix', (shop) => shop.overwrite(COPY, shop.before[COPY])],
  ['a copy that ends within a line', (shop) => shop.overwrite(COPY, shop.read(COPY).slice(0, -20))],
  ['a missing copy', (shop) => rmSync(join(shop.folder, COPY))],
  ['a phase that is behind', (shop) => shop.overwrite('session.json', shop.before['session.json'])],
])('%s is rebuilt byte for byte', async (_, damage) => {
  const shop = await afterBatch();
  damage(shop);
  const damaged = shop.snapshot();
  expect(await shop.ask('verify')).toMatchObject({
    exit: 2,
    unrepairable: [],
    next: { command: expect.stringContaining('--repair') },
  });
  expect(shop.snapshot()).toEqual(damaged);
  expect(await shop.must('verify --repair')).toMatchObject({ repaired: true, rebuilt: [expect.any(String)] });
  expect(shop.snapshot()).toEqual(shop.after);
});

const forged = (line) => line.replace('"score":1', '"score":5');

test.each([
  [
    'a finding that no record created',
    (shop) => shop.tamper('findings.json', ({ findings }) => findings.push({ ...findings[0], id: 'f-0099' })),
    /no ledger record created "f-0099"/,
  ],
  [
    'a unit that no record created',
    (shop) => shop.tamper('units.json', ({ units }) => units.push({ id: 'u.z' })),
    /no ledger record created "u.z"/,
  ],
  [
    'a duplicated entry',
    (shop) => shop.tamper('findings.json', ({ findings }) => findings.push(findings[0])),
    /more than once/,
  ],
  [
    'an entry with no id',
    (shop) => shop.tamper('units.json', ({ units }) => units.push({ label: 'x' })),
    /entry 4 has no id/,
  ],
  [
    'a copy with a record more',
    (shop) => shop.editLines(COPY, (lines) => [...lines, lines.at(-1)]),
    /record 8 is not in the ledger/,
  ],
  [
    'a copy with another record',
    (shop) => shop.editLines(COPY, (lines) => lines.map(forged)),
    /record 6 is not the ledger's/,
  ],
  [
    'a forged ledger record',
    (shop) => shop.editLines('ledger.jsonl', (lines) => lines.map(forged)),
    /record 6 is not the ledger's/,
  ],
  [
    'a ledger line that is not JSON',
    (shop) => shop.editLines('ledger.jsonl', (lines) => lines.with(1, '{"op":')),
    /line 2 is not a JSON object/,
  ],
  [
    'a ledger record of no finding',
    (shop) => shop.editLines('ledger.jsonl', (lines) => lines.with(5, lines[5].replace('f-0001', 'f-0077'))),
    /line 6: unknown finding/,
  ],
  [
    'a reordered ledger',
    (shop) => shop.editLines('ledger.jsonl', (lines) => [...lines.slice(0, 5), lines[6], lines[5]]),
    /out of order/,
  ],
  [
    'a repeated batch',
    (shop) => shop.editLines('ledger.jsonl', (lines) => [...lines, ...lines.slice(4)]),
    /line 8: .*repeated/,
  ],
  [
    'a ledger without its last record',
    (shop) => shop.editLines('ledger.jsonl', (lines) => lines.slice(0, -1)),
    /once whole/,
  ],
  [
    'a finished batch cut within a line',
    (shop) => shop.overwrite('ledger.jsonl', shop.read('ledger.jsonl').slice(0, -20)),
    /once whole/,
  ],
  ['an empty ledger', (shop) => shop.overwrite('ledger.jsonl', ''), /no ledger record created/],
])('%s is refused, and nothing is written', async (_, damage, cause) => {
  const shop = await afterBatch();
  damage(shop);
  const damaged = shop.snapshot();
  expect(await shop.ask('verify --repair')).toMatchObject({
    exit: 2,
    error: 'unrepairable',
    repaired: false,
    detail: expect.stringMatching(cause),
  });
  expect((await shop.ask('judge')).exit).toBe(2);
  expect(shop.snapshot()).toEqual(damaged);
  await shop.must('abort --why Damaged.');
});

test('a last batch that is cut at any of many bytes is dropped, and can be sent again', async () => {
  const shop = await afterBatch();
  const whole = Buffer.from(shop.after['ledger.jsonl']);
  const start = Buffer.byteLength(shop.before['ledger.jsonl']);
  const lineEnd = whole.indexOf('\n', start);
  for (const cut of [start + 1, whole.indexOf('读') + 1, lineEnd, lineEnd + 1, lineEnd + 2, whole.length - 2]) {
    for (const [name, content] of Object.entries(shop.before)) shop.overwrite(name, content);
    shop.overwrite('ledger.jsonl', whole.subarray(0, cut));
    expect((await shop.must('status')).next.command).toContain('verify --repair');
    expect(await shop.send('delta', DELTAS)).toMatchObject({ exit: 2, error: 'needs_repair' });
    await shop.must('verify --repair');
    expect(shop.snapshot()).toMatchObject(shop.before);
    expect((await shop.feed('delta', DELTAS)).added).toEqual(['f-0004']);
    await shop.must('verify');
  }
});

test('a torn last batch does not excuse damage before it', async () => {
  const shop = await afterBatch();
  for (const [name, content] of Object.entries(shop.before)) shop.overwrite(name, content);
  shop.overwrite('ledger.jsonl', shop.after['ledger.jsonl'].replace('"op":"add"', '"op":add"').slice(0, -20));
  expect(await shop.ask('verify --repair')).toMatchObject({ exit: 2, error: 'unrepairable', ledgerSkipped: 1 });
});

test('a batch neither hides nor destroys an edit made by hand', async () => {
  const shop = await seeded();
  shop.tamper('findings.json', ({ findings }) => Object.assign(findings[1], { severity: 'note' }));
  await shop.feed('delta', [retract('f-0001')]);
  expect((await shop.ask('verify')).divergences).toMatchObject([{ id: 'f-0002', field: 'severity' }]);
});

test('files that an editor or Git saved with CRLF and a BOM still reconcile and take a batch', async () => {
  const shop = await seeded();
  for (const [name, content] of Object.entries(shop.snapshot()))
    if (content) shop.overwrite(name, `\ufeff${content.trimEnd().replaceAll('\n', '\r\n')}`);
  expect((await shop.revise(DELTAS)).metrics.findings.total).toBe(4);
});

test.each([
  ['session.json', (text) => text.replace('"version": 1', '"version": 2')],
  ['findings.json', (text) => text.replace('"version": 1', '"version": 2')],
  ['ledger.jsonl', (text) => text.replace('"v":1', '"v":2')],
])('a newer %s is refused by name', async (name, alter) => {
  const shop = await seeded();
  shop.overwrite(name, alter(shop.read(name)));
  expect(await shop.ask('verify --repair --session audit')).toMatchObject({
    exit: 2,
    error: 'newer_format',
    detail: expect.stringContaining(name),
  });
});

test("another engine's audit is named and left alone", async () => {
  const shop = await seeded();
  shop.overwrite('session.json', '{"version":1,"slug":"audit","status":"open","phase":"judge"}');
  const before = shop.snapshot();
  for (const line of ['status', 'verify --repair --session audit', 'abort --why x'])
    expect(await shop.ask(line)).toMatchObject({
      exit: 2,
      detail: expect.stringMatching(/audit.*another Ponder engine/),
    });
  expect((await shop.must('list')).unreadable).toMatchObject([{ slug: 'audit' }]);
  expect(shop.snapshot()).toEqual(before);
});

test.each(['.lock', 'oca.log', 'rubric.md', 'passes/01/deltas.jsonl'])(
  'a cloned audit whose %s is a link is refused',
  async (name) => {
    const shop = await seeded();
    const notes = shop.write('notes.txt', 'Private notes, long enough not to pass for an empty database.\n');
    rmSync(join(shop.folder, name), { force: true });
    symlinkSync(notes, join(shop.folder, name));
    for (const line of ['report', 'lens --session audit'])
      expect(await shop.ask(line)).toMatchObject({ exit: 2, detail: expect.stringContaining('symbolic link') });
    expect(readFileSync(notes, 'utf8')).toContain('Private notes');
  },
);

test('a cloned audit cannot name a project elsewhere', async () => {
  const shop = await seeded();
  shop.tamper('session.json', (session) => Object.assign(session, { store: 'home', project: shop.home }));
  expect((await shop.must('status --session audit')).project).toBe(shop.repo);
});
