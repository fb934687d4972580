import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { change, finding, seeded } from '../../support/ponder.ts';

const COPY = 'passes/01/deltas.jsonl';
const replaceIn = (name, old, edited) => (shop) => shop.overwrite(name, shop.read(name).replace(old, edited));

const EDITS = [
  ['findings.json', replaceIn('findings.json', '"score": 2', '"score": 5')],
  ['units.json', replaceIn('units.json', 'Unit a', 'Unit z')],
  ["a pass's copy", replaceIn(COPY, '"score":2', '"score":5')],
  ['a copy for a pass to come', (shop) => shop.overwrite('passes/07/deltas.jsonl', shop.read(COPY))],
  ['a deleted file', (shop) => rmSync(join(shop.folder, 'findings.json'))],
  [
    'the ledger and its copy alike',
    (shop) => {
      for (const name of ['ledger.jsonl', COPY]) replaceIn(name, '"score":2', '"score":5')(shop);
    },
  ],
];

test.each(EDITS)('an edit is refused at the judgement: %s', async (_, edit) => {
  const shop = await seeded();
  await shop.feed('delta', []);
  edit(shop);
  expect(await shop.ask('judge')).toMatchObject({ exit: 2, error: 'unreconciled' });
});

test.each(EDITS.slice(0, 3))('a later batch does not hide an edit: %s', async (_, edit) => {
  const shop = await seeded();
  edit(shop);
  await shop.feed('delta', [change('f-0002', { score: 1 })]);
  expect(await shop.ask('judge')).toMatchObject({ exit: 2, error: 'unreconciled' });
});

test('units taken out of units.json open no gate, whatever "seal" an earlier release left in session.json', async () => {
  const shop = await seeded({ findings: [finding('a')] });
  shop.tamper('session.json', (session) => Object.assign(session, { seal: 'ledger:1f units:2e findings:3d 1:4c' }));
  await shop.revise();
  shop.tamper('units.json', ({ units }) => units.splice(1));
  expect(await shop.decide('stop')).toMatchObject({ exit: 2, error: 'unreconciled' });
  expect(await shop.ask('verify')).toMatchObject({ exit: 2, error: 'needs_repair' });
  await shop.must('verify --repair');
  expect(await shop.decide('stop')).toMatchObject({ exit: 2, error: 'coverage', ungraded: ['u.b', 'u.c'] });
});
