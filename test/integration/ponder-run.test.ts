import { expect, test } from 'vitest';
import { finding, ponderBox, sourceOf, VOICES } from '../support/ponder.ts';
import { clientBox } from './support/client-box.ts';
import { ONE_OF_EACH } from './support/connections.ts';

const PREDICTION = { churn: 0.1, claim: 'Little will move.' };
const graded = (names) => ({ findings: names.map((name) => finding(name, { unit: `file.src.${name}-js` })) });
const QUIET = Object.fromEntries(
  VOICES.map((voice) => [voice, { argument: 'It holds.', confidence: 0.8, deltas: [] }]),
);

const replying = (json) => ({ when: 'of an audit of', steps: [{ json }] });
const tasksOf = ({ requests }) =>
  requests.flatMap(({ prompt }) => /^(?:Predict|Grade|Review|Sum up).*\.$/m.exec(prompt) ?? []);

async function auditOf(client, names, flags) {
  const box = clientBox(client);
  const shop = ponderBox(box);
  for (const name of names) shop.put(`src/${name}.js`, sourceOf(name));
  await shop.must(`start modules --lens code --slug audit --strict-evidence ${flags}`);
  return { box, shop };
}

test.each(ONE_OF_EACH)('%s takes a pass one call at a time, in the form that each call asks for', async (client) => {
  const { box, shop } = await auditOf(client, ['a'], '--max-passes 1');
  shop.put('src/a.js', `${sourceOf('a')}// @see @src/a.js\n`);
  const step = (json) => box.jsonWithModel(replying(json), ['ponder', 'run', '--agent', client, '--max-calls', '1']);
  const regrade = { why: 'It crashes.', target: 'f-0001', score: null, severity: 'must', confidence: null };

  expect(step(PREDICTION)).toMatchObject({ error: 'too_many_calls', next: { phase: 'appraise' } });
  const grading = step({ findings: [{ ...graded(['a']).findings[0], evidence: ['src/a.js:5'], quote: '＠see' }] });
  expect(grading).toMatchObject({ error: 'too_many_calls', next: { phase: 'deliberate' } });
  expect(grading.requests[0].prompt).toContain('3\t  return value.a;');
  expect(step({ ...QUIET, empath: { ...QUIET.empath, deltas: [regrade] } })).toMatchObject({
    status: 0,
    outcome: { reason: 'budget' },
    survivors: [],
  });
  expect(shop.stored('findings.json').findings).toMatchObject([
    { severity: 'must', quote: '@see', evidenceCheck: { verified: true } },
  ]);
});

test('a run that is interrupted within a batch converges later, without redoing the batch before it', async () => {
  const names = Array.from({ length: 16 }, (_, index) => `m${index}`);
  const { box, shop } = await auditOf('codex', names, '--max-passes 4');
  const run = ['ponder', 'run', '--agent', 'codex'];
  // The scripted model has one reply for all prompts. Each call takes the part that it asked for, and its own units.
  const script = replying({ ...PREDICTION, ...graded(names), ...QUIET });

  const first = box.jsonWithModel(script, [...run, '--parallel', '1', '--max-calls', '3']);
  expect(tasksOf(first)).toEqual(['Predict this pass.', 'Grade batch 1 of 2.', 'Grade batch 1 of 2.']);
  const killed = box.withModel({ ...script, steps: [{ hang: true }] }, ['reins', ...run], { signal: 'SIGINT' });
  expect([tasksOf(killed), killed.survivors]).toEqual([['Grade batch 2 of 2.'], []]);

  const last = box.jsonWithModel(script, run);
  expect(last).toMatchObject({
    status: 0,
    outcome: { status: 'converged' },
    pass: 3,
    findings: { open: 16 },
    agent: { reused: 2 },
  });
  expect(tasksOf(last)).not.toContain('Grade batch 1 of 2.');
  await shop.must('verify');
});

// Claude Code holds a reply to its schema, so the script's one reply for all prompts cannot serve it.
test.each(['gemini', 'opencode', 'copilot'])('%s grades two batches at once', async (client) => {
  const names = Array.from({ length: 16 }, (_, index) => `m${index}`);
  const { box, shop } = await auditOf(client, names, '--max-passes 1');
  await shop.must('predict --churn 0 --claim Seeding.');
  // Each batch is asked twice, because the reply also names the other's units.
  const result = box.jsonWithModel(replying(graded(names)), ['ponder', 'run', '--agent', client, '--max-calls', '4']);
  expect(result, result.detail).toMatchObject({ error: 'too_many_calls', survivors: [] });
  expect((await shop.must('status')).findings.total).toBe(16);
});
