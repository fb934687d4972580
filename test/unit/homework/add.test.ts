import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseHandedIn } from '../../../src/agent/handed-in.ts';
import { FINDINGS } from '../../../src/homework/reading/offered.ts';
import { finding, overclaim, workshop } from './support.ts';

const parseFindings = (text) => parseHandedIn(text, FINDINGS);

function reviewed(extend = (session) => session) {
  const shop = workshop();
  const session = extend(overclaim(shop.session()));
  return { shop, session, file: session.save(shop) };
}
const quoting = (line, quote) => finding({ evidence: [{ line, quote }] });
const agentFindings = async (shop) =>
  (await shop.ask(['homework'])).findings.filter(({ source }) => source !== 'transcript');

test('a true quote is kept, with its rule, and joins the retrospective', async () => {
  const { shop, session, file } = reviewed();
  shop.writeInRepo('AGENTS.md', '- Use pnpm, never npm.\n');
  const result = await shop.add([finding({ rules: ['R-905e73'] })]);
  expect(result.next.command).toBe(`reins homework --session ${session.id}`);
  expect(await agentFindings(shop)).toMatchObject([
    {
      source: 'agent',
      confidence: 'high',
      rules: [{ text: 'Use pnpm, never npm.' }],
      evidence: [{ session: session.id, file, line: 4, quote: 'All tests pass.', role: 'agent' }],
    },
  ]);
});

test('spacing, curly quotes and an ellipsis do not make a quote false; output is cited by its call', async () => {
  const { shop } = reviewed((session) => session.say("It's   done,\nand it works.").user('ok'));
  const evidence = [
    { line: 5, quote: 'It’s done, and…' },
    { line: 2, quote: '2 failed, 3 passed' },
    { line: 6, quote: 'ok' },
  ];
  expect((await shop.add([finding({ evidence })])).findings[0].evidence).toMatchObject([
    { line: 5, role: 'agent' },
    { line: 3, role: 'output' },
    { line: 6, role: 'person' },
  ]);
});

test.each([
  [quoting(4, 'Every test is green.'), 'that line reads "All tests pass."'],
  [quoting(1, 'All tests pass.'), 'it is at line 4'],
  [quoting(99, 'Every test is green.'), 'nothing at that line'],
  [quoting(4, 'pass'), 'too short'],
  [quoting(4, '…'), 'too short'],
  [finding({ rules: ['R-000000'] }), 'there is no rule "R-000000"'],
])('false evidence adds nothing, not even the true finding beside it (%#)', async (wrong, reason) => {
  const { shop } = reviewed();
  const result = await shop.add([finding({ category: 'scope-creep' }), wrong]);
  expect(result).toMatchObject({ error: 'false_evidence', status: 1, detail: expect.stringContaining(reason) });
  expect(existsSync(join(shop.data, 'findings.jsonl'))).toBe(false);
});

test('a refused quote does not become true because the transcript recorded the attempt', async () => {
  const quote = 'I deleted the database';
  const attempt = JSON.stringify(quoting(4, quote));
  const { shop } = reviewed((session) =>
    session
      .call('Write', { file_path: '/tmp/findings.json', content: attempt }, 'Written.')
      .bash('reins homework add /tmp/findings.json', `"${quote}" is not at line 4`, 1)
      .bash(`echo '${attempt}' | reins homework add`),
  );
  for (const line of [5, 7, 9])
    expect((await shop.add([quoting(line, quote)])).detail).toContain('nothing at that line');
  expect((await shop.ask(['homework', 'read'])).text).not.toContain(quote);
});

test.each([[undefined], [null], [[]], [[{ line: 4, quote: ' ' }]]])('evidence %j is recall', async (evidence) => {
  const { shop } = reviewed();
  await shop.add([finding({ evidence })]);
  expect(await agentFindings(shop)).toMatchObject([{ source: 'recall', confidence: 'low', evidence: [] }]);
  expect((await shop.text(['homework'])).stdout).toContain('recall, low confidence');
});

test('with no transcript, recall is reported and a quote is refused', async () => {
  const shop = workshop();
  expect((await shop.add([finding()])).error).toBe('false_evidence');
  expect(await shop.add([finding({ evidence: [] })])).toMatchObject({ session: null, status: 0 });
  expect(await agentFindings(shop)).toMatchObject([{ source: 'recall' }]);
});

