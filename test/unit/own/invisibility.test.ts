import { expect, test } from 'vitest';
import { ownOperations } from '../../../src/own/index.ts';
import { concept, event, ownBox } from './support.ts';

const INTERNALS =
  /\bk\b|interval|priorit|slot|due\b|streak|owned|assisted|master(?:y|ed)|\breview|long.?tail|schedul|score|\brank|\blevel|elapsed|\bdays?\b(?<!another day)|20(?:29|30)-\d\d/i;
const NAMES = ['Delta', 'alpha', 'charlie', 'bravo'];
const record = (name, outcome, question = `Why ${name}?`) => [
  'record',
  '--concept',
  name,
  '--outcome',
  outcome,
  '--question',
  question,
];

/** Every command, with each of its refusals. */
const STEPS = [
  [],
  ['--agent', 'claude'],
  ['sample'],
  ['start'],
  ['start', '--since', 'never'],
  ['add', '--name', 'Alphas', '--description', 'See a.ts'],
  ['sample'],
  ['changed', '--concept', 'alpha'],
  record('alpha', 'pass', 'Earlier?'),
  record('alpha', 'gone'),
  record('alpha', 'pass'),
  record('alpha', 'fail'),
  record('zulu', 'fail'),
  ['start'],
  ['sample'],
  ['add', '--name', 'echo', '--description', 'New'],
  ...['bravo', 'charlie', 'delta', 'echo'].map((name) => record(name, 'fail')),
  ['merge', '--concept', 'bravo', '--into', 'charlie'],
  ['merge', '--concept', 'bravo', '--into', 'charlie', '--dry-run'],
  ['merge', '--concept', 'bravo', '--into', 'charlie', '--yes'],
  ['merge', '--concept', 'alpha', '--into', 'delta', '--yes'],
  ['close', '--card', 'alpha'],
  ['close', '--reveal', 'It can run twice.'],
  ['adopt'],
  ['adopt', 'elsewhere'],
];

/** All that a debrief prints, over four concepts with these pasts. Each was asked one question. */
async function outputs(pasts, json) {
  const box = ownBox();
  box.git(['remote', 'add', 'origin', 'git@github.com:acme/shop']);
  const commit = box.commit('Start', { 'a.ts': 'a' });
  const eventsOf = (past) =>
    past.map(([outcome, days], index) =>
      event(outcome, days, { commit, ...(index === 0 && { question: 'Earlier?' }) }),
    );
  const entries = NAMES.map((name, index) => [name.toLowerCase(), concept(name, ...eventsOf(pasts[index]))]);
  box.write('.claude/hope/own/github.com-acme-shop/ledger.json', JSON.stringify(Object.fromEntries(entries)));
  box.commit('More', { 'b.ts': 'b' });
  const printed = [];
  for (const step of STEPS) {
    const { stdout, stderr, exitCode } = await box.text(step, {}, json);
    expect(exitCode).toBeLessThan(3);
    printed.push((stdout + stderr).replaceAll(box.root, '').replace(/"debriefId":"[^"]+"/, ''));
  }
  return printed;
}

const passes = (...days) => days.map((day) => ['pass', day]);
const STRONG = [passes(300, 200, 100), passes(9, 2), passes(40), passes(70, 60, 50, 40, 30, 20, 10)];
const WEAK = [
  [['fail', 1]],
  [
    ['fail', 90],
    ['changed', 80],
  ],
  [
    ['pass', 5],
    ['fail', 4],
  ],
  [
    ['fail', 300],
    ['authored', 3],
  ],
];

test.each([false, true])(
  'no output names an internal, or differs with how well the person has done (json: %s)',
  async (json) => {
    const [strong, weak] = [await outputs(STRONG, json), await outputs(WEAK, json)];
    for (const output of strong) expect(output).not.toMatch(INTERNALS);
    expect(weak).toEqual(strong);
    expect(strong[6]).toMatch(/alpha.*bravo.*charlie.*Delta.*(?:about 4 of 4|covered":4)/s);
  },
);

test('the steps above cover every command, and no help names an internal', async () => {
  const { text } = ownBox();
  for (const { name } of ownOperations({})) {
    const [, ...words] = name.split(' ');
    expect(STEPS.map(([first]) => first)).toContain(words[0]);
    expect((await text([...words, '--help'])).stdout).not.toMatch(INTERNALS);
  }
});
