import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkEvidence } from '../../../src/ponder/evidence/check.ts';
import { Sources } from '../../../src/ponder/evidence/sources.ts';
import { add, change, edit, finding, ponderBox, seeded, sourceOf, unit } from '../../support/ponder.ts';

test('evidence is verified only if every place exists and one holds the quote', () => {
  const shop = ponderBox();
  shop.put('a.js', sourceOf('a'));
  shop.put('wide.js', Buffer.from(`\ufeff${sourceOf('값').replaceAll('\n', '\r\n')}`, 'utf16le'));
  symlinkSync(shop.write('private.txt', 'private\n'), join(shop.repo, 'link.txt'));
  symlinkSync(shop.home, join(shop.repo, 'linked'));
  const problems = (evidence, quote = null) =>
    checkEvidence(evidence, quote, new Sources(shop.repo)).problems.join('; ');

  for (const place of ['a.js:3', 'a.js:1-4', './a.js:3:7', 'a.js#L2-L3', 'a.js:1,3', 'a.js', join(shop.repo, 'a.js:3')])
    expect(problems([place], 'return value.a;')).toBe('');
  expect(problems(['a.js:2-3'], 'load(input); return   value.a;')).toBe('');
  expect(problems(['wide.js:3', 'a.js:1'], 'value.값')).toBe('');
  expect(problems(['a.js:1-2'], 'return value.a;')).toMatch(/not in the cited lines.*"a.js:3"/);
  expect(problems(['a.js:3'], 'return value.b;')).toBe('the quote is not in the cited lines');
  for (const place of ['a.js:5', 'a.js:0', 'a.js:3-2']) expect(problems([place])).toContain('has lines 1-4');
  expect(problems(['a.js:3', 'b.js:1'], 'return')).toBe('"b.js" does not exist');
  for (const place of ['../home/private.txt', 'link.txt', 'linked/private.txt'])
    expect(problems([place], 'private')).toContain('outside the project');
  expect(problems([])).toBe('it cites no evidence');
  for (const place of ['.', './', shop.repo]) expect(problems([place])).toBe('it cites only the whole project');
  expect(problems(['.', 'a.js'])).toBe('');
});

test('by default a false quote is accepted, and marked in the report until it is corrected', async () => {
  const shop = await seeded({ findings: [finding('a', { quote: 'eval(input)' }), finding('b'), finding('c')] });
  await shop.must('report');
  expect(shop.read('report.md').match(/Unverified: /g)).toHaveLength(1);
  await shop.feed('delta', [edit('f-0001', { quote: 'load(input)' })]);
  expect((await shop.must('status')).evidence.unverified).toEqual([]);
});

test('--strict-evidence refuses it in a grade, an add and an edit', async () => {
  const first = ponderBox();
  await first.begin('--strict-evidence');
  await first.feed('units', [unit('a')]);
  expect(await first.send('grade', [finding('a'), finding('a', { evidence: [] })])).toMatchObject({
    exit: 1,
    problems: [{ line: 2 }],
  });

  const shop = await seeded({ flags: '--strict-evidence' });
  const deltas = [add(finding('a', { quote: 'eval(input)' })), edit('f-0002', { evidence: ['src/b.js:1'] })];
  expect(await shop.send('delta', deltas)).toMatchObject({ exit: 1, problems: [{ line: 1 }, { line: 2 }] });
});

test('a secret in a quote is verified, and not stored', async () => {
  const token = `ghp_${'a1B2c3D4e5'.repeat(3)}f6G7h8`;
  const shop = await seeded({ flags: '--strict-evidence' });
  shop.put('src/key.js', `const token = '${token}';\n`);
  await shop.feed('delta', [
    add(finding('a', { evidence: ['src/key.js:1'], quote: `token = '${token}'` })),
    edit('f-0004', { evidence: ['src/key.js'] }),
  ]);
  expect(JSON.stringify(shop.snapshot())).not.toContain(token);
});

test('a secret in the prose of a finding is redacted', async () => {
  const token = ['ghp', 'Zq7Lm2Xv9Rt4Kw8Bn3Hc6Jd1Fs5Gp0YaQe7U'].join('_');
  const shop = await seeded({ findings: [finding('a', { detail: `It logs ${token}.` })] });
  expect(shop.stored('findings.json').findings[0].detail).toBe('It logs [redacted github-token].');
});

