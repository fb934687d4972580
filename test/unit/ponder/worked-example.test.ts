import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { add, change, edit, ponderBox, retract, unitAdd, unitEdit, voices } from '../../support/ponder.ts';

const SLUG = 'ui-2026-08-24';
const SCREENS = Array.from({ length: 11 }, (_, index) => `screen.s${index}`);
const INVITE = 'screen.invite.accept';
const MUSTS = [1, 2, 3, 4, 5, 6, 14];

const graded = (unit, more = {}) => ({
  unit,
  title: 'The state is a bare string',
  dimension: 'empty-states',
  score: 3,
  severity: 'should',
  confidence: 0.8,
  evidence: ['src/routes/page.tsx:1'],
  ...more,
});
const reword = (id) => edit(id, { recommendation: `Name the change for ${id}.` });

/** Twelve screens and four passes, up to where the last owes its deliberation. */
async function firstThreePasses() {
  const shop = ponderBox();
  shop.folder = join(shop.repo, '.ponder', SLUG);
  shop.put('src/routes/page.tsx', 'export default () => null;\n');
  expect((await shop.must(['start', 'the UI', ...'--lens ui --max-passes 6 --min-passes 2'.split(' ')])).session).toBe(
    SLUG,
  );

  await shop.must('predict --churn 0.9 --claim Seeding.');
  await shop.feed('units', [
    { version: 1, lens: 'ui', units: SCREENS.map((id) => ({ id, path: 'src/routes/page.tsx' })) },
  ]);
  const findings = Array.from({ length: 24 }, (_, index) =>
    graded(
      SCREENS[index % 11],
      MUSTS.includes(index + 1) ? { severity: 'must', confidence: index === 13 ? 0.4 : 0.8 } : {},
    ),
  );
  const { ids } = await shop.feed('grade', [{ version: 1, findings }]);
  expect([ids[0], ids.at(-1)]).toEqual(['f-0001', 'f-0024']);
  await shop.feed('deliberate', [voices()]);
  const first = await shop.revise([
    ...[0, 1].map((index) => add(graded(SCREENS[index], { dimension: 'motion' }))),
    ...['f-0001', 'f-0002', 'f-0003'].map(reword),
    ...['f-0020', 'f-0021'].map((id) => change(id, { score: 4 })),
    retract('f-0024'),
  ]);
  expect(first).toMatchObject({
    verdict: 'continue',
    rule: 2,
    metrics: { coverage: 1, novelty: null, churn: null, thrash: null, surprise: null, stall: 0, voices: 4 },
  });
  expect(first.metrics).toMatchObject({ confidenceFloor: 0.1429, deltas: { total: 8, seeded: 24 } });

  await shop.nextPass({ churn: 0.4 });
  await shop.feed('delta', [
    retract('f-0011'),
    retract('f-0019'),
    unitAdd({ id: INVITE, label: 'Accept invite', path: 'src/routes/page.tsx', meta: { route: '/invite/:token' } }),
    add(graded(SCREENS[2], { dimension: 'error-states', severity: 'must' })),
    ...[3, 4].map((index) => add(graded(SCREENS[index], { dimension: 'error-states' }))),
    ...['f-0007', 'f-0008', 'f-0010'].map(reword),
    change('f-0009', { severity: 'must', score: 2 }),
    change('f-0012', { score: 2 }),
  ]);
  const { stdout } = await shop.text('judge');
  const table = {
    coverage: '0.92',
    novelty: '0.12',
    churn: '0.42',
    thrash: '0.00',
    surprise: '0.02',
    stall: '0',
    confidenceFloor: '0.11',
    voices: '4/4',
    'delta voices': '4/4',
  };
  for (const [signal, value] of Object.entries(table))
    expect(stdout).toMatch(new RegExp(`^  ${signal} +${value} `, 'm'));
  expect(stdout).toMatch(/advice: blocked.*screen.invite.accept\n\nNEXT: decide - reins ponder decide continue /s);
  expect(await shop.decide('stop')).toMatchObject({ exit: 2, ungraded: [INVITE] });

  await shop.decide('continue');
  await shop.must('predict --churn 0.12 --claim Small.');
  const status = (await shop.text('status')).stdout;
  expect(status).toContain('0.92 - 11 of 12 screens graded');
  expect(status).toMatch(/^ {2}pass +3 of 6 .*\n {2}owes +deliberate$/m);
  expect(status).toContain('29 total · 26 open · 0 resolved · 0 deferred · 3 retracted');
  expect(status).toMatch(/signals p2 +novelty 0.12, churn 0.42/);
  await shop.feed('deliberate', [voices(undefined, 3)]);
  expect(
    await shop.revise([add(graded(INVITE)), unitEdit(INVITE, { label: 'Accept or decline invite' })]),
  ).toMatchObject({
    verdict: 'continue',
    metrics: { coverage: 1, novelty: 0.037, churn: 0.0741, voices: 4, deltaVoices: 2 },
  });
  return shop;
}

