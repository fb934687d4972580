import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  add,
  edit,
  finding,
  ponderBox,
  retract,
  seeded,
  unit,
  unitAdd,
  unitDelete,
  unitEdit,
  voices,
} from '../../support/ponder.ts';

/** A refusal has its exit code and its cause, changes nothing, and still says what is owed. */
async function expectRefusal(shop, attempt, exit, cause, owed, label?) {
  const before = shop.snapshot();
  expect(await attempt(), label).toMatchObject({
    ok: false,
    exit,
    code: exit,
    detail: expect.stringMatching(cause),
    next: { phase: owed },
  });
  expect(shop.snapshot(), label).toEqual(before);
}

test('a repeated phase is exit 2, with the error on stderr and NEXT on stdout', async () => {
  const shop = await seeded();
  await shop.revise();
  await expectRefusal(shop, () => shop.ask('judge'), 2, /out of order.*satisfies judge.*owes decide/, 'decide');
  expect(await shop.text('judge')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('out of order'),
    stdout: expect.stringMatching(/^\nNEXT: decide - reins ponder decide continue .*--session audit/),
  });
});

test('a stop below full coverage is exit 2, whatever the stored judgement says', async () => {
  const shop = await seeded({ flags: '--min-passes 1', findings: [finding('a'), finding('b')] });
  await shop.revise();
  shop.tamper('passes/01/metrics.json', (metrics) => Object.assign(metrics, { coverage: 1, ungraded: [] }));
  shop.tamper('passes/01/verdict.json', (verdict) => Object.assign(verdict, { verdict: 'stop', reason: 'converged' }));
  shop.tamper('session.json', (session) => Object.assign(session.tally, { coverage: 1, graded: 3 }));
  await expectRefusal(shop, () => shop.decide('stop'), 2, /cannot stop: coverage is 0.67, not 1.0.*u\.c/s, 'decide');
  expect(await shop.decide('escalate')).toMatchObject({ exit: 0, warnings: [expect.stringContaining('Coverage')] });
});

test('apply on an open audit is exit 2, unless it is a dry run', async () => {
  const shop = await seeded();
  await expectRefusal(shop, () => shop.ask('apply'), 2, /still open on pass 1 \(revise\)/, 'revise');
  expect((await shop.must('apply --dry-run --severity should')).count).toBe(3);
});

test.each(['apply', 'apply --dry-run'])('%s on an aborted audit is exit 2', async (line) => {
  const shop = await seeded();
  await shop.must('abort --why Rewritten.');
  await expectRefusal(shop, () => shop.ask(line), 2, /was aborted/, 'done');
});

test('a decision without its metrics is exit 2, and judging again cures it', async () => {
  const shop = await seeded();
  await shop.revise();
  rmSync(join(shop.folder, 'passes/01/metrics.json'));
  await expectRefusal(shop, () => shop.decide('continue'), 2, /pass 1 has not been judged/, 'judge');
  await shop.must('judge');
  expect((await shop.decide('continue')).exit).toBe(0);
});

const phantom = (id) => unitDelete(id, { phantom: true });

const BAD_BATCHES = [
  ['no why', [retract('f-0001'), { ...retract('f-0002'), why: ' ' }], /1 problem.*nothing was applied.*line 2: "why"/s],
  ['no perspective', [{ ...retract('f-0001'), perspective: undefined }], /line 1: "perspective" is missing/],
  ['an unknown op', [{ ...retract('f-0001'), op: 'erase' }], /"op" must be one of/],
  ['an add above its unit-add', [add(finding('d')), unitAdd(unit('d'))], /line 1: .*unknown unit "u.d".*unit-add/],
  [
    'a phantom that exists',
    [unitAdd({ id: 'u.d', path: 'src/a.js' }), phantom('u.d')],
    /line 2: .*claimed phantom.*exists: \/.*src\/a.js.*unit-add in pass 1/,
  ],
  ['a phantom that is graded', [phantom('u.a')], /carries a finding/],
  ['a phantom that is no boolean', [unitDelete('u.a', { phantom: 'yes' })], /true or false/],
  ['phantom on another op', [{ ...retract('f-0001'), phantom: true }], /belongs on a unit-delete/],
  ['a new id', [unitEdit('u.a', { id: 'u.z' })], /may never set "id"/],
  [
    'an unknown unit field',
    [unitEdit('u.a', { note: 'x' })],
    /"note" is not a settable unit field \(label, path, kind, meta\)/,
  ],
  ['an empty set', [unitEdit('u.a', {})], /"set" must be an object/],
  ['an empty label', [unitEdit('u.a', { label: '' })], /"label" must be/],
  [
    'an edit of a removed unit',
    [unitDelete('u.a'), unitEdit('u.a', { label: 'x' })],
    /line 2: unit "u.a" was removed in pass 1/,
  ],
  ['a second removal', [unitDelete('u.a'), unitDelete('u.a')], /line 2: .*removed in pass 1 already/],
  ['a unit that is there', [unitAdd(unit('a'))], /already in the inventory/],
  ['an unknown finding', [edit('f-0009', { title: 'x' })], /unknown finding "f-0009"/],
  [
    'a dimension of another lens',
    [add(finding('a', { dimension: 'motion' }))],
    /"dimension" must be one of correctness/,
  ],
  [
    'several faults',
    [edit('f-0001', { score: 9 }), retract('f-0002'), retract('f-0002')],
    /2 problems.*line 1: "score".*line 3: /s,
  ],
];

test('each kind of bad delta batch is exit 1', async () => {
  const shop = await seeded();
  for (const [name, deltas, cause] of BAD_BATCHES)
    await expectRefusal(shop, () => shop.send('delta', deltas), 1, cause, 'revise', `a batch with ${name}`);
});

