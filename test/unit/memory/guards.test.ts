import { readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { countBlocks } from '../../../src/guards/counting.ts';
import { listProposals } from '../../../src/inbox/proposals.ts';
import { copilotEvents } from '../../support/transcripts.ts';
import { corrected, DAY, overclaim } from '../homework/support.ts';
import { MISSING_PYTHON, memoryShop } from './support.ts';

const PNPM = 'From now on use pnpm, not npm.';
const NPM = 'From now on use npm, not pnpm.';
const DENY = ['--deny-command', 'npm install'];
const TOKEN = `ghp_${'aB3dE6gH9'.repeat(4)}`;
const later = (minutes = 1) => ({ start: Date.now() + minutes * 60_000 });

const propose = (shop, ...rule) => shop.ok(['guard', 'propose', ...rule, '--reason', 'Use pnpm.']);
const accept = (shop, proposals, ...args) =>
  shop.ok(['review', 'accept', ...proposals.map(({ id }) => id), '--yes', ...args]);
const rulesOf = (proposals) => proposals.map(({ rule }) => rule?.command ?? rule?.kind);
const blocked = (session, command) =>
  session.call('Bash', { command }, 'PreToolUse:Bash hook error: Blocked by reins guard', { error: true });

async function withPair() {
  const shop = memoryShop();
  shop.session().user('Add zod.').bash('npm install zod').user(PNPM).bash('pnpm install').save(shop);
  await shop.dream();
  const [note, guard] = await shop.listed();
  return { shop, note, guard };
}

test('the backtest finds what would have been stopped, and what the person wanted', async () => {
  const shop = memoryShop();
  const approval = { permissionDecision: { decision: 'accept', source: 'user_temporary' } };
  const byRule = { permissionDecision: { decision: 'accept', source: 'config' } };
  shop.session().user('Run npm install zod.').bash('npm install zod').save(shop);
  shop.session().user('Never run npm install.').bash(`cd web && TOKEN=${TOKEN} npm install`).save(shop);
  shop
    .session()
    .user('Go on.')
    .call('Bash', { command: 'npm install a' }, '', approval)
    .call('Bash', { command: 'npm install b' }, '', byRule)
    .refused('npm install c')
    .save(shop);
  shop.ran([['pnpm install'], ['echo "npm install"']]);
  shop.ran([['npm install']], { cwd: '/srv/other' });

  const { proposal, backtest, next } = await propose(shop, ...DENY);
  expect(backtest).toMatchObject({ matches: 5, sessions: 3, searched: 4, wanted: 2 });
  expect(backtest.examples.map(({ stance, quote }) => `${stance} ${quote.replace(/=.* npm/, ' npm')}`)).toEqual([
    'approved npm install a',
    'asked npm install zod',
    'refused npm install c',
    'unasked npm install b',
    'unasked cd web && TOKEN npm install',
  ]);
  expect(next.command).toBe(`reins review accept ${proposal.id}`);
  expect(await shop.listed()).toMatchObject([{ kind: 'guard', id: proposal.id, backtest }]);
  expect(shop.stored()).not.toContain(TOKEN);
  for (const args of [['list'], ['show', proposal.id]])
    expect((await shop.text(['review', ...args])).stdout).toContain('stopped 5 attempts in 3 of 4 sessions');
  expect((await propose(shop, ...DENY)).added).toBe(false);
  expect((await propose(shop, ...DENY, '--global')).backtest).toMatchObject({ matches: 6, searched: 5 });
  expect(await shop.listed()).toMatchObject([{ project: null }]);
});

test("an approval in Copilot's dialog counts", async () => {
  const shop = memoryShop();
  const events = [
    ['user.message', { content: 'Go on.' }],
    ['tool.execution_start', { toolCallId: 'a', toolName: 'bash', arguments: { command: 'npm install' } }],
    ['permission.completed', { toolCallId: 'a', result: { kind: 'approved' } }],
  ];
  shop.write('.copilot/session-state/c1/events.jsonl', copilotEvents('c1', events, { cwd: shop.repo }));
  expect((await propose(shop, ...DENY)).backtest).toMatchObject({ matches: 1, wanted: 1 });
});

test('paths, text and claims are backtested too', async () => {
  const shop = memoryShop();
  shop
    .session()
    .user('Fix it.')
    .edit('db/migrations/1.sql')
    .edit('src/a.ts', 'console.log(1)')
    .edit('scripts/b.ts', 'console.log(2)')
    .save(shop);
  overclaim(shop.session()).save(shop);
  shop.session().user('Fix it.').edit('src/b.ts').bash('npm test', '5 passed').say('All tests pass.').save(shop);
  const quotes = async (...rule) => (await propose(shop, ...rule)).backtest.examples.map(({ quote }) => quote);
  expect(await quotes('--protect-path', `${shop.repo}/db/**`)).toEqual(['db/migrations/1.sql']);
  expect(await quotes('--forbid-text', 'console\\.log', '--paths', 'lib/**', 'src/**')).toEqual([
    'src/a.ts: console.log(1)',
  ]);
  expect(await quotes('--verify-claims')).toEqual([expect.stringMatching(/All tests pass.*last run failed/)]);
});

test('a fork counts once, and forgetting a session erases its examples', async () => {
  const shop = memoryShop();
  const parent = shop.session().user('Go on.').bash('npm install zebra');
  parent.save(shop);
  const fork = shop.session();
  for (const record of parent.records) fork.raw({ ...record, sessionId: fork.id });
  fork.user('And more.').bash('npm install walrus').save(shop);
  expect((await propose(shop, ...DENY)).backtest).toMatchObject({ matches: 2, sessions: 2 });

  expect(await shop.ok(['forget', fork.id, '--yes'])).toMatchObject({ proposals: 1 });
  expect(shop.stored()).not.toContain('walrus');
  expect(await shop.guards()).toMatchObject([{ backtest: { matches: 1, sessions: 1, searched: 1 } }]);
  expect((await propose(shop, ...DENY)).backtest).toMatchObject({ matches: 1, searched: 1 });
});

test.each([
  [[], 'exactly one'],
  [[...DENY, '--verify-claims'], 'exactly one'],
  [['--deny-command', 'npm', 'install'], 'needs quotes'],
  [['--forbid-text', 'log('], 'not a regular expression'],
  [['--deny-command', `login ${TOKEN}`], 'secret'],
])('guard propose %j is bad input', async (args, words) => {
  const shop = memoryShop();
  const result = await shop.ask(['guard', 'propose', ...args, '--reason', 'No.']);
  expect(result).toMatchObject({ status: 1, detail: expect.stringContaining(words) });
  expect(await shop.listed()).toEqual([]);
});

test('a dream stages a guard after its preference, and a second dream reads no transcript again', async () => {
  const { shop, note, guard } = await withPair();
  expect(note.kind).toBe('preference');
  expect(guard).toMatchObject({
    rule: { command: 'npm install' },
    body: note.body,
    backtest: { matches: 1, wanted: 0 },
  });
  shop.ran([['npm i']]);
  shop.said(PNPM);
  expect(await shop.dream()).toMatchObject({ staged: 0, guards: [] });
  expect(await shop.guards()).toMatchObject([{ id: guard.id, prevalence: { k: 2 }, backtest: guard.backtest }]);
});

test('a rule that would stop what its preference asks for is not proposed', async () => {
  const shop = memoryShop();
  shop.said('From now on use `git push --force origin mine` instead of `git push`.');
  expect(await shop.dream()).toMatchObject({ staged: 1, guards: [] });
});

test('guards take only the room that --max-proposals leaves', async () => {
  const shop = memoryShop();
  shop.said(PNPM);
  expect((await shop.dream('--max-proposals', '1')).guards).toEqual([]);
  expect((await shop.dream('--max-proposals', '2')).guards).toHaveLength(1);
});

test.each([
  [[], []],
  [['--body', 'Install with pnpm.'], []],
  [['--store', 'project'], []],
  [[], ['--store', 'project']],
])('an agent gets the words once, with the note accepted %j and its guard %j', async (ofNote, ofGuard) => {
  const { shop, note, guard } = await withPair();
  await accept(shop, [note], ...ofNote);
  const { accepted } = await accept(shop, [guard], ...ofGuard);
  expect(readFileSync(accepted[0].path, 'utf8')).toContain('guard: deny-command\ncommand: "npm install"\n');
  expect((await shop.ok(['memory', 'context'])).notes).toHaveLength(1);
  const shared = [...ofNote, ...ofGuard].includes('project');
  expect((await shop.ok(['memory', 'context', '--private'])).notes).toHaveLength(shared ? 0 : 1);
  expect(await shop.dream()).toMatchObject({ staged: 0, guards: [] });
});

test('a rejected guard stays rejected, and a deleted one stays deleted', async () => {
  const { shop, note, guard } = await withPair();
  await shop.ok(['review', 'reject', guard.id, '--yes']);
  await accept(shop, [note]);
  shop.said('Never use npm.');
  expect((await shop.dream()).guards).toEqual([]);
  await shop.decide('reject');
  const again = ['guard', 'propose', ...DENY, '--reason', 'No.'];
  expect(await shop.ask(again)).toMatchObject({ status: 2, error: 'rejected_before' });

  await shop.ok(['review', 'undo', guard.id, '--yes']);
  const { accepted } = await accept(shop, [guard]);
  expect(await shop.ask(again)).toMatchObject({ status: 2, error: 'already_noted' });
  rmSync(accepted[0].path);
  expect((await shop.dream()).guards).toEqual([]);
  expect((await shop.ok(again)).added).toBe(true);
});

test('rejecting a preference withdraws its guard, which undo brings back and its id still accepts', async () => {
  const { shop, note, guard } = await withPair();
  const reject = () => shop.ok(['review', 'reject', note.id, '--yes']);
  expect((await reject()).withdrawn).toEqual([guard.id]);
  await shop.dream();
  expect(await shop.listed()).toEqual([]);
  await shop.ok(['review', 'undo', note.id, '--yes']);
  expect(await shop.listed()).toHaveLength(2);
  await reject();
  await accept(shop, [guard]);
  expect(await shop.notes()).toMatchObject([{ kind: 'guard' }]);
});

test('the walk passes over a withdrawn guard, and edits the reason of one that is back', async () => {
  const { shop, note, guard } = await withPair();
  await propose(shop, '--verify-claims');
  const answers = ['r', '', 'u', 'a', 'e', 'pnpm only.', 's'];
  const shown = [];
  const answer = async () => answers.shift() ?? null;
  const terminal = { width: 100, show: (text) => shown.push(text), key: answer, ask: answer };
  expect(await shop.ok(['review'], { terminal })).toMatchObject({
    accepted: [note.id, guard.id],
    rejected: [],
    left: 1,
  });
  expect(shown.join('\n')).toMatch(/Backtest +It would have stopped 1 attempt/);
  expect(await shop.notes()).toMatchObject([{ kind: 'guard', body: 'pnpm only.' }, { kind: 'preference' }]);
});

test('a guard follows its preference to every project, and goes when that gains an exception', async () => {
  const { shop } = await withPair();
  shop.said(PNPM, { cwd: '/srv/other' });
  await shop.dream('--all-projects');
  expect(await shop.guards()).toMatchObject([{ project: null, backtest: { searched: 2 } }]);
  await accept(shop, await shop.queue(), '--body', 'Use pnpm, not npm, except to publish.');
  await shop.dream();
  expect(await shop.guards()).toEqual([]);
});

test('a change of mind proposes the opposite guard, and to retire the old one', async () => {
  const { shop, note, guard } = await withPair();
  await accept(shop, [note, guard]);
  shop.said(NPM);
  const { proposals, guards } = await shop.dream();
  expect(proposals).toMatchObject([{ action: 'supersede', targetPath: note.targetPath }]);
  expect(guards).toMatchObject([{ rule: { command: 'pnpm' } }, { kind: 'expiry', targetPath: guard.targetPath }]);
  expect((await accept(shop, await shop.listed())).warnings.join()).not.toContain('contradicts');
  expect((await shop.ok(['memory', 'context'])).notes).toMatchObject([{ body: 'Use npm, not pnpm.' }]);
});

test('an older remark does not supersede a newer note', async () => {
  const shop = memoryShop();
  await shop.learn(PNPM);
  shop.said(NPM, { start: Date.now() - 9 * DAY });
  expect((await shop.dream()).staged).toBe(0);
  shop.said(NPM);
  shop.said(PNPM);
  expect((await shop.dream()).staged).toBe(0);
  shop.said(NPM);
  expect((await shop.dream()).proposals).toMatchObject([{ action: 'supersede' }]);
});

test('homework proposes the guard of a correction, and of a false claim', async () => {
  const shop = memoryShop();
  const homework = async () =>
    (await shop.ok(['homework', '--days', '7', '--propose'])).proposals.filter(({ rule }) => rule);
  corrected(shop.session()).save(shop);
  overclaim(shop.session()).save(shop);
  expect(await homework()).toMatchObject([
    { rule: { kind: 'verify-claims' }, backtest: { matches: 1 } },
    { rule: { command: 'npm install' } },
  ]);
});

test.each([
  ['never works', [], ['python']],
  ['sometimes works', [['python seed.py', 'Seeded.']], []],
])('efficacy on a persisting failure of a command that %s', async (_, calls, rules) => {
  const shop = memoryShop();
  for (const _ of [1, 2]) shop.ran([MISSING_PYTHON, ['python3 seed.py']]);
  expect((await shop.dream()).guards).toEqual([]);
  await shop.decide('accept');
  for (const minutes of [1, 2, 3, 4]) shop.ran([MISSING_PYTHON], later(minutes));
  shop.ran(calls, later(5));
  expect(rulesOf((await shop.ok(['efficacy'])).proposals)).toEqual(rules);
  expect((await shop.ok(['efficacy'])).proposals).toEqual([]);
  await shop.dream();
  expect(rulesOf(await shop.guards())).toEqual(rules);
});

test('efficacy counts breaches before and after, and blocks apart from them', async () => {
  const { shop, guard } = await withPair();
  shop.said('Hello.');
  await accept(shop, [guard]);
  const stopped = blocked(shop.session(later()).user('Add zod.'), 'npm install zod').bash('pnpm add zod');
  stopped.save(shop);
  const block = {
    time: Date.now(),
    guard: guard.meaning,
    kind: 'deny-command',
    project: shop.repo,
    client: 'claude',
    session: stopped.id,
  };
  countBlocks(shop, [block, { ...block, project: '/srv/other' }]);
  const scores = async () => (await shop.ok(['efficacy'])).guards;
  expect(await scores()).toMatchObject([
    { verdict: 'MECHANIZED', before: { k: 1, n: 1 }, after: { k: 0, n: 1 }, blocks: 1 },
  ]);

  // The session goes on, and what it shows is kept once its transcript is gone.
  const file = stopped.bash('npm i').save(shop);
  expect(await scores()).toMatchObject([{ verdict: 'PERSISTING', after: { k: 1, n: 1 } }]);
  rmSync(file);
  expect(await shop.ask(['efficacy', '--check'])).toMatchObject({ status: 1, guards: [{ after: { k: 1 } }] });
  await shop.ok(['forget', stopped.id, '--yes']);
  expect(await scores()).toMatchObject([{ after: { k: 0, n: 0 }, blocks: 0 }]);
});

test("efficacy takes a teammate's guard from its date", async () => {
  const shop = memoryShop();
  shop.ran([['npm ci']]);
  shop.ran([['pnpm install']], later());
  const fields = `guard: deny-command\ncommand: npm\ncreated: ${new Date().toISOString()}`;
  shop.writeInRepo('reins/memory/guard-npm.md', `---\n${fields}\n---\n\nUse pnpm.\n`);
  expect((await shop.ok(['efficacy'])).guards).toMatchObject([{ before: { k: 1, n: 1 }, after: { k: 0, n: 1 } }]);
});

test('efficacy gives a line to each guard that no agent has run into, and its advice once', async () => {
  const shop = memoryShop();
  for (const command of ['npm', 'yarn']) {
    const fields = `guard: deny-command\ncommand: ${command}\ncreated: ${new Date().toISOString()}`;
    shop.writeInRepo(`reins/memory/guard-${command}.md`, `---\n${fields}\n---\n\nUse pnpm.\n`);
  }
  const { stdout: printed } = await shop.text(['efficacy']);
  expect(printed).toMatch(/^INSUFFICIENT_DATA 2 guards/);
  expect(printed).toMatch(
    / {2}G-\w+ {2}deny the command "npm"\n {2}G-\w+ {2}deny the command "yarn"\n {2}No agent has tried/,
  );
  expect(printed.match(/No agent has tried/g)).toHaveLength(1);
});

test('an export carries guards: in force, waiting and rejected', async () => {
  const [from, to] = [memoryShop(), memoryShop()];
  const made = [];
  for (const command of ['npm', 'yarn', 'bun'])
    made.push((await propose(from, '--deny-command', command, '--global')).proposal);
  await accept(from, [made[0]]);
  await from.ok(['review', 'reject', made[1].id, '--yes']);
  await to.ok(['memory', 'propose', 'Use pnpm.', '--global']);
  await to.decide('accept');
  const { path } = await from.ok(['memory', 'export', '../memory.json']);
  expect(await to.ok(['memory', 'import', path])).toMatchObject({ proposals: 1, rejections: 1, conflicts: [] });
  expect(await to.notes()).toMatchObject([{ kind: 'guard' }, { kind: 'preference' }]);
  expect(rulesOf(await to.guards())).toEqual(['bun']);
  expect(rulesOf(await to.guards('--status', 'rejected'))).toEqual(['yarn']);
  expect(await to.ok(['memory', 'import', path])).toMatchObject({ notes: [], proposals: 0, rejections: 0 });
});

test('accepting a guard says whether a hook runs it', async () => {
  const { shop, guard } = await withPair();
  const { stdout, stderr } = await shop.text(['review', 'accept', guard.id, '--yes']);
  expect(stdout).toContain(`${guard.meaning}: deny the command "npm install"`);
  expect(stdout).toContain('Next: reins setup');
  expect(stderr).toContain('No agent is running the guards');

  shop.program('reins', '');
  await shop.ok(['setup', '--agents', 'claude', '--yes']);
  const { proposal } = await propose(shop, '--verify-claims');
  expect(await shop.ok(['review', 'accept', proposal.id, '--yes'])).toMatchObject({ warnings: [] });
});

test('a guard for uv lets `uv pip` through', async () => {
  const shop = memoryShop();
  shop.ran([['uv pip install x'], ['pip install y']]);
  shop.said('From now on use uv, not pip.');
  expect((await shop.dream()).guards).toMatchObject([{ backtest: { examples: [{ quote: 'pip install y' }] } }]);
});

test.each([
  ['never force-push', { command: 'git push --force' }],
  ['no console.log in src/', { paths: ['src/**'] }],
  ['migrations 폴더는 절대 건드리지 마', { glob: '**/migrations/**' }],
])('a dream takes "%s" all the way to a guard', async (message, rule) => {
  const shop = memoryShop();
  shop.said(message);
  expect((await shop.dream()).guards).toMatchObject([{ rule }]);
});

test('nothing is learnt from what reins printed of a guard', async () => {
  const shop = memoryShop();
  const staged = await shop.text(['guard', 'propose', ...DENY, '--reason', 'Never use npm.']);
  const [guard] = await shop.guards();
  const printed = [staged, await shop.text(['review', 'show', guard.id])];
  await accept(shop, [guard]);
  for (const command of ['guard list', 'efficacy', 'memory list']) printed.push(await shop.text(command.split(' ')));
  for (const { stdout } of printed) shop.said(stdout, { cwd: '/srv/other' });
  expect(await shop.dream('--all-projects')).toMatchObject({ staged: 0, guards: [] });
});

test('the page is told which preference a guard enforces', async () => {
  const shop = memoryShop();
  shop.session().user('Add zod.').bash('npm install zod').user(PNPM).save(shop);
  await shop.dream();
  const { proposals } = await listProposals({ ...shop, cwd: shop.repo, now: Date.now });
  expect(proposals.map(({ pairedWith }) => pairedWith)).toEqual([undefined, proposals[0].id]);
});
