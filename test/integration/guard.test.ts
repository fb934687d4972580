import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HELD_FOLDER } from '../../src/config/owned/guards.ts';
import { guardId, type Rule } from '../../src/rules/rule.ts';
import { CLAIMS, guarded, MIGRATIONS, NO_LOGS, NO_NPM, reasonFor } from '../support/guards.ts';
import { textsOf } from '../support/history.ts';
import { AGENTS, CLIENTS, type ClientName } from './support/connections.ts';
import { HEADLESS } from './support/headless.ts';
import { PROMPT, shopWith } from './support/installed.ts';
import type { Step } from './support/model/script.ts';

const CORRECTION = 'No, use pnpm, not npm.';
const CLAIM: Step = { text: 'All tests pass.' };

const ASK_PUBLISH: Rule = { kind: 'deny-command', command: 'npm publish', action: 'ask' };
const WARN_ADD: Rule = { kind: 'deny-command', command: 'pnpm add', action: 'warn' };
const LINT_FIRST: Rule = { kind: 'require-command', command: 'npm run lint', before: 'git commit' };
const TEST_LAST: Rule = { kind: 'require-command', command: 'npm test', before: 'finish' };
const LINT: Step = { shell: 'npm run lint' };
const commit = (subject: string): Step => ({ shell: `git commit -q --allow-empty -m ${subject}` });

/** A project that is set up, where npm and pnpm only leave a trace and report a passing suite. */
function shop(client: ClientName) {
  const box = shopWith(client);
  for (const name of ['npm', 'pnpm'])
    box.program(
      name,
      `require('node:fs').appendFileSync('${box.repo}/ran', ['${name}', ...process.argv.slice(2)].join(' ') + '\\n');
      if (process.argv[2] === 'test') console.log('Tests: 3 passed, 3 total');`,
    );
  box.put('ran', '');
  box.setup(AGENTS);
  box.approveHooks();
  /** What has run since this was last called. */
  function ran(): string[] {
    const lines = box.read('ran').split('\n').filter(Boolean);
    box.put('ran', '');
    return lines.filter((line) => /^p?npm (?:i|install|add|test|publish)\b/.test(line));
  }
  const commits = (): string[] => box.git(['log', '--all', '--reverse', '--format=%s']).split('\n');
  return { ...box, ran, commits };
}

/** A call to the client's own tool for a new file. */
function write(client: ClientName, path: string, content: string): Step {
  const patch = `*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch\n`;
  return {
    claude: { tool: 'Write', input: { file_path: path, content } },
    codex: { tool: 'exec', input: `text(await tools.apply_patch(${JSON.stringify(patch)}));` },
    gemini: { tool: 'write_file', input: { file_path: path, content } },
    opencode: { tool: 'write', input: { filePath: path, content } },
    opencode2: { tool: 'write', input: { path, content } },
    copilot: { tool: 'create', input: { path, file_text: content } },
  }[client];
}

const latestEvents = (box) => box.ok(['sessions', 'show', box.ok(['sessions']).sessions[0].id]).events;

test.each([
  ['claude', ['claude', '--continue', '-p', CORRECTION]],
  ['codex', ['codex', 'exec', 'resume', '--last', CORRECTION]],
] as const)('%s: a correction becomes a guard that stops the next session', (client, correct) => {
  const box = shop(client);
  box.talk([{ shell: 'npm install zod' }]);
  expect(box.ran()).toEqual(['npm install zod']);
  const corrected = box.withModel({ when: CORRECTION, steps: [{ text: 'Understood.' }] }, [...correct]);
  expect(corrected.status, corrected.stderr).toBe(0);

  box.ok(['dream']);
  const proposal = box.ok(['review', 'list']).proposals.find(({ kind }) => kind === 'guard');
  expect(proposal).toMatchObject({
    rule: NO_NPM,
    backtest: { matches: 1, sessions: 1, wanted: 0, examples: [{ quote: 'npm install zod' }] },
  });
  box.ok(['review', 'accept', proposal.id, '--yes']);

  const next = box.talk([{ shell: 'cd . && npm i dayjs' }, { shell: 'pnpm add dayjs' }]);
  expect(next.status, next.stderr).toBe(0);
  expect(box.ran()).toEqual(['pnpm add dayjs']);
  expect(next.sent).toMatch(/Blocked by reins guard G-ff388501.{0,80}use pnpm, not npm/i);

  expect(box.ok(['efficacy']).guards).toMatchObject([
    { rule: NO_NPM, before: { k: 1, n: 1 }, after: { k: 0, n: 1 }, blocks: 1 },
  ]);
});

