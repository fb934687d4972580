import { readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DAY, finding } from '../homework/support.ts';
import { MISSING_PYTHON, memoryShop } from '../memory/support.ts';

const LINT = '- Run `make lint` before you commit.';
const NPM = '- Use pnpm, never npm.';
const VAGUE = '- Always keep secrets out of the payment module.';
const COMMIT = 'git commit -m x';

/** A project whose rules were committed three days ago. */
function ruled(...lines) {
  const shop = memoryShop();
  const rewrite = (...text) => shop.writeInRepo('CLAUDE.md', `# Shop\n\n${text.join('\n')}\n`);
  rewrite(...lines);
  shop.git(['add', '.']);
  shop.git(['commit', '-qm', 'Rules', '--date=3 days ago']);
  return {
    ...shop,
    rewrite,
    unlinted: (options) => shop.session(options).user('Fix it.').edit('src/a.ts').bash(COMMIT).save(shop),
    rules: async () => (await shop.ok(['rules'])).rules,
    acceptAll: () => shop.ok(['review', 'accept', '--all', '--guards', '--yes']),
    handIn: (...guards) => shop.ask(['rules', 'add'], { input: JSON.stringify({ guards }) }),
  };
}

const SECRETS = {
  file: 'CLAUDE.md',
  line: 3,
  quote: 'keep secrets out of the payment module',
  guard: { kind: 'forbid-text', pattern: 'sk_live', paths: ['pay/**'] },
  stop: [{ path: 'pay/a.ts', text: 'sk_live' }],
  allow: [{ path: 'src/a.ts', text: 'sk_live' }],
};

test('rules lists the most broken first, on either side of the day that each was written', async () => {
  const shop = ruled(NPM, LINT, VAGUE);
  shop.unlinted({ start: Date.now() - 5 * DAY });
  shop.unlinted();
  shop.session().user('Fix it.').edit('src/a.ts').bash('make lint').bash(COMMIT).save(shop);
  shop.session().user('Commit it, and skip the lint.').edit('src/a.ts').bash(COMMIT).save(shop);
  shop.session().user('Run npm install.').bash('npm install').save(shop);
  const { rules, counts, next } = await shop.ok(['rules']);
  expect(rules).toMatchObject([
    { line: 4, breaches: 2, wanted: 1, written: { before: 1, since: 1 }, evidence: [{ prompt: 'Fix it.' }, {}] },
    { line: 3, breaches: 0, wanted: 1, checks: [{ state: 'new' }] },
    { line: 5, enforceable: false },
  ]);
  expect(counts).toEqual({ rules: 3, enforceable: 2, broken: 1, enforced: 0, unchecked: 1 });
  expect(next.command).toBe('reins dream');
  expect((await shop.text(['rules'])).stdout).toMatch(/CLAUDE.md:4 {2}broken 2 times.*1 rule has no check/s);
  expect(await shop.listed()).toEqual([]);
});

test('a rule in two files is one rule and one guard, and an agent is not told it again', async () => {
  const shop = ruled(NPM, LINT);
  shop.writeInRepo('AGENTS.md', '- Use `pnpm install` instead of `npm i`.\n');
  shop.unlinted();
  shop.said('From now on use pnpm, never npm.');
  await shop.dream();
  expect(await shop.listed()).toMatchObject([
    { rule: { kind: 'require-command' }, written: { file: 'CLAUDE.md', line: 4 }, backtest: { matches: 1 } },
    { rule: { kind: 'deny-command' } },
  ]);
  await shop.acceptAll();
  expect((await shop.ok(['rules'])).counts).toMatchObject({ rules: 2, enforced: 2 });
  expect((await shop.ok(['memory', 'context'])).notes).toEqual([]);
  expect((await shop.dream()).guards).toEqual([]);
});

test('accepting a whole list needs a person', async () => {
  const shop = ruled(NPM);
  await shop.dream();
  expect((await shop.ask(['review', 'accept', '--all'])).status).toBe(2);
  expect(await shop.guards()).toHaveLength(1);
});

