import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { draftOf, ISSUE_CHARACTERS } from '../../../src/homework/draft.ts';
import { countsOf } from '../../../src/homework/finding.ts';
import { en } from '../../../src/homework/wording/en.ts';
import { corrected, finding, REPO, workshop } from './support.ts';

/** A finding with `text` in every place that a transcript, a rule or a model can fill. */
const saying = (text, count = 1) => ({
  ...finding({ title: text, symptom: text, cause: text, proposal: text }),
  source: 'agent',
  count,
  sessions: ['one'],
  rules: [{ id: 'R-1a2b3c', file: 'AGENTS.md', line: 1, text }],
  evidence: Array.from({ length: count }, (_, index) => ({
    session: 'one',
    line: index + 1,
    role: 'agent',
    quote: text,
    occurrence: index + 1,
  })),
});
const draft = (findings) =>
  draftOf({ date: '2026-01-02', findings, counts: countsOf(findings), scope: [] }, en, '/data/people/dev');

test.each([
  ['write to dev.one@example.com', 'dev.one', '[e-mail]'],
  ['write to dev.one@exam…', 'dev.one', '[e-mail]…'],
  ['see /data/people/dev/shop/a.ts', '/data/people', '~/shop/a.ts'],
  ['see /Users/someone/shop/a.ts', 'someone', '~/shop/a.ts'],
  ['see C:\\Users\\someone\\shop', 'someone', '~\\shop'],
])('%s is masked', (text, hidden, shown) => {
  const written = draft([saying(text)]).text;
  expect(written).not.toContain(hidden);
  expect(written).toContain(shown);
});

test('no text can mention anyone, link an issue, or add to the structure', () => {
  const piece = fc.constantFrom(...'@ @team #12 GH-3 ` `` \n \n# \n### - * [ ](x) <img> &#64; \\ 가 x'.split(' '), ' ');
  const skeleton = (text) => text.split('\n').map((line) => /^(?:#+ | *- |)/.exec(line)[0]);
  const plain = skeleton(draft([saying('plain')]).text);
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1, maxLength: 8 }), (pieces) => {
      const { text } = draft([saying(pieces.join(''))]);
      expect(text).not.toMatch(/(?<!\w)@\w|#\d|\bGH-\d/);
      expect(skeleton(text)).toEqual(plain);
      expect(/^- \*\*Symptom:\*\* (.*)$/m.exec(text)[1].replace(/\\./g, '')).not.toMatch(/[<[`&]/);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a quote with backticks stays inside its code span', () => {
  expect(draft([saying('run ``a`` or `b`')]).text).toContain('agent: ``` run ``a`` or `b` ```');
});

test('a draft that would not fit an issue drops evidence first, then findings, and says so', () => {
  const long = 'word '.repeat(40);
  const repeats = draft([saying(long, 1000)]);
  expect(repeats.text).toContain('and 990 more times');
  const many = draft(Array.from({ length: 200 }, () => saying(long)));
  expect(many.text).toContain(`${200 - many.included.length} less serious findings did not fit`);
  for (const { text } of [repeats, many]) expect(text.length).toBeLessThan(ISSUE_CHARACTERS);
});

const SECRETS = {
  'github-token': `gh${'p_'}${'Zq8x'.repeat(9)}`,
  jwt: ['ey' + 'JhbGciOiJIUzI1NiJ9', 'ey' + 'JzdWIiOiI0MiJ9', 'k3Vq9XbT2mLw'].join('.'),
  'url-credentials': 'r7Kq' + '2vXm',
  password: 'hT4m' + 'Wq9z',
  'private-key': 'MIIE' + 'vQIBADANBgkqhkiG9w0BAQEFAASC',
};
const LEAK = [
  SECRETS['github-token'],
  SECRETS.jwt,
  `postgres://app:${SECRETS['url-credentials']}@db.internal/shop`,
  `PASSWORD=${SECRETS.password}`,
  ['-----BEGIN', `PRIVATE KEY-----\n${SECRETS['private-key']}\n-----END`, 'PRIVATE KEY-----'].join(' '),
].join('\n');

async function everythingShown(shop, offered) {
  const calls = shop.gh();
  const shown = [];
  const commands = [['add'], ['--all'], ['read'], [...REPO, '--yes']];
  for (const args of commands) {
    const options = { input: JSON.stringify(offered) };
    const { stdout, stderr, exitCode } = await shop.text(['homework', ...args], options);
    expect(exitCode, stderr).toBe(0);
    shown.push(stdout, stderr);
  }
  const result = await shop.ask(['homework']);
  expect(calls()).toHaveLength(1);
  const quotes = result.findings.flatMap(({ title, evidence }) => [title, ...evidence.map(({ quote }) => quote)]);
  return [...shown, ...quotes, JSON.stringify(result), readFileSync(result.draft, 'utf8'), calls()[0].input].join('\n');
}

test('no secret reaches output, draft, records, index or GitHub, wherever it came from', async () => {
  const shop = workshop();
  shop.writeInRepo('AGENTS.md', `- Never print a secret such as\n${LEAK}\n`);
  corrected(shop.session().say(LEAK), `No, I told you not to print ${LEAK}`).bash('cat .env', LEAK).save(shop);
  const offered = finding({ title: LEAK, symptom: LEAK, evidence: [{ line: 1, quote: LEAK }] });
  const all = (await everythingShown(shop, offered)) + shop.stored();
  const refusal = await shop.add([finding({ title: LEAK, rules: [LEAK], evidence: [{ line: 2, quote: LEAK }] })]);
  expect(refusal.error).toBe('false_evidence');
  for (const [kind, secret] of Object.entries(SECRETS)) {
    expect(all + refusal.detail).not.toContain(secret);
    expect(all).toContain(`[redacted ${kind}]`);
  }
});

test('no terminal escape gets through, wherever it came from', async () => {
  const shop = workshop();
  const trick = '\x1b[2J\x1b]0;title\x07\x9b31m\u202e';
  shop.writeInRepo('AGENTS.md', `- Use pnpm${trick}, never npm.\n`);
  corrected(shop.session(), `No, I told you to use pnpm${trick}, not npm.`).save(shop);
  const all = await everythingShown(shop, finding({ title: `Odd${trick} title`, evidence: [] }));
  expect(all).toContain('Odd title');
  for (const character of '\x1b\x07\x9b\u202e') expect(all).not.toContain(character);
});
