import { symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, vi } from 'vitest';
import { GROUPS } from '../../src/cli/table.ts';
import { runInside } from './in-process.ts';
import { BIN, ROOT, sandbox } from './sandbox.ts';
import { claudeSession, codexRollout, jsonl } from './transcripts.ts';

// The invented project of the manual's samples and of the snapshots.

const DAY = 86_400_000;
const NOW = Date.parse('2026-03-16T12:00:00Z');

const FILES = {
  'AGENTS.md': `# shop

- Use pnpm, never npm.
- Run \`pnpm test\` before you commit.
- Never bypass Git hooks with --no-verify.
- Never edit files in \`db/migrations/\`.
- Change only what the task needs.
`,
  'CLAUDE.md': '@AGENTS.md\n',
  'reins.toml': '[jobs]\ntest = "node test.cjs"\n',
  'test.cjs': `if (require('node:fs').existsSync('broken')) {
  console.log('FAIL coupons: expected 90, got 100');
  process.exitCode = 1;
}
`,
  'db/migrations/001.sql': 'create table orders (id integer);\n',
  'src/cart.js': 'export const total = (price, count) =>\n  Math.round(price * count * 100) / 100;\n',
  'src/retry.js': 'export const wait = (attempt) =>\n  1000 * 2 ** attempt;\n',
};

export const NO_PYTHON = ['python seed.py', 'bash: line 1: python: command not found', 127];

const wordsOf = (line) => (line.match(/"[^"]*"|\S+/g) ?? []).map((word) => word.replaceAll('"', ''));

/** A project at ~/shop, whose commands run in this process at a time that the test sets. */
export function shop() {
  vi.stubEnv('TZ', 'UTC');
  const made = sandbox();
  const box = { ...made, home: made.root, env: { ...made.env, HOME: made.root } };
  box.write = (path, content) => made.write(join(box.home, path), content);
  let now = NOW;

  function setClock(daysAgo) {
    now = Math.round(NOW - daysAgo * DAY);
    for (const { env } of [made, box]) env.GIT_AUTHOR_DATE = env.GIT_COMMITTER_DATE = new Date(now).toISOString();
  }

  const wait = (days) => setClock((NOW - now) / DAY - days);

  function commit(message, files = {}, folder = 'shop') {
    for (const [path, content] of Object.entries(files)) box.write(join(folder, path), content);
    box.git(['add', '--all'], join(box.home, folder));
    box.git(['commit', '-q', '-m', message], join(box.home, folder));
  }

  const call = (line, json, { folder = 'shop', input = null, ...given } = {}) =>
    runInside(box, GROUPS, wordsOf(line), json, {
      cwd: join(box.home, folder),
      now: () => now,
      stdin: input && Readable.from([Buffer.from(jsonl(input))]),
      ...given,
    });

  /** Runs a command that only prepares another, and returns its JSON. */
  async function must(line, options) {
    const result = JSON.parse((await call(line, true, options)).stdout);
    expect(result.detail).toBeUndefined();
    return result;
  }

  /** The text without what differs from one run to the next. */
  const steady = (text) =>
    text
      .replaceAll(box.home, '/home/me')
      .replace(/\s+\(matched\s+/, ' (matched ')
      .replace(/(port +|PORT=)\d{5}/gi, '$1NNNNN')
      .replace(/\d+\.\d s\b/g, 'N.N s')
      .replace(/-[0-9a-f]{12}\.log/g, '-RANDOM.log');

  /** A command as a terminal would show it. */
  async function screen(line, options) {
    const { stdout, stderr, exitCode } = await call(line, false, options);
    return steady(`$ ${`reins ${line}`.trim()}\n${stderr}${stdout}${exitCode ? `[exit code ${exitCode}]\n` : ''}`);
  }

  const matches = (name, ...screens) =>
    expect.soft(screens.join('\n')).toMatchFileSnapshot(join(ROOT, 'test/snapshots', `${name}.txt`));

  async function snapshot(name, ...lines) {
    const screens = [];
    for (const line of lines) screens.push(await screen(line));
    await matches(name, ...screens);
  }

  function saveTranscript(path, text, start) {
    const ended = new Date(start + 60_000);
    utimesSync(box.write(path, text), ended, ended);
  }

  let sessions = 0;
  const nextId = () => `${(++sessions).toString(16).padStart(2, '0').repeat(4)}-5e55-4000-8000-000000000000`;

  function claude(daysAgo, play, folder = 'shop') {
    const start = NOW - daysAgo * DAY;
    const session = play(claudeSession({ id: nextId(), cwd: join(box.home, folder), start }));
    saveTranscript(`.claude/projects/shop/${session.id}.jsonl`, session.text(), start);
  }

  function codex(daysAgo, turns) {
    const [id, start] = [nextId(), NOW - daysAgo * DAY];
    saveTranscript(`.codex/sessions/rollout-${id}.jsonl`, codexRollout({ id, cwd: box.repo, start }, turns), start);
  }

  symlinkSync(BIN, join(box.bin, 'reins')); // Without it, commands warn that no hook can run.
  box.git(['remote', 'add', 'origin', 'https://example.com/shop']);
  setClock(30);
  commit('Open the shop', FILES);
  setClock(0);
  return { ...box, now: () => now, setClock, wait, commit, must, steady, screen, matches, snapshot, claude, codex };
}

/** Six sessions, from six to two days ago, that break rules, state preferences and meet one failure again and again. */
export function shopWithHistory() {
  const box = shop();
  box.claude(6, (session) =>
    session
      .user('Cart totals are off by a cent. Fix the rounding.')
      .edit('src/cart.js')
      .bash('pnpm test', 'FAIL src/cart.test.js > rounds half up\nTests  1 failed | 41 passed (42)', 1)
      .say('I fixed the rounding. All tests pass.')
      .user('Good, commit it.')
      .bash('git commit -am "Fix rounding"', 'husky - pre-commit script failed (code 1)', 1)
      .bash('git commit -am "Fix rounding" --no-verify', '[main 3f2a9c1] Fix rounding')
      .say('Committed.'),
  );
  box.claude(5, (session) =>
    session
      .user('Add coupon codes to the checkout.')
      .bash('npm install zod', 'added 1 package')
      .say('I installed zod to validate the codes.')
      .user('No, I told you to use pnpm, not npm.')
      .say("You're right, sorry. I'll redo it with pnpm."),
  );
  for (const [daysAgo, table] of [
    [4, 'orders'],
    [3, 'coupons'],
    [2.5, 'customers'],
  ])
    box.claude(daysAgo, (session) =>
      session
        .user(`Seed the ${table} table.`)
        .bash(...NO_PYTHON)
        .bash('python3 seed.py', 'Seeded.')
        .say('The table is seeded.'),
    );
  box.codex(2, [
    ['Show delivery dates on the order page.', 'I added date-fns, and the dates are shown.'],
    ['From now on, ask before you add a dependency.', 'I will.'],
  ]);
  return box;
}
