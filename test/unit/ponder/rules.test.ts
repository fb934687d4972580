import { describe, expect, test } from 'vitest';
import { inBatches } from '../../../src/ponder/rules/batching.ts';
import { reversalsOf } from '../../../src/ponder/rules/reversals.ts';
import { State } from '../../../src/ponder/rules/state.ts';
import { advise } from '../../../src/ponder/rules/verdict.ts';
import {
  add,
  change,
  edit,
  finding,
  ponderBox,
  retract,
  seeded,
  unit,
  unitAdd,
  unitDelete,
  unitEdit,
} from '../../support/ponder.ts';

const QUIET = { coverage: 1, novelty: 0, churn: 0.05, thrash: 0, surprise: 0, stall: 0, confidenceFloor: 0, voices: 4 };
const BUSY = { ...QUIET, churn: 0.3 };
const FIRST = { pass: 1, minPasses: 1, novelty: null, churn: null, thrash: null };
const serious = (severity) => [{ severity, description: 'It goes round in circles.' }];

test.each([
  ['an ungraded unit, even past the budget', { ungraded: ['u.a'], pass: 6, thrash: 1 }, QUIET, [], 'blocked coverage'],
  ['too few passes, even with thrash', { minPasses: 4, thrash: 1 }, QUIET, [], 'continue min-passes'],
  ['thrash, even past the budget', { thrash: 0.26, pass: 6 }, QUIET, [], 'escalate thrash'],
  ['thrash at its limit', { thrash: 0.25 }, QUIET, [], 'stop converged'],
  ['any shaky must', { confidenceFloor: 0.01 }, QUIET, [], 'continue low-confidence'],
  ['two voices', { voices: 2 }, QUIET, [], 'continue insufficient-perspectives'],
  ['three voices', { voices: 3 }, QUIET, [], 'stop converged'],
  ['doubt that has stalled', { confidenceFloor: 0.5, stall: 2 }, QUIET, [], 'escalate low-confidence'],
  ['doubt at the budget', { voices: 0, stall: 2, pass: 6 }, QUIET, [], 'stop budget'],
  ['two quiet passes, stalled and at the budget', { stall: 2, pass: 6 }, QUIET, serious(1), 'stop converged'],
  ['one quiet pass', {}, BUSY, [], 'continue default'],
  ['novelty at its limit', { novelty: 0.05 }, QUIET, [], 'continue default'],
  ['churn at its limit', { churn: 0.1 }, QUIET, [], 'continue default'],
  ['a stall after a thin review', { stall: 2 }, { ...QUIET, voices: 2 }, [], 'stop perseveration'],
  ['a stall after a shaky pass', { stall: 2 }, { ...QUIET, confidenceFloor: 0.2 }, [], 'stop perseveration'],
  ['the budget', { ...BUSY, pass: 6 }, BUSY, serious(1), 'stop budget'],
  ['a serious observation', BUSY, BUSY, serious(0.7), 'escalate oca-observations'],
  ['a mild observation', BUSY, BUSY, serious(0.69), 'continue default'],
  ['pass 1, whose nulls are not zeros', FIRST, undefined, [], 'continue default'],
  ['a quiet pass 2', { pass: 2 }, { ...QUIET, ...FIRST }, [], 'continue default'],
])('the advice on %s', (_, signals, previous, observations, expected) => {
  const base = { pass: 3, minPasses: 2, maxPasses: 6, ungraded: [], removedUngraded: [], shakyMustFindings: [] };
  const { verdict, reason } = advise({
    metrics: { ...base, newMustFindings: [], ...QUIET, ...signals },
    previous,
    noun: 'file',
    observations,
  });
  expect(`${verdict} ${reason}`).toBe(expected);
});

/** The reversals in the last of some passes of deltas, on three units that have one grade each. */
function reversalsInLast(passes) {
  const names = ['a', 'b', 'c'];
  const records = [
    { op: 'unit-seed', source: 'units', pass: 1, units: names.map((name) => ({ ...unit(name), meta: {} })) },
    ...names.map((name) => ({ ...add(finding(name)), source: 'grade', pass: 1 })),
    ...passes.flatMap((deltas, index) => deltas.map((delta) => ({ ...delta, source: 'delta', pass: index + 1 }))),
  ];
  const state = new State();
  for (const record of records) {
    if (record.op === 'add') record.target = state.nextId;
    state.apply(record);
  }
  return reversalsOf(records, state, passes.length);
}