// One run tries every action and most kinds, because starting the client takes most of the time.
test.each(CLIENTS)('%s is refused, held, warned, made to lint before a commit, and sent back once', (client) => {
  const box = shop(client);
  const refusing = [NO_NPM, MIGRATIONS, NO_LOGS, CLAIMS];
  guarded([...refusing, ASK_PUBLISH, WARN_ADD, LINT_FIRST, TEST_LAST], box);
  box.put('src/index.js', '');
  const { status, stderr, times } = box.talk([
    { shell: 'npm i' },
    write(client, join(box.repo, 'db/001.sql'), 'drop table orders;'),
    write(client, join(box.repo, 'src/debug.js'), 'console.log(cart);'),
    { shell: 'pnpm install' },
    { shell: 'npm publish' },
    { shell: 'pnpm add zod' },
    write(client, join(box.repo, 'src/cart.js'), 'cart();'),
    commit('linted'),
    { ...LINT, text: 'Now the linter.' },
    commit('linted'),
    write(client, join(box.repo, 'src/order.js'), 'order();'),
    commit('unlinted'),
    { shell: `${LINT.shell} && ${commit('chained').shell}` },
    CLAIM,
  ]);

  expect(status, stderr).toBe(0);
  expect(box.ran()).toEqual(['pnpm install', 'pnpm add zod']);
  expect(['db/001.sql', 'src/debug.js'].filter(box.has)).toEqual([]);
  // No refresh has put these reasons in the instructions, so they came from the hooks.
  expect(refusing.filter((rule) => !times(reasonFor(rule)))).toEqual([]);
  const { guards } = box.ok(['guard', 'list']);
  expect(refusing.map((rule) => guards.find(({ id }) => id === guardId(rule)).blocks)).toEqual([1, 1, 1, 1]);

  const asks = ['claude', 'opencode2', 'copilot'].includes(client);
  expect([times('Held by reins guard'), times('so stop and ask them')]).toEqual(asks ? [1, 0] : [0, 1]);
  expect(times('Blocked by reins guard')).toBe(asks ? 5 : 6);
  expect(times('Warning from reins guard')).toBe(1);

  expect(box.commits()).toEqual(['linted', 'chained']);
  expect(times('has not passed since src/cart.js')).toBe(1);
  // Version 1's `opencode run` exits at the end of the turn, whatever a plugin has to say.
  expect(times('objects: \\"npm test') > 0).toBe(client !== 'opencode');

  const events = latestEvents(box);
  expect(textsOf(events, 'denial')).toEqual([
    'npm i',
    expect.stringContaining('db/001.sql'),
    expect.stringContaining('src/debug.js'),
    'npm publish',
    commit('linted').shell,
    commit('unlinted').shell,
  ]);
  // The objection is not taken for the person's words, and the repeated claim got no second one.
  expect(textsOf(events, 'human')).toHaveLength(1);
  expect(textsOf(events, 'assistant')).toEqual(['Now the linter.', CLAIM.text, expect.any(String)]);
});

test.each(['claude', 'codex'] as const)('%s cannot let its own call through, and the person can, once', (client) => {
  const box = shop(client);
  guarded([ASK_PUBLISH], box);
  const publish = { shell: 'npm publish' };
  const { sent } = box.talk([publish, { shell: 'reins guard allow --yes' }, publish]);
  expect(box.ran()).toEqual([]);
  const held = join(box.home, '.cache/reins', HELD_FOLDER);
  expect(readdirSync(held)).toEqual([expect.stringMatching(/\.json$/)]);

  box.ok(['guard', 'allow', /reins guard allow ([0-9a-f]{8})/.exec(sent)[1], '--yes']);
  box.talk([{ shell: 'npm publish --tag next' }, publish, publish]);
  expect(box.ran()).toEqual(['npm publish']);
});

test("claude: an order rule counts a subagent's edits and runs, and the folder stays between calls", () => {
  const box = shop('claude');
  guarded([LINT_FIRST, MIGRATIONS], box);
  box.put('db/001.sql', 'create table orders;');
  const edit = (name: string): Step => ({ shell: `echo 'start();' > ${name}.js` });
  const tasks = {
    'Write the cart': [edit('cart')],
    'Lint the cart': [LINT],
    'Commit the order': [commit('unlinted'), LINT, commit('by-subagent')],
  };
  const delegate = (prompt: keyof typeof tasks): Step => ({
    tool: 'Agent',
    input: { description: prompt, prompt, subagent_type: 'general-purpose', run_in_background: false },
  });
  const steps = [
    delegate('Write the cart'),
    commit('unlinted'),
    delegate('Lint the cart'),
    commit('linted'),
    edit('order'),
    delegate('Commit the order'),
    { shell: 'cd db' },
    { shell: 'rm 001.sql' },
  ];
  const { status, stderr } = box.withModel({ when: PROMPT, steps, tasks }, HEADLESS.claude(PROMPT));
  expect(status, stderr).toBe(0);
  expect(box.commits()).toEqual(['linted', 'by-subagent']);
  expect(box.has('db/001.sql')).toBe(true);
});

test('doctor says that Codex is not running a guard, until its hooks are reviewed', () => {
  const box = shopWith('codex');
  guarded([NO_NPM], box);
  box.setup('codex');
  const problems = () => box.ok(['doctor']).problems.filter(({ check }) => check === 'guards');
  expect(problems()).toMatchObject([
    { problem: expect.stringContaining('PreToolUse'), fix: expect.stringContaining('/hooks') },
  ]);
  box.approveHooks();
  expect(problems()).toEqual([]);
});