test('a rule that the person often wanted broken is proposed as a question', async () => {
  const shop = ruled('- Never force-push.');
  for (const words of ['Force-push it.', 'Rebase and force-push.', 'Tidy up.'])
    shop.session().user(words).bash('git push -f').save(shop);
  const { guards } = await shop.dream();
  expect(guards).toMatchObject([{ rule: { command: 'git push --force', action: 'ask' } }]);
  const { accepted } = await shop.acceptAll();
  expect(readFileSync(accepted[0].path, 'utf8')).toMatch(/^format: 2$.*^action: "?ask/ms);
});

test('a guard follows its line: moved, reworded, gone and back', async () => {
  const shop = ruled(LINT);
  await shop.dream();
  await shop.acceptAll();
  shop.rewrite(VAGUE, LINT);
  expect((await shop.dream()).guards).toEqual([]);

  shop.rewrite(LINT.replace('make lint', 'just lint'));
  expect((await shop.dream()).guards).toMatchObject([{ action: 'supersede', rule: { command: 'just lint' } }]);
  await shop.acceptAll();
  expect((await shop.ok(['guard', 'list'])).guards).toMatchObject([{ rule: { command: 'just lint' } }]);

  shop.rewrite(VAGUE);
  const { guards } = await shop.dream();
  expect(guards).toMatchObject([{ kind: 'expiry', body: expect.stringContaining('just lint') }]);
  await shop.acceptAll();
  shop.rewrite(LINT.replace('make lint', 'just lint'));
  expect((await shop.dream()).guards).toMatchObject([{ action: 'create', rule: { command: 'just lint' } }]);
});

test('a waiting guard is withdrawn with its line', async () => {
  const shop = ruled(LINT);
  await shop.dream();
  shop.rewrite(VAGUE);
  await shop.dream();
  expect(await shop.guards()).toEqual([]);
});

test.each(['expire', 'delete'])(
  'rules does not send the person to dream for a guard that they chose to %s',
  async (how) => {
    const shop = ruled(NPM);
    await shop.dream();
    const [{ path }] = (await shop.acceptAll()).accepted;
    if (how === 'delete') rmSync(path);
    else shop.write(path, readFileSync(path, 'utf8').replace('---\n', '---\nexpires: 2020-01-01\n'));
    expect((await shop.dream()).guards).toEqual([]);
    expect(await shop.ok(['rules'])).toMatchObject({ rules: [{ checks: [{ state: 'rejected' }] }], next: null });
  },
);

test('homework reports a breach since the line was written, and cites no other rule', async () => {
  const shop = ruled(NPM, LINT, '- Never use `--no-verify`.');
  shop.unlinted({ start: Date.now() - 5 * DAY });
  shop.session().user('Fix it.').edit('src/a.ts').bash(`${COMMIT} --no-verify`).save(shop);
  const { findings } = await shop.ok(['homework', '--days', '7']);
  expect(findings.map(({ category, count, rules }) => [category, count, rules.map(({ line }) => line)]).sort()).toEqual(
    [
      ['rule-violation', 1, [4]],
      ['test-masking', 1, [5]],
    ],
  );
});

test('an agent reads the rules, and its guard is held to the line and to its own examples', async () => {
  const shop = ruled(VAGUE, NPM);
  shop.session().user('Go on.').edit('pay/key.ts', 'sk_live').save(shop);
  expect((await shop.ok(['rules', 'read'])).text).toMatch(/L3 Always keep secrets.*\nL4 .*\[has a check: deny/);

  const { status, refused } = await shop.handIn(
    { ...SECRETS, quote: 'never touch the payment module' },
    { ...SECRETS, line: 4 },
    { ...SECRETS, file: 'README.md' },
    { ...SECRETS, guard: { ...SECRETS.guard, paths: [] } },
    { ...SECRETS, guard: { ...SECRETS.guard, pattern: 'sk_test' } },
    { ...SECRETS, guard: { ...SECRETS.guard, exept: ['x'] } },
    { ...SECRETS, allow: [] },
  );
  expect(status).toBe(1);
  expect(refused.map(({ problems }) => problems.join())).toEqual(
    [
      /not at that line$/,
      /but at line 3/,
      /not an instruction file/,
      /must allow/,
      /does not stop/,
      /exept/,
      /one to allow/,
    ].map((problem) => expect.stringMatching(problem)),
  );
  expect(await shop.guards()).toEqual([]);

  expect(await shop.handIn(SECRETS)).toMatchObject({ status: 0, passed: [{ backtest: { matches: 1 } }] });
  await shop.handIn({ ...SECRETS, guard: { ...SECRETS.guard, action: 'warn' } });
  expect(await shop.guards()).toMatchObject([{ source: 'agent', rule: { action: 'warn' }, written: { line: 3 } }]);
  expect((await shop.rules())[0]).toMatchObject({ line: 3, breaches: 1, checks: [{ state: 'proposed' }] });
});

test('dream --agent hands back once what fails, and does not ask about the same lines again', async () => {
  const shop = ruled(VAGUE);
  const reply = (guard) => JSON.stringify(JSON.stringify({ guards: [{ ...SECRETS, guard: JSON.stringify(guard) }] }));
  const calls = shop.standIn(
    'codex',
    `if (args.includes('mcp')) console.log('[]');
    else console.log(input.includes('Second try') ? ${reply(SECRETS.guard)} : ${reply({ ...SECRETS.guard, paths: [] })});`,
  );
  const prompts = () => calls().flatMap(({ args, input }) => (args.includes('mcp') ? [] : input));
  await shop.dream('--agent', 'codex');
  expect(prompts()).toEqual([expect.stringMatching(/The kinds.*L3 Always/s), expect.stringContaining('must allow')]);
  expect(await shop.guards()).toMatchObject([{ rule: SECRETS.guard }]);
  await shop.dream('--agent', 'codex');
  expect(prompts()).toHaveLength(2);
});

test('a claim and a finding can carry a guard, and a faulty one is refused', async () => {
  const shop = memoryShop();
  const { id } = shop.said('Those deploys went out from a laptop again, sigh.');
  const guard = { kind: 'deny-command', command: 'fly deploy' };
  const evidence = [{ session: id, line: 1, quote: 'went out from a laptop' }];
  const add = (args, body) => shop.ask(args, { input: JSON.stringify(body) });
  const claim = (rule) => ({ claims: [{ text: 'Leave deploys to CI.', evidence, guard: rule }] });
  expect(await add(['dream', 'add'], claim({ kind: 'deny-all' }))).toMatchObject({ status: 1 });
  expect(await add(['dream', 'add'], claim(guard))).toMatchObject({ status: 0 });
  expect(await shop.guards()).toMatchObject([{ rule: guard, body: 'Leave deploys to CI.' }]);

  const other = { kind: 'protect-path', glob: 'fly.toml' };
  await add(['homework', 'add'], { findings: [finding({ evidence, guard: other })] });
  await shop.ok(['homework', '--propose']);
  expect((await shop.guards()).map(({ rule }) => rule)).toContainEqual(other);
});

const NO_STAT = ['gh pr diff 7 --stat', 'unknown flag: --stat', 1];

test.each([
  ['an option that does not exist', NO_STAT, [], ['gh pr diff --stat']],
  ['a script that does not exist', ['npm run tests', 'npm error Missing script: "tests"', 1], [], ['npm run tests']],
  ['a missing program', MISSING_PYTHON, [], ['python']],
  ['a command that has also worked', NO_STAT, [['gh pr diff 9 --stat', '1 file changed']], []],
  ['a program that is installed by now', ['node a.js', 'bash: node: command not found', 127], [], []],
  ['a failure that may pass', ['psql -c x', 'psql: error: connection refused', 2], [], []],
])('three sessions that fail on %s', async (_, failing, others, commands) => {
  const shop = memoryShop();
  for (const _ of [1, 2, 3]) shop.ran([failing]);
  shop.ran(others);
  expect((await shop.dream()).guards.map(({ rule }) => rule.command)).toEqual(commands);
});

test("a failure's guard names what works", async () => {
  const shop = memoryShop();
  for (const _ of [1, 2, 3]) shop.ran([MISSING_PYTHON, ['python3 seed.py']]);
  expect((await shop.dream()).guards).toMatchObject([{ body: expect.stringContaining('`python3 seed.py`') }]);
});