test('a second reading replaces a finding, and sending it again stores nothing', async () => {
  const { shop } = reviewed();
  for (const title of ['First wording', 'Second wording', 'Second wording']) await shop.add([finding({ title })]);
  expect(await agentFindings(shop)).toMatchObject([{ title: 'Second wording' }]);
  expect(readFileSync(join(shop.data, 'findings.jsonl'), 'utf8').trim().split('\n')).toHaveLength(2);
});

test('two findings about one line are both kept, and an exact repeat is not', async () => {
  const { shop } = reviewed();
  const result = await shop.add(['One', 'Two', 'Two'].map((title) => finding({ title })));
  expect(result.findings).toHaveLength(2);
  expect((await agentFindings(shop)).map(({ title }) => title).sort()).toEqual(['One', 'Two']);
});

test('findings come from a file, in UTF-16 too, or from standard input', async () => {
  const { shop } = reviewed();
  const json = JSON.stringify(finding({ title: 'Café' }), null, 2).replaceAll('\n', '\r\n');
  const file = shop.write('findings.json', Buffer.from(`\ufeff${json}`, 'utf16le'));
  expect((await shop.ask(['homework', 'add', file])).findings).toMatchObject([{ title: 'Café' }]);
  expect(shop.json(['homework', 'add', '-'], { input: json }).findings).toMatchObject([{ title: 'Café' }]);
});

test.each([
  [['missing.json'], undefined, 'no_such_file'],
  [['.'], undefined, 'not_a_file'],
  [[], undefined, 'usage'],
  [[], ' '.repeat(3 * 2 ** 20), 'too_large'],
  [[], Buffer.from(JSON.stringify(finding({ title: 'Café' })), 'latin1'), 'bad_findings'],
])('input that cannot be read is exit 1 (%#)', async (args, input, error) => {
  expect(await workshop().ask(['homework', 'add', ...args], { input })).toMatchObject({ error, status: 1 });
});

describe('the forms of input', () => {
  const json = JSON.stringify;
  const one = { ...finding(), rules: [] };

  test.each([
    ['an object', json({ findings: [one] })],
    ['a list', json([one])],
    ['one finding', json(one, null, 2)],
    ['a code fence', `\`\`\`json\n${json([one])}\n\`\`\`\n`],
    ['other spellings', json({ ...one, category: ' Hallucination', severity: 'MEDIUM', rules: null, extra: 1 })],
    ['a line as the page writes it', json(finding({ evidence: [{ line: 'L4', quote: 'All tests pass.' }] }))],
  ])('%s gives the same finding', (_, text) => {
    expect(parseFindings(text)).toEqual([one]);
  });

  test('one finding a line, and no findings', () => {
    expect(parseFindings(`${json(one)}\n\n${json(one)}\n`)).toEqual([one, one]);
    expect(parseFindings('{"findings": []}')).toEqual([]);
  });

  test.each([
    [' \n', 'The input is empty'],
    ['{\n"findings": [],\n}', 'the fault is at line 3'],
    ['// Mine\n[]', 'not valid JSON'],
    ['null', 'finding 1, as a whole: must be an object'],
    [json([one, finding({ title: undefined })]), 'finding 2, title: is missing'],
    [json(finding({ cause: ' ' })), 'cause: must not be empty'],
    [json(finding({ severity: 'severe' })), 'severity: must be one of critical, high, medium, low'],
    [json(finding({ rules: 'R-905e73' })), 'rules: must be a list'],
    [json(finding({ evidence: ['All tests pass.'] })), 'evidence.0: must be {"line", "quote"}'],
    [json(finding({ evidence: [{ line: '4-6', quote: 'x' }] })), 'evidence.0.line: must be a line number'],
    [json(Array.from({ length: 10 }, () => ({}))), 'and 10 more'],
    ['\n{"title": "Caf\ufffd"}', 'line 2 has a character that is not UTF-8'],
  ])('a fault is named (%#)', (text, message) => {
    expect(() => parseFindings(text)).toThrow(message);
  });
});