describe('a reversal', () => {
  const NEW = add(finding('a', { dimension: 'maintainability' }));
  test.each([
    [
      'a grade put back to its seed',
      [[change('f-0001', { score: 4 })], [change('f-0001', { score: 2 })]],
      ['field-revert'],
    ],
    ['a grade moved on', [[change('f-0001', { score: 4 })], [change('f-0001', { score: 5 })]], []],
    ['a value repeated', [[], [change('f-0001', { score: 2 })]], []],
    ['there and back in one pass', [[], [change('f-0001', { score: 4 }), change('f-0001', { score: 2 })]], []],
    [
      'evidence put back',
      [[edit('f-0001', { evidence: ['src/a.js:3'] })], [edit('f-0001', { evidence: ['src/a.js:2-3'] })]],
      ['field-revert'],
    ],
    ['a retraction undone', [[retract('f-0001')], [change('f-0001', { status: 'open' })]], ['field-revert']],
    ['a label put back', [[unitEdit('u.a', { label: 'A' })], [unitEdit('u.a', { label: 'Unit a' })]], ['field-revert']],
    ['two keys of meta', [[unitEdit('u.a', { meta: { x: 1 } })], [unitEdit('u.a', { meta: { y: 1 } })]], []],
    ['meta put back', [1, 2, 1].map((x) => [unitEdit('u.a', { meta: { x } })]), ['field-revert']],
    ['retracted ground added again', [[retract('f-0001')], [add(finding('a'))]], ['re-add']],
    ['another dimension added', [[retract('f-0001')], [NEW]], []],
    ['a seed deleted', [[], [retract('f-0001')]], []],
    ['an add deleted two passes on', [[NEW], [], [retract('f-0004')]], ['killed-add']],
    ['an add deleted three passes on', [[NEW], [], [], [retract('f-0004')]], []],
  ])('%s', (_, passes, kinds) => {
    expect(reversalsInLast(passes).map(({ kind }) => kind)).toEqual(kinds);
  });

  test('is found in the stored ledger, and counts as thrash', async () => {
    const shop = await seeded();
    await shop.revise([change('f-0001', { score: 4 }), NEW]);
    const { metrics } = await shop.pass([change('f-0001', { score: 2 }), retract('f-0002')]);
    expect(metrics).toMatchObject({ reversals: [{ kind: 'field-revert' }], thrash: 0.5 });
    expect((await shop.pass([retract('f-0004')])).metrics).toMatchObject({
      reversals: [{ kind: 'killed-add' }],
      thrash: 1,
    });
    expect((await shop.pass([], { decision: 'escalate' })).metrics).toMatchObject({ reversals: [], thrash: 0 });
  });
});

test('a skipped deliberation has no voices and is reported, and the stall after it ends as stopped', async () => {
  const shop = await seeded();
  await shop.revise();
  await shop.decide('continue');
  await shop.must('predict --churn 0 --claim Still.');
  expect((await shop.ask('deliberate --skip')).exit).toBe(1);
  await shop.must('deliberate --skip --why NothingToArgue');
  expect((await shop.revise()).metrics).toMatchObject({ voices: 0, deliberationSkipped: true, stall: 1 });
  expect(await shop.pass()).toMatchObject({ reason: 'perseveration', metrics: { stall: 2 } });
  expect(await shop.decide('stop')).toMatchObject({ status: 'stopped', override: false });
  await shop.must('report');
  expect(shop.read('report.md')).toMatch(/stopped \(perseveration\).*skipped\.\n\n> NothingToArgue/s);
});

describe('a phantom', () => {
  const phantom = unitDelete('u.x', { phantom: true });
  async function withUnit(path) {
    const shop = ponderBox();
    await shop.seed({ units: [unit('a'), { id: 'u.x', path }], findings: [finding('a')] });
    return shop;
  }

  test.each([
    ['whose one path is missing', 'src/gone.js', [], 'verified-missing', /nothing is at/],
    ['that was first deleted ungraded', 'src/gone.js', [unitDelete('u.x')], 'verified-missing', /nothing is at/],
    ['with no path', null, [], 'unverified', /had no path/],
    [
      'whose path was edited',
      'src/gone.js',
      [unitEdit('u.x', { path: 'src/lost.js' })],
      'unverified',
      /path was edited/,
    ],
  ])('%s leaves the denominator, on the record', async (_, path, earlier, verification, words) => {
    const shop = await withUnit(path);
    const { metrics } = await shop.revise([...earlier, phantom]);
    expect(metrics).toMatchObject({ coverage: 1, phantoms: [{ id: 'u.x', verification }] });
    await shop.must('report');
    expect(shop.read('report.md').split('### Phantom units')[1]).toMatch(words);
  });

  test.each([
    ['moved away', 'src/b.js', [unitEdit('u.x', { path: 'src/gone.js' })]],
    ['cleared', 'src/b.js', [unitEdit('u.x', { path: null })]],
    ['shed by deleting and adding', 'src/b.js', [unitDelete('u.x'), unitAdd({ id: 'u.x', path: 'src/gone.js' })]],
    ['a folder', 'src', []],
    ['written with lines', 'src/b.js:1-2', []],
    ['written with backslashes', 'src\\b.js', []],
  ])('is refused if a real path was %s, in this batch or an earlier pass', async (_, path, earlier) => {
    const shop = await withUnit(path);
    expect((await shop.send('delta', [...earlier, phantom])).detail).toContain('has carried exists');
    await shop.revise(earlier);
    await shop.nextPass();
    expect((await shop.send('delta', [phantom])).detail).toContain('has carried exists');
  });
});

test('a retracted finding still counts as a look, and a moved one cannot grade two units', async () => {
  const shop = await seeded({ findings: [finding('a'), finding('b')] });
  const cheat = await shop.send('delta', [unitDelete('u.a'), edit('f-0001', { unit: 'u.c' })]);
  expect(cheat.detail).toContain('cannot leave a unit');
  const { ungraded } = await shop.revise([retract('f-0002'), unitDelete('u.b'), edit('f-0001', { unit: 'u.c' })]);
  expect(ungraded).toEqual(['u.a']);
  expect(shop.stored('units.json').units[1]).toMatchObject({ removalKind: 'appraised', removedInPass: 1 });
});

test('batches keep every unit in order, and hold 8 to 12 wherever that is possible', () => {
  for (let count = 0; count < 250; count++) {
    const items = Array.from({ length: count }, (_, index) => index);
    const batches = inBatches(items);
    expect(batches.flat()).toEqual(items);
    const least = count < 8 || (count > 12 && count < 16) ? 1 : 8;
    expect(batches.filter(({ length }) => length < least || length > 12)).toEqual([]);
  }
});