test('a phantom under a guessed root is exit 1, unless it never had a path', async () => {
  const shop = ponderBox();
  rmSync(join(shop.repo, '.git'), { recursive: true });
  await shop.seed({ units: [unit('a'), unit('gone'), { id: 'u.idea' }], findings: [finding('a')] });
  const deltas = [unitEdit('u.gone', { path: 'src/other.js' }), phantom('u.gone')];
  await expectRefusal(shop, () => shop.send('delta', deltas), 1, /none of its 2 paths.*guessed.*--project/, 'revise');
  expect((await shop.feed('delta', [phantom('u.idea')])).phantoms).toMatchObject([{ verification: 'unverified' }]);
});

test('judge, decide, report and apply refuse an audit that does not reconcile', async () => {
  const shop = await seeded();
  await shop.feed('delta', []);
  const honest = shop.read('findings.json');
  const forge = () =>
    shop.tamper('findings.json', ({ findings }) => Object.assign(findings[0], { status: 'resolved', score: 5 }));
  const cause = /does not reconcile with its ledger - 2 divergences/;
  forge();
  for (const line of ['judge', 'report', 'apply --dry-run'])
    await expectRefusal(shop, () => shop.ask(line), 2, cause, 'verify');
  shop.overwrite('findings.json', honest);
  await shop.must('judge');
  forge();
  await expectRefusal(shop, () => shop.decide('continue'), 2, cause, 'verify');
  expect((await shop.must('doctor')).problems).toEqual([
    expect.stringContaining('reins ponder verify --session audit'),
  ]);
  await shop.must('status');
});

test('churn outside 0 to 1 is exit 1, and both ends are legal', async () => {
  for (const legal of ['0', '1.0']) {
    const shop = ponderBox();
    await shop.must('start modules --lens code --slug audit');
    await expectRefusal(
      shop,
      () => shop.ask('predict --churn 1.2 --claim x'),
      1,
      /--churn must be between 0 and 1 \(got 1.2\)/,
      'predict',
    );
    for (const line of ['--churn -0.1 --claim x', '--churn many --claim x', '--churn 0.5'])
      await expectRefusal(shop, () => shop.ask(`predict ${line}`), 1, /--c/, 'predict');
    expect((await shop.must(`predict --churn ${legal} --claim x`)).churn).toBe(Number(legal));
  }
});

test('a thin reason is exit 1 for an override, and enough otherwise', async () => {
  const shop = await seeded();
  await shop.revise();
  await expectRefusal(shop, () => shop.decide('stop', 'done'), 1, /at least 12 characters \(got 4\)/, 'decide');
  await expectRefusal(shop, () => shop.ask('decide continue'), 1, /--why is missing/, 'decide');
  expect((await shop.decide('continue', 'more')).exit).toBe(0);
});

test('a slug that is taken is exit 1, and a derived one gets a number', async () => {
  const shop = await seeded();
  await expectRefusal(
    shop,
    () => shop.ask('start x --lens ui --slug audit'),
    1,
    /"audit" already exists at /,
    'revise',
  );
  const start = async () => (await shop.must(['start', 'our error handling', '--lens', 'code'])).session;
  expect([await start(), await start()]).toEqual(['error-handling-2026-08-24', 'error-handling-2026-08-24-2']);
  expect(await shop.ask('start x --lens ui --slug ../out')).toMatchObject({ exit: 1, error: 'bad_slug' });
});

test.each([
  ['cut short', `${JSON.stringify(retract('f-0001'))}\n{"op":"del`, /deltas.jsonl line 2 is not valid JSON/],
  ['fenced', `\`\`\`json\n${JSON.stringify(retract('f-0001'))}\n\`\`\`\n`, /deltas.jsonl line 1 is not valid JSON/],
])('a line that is %s is exit 1', async (_, content, cause) => {
  const shop = await seeded();
  shop.put('deltas.jsonl', content);
  await expectRefusal(shop, () => shop.ask('delta --file deltas.jsonl'), 1, cause, 'revise');
});

test('with nothing remembered, start has no prior pondering', async () => {
  const { stdout, exitCode } = await ponderBox().text('start modules --lens code');
  expect(exitCode).toBe(0);
  expect(stdout).not.toContain('Prior pondering');
});

test('deleting an ungraded unit succeeds, and coverage does not move', async () => {
  const shop = await seeded({ findings: [finding('a'), finding('b')] });
  expect(await shop.revise([unitDelete('u.c')])).toMatchObject({
    verdict: 'blocked',
    ungraded: ['u.c'],
    metrics: { coverage: 0.6667, removedUngraded: ['u.c'] },
  });
});

test('every command of the loop is refused in every phase but its own', async () => {
  const shop = ponderBox();
  await shop.must('start modules --lens code --slug audit');
  const steps = {
    predict: () => shop.ask('predict --churn 0.5 --claim x'),
    survey: () => shop.send('units', [unit('a')]),
    appraise: () => shop.send('grade', [finding('a')]),
    deliberate: () => shop.send('deliberate', [voices(undefined, shop.stored('session.json').pass)]),
    revise: () => shop.send('delta', []),
    judge: () => shop.ask('judge'),
    decide: () => shop.decide('continue'),
  };
  for (const owed of [...Object.keys(steps), 'predict', 'deliberate', 'revise', 'judge', 'decide']) {
    for (const [phase, step] of Object.entries(steps))
      if (phase !== owed) await expectRefusal(shop, step, 2, /out of order/, owed);
    expect((await steps[owed]()).exit).toBe(0);
  }
  await shop.must('abort --why Enough.');
  for (const step of Object.values(steps)) await expectRefusal(shop, step, 2, /is aborted/, 'done');
});
