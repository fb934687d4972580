import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { concept, event, ownBox } from './support.ts';

const KEY = `ghp_${'r7Kq2vXm9LpA'.repeat(3)}`;
const FILES = {
  'src/backoff.ts': `const token = '${KEY}';\nexport function waitBefore(attempt) { return 2 ** attempt; }\n`,
  'src/deliver.ts': 'setTimeout(send, waitBefore(job.tries));\n',
  'src/cart.ts': 'export const total = (items) => round(sum(items));\n',
  '.env': 'BACKOFF_HOST=private.invalid\n',
};
const BACKOFF = {
  name: 'backoff',
  description: 'Each attempt doubles',
  files: ['src/backoff.ts', '../home/outside.ts'],
};
const CART = { name: 'cart', description: 'Rounds once', files: [] };
const asks = (question, verdict = 'present') => ({ verdict, question, expected: `The answer to ${question}` });

/** The model is a program that gives these replies in turn. The person types the answers in turn; null is Ctrl-C. */
function sitting(replies, ledger) {
  const box = ownBox();
  box.commit('Add delivery', FILES);
  box.write('outside.ts', 'outside the repository');
  if (ledger) box.seed(ledger(box.git(['rev-parse', 'HEAD'])));
  const log = box.write('prompts', '');
  box.program(
    'claude',
    `const fs = require('fs');
     const turn = fs.readFileSync(${JSON.stringify(log)}, 'utf8').split('\\0').length - 1;
     fs.appendFileSync(${JSON.stringify(log)}, fs.readFileSync(0, 'utf8') + '\\0');
     const reply = ${JSON.stringify(replies)}[turn];
     console.log(JSON.stringify({ structured_output: reply, result: 'Your plan has run out.' }));
     process.exitCode = reply ? 0 : 1;`,
  );
  const shown = [];
  function hold(...answers) {
    const next = async (prompt) => shown.push(prompt) && answers.shift();
    return box.own(['--agent', 'claude'], { terminal: { show: (text) => shown.push(text), ask: next, confirm: next } });
  }
  const outcomes = () =>
    Object.fromEntries(
      Object.entries(box.ledger()).map(([key, { events }]) => [key, events?.map(({ outcome }) => outcome)]),
    );
  return {
    box,
    hold,
    outcomes,
    screen: () => shown.join('\n'),
    prompts: () => readFileSync(log, 'utf8').split('\0').slice(0, -1),
  };
}

test('the agent gets the code and its callers but no secret, and the person gets no verdict before the close', async () => {
  const closing = { card: 'Cart', lesson: 'It rounds the sum.', reveal: 'Try 20 waits 12 days.' };
  const { box, hold, outcomes, screen, prompts } = sitting([
    { concepts: [CART, BACKOFF] },
    asks('When is try 3?', 'changed'),
    { outcome: 'pass' },
    asks('Where do cents go?'),
    { outcome: 'fail' },
    closing,
  ]);
  expect(await hold('After eight seconds', 'No idea')).toMatchObject({
    debrief: 'closed',
    closing: { failCard: { concept: 'cart', lesson: closing.lesson }, reveal: closing.reveal, covered: 2, total: 2 },
  });
  expect(outcomes()).toEqual({ backoff: ['pass'], cart: ['fail'] });
  const [, drafting, grading] = prompts();
  expect(drafting).toMatch(/2 \*\* attempt.*waitBefore\(job.tries\)/s);
  expect(grading).toContain('<answer>\nAfter eight seconds\n</answer>');
  for (const secret of [KEY, 'private.invalid', 'outside the repository'])
    expect(prompts().join()).not.toContain(secret);
  expect(screen()).toMatch(/both asks and grades.*When is try 3\?.*Where do cents go\?/s);
  expect(screen()).not.toMatch(/pass|fail|The answer to/);
  expect(readFileSync(box.ledgerPath, 'utf8')).not.toContain('eight seconds');
});

test('Ctrl-C or a failing agent leaves the debrief open, and the next run asks only what is left', async () => {
  const { hold, outcomes, screen } = sitting([
    { concepts: [CART, BACKOFF] },
    asks('When is try 3?'),
    { outcome: 'fail' },
    asks('Where do cents go?'),
    null,
    asks('Where do pennies go?'),
    { card: 'backoff', lesson: 'It doubles.', reveal: 'Unearned.' },
  ]);
  const next = { command: 'reins own --agent claude' };
  expect(await hold('Soon', null)).toMatchObject({ status: 0, debrief: 'paused', next });
  expect(await hold()).toMatchObject({ status: 1, detail: expect.stringContaining('Your plan has run out.'), next });
  expect(await hold('')).toMatchObject({
    closing: { failCard: { concept: 'backoff', lesson: 'It doubles.' }, reveal: null, covered: 1 },
  });
  expect(outcomes()).toEqual({ backoff: ['fail'], cart: [] });
  expect(screen()).toMatch(/Resuming.*2\/2 {2}cart/s);
});

test('a concept that cannot be found is asked about, a change is noted, and a rephrase never reaches the person', async () => {
  const old = 'Why is the price rounded?';
  const { box, hold, outcomes, screen, prompts } = sitting(
    [
      { concepts: [] },
      asks('The price is rounded: why?'),
      asks('What do three thirds cost?', 'changed'),
      { outcome: 'pass' },
      {},
    ],
    (commit) => ({
      pricing: concept('pricing', event('fail', 5, { commit, question: old })),
      quota: concept('quota', event('fail', 5, { commit })),
    }),
  );
  box.commit('Round down', { 'src/cart.ts': 'export const total = (items) => floor(sum(items));\n' });
  await hold('cart.ts', '99 cents', '');
  expect(outcomes()).toEqual({ pricing: ['fail', 'changed', 'pass'], quota: ['fail'] });
  expect(screen().match(/What became of it/g)).toHaveLength(2);
  expect(screen()).not.toContain('rounded: why');
  expect(prompts()[2]).toMatch(/Why is the price rounded.*\+export const total.*floor.*<refused>/s);
});

test('a merge is made only when the person says yes', async () => {
  const twins = ['backoff delay', 'backoff delay cap'].map((name) => ({ ...BACKOFF, name }));
  const { hold, outcomes } = sitting([{ concepts: twins }, asks('One?'), asks('Two?')]);
  await hold('', '', true);
  expect(outcomes()).toEqual({ 'backoff-delay': [], 'backoff-delay-cap': undefined });
});

test('with no terminal nothing is started, and with no code the agent is not run', async () => {
  const box = ownBox();
  expect(await box.own(['--agent', 'claude'])).toMatchObject({ status: 2, error: 'no_terminal' });
  expect(() => box.ledger()).toThrow('ENOENT');
  expect(await box.own(['--agent', 'claude'], { terminal: { show() {} } })).toMatchObject({
    status: 0,
    debrief: 'not-held',
  });
});