test('findings age with their code, and a follow-up takes only the units that changed', async () => {
  const names = ['edited', 'moved', 'gone', 'indented', 'same'];
  const shop = await seeded({ names });
  await shop.revise();
  await shop.decide('stop');
  expect(await shop.ask('start --follow-up audit')).toMatchObject({ exit: 2, error: 'nothing_changed' });

  shop.put('src/edited.js', sourceOf('edited').replace('value.', 'value?.'));
  shop.put('src/moved.js', `// A heading.\n${sourceOf('moved')}`);
  shop.put('src/indented.js', sourceOf('indented').replaceAll('  ', '\t'));
  rmSync(join(shop.repo, 'src/gone.js'));
  expect((await shop.must('status')).evidence).toMatchObject({
    changed: [
      { id: 'f-0001', drift: [{ state: 'changed' }] },
      { id: 'f-0003', drift: [{ state: 'gone' }] },
    ],
    moved: [{ id: 'f-0002', drift: [{ now: 'src/moved.js:3-4' }] }],
  });
  await shop.must('report');
  expect(shop.read('report.md')).toMatch(/src\/edited.js:2-3 has changed.*is now at.*is gone/s);

  expect(await shop.must('start --follow-up audit --slug again')).toMatchObject({
    lens: 'code',
    prior: [{ slug: 'audit', source: 'local' }],
  });
  expect((await shop.must('predict --churn 0.5 --claim x')).next.command).toContain('units --changed');
  const { units, earlierFindings, warnings } = await shop.must('units --changed');
  expect(units.map(({ id }) => id)).toEqual(['u.edited', 'u.moved', 'u.indented']);
  expect(earlierFindings).toHaveLength(3);
  expect(warnings).toEqual([expect.stringContaining('u.gone')]);

  // A second follow-up still watches the unit that the first one left out.
  await shop.feed(
    'grade',
    ['edited', 'moved', 'indented'].map((name) => finding(name)),
  );
  await shop.must('abort --why enough');
  shop.put('src/same.js', sourceOf('same').replace('load', 'fetch'));
  await shop.must('start --follow-up again --slug third');
  await shop.must('predict --churn 0.5 --claim x');
  expect((await shop.must('units --changed')).units.map(({ id }) => id)).toEqual(['u.same']);
});

test('punctuation is no quote, and a secret in the prose is not stored', async () => {
  const token = ['gh', 'p_', 'Zq7Lm2Xv9Rt4Kw8Bn3Hc6Jd1Fs5Gp0YaQe7U'].join('');
  const shop = await seeded({ names: ['a'], findings: [finding('a', { quote: ';', detail: `It logs ${token}.` })] });
  expect(shop.stored('findings.json').findings).toMatchObject([
    { detail: 'It logs [redacted github-token].', evidenceCheck: { verified: false } },
  ]);
});

test('a pass with a new must is not quiet, and ticks survive a second apply', async () => {
  const shop = await seeded({ findings: [...'abc'.repeat(20)].map((name) => finding(name, { severity: 'note' })) });
  await shop.revise();
  await shop.pass([change('f-0001', { severity: 'must' })]);
  expect(await shop.pass([add(finding('a', { severity: 'must' }))])).toMatchObject({
    verdict: 'continue',
    notes: [expect.stringContaining('f-0061')],
  });
  expect((await shop.pass()).verdict).toBe('continue');
  expect((await shop.pass([change('f-0001', { severity: 'must', confidence: 0.9 })])).reason).toBe('converged');
  await shop.decide('stop');
  await shop.must('apply');
  shop.overwrite('apply-plan.md', shop.read('apply-plan.md').replace('[ ]', '[x]'));
  await shop.must('apply');
  expect(shop.read('apply-plan.md')).toContain('- [x] f-0001');
});

test('a finding that quotes nothing is not verified, until it does', async () => {
  const findings = [finding('a', { quote: null, evidence: ['src/a.js'] }), finding('b', { quote: '' }), finding('c')];
  const shop = await seeded({ flags: '--strict-evidence', findings });
  expect(shop.read('ledger.jsonl').match(/"verified":true/g)).toHaveLength(1);
  await shop.feed('delta', [edit('f-0002', { quote: 'load(input)' }), edit('f-0003', { quote: null })]);
  expect((await shop.must('status')).evidence.unverified).toMatchObject(
    ['f-0001', 'f-0003'].map((id) => ({ id, problems: ['it quotes nothing'] })),
  );
});

test('no text that an audit is given keeps its secret', async () => {
  const token = ['ghp', 'Zq7Lm2Xv9Rt4Kw8Bn3Hc6Jd1Fs5Gp0YaQe7U'].join('_');
  const text = `Rotate ${token}`;
  const shop = ponderBox();
  const started = await shop.must(['start', text, '--lens', 'code']);
  shop.folder = join(shop.repo, '.ponder', started.session);
  const replies = [
    started,
    await shop.must(['predict', '--churn', '0.5', '--claim', text]),
    await shop.feed('units', [{ ...unit('a'), label: text, meta: { notes: [text] } }]),
    await shop.feed('grade', [finding('a', { why: text, evidence: [text], detail: 'DB_PASS=abc '.repeat(1600) })]),
    await shop.feed('deliberate', [{ question: text, skeptic: text }]),
    await shop.revise([{ ...edit('f-0001', { title: text }), why: text }]),
    await shop.decide('continue', text),
    await shop.must(['abort', '--why', text]),
    await shop.must('report'),
    await shop.must('verify'),
  ];
  expect(JSON.stringify([replies, shop.snapshot()])).not.toMatch(/Zq7Lm2|PASS=abc/i);
});
