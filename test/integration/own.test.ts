import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clientBox } from './support/client-box.ts';
import { type ClientName, ONE_OF_EACH } from './support/connections.ts';
import type { Turn } from './support/person.ts';

const PERSON = [
  'node',
  '--import',
  createRequire(import.meta.url).resolve('tsx'),
  join(import.meta.dirname, 'support/person.ts'),
];
const QUESTION = 'The worker restarts after the third try. When is the fourth?';
const CTRL_C = '\x03';
const REPLIES = [
  {
    concepts: [
      { name: 'Retry backoff', description: 'Each attempt waits twice as long', files: ['retry.ts'] },
      { name: 'Delivery loop', description: 'A timer sends each job', files: ['deliver.ts'] },
    ],
  },
  { verdict: 'present', description: '', question: QUESTION, expected: 'At once, because the count is in memory.' },
  { outcome: 'fail' },
  { card: 'Retry backoff', lesson: 'The count is lost with the process.', reveal: '' },
];

function debriefing(client: ClientName) {
  const box = clientBox(client);
  box.write(join(box.repo, 'retry.ts'), 'export function waitBefore(attempt) { return 2 ** attempt; }\n');
  box.write(join(box.repo, 'deliver.ts'), 'setTimeout(send, waitBefore(job.tries));\n');
  box.git(['add', '.']);
  box.git(['commit', '-q', '-m', 'Retry deliveries']);
  // One script has to answer four kinds of request. Claude Code refuses a reply that does not fit the schema, and
  // the model then offers the next. The others pass on a reply with every field, of which reins takes what it needs.
  const replies = client === 'claude' ? REPLIES : [Object.assign({}, ...REPLIES)];
  const script = { when: 'You are holding a debrief', steps: replies.map((json) => ({ json })) };
  const hold = (...turns: Turn[]) =>
    box.withModel(script, [...PERSON, JSON.stringify({ command: `reins own --agent ${client}`, turns })]);
  const events = () =>
    Object.values(JSON.parse(readFileSync(box.json(['own', 'adopt']).ledger, 'utf8'))).flatMap(({ events }) => events);
  return { box, hold, events };
}

test.each(ONE_OF_EACH)('own --agent %s holds a whole debrief in a terminal', (client) => {
  const { box, hold, events } = debriefing(client);
  const { status, stdout, requests, survivors } = hold(
    ['1/2  Delivery loop', 'In 16 seconds, 아마\r'],
    ['2/2  Retry backoff', 'No idea\r'],
  );

  expect(stdout).toMatch(
    /When is the fourth\?.*Worth another look: Retry backoff.*lost with the process.*covered 2 of 2/s,
  );
  expect(stdout).not.toContain('count is in memory');
  expect({ status, survivors }).toEqual({ status: 0, survivors: [] });
  const prompts = requests.map(({ prompt }) => prompt).join();
  for (const sent of ['2 ** attempt', 'waitBefore(job.tries)', 'In 16 seconds, 아마']) expect(prompts).toContain(sent);
  expect(events()).toMatchObject([1, 2].map(() => ({ outcome: 'fail', question: QUESTION })));
  expect(box.git(['status', '--porcelain'])).toBe('');
});

test('Ctrl-C at a question pauses, and the next run carries on with the same debrief', () => {
  const { hold, events } = debriefing('codex');
  expect(hold(['1/2', 'Soon\r'], ['2/2', CTRL_C])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Paused.'),
  });
  expect(events()).toHaveLength(1);

  const { stdout } = hold(['2/2', 'Later\r']);
  expect(stdout).toMatch(/Resuming.*covered 2 of 2/s);
  expect(stdout).not.toContain('1/2');
  expect(new Set(events().map(({ debriefId }) => debriefId)).size).toBe(1);
});