const LAST_DELTAS = [reword('f-0030'), change('f-0014', { confidence: 0.8 })];
const LAST_SIGNALS = {
  coverage: 1,
  novelty: 0,
  churn: 0.0741,
  thrash: 0,
  surprise: 0.0241,
  stall: 0,
  confidenceFloor: 0,
};

test('with full reviews, it converges once two quiet passes are both confident, is reported, and is applied', async () => {
  const shop = await firstThreePasses();
  // Pass 3 was quiet too, but it still held the shaky must that pass 4 settles.
  expect(await shop.pass(LAST_DELTAS, { churn: 0.05 })).toMatchObject({ verdict: 'continue', metrics: LAST_SIGNALS });
  expect(await shop.pass([])).toMatchObject({ verdict: 'stop', reason: 'converged', rule: 6 });
  expect(await shop.decide('stop')).toMatchObject({ status: 'converged', override: false, warnings: [] });
  expect((await shop.must('verify')).counts).toMatchObject({
    records: 48,
    passes: 5,
    units: { stored: 12 },
    findings: { stored: 30 },
  });

  await shop.must('report --out docs/ui-ponder.md');
  expect(shop.snapshot()).not.toHaveProperty(['report.md']);
  const report = readFileSync(join(shop.repo, 'docs/ui-ponder.md'), 'utf8');
  expect(report.match(/^## .*|^### Corrected.*/gm)).toEqual([
    ...['## Convergence', '## Overrides', '## Prediction vs reality', '## Coverage', '### Corrected screens'],
    ...['## Findings', '## Retracted', '## Deliberation', '## Ledger'],
  ]);
  expect(report).toContain('### Accept or decline invite');

  const before = shop.snapshot();
  expect((await shop.must('apply --dry-run --severity must,should')).count).toBe(27);
  expect(shop.snapshot()).toEqual(before);
  expect(await shop.must('apply')).toMatchObject({ count: 9, status: 'applied' });
  expect(shop.read('apply-plan.md').match(/^- \[ \]/gm)).toHaveLength(9);
  expect(shop.git(['status', '--short', '--untracked-files=all'])).not.toContain('.lock');
});

test('with two voices in pass 4, the same numbers do not converge, and a stop is an override', async () => {
  const shop = await firstThreePasses();
  expect(await shop.pass(LAST_DELTAS, { churn: 0.05, speakers: ['builder', 'empath'] })).toMatchObject({
    verdict: 'continue',
    reason: 'insufficient-perspectives',
    metrics: { ...LAST_SIGNALS, voices: 2, deltaVoices: 2 },
  });
  expect(await shop.decide('stop', 'A targeted re-check of one screen.')).toMatchObject({
    status: 'stopped',
    override: true,
    warnings: [expect.stringContaining('builder, empath')],
  });
  await shop.must('report');
  expect(shop.read('report.md')).toMatch(/## Overrides\n\n- Pass 4.*\n {2}> A targeted re-check of one screen\./);
});
