import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Audit } from '../../../src/ponder/store/audit.ts';
import { isSealed, sealOf } from '../../../src/ponder/store/seal.ts';
import { add, change, finding, jsonLines, ponderBox, seeded } from '../../support/ponder.ts';

const COPY = 'passes/01/deltas.jsonl';
const auditOf = (shop) => new Audit(shop.folder, false);
const replaceIn = (name, old, edited) => (shop) => shop.overwrite(name, shop.read(name).replace(old, edited));

test('an audit stays sealed through its passes', async () => {
  const shop = await seeded();
  await shop.revise([change('f-0001', { score: 1 })]);
  await shop.nextPass();
  expect(isSealed(auditOf(shop))).toBe(true);
  await shop.revise([add(finding('b'))]);
  expect(isSealed(auditOf(shop))).toBe(true);
});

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

test.each(EDITS)('an edit that keeps the size is refused at the judgement: %s', async (_, edit) => {
  const shop = await seeded();
  await shop.feed('delta', []);
  edit(shop);
  expect(await shop.ask('judge')).toMatchObject({ exit: 2, error: 'unreconciled' });
});

test.each(EDITS.slice(0, 3))('a later batch does not seal an edit in: %s', async (_, edit) => {
  const shop = await seeded();
  edit(shop);
  await shop.feed('delta', [change('f-0002', { score: 1 })]);
  expect(await shop.ask('judge')).toMatchObject({ exit: 2, error: 'unreconciled' });
});

test('a forged seal opens no gate, and verify sees through it', async () => {
  const shop = await seeded({ findings: [finding('a')] });
  await shop.revise();
  shop.tamper('units.json', ({ units }) => units.splice(1));
  shop.tamper('session.json', (session) => Object.assign(session, { seal: sealOf(auditOf(shop)) }));
  expect(await shop.decide('stop')).toMatchObject({ exit: 2, error: 'coverage', ungraded: ['u.b', 'u.c'] });
  expect(await shop.ask('verify')).toMatchObject({ exit: 2, error: 'needs_repair' });
});

test('an audit without a seal goes on to the same files', async () => {
  const [sealed, unsealed] = [await seeded(), await seeded()];
  unsealed.tamper('session.json', (session) => delete session.seal);
  for (const shop of [sealed, unsealed]) await shop.revise([add(finding('b')), change('f-0001', { score: 1 })]);
  const { 'session.json': _, ...files } = sealed.snapshot();
  expect(unsealed.snapshot()).toMatchObject(files);
});

test('without WebAssembly, a batch is still redacted, checked and judged', async () => {
  const shop = ponderBox();
  await shop.seed();
  const token = ['ghp', 'Zq7Lm2Xv9Rt4Kw8Bn3Hc6Jd1Fs5Gp0YaQe7U'].join('_');
  shop.put('deltas.jsonl', jsonLines([add(finding('a', { detail: `It logs ${token}.` }))]));
  const env = { NODE_OPTIONS: '--jitless' };
  expect(await shop.start(['ponder', 'delta', '--file', 'deltas.jsonl'], { env })).toMatchObject({ applied: 1 });
  expect(await shop.start(['ponder', 'judge'], { env })).toMatchObject({ verdict: 'continue' });
  const { findings } = shop.stored('findings.json');
  expect(findings[3].detail).toBe('It logs [redacted github-token].');
  expect(findings[3].evidenceCheck.anchors[0].hash).toBe(findings[0].evidenceCheck.anchors[0].hash);
});
