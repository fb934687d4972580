import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import * as v from 'valibot';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as driver from '../../../src/agent/driver.ts';
import { failed } from '../../../src/base/errors.ts';
import { withLock } from '../../../src/base/lock.ts';
import { Sources } from '../../../src/ponder/evidence/sources.ts';
import { paginate } from '../../../src/ponder/run/excerpts.ts';
import { add, finding, ponderBox, sourceOf, unit, voices } from '../../support/ponder.ts';

const RUN = 'run --agent claude';

/** What the model says to a prompt, unless a test alters it. */
function usualTurn(prompt) {
  const [task] = prompt.split('\n');
  const pass = Number(/This is pass (\d+)/.exec(prompt)[1]);
  const isRetry = prompt.includes('Your last reply to this');
  const units = [...prompt.matchAll(/^\{"id":"([^"]+)","label":"[^"]*","path":"([^"]+)"/gm)];
  const findings = units.map(([, unit, path]) => ({
    ...{ unit, title: `Unchecked in ${path}`, dimension: /^dimensions: \[([\w-]+)/m.exec(prompt)[1], score: 2 },
    ...{ severity: 'should', confidence: 0.8, evidence: [`${path}:2`], quote: 'load(input)' },
  }));
  const reply = { churn: 0.1, claim: 'Little will move.', findings };
  for (const voice of ['skeptic', 'builder', 'dreamer', 'empath'])
    reply[voice] = { argument: `${voice}: ${task}`, deltas: [] };
  return { task, pass, prompt, isRetry, reply };
}

async function auditOf(count, flags = '--lens code --strict-evidence') {
  const shop = ponderBox();
  for (let index = 0; index < count; index++) shop.put(`src/m${index}.js`, sourceOf(`m${index}`));
  await shop.must(`start modules --slug audit ${flags}`);
  const calls = [];
  let alter = () => {};
  let running = 0;
  // test/integration/ponder-run.test.ts goes through the real clients.
  const spy = vi.spyOn(driver, 'askAgent').mockImplementation(async (_, { prompt, schema }) => {
    const turn = usualTurn(prompt);
    calls.push({ ...turn, running: ++running });
    await setImmediate();
    running--;
    alter(turn);
    return v.parse(schema, turn.reply);
  });
  onTestFinished(() => spy.mockRestore());
  function answering(next = () => {}) {
    alter = next;
  }
  return { ...shop, answering, calls: () => calls };
}

test('it takes an audit from nothing to convergence, with numbered source and at most --parallel calls at once', async () => {
  const shop = await auditOf(25);
  shop.put('src/logo.png', Buffer.from([0x89, 0x50, 0, 0]));
  expect(await shop.must(`${RUN} --parallel 2`)).toMatchObject({
    status: 'converged',
    pass: 3,
    coverage: 1,
    findings: { open: 25 },
    agent: { calls: 18, reused: 0, refused: [] },
    warnings: [expect.stringContaining('logo.png')],
  });
  expect(Math.max(...shop.calls().map(({ running }) => running))).toBe(2);
  expect(shop.calls().find(({ task }) => task === 'Grade batch 1 of 3.').prompt).toMatch(
    /## Dimensions.*## src\/m0.js, lines 1-4\n1\texport.*\n3\t {2}return value.m0;/s,
  );
  expect(shop.progress).toContain('Pass 1 of at most 6: claude is grading, 2 of 3 batches done');
  expect(shop.read('report.md')).toContain('skeptic: Sum up the review.');
  expect(Object.keys(shop.snapshot()).filter((name) => name.startsWith('run/replies'))).toEqual([]);
  expect(await shop.ask(RUN)).toMatchObject({ exit: 2, error: 'session_closed' });
});

test('after a failure it asks only for the batches that were unfinished, or whose code has changed', async () => {
  const shop = await auditOf(25, '--lens code --max-passes 1');
  shop.answering(({ task }) => {
    if (task === 'Grade batch 3 of 3.') throw failed('agent_failed', 'The plan has run out.');
  });
  const failure = await shop.ask(`${RUN} --parallel 1`);
  expect(failure).toMatchObject({ exit: 1, error: 'agent_failed', next: { phase: 'appraise' } });
  shop.answering();
  shop.put('src/m0.js', `${sourceOf('m0')}// Changed.\n`);
  const result = await shop.must(failure.next.command.replace('reins ponder ', ''));
  expect(result).toMatchObject({
    status: 'stopped',
    outcome: { reason: 'budget' },
    agent: { reused: 1 },
    findings: { total: 25 },
  });
  expect(shop.calls().flatMap(({ task }) => /^Grade batch (\d)/.exec(task)?.[1] ?? [])).toEqual([
    '1',
    '2',
    '3',
    '1',
    '3',
  ]);
});

test('--max-calls pauses it, and a batch that was cut short is repaired without a new call', async () => {
  const shop = await auditOf(2, '--lens code --max-passes 1');
  expect(await shop.ask(`${RUN} --max-calls 2`)).toMatchObject({
    exit: 2,
    error: 'too_many_calls',
    next: { phase: 'deliberate' },
  });
  shop.overwrite('ledger.jsonl', `${shop.read('ledger.jsonl')}{"op":"ad`);
  expect((await shop.must(RUN)).agent.calls).toBe(1);
});

test('false and stray proposals are sent back once and then refused, and idle ones are not churn', async () => {
  const shop = await auditOf(2);
  shop.answering(({ task, pass, isRetry, reply }) => {
    const [first] = reply.findings;
    if (task.startsWith('Grade') && !isRetry) first.quote = 'eval(input)';
    if (!task.startsWith('Review')) return;
    reply.empath.deltas = [{ target: 'f-0001', why: 'It is worse.', score: 1, severity: null }];
    reply.dreamer.deltas = [{ ...first, why: 'Again.' }];
    if (pass !== 2) return;
    reply.dreamer.deltas.push(
      { ...first, title: 'Invented', quote: 'eval(input)', why: 'x' },
      { ...first, unit: 'u.z', why: 'x' },
    );
    reply.skeptic.deltas = [{ op: 'unit-delete', target: first.unit, why: 'Dull.' }];
  });
  const { status, agent, findings } = await shop.must(RUN);
  expect([status, findings.total]).toEqual(['converged', 2]);
  expect(agent.refused).toEqual(
    [/unknown finding/, /"Invented": --strict-evidence/, /not in this batch/].map((cause) =>
      expect.stringMatching(cause),
    ),
  );
  expect(shop.calls()[2].prompt).toMatch(/Your last reply.*the quote is not in the cited lines/s);
  expect(shop.stored('findings.json').findings[0]).toMatchObject({
    score: 1,
    history: [{ op: 'add' }, { op: 'change' }],
  });
});

test('a unit that the agent never grades leaves the audit open', async () => {
  const shop = await auditOf(2);
  shop.answering(({ reply }) => reply.findings.pop());
  expect(await shop.ask(RUN)).toMatchObject({ exit: 2, error: 'coverage', ungraded: ['file.src.m1-js'] });
  expect(shop.calls().at(-1).prompt).toContain('the Dreamer must add one for each: file.src.m1-js');
  expect(await shop.must('status')).toMatchObject({ status: 'open', pass: 3 });
});

test('a unit with no source is not graded blind, and once a person has graded it the run says it was unseen', async () => {
  const shop = await auditOf(1, '--lens code');
  await shop.must('predict --churn 0 --claim x');
  await shop.feed('units', [unit('m0'), { id: 'u.idea' }]);
  expect(await shop.ask(RUN)).toMatchObject({ exit: 2, detail: expect.stringContaining('u.idea - there is no text') });
  await shop.must('predict --churn 0 --claim x');
  await shop.feed('deliberate', [voices(undefined, 2)]);
  await shop.feed('delta', [add(finding('idea', { evidence: [], quote: null }))]);
  expect((await shop.must(RUN)).outcome.why).toContain('could not be shown 1 file: u.idea');
});

test('an agent that keeps reversing itself is told so once, and then handed to a person', async () => {
  const shop = await auditOf(1);
  shop.answering(({ pass, reply }) =>
    reply.empath.deltas.push({ target: 'f-0001', why: 'On reflection.', score: 2 + (pass % 2) }),
  );
  expect(await shop.ask(RUN)).toMatchObject({ exit: 2, error: 'escalated' });
  expect(shop.calls().at(-1).prompt).toContain('judged unproductive');
  expect((await shop.must('status')).history.map(({ decision }) => decision)).toEqual([
    'continue',
    'escalate',
    'escalate',
  ]);
});

test('a voice that says nothing is not counted', async () => {
  const shop = await auditOf(1, '--lens code --max-passes 3');
  shop.answering(({ reply }) => Object.assign(reply, { skeptic: { argument: ' ' }, empath: {} }));
  expect(await shop.must(RUN)).toMatchObject({ status: 'stopped', outcome: { reason: 'budget' } });
});

test('where a unit is not a file the agent lists them, and an inventory with a false path is refused whole', async () => {
  const shop = await auditOf(2, '--lens architecture --max-passes 1');
  shop.answering(({ reply }) => Object.assign(reply, { units: [{ id: 'm.all', label: 'All', path: 'lib' }] }));
  expect(await shop.ask(`${RUN} --scan nowhere`)).toMatchObject({ error: 'bad_scope' });
  expect(shop.calls()).toEqual([]);
  expect(await shop.ask(`${RUN} --scan src`)).toMatchObject({
    error: 'agent_bad_reply',
    next: { command: expect.stringContaining('--scan src') },
  });
  shop.answering(({ reply }) => Object.assign(reply, { units: [{ id: 'm.all', label: 'All', path: 'src' }] }));
  expect((await shop.must(`${RUN} --scan src`)).coverage).toBe(1);
  expect(shop.calls().at(-1).prompt).toMatch(/## src\/m0.js.*## src\/m1.js/s);
});

test('a second run of the same audit is refused', async () => {
  const shop = await auditOf(1);
  const result = await withLock(join(shop.folder, 'run/.lock'), () => shop.ask(RUN));
  expect(result).toMatchObject({ exit: 2, error: 'already_running' });
});

test('a long file is sent whole over several pages, and a key is withheld without shifting a line', () => {
  const shop = ponderBox();
  const key = ['-----BEGIN PRIVATE', 'KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n-----END PRIVATE KEY-----'].join(' ');
  const lines = Array.from({ length: 5000 }, (_, index) => `line ${index + 4} ${'x'.repeat(40)}`);
  shop.put('src/long.js', `${key}\n${lines.join('\n')}\n`);
  shop.put('src/a.js', sourceOf('a'));
  const { pages, unseen } = paginate(
    [unit('long'), unit('a'), { id: 'u.out', path: '../home' }],
    [],
    new Sources(shop.repo),
    shop.env,
  );
  expect(pages.map(({ units, part }) => [units[0].id, part])).toEqual([
    ['u.long', [1, 3]],
    ['u.long', [2, 3]],
    ['u.long', [3, 3]],
    ['u.a', null],
  ]);
  const sent = pages.flatMap(({ excerpts }) => excerpts.map(({ text }) => text)).join('');
  expect(sent.match(/^(\d+)\tline \1 /gm)).toHaveLength(5000);
  expect(sent).not.toContain('MIIEvQ');
  expect(unseen).toMatchObject([{ id: 'u.out' }]);
});

test('a credentials file is not sent to the agent', async () => {
  const shop = await auditOf(1);
  shop.put('.env', 'MAIL=plainvalue\n');
  expect((await shop.must(RUN)).warnings).toEqual([expect.stringContaining('.env')]);
  expect(JSON.stringify(shop.calls())).not.toContain('plainvalue');
});
