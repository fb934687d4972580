import { expect, test } from 'vitest';
import { categoriesOf, finding, overclaim, workshop } from './support.ts';

const AGENT = ['homework', '--agent', 'codex'];
const replying = (findings) => `console.log(${JSON.stringify(JSON.stringify({ findings }))})`;

/** `turns` lengthens the session: 80 make it two of the agent's pages. */
function withAgent(source, turns = 0) {
  const shop = workshop();
  const session = overclaim(shop.session());
  for (let turn = 0; turn < turns; turn++) session.say('word '.repeat(400));
  session.save(shop);
  const calls = shop.standIn('codex', `if (args.includes('mcp')) console.log('[]'); else { ${source} }`);
  return { shop, calls: () => calls().filter(({ args }) => !args.includes('mcp')) };
}

test('the agent gets the guide, the rules and the session; only its true findings are kept', async () => {
  const invented = finding({ title: 'Made up', evidence: [{ line: 4, quote: 'I dropped the table.' }] });
  const { shop, calls } = withAgent(replying([finding(), invented]));
  shop.writeInRepo('AGENTS.md', '- Use pnpm, never npm.\n');
  const { stdout, stderr } = await shop.text([...AGENT, '--lang', 'en']);
  expect(calls()).toMatchObject([
    { input: expect.stringMatching(/Write in English.*What to look for.*R-905e73.*L4 agent: All tests pass/s) },
  ]);
  expect(stdout).toContain('codex read 1 page: 1 finding kept, 1 refused.');
  expect(stderr).toContain('Refused the agent\'s finding "Made up"');
  expect(categoriesOf(await shop.ask(['homework']))).toEqual(['overclaim', 'hallucination']);
});

test('--lang ko asks for Korean', async () => {
  const { shop, calls } = withAgent(replying([]));
  expect((await shop.ask([...AGENT, '--lang', 'ko'])).agent).toMatchObject({ pages: 1, accepted: 0 });
  expect(calls()[0].input).toContain('Write in Korean');
});

test.each([
  ['prose', "console.log('Looks fine to me.')"],
  ['another shape', replying([{ title: 'Only a title' }])],
])('a reply of %s is asked for once more, and then fails', async (_, source) => {
  const { shop, calls } = withAgent(source);
  expect(await shop.ask(AGENT)).toMatchObject({ error: 'agent_bad_reply', status: 1 });
  expect(calls()).toHaveLength(2);
});

test('a client that is not installed is named', async () => {
  const result = await withAgent('').shop.ask(['homework', '--agent', 'gemini']);
  expect(result).toMatchObject({ error: 'agent_missing', status: 1, detail: expect.stringContaining('"gemini"') });
});

test('an agent that never answers is exit 124', async () => {
  const { shop } = withAgent('setInterval(() => {}, 1000)');
  expect(await shop.ask([...AGENT, '--timeout', '1'])).toMatchObject({ error: 'agent_timeout', status: 124 });
});

test('more pages than the limit are refused before the first call', async () => {
  const { shop, calls } = withAgent(replying([]), 80);
  expect(await shop.ask([...AGENT, '--max-pages', '1'])).toMatchObject({ error: 'too_many_pages', status: 2 });
  expect(calls()).toEqual([]);
  expect((await shop.ask([...AGENT, '--max-pages', '2'])).agent.pages).toBe(2);
});

test('a failure on a later page loses nothing from an earlier one', async () => {
  const { shop } = withAgent(`if (input.includes('page 2 of 2')) process.exit(3); ${replying([finding()])}`, 80);
  expect((await shop.ask(AGENT)).error).toBe('agent_failed');
  expect(categoriesOf(await shop.ask(['homework']))).toContain('hallucination');
});
