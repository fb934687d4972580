import { expect, test } from 'vitest';
import { add, finding, ponderBox, retract, seeded, sourceOf, unit, VOICES, voices } from '../../support/ponder.ts';

const quiet = (pass, more = {}) => ({
  churn: 0,
  claim: 'Nothing.',
  deliberation: voices(VOICES, pass),
  deltas: [],
  ...more,
});

async function inPassTwo(options) {
  const shop = await seeded(options);
  await shop.feed('pass', [{ deltas: [] }]);
  return shop;
}

test('three calls take an audit to convergence', async () => {
  const shop = ponderBox();
  shop.put('src/a.js', sourceOf('a'));
  await shop.must('start modules --lens code --slug audit --strict-evidence');
  const first = quiet(1, { units: [unit('a')], findings: [finding('a')] });
  expect(await shop.send('pass', [{ ...first, findings: [finding('a', { quote: 'invented' })] }])).toMatchObject({
    detail: expect.stringContaining('The steps before appraise are recorded.'),
    next: { phase: 'appraise' },
  });
  expect(await shop.feed('pass', [first])).toMatchObject({ pass: 1, decide: { decision: 'continue' } });
  expect(await shop.feed('pass', [quiet(2)])).toMatchObject({
    status: 'open',
    judge: { metrics: { churn: 0, voices: 4 } },
  });
  const { stdout } = await shop.text('pass --stdin', { input: JSON.stringify(quiet(3)) });
  expect(stdout).toMatch(/0 deltas applied.*advice: stop.*The session is converged.*NEXT: done - reins ponder report/s);
  await shop.must('verify');
  expect((await shop.send('pass', [quiet(4)])).error).toBe('session_closed');
});

test('a faulty pass records nothing', async () => {
  const shop = await inPassTwo({ flags: '--strict-evidence' });
  const before = shop.snapshot();
  for (const [more, said] of [
    [{ deltas: [add(finding('a', { quote: 'invented' }))] }, '--strict-evidence refuses'],
    [{ deltas: [retract('f-0099')] }, 'unknown finding'],
    [{ deltas: undefined }, '"deltas"'],
    [{ churn: 2 }, '"churn"'],
    [{ deliberation: {} }, 'No perspective speaks'],
    [{ decison: 'continue' }, '"decison" is not one of'],
    [{ decision: 'stop' }, '"why"'],
    [{ findings: [finding('a')] }, 'arrive as deltas'],
    [{ deliberation: voices() }, 'skeptic repeats an argument of pass 1'],
  ])
    expect(await shop.send('pass', [quiet(2, more)])).toMatchObject({ exit: 1, detail: expect.stringContaining(said) });
  expect(shop.snapshot()).toEqual(before);
});

test('a pass cannot stop with a unit ungraded, or override the advice without a reason', async () => {
  const gap = await inPassTwo({ findings: [finding('a')] });
  const stop = quiet(2, { decision: 'stop', why: 'Enough.' });
  expect(await gap.send('pass', [stop])).toMatchObject({ error: 'coverage', next: { phase: 'decide' } });
  expect((await gap.send('pass', [quiet(2)])).error).toBe('out_of_order');
  expect((await (await inPassTwo()).send('pass', [stop])).error).toBe('thin_override');
});

test('an argument of any earlier pass is refused, in any case or spacing and from any voice', async () => {
  const shop = await inPassTwo();
  await shop.feed('pass', [quiet(2)]);
  await shop.must('predict --churn 0 --claim Nothing.');
  const borrowed = { ...voices(VOICES, 3), empath: 'the SKEPTIC  reread the set!' };
  expect(await shop.send('deliberate', [borrowed])).toMatchObject({ error: 'repeated_argument', repeated: ['empath'] });
  await shop.feed('deliberate', [voices(VOICES, 3)]);
});

test('apply counts what it left out, and a finding of a closed audit can be resolved and reopened', async () => {
  const findings = [finding('a', { severity: 'must' }), finding('b'), finding('c', { severity: 'could' })];
  const shop = await seeded({ findings });
  expect((await shop.ask('resolve f-0001')).error).toBe('session_open');
  await shop.feed('pass', [{ deltas: [], decision: 'stop', why: 'One pass is enough here.' }]);
  expect((await shop.text('apply')).stdout).toContain(
    'left out: 1 should and 1 could. To include them, use --severity could.',
  );

  const before = shop.snapshot();
  expect((await shop.ask('resolve f-0001 f-0009')).error).toBe('unknown_finding');
  expect(shop.snapshot()).toEqual(before);
  shop.put('src/a.js', 'export const a = 1;\n');
  expect(await shop.must('resolve f-0001 f-0002')).toMatchObject({
    remaining: [],
    warnings: [expect.stringContaining('code of f-0002 is as it was')],
  });
  expect((await shop.must('resolve f-0002 --as open')).remaining).toEqual(['f-0002']);
  expect(await shop.must('apply --dry-run --severity should')).toMatchObject({ count: 1, status: 'applied' });
  expect(shop.stored('session.json').tally).toMatchObject({ open: 2, openMust: 0 });
  await shop.must('verify');

  // As if it had been killed just after its line reached the ledger.
  for (const name of ['findings.json', 'passes/01/deltas.jsonl', 'session.json']) shop.overwrite(name, before[name]);
  await shop.must('verify --repair');
  expect(await shop.must('status')).toMatchObject({ findings: { resolved: 1 } });
  expect(shop.stored('session.json').tally).toMatchObject({ open: 2, openMust: 0 });
});
