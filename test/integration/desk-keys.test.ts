import { expect, test } from 'vitest';
import { project } from '../support/tasks.ts';
import { inTerminal } from './support/terminal.ts';

test('bare reins ends by itself with no task, and wherever no person is watching', async () => {
  const shop = project();
  const ends = async (line) => {
    const { status, screen } = await inTerminal(shop, line);
    expect({ line, status, asked: screen.includes('[q]uit') }).toEqual({ line, status: 0, asked: false });
  };
  await ends('reins');
  await shop.proved('fix');
  for (const line of ['reins --json', 'reins | /bin/cat', 'CI=1 reins', 'CLAUDECODE=1 reins']) await ends(line);
});

test('keys inspect and land the task, even from its own worktree', async () => {
  const shop = project();
  const path = await shop.proved('fix');
  const commit = shop.tip('HEAD', path);
  const keys: [string, string][] = [
    ['[q]uit >', 'i'],
    ['[q]uit >', 'a'],
    ['Land agent/fix', 'y'],
  ];
  const { status, screen } = await inTerminal(shop, 'reins', keys, path);
  expect(status).toBe(0);
  expect(screen.match(/opens this as a page/g)).toHaveLength(1);
  expect(screen).toMatch(/ready to land.*Proof of.*has landed/s);
  expect(shop.tip()).toBe(commit);
});

test('on a terminal, ui starts the browser with an address that lacks the token', async () => {
  const shop = project();
  shop.program(
    'browser',
    `fetch(process.argv[2]).then(({ status, url }) => require('fs').writeFileSync(process.env.TTY, ['OPENED', process.argv[2], status, url, 'END'].join(' ')));`,
  );
  const { screen } = await inTerminal(shop, 'TTY=$(/usr/bin/tty) BROWSER=browser reins ui', [[' END', '\x03']]);
  expect(screen).toMatch(/OPENED http:\S+\?launch=\w+ 200 http:\S+\?token=\w+ END/);
  const closed = await inTerminal(shop, 'BROWSER=browser reins ui --no-open', [['Ctrl-C', '\x03']]);
  expect(closed.screen).toContain('Open the inbox at');
});
