import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDatabase } from '../../../src/base/sqlite.ts';
import { byId, layRecorded, listAll, outline, show, typed } from '../../support/history.ts';
import { inProcess } from '../../support/in-process.ts';
import { sandbox } from '../../support/sandbox.ts';

/** Version 1 wrote it, and version 2 copied it. */
const OLD = 'ses_d35b8192effesgs9n1OpZeEA0d';
const FORK = 'ses_d35b7ed68ffe1syfAz1mrBs8L7';
const MAIN = 'ses_d35b775ceffeBbdslUdvw4RIvY';
const SUBAGENT = 'ses_d35b71210ffext405ck8rt465u';
const LATER = 1_798_700_000_000;

function recorded() {
  const box = sandbox();
  layRecorded(box, ['opencode-2']);
  const file = join(box.home, '.local/share/opencode/opencode.db');
  function change(sql: string, ...values: (string | number)[]): void {
    const database = openDatabase(file);
    database.exec('PRAGMA foreign_keys = OFF; PRAGMA synchronous = OFF');
    database.prepare(sql).run(...values);
    database.close();
  }
  const addMessage = (session: string, type: string, data: object): void =>
    change(
      "INSERT INTO session_message VALUES ('msg_new', ?, ?, 999, ?, ?, ?)",
      ...[session, type, LATER, LATER, JSON.stringify(data)],
    );
  return { ...box, change, addMessage };
}

const call = (name: string, input: object, state: object) => ({ type: 'tool', name, state: { input, ...state } });

test("a database with both versions' tables lists each session once", async () => {
  const listing = await listAll(recorded());
  expect(listing.sessions).toHaveLength(4);
  expect(byId(listing, 'mode')).toEqual({
    [OLD]: 'headless',
    [FORK]: 'headless',
    [MAIN]: 'interactive',
    [SUBAGENT]: 'subagent',
  });
  expect(byId(listing, 'humanMessages')).toEqual({ [OLD]: 1, [FORK]: 1, [MAIN]: 6, [SUBAGENT]: 0 });
  expect(listing.warnings).toEqual([]);
});

test('gives what was done in a session', async () => {
  const { events } = await show(recorded(), MAIN);
  expect(outline(events)).toEqual([
    'human: Round the cart total and run the tests.',
    'tool (ok): src/cart.js',
    'tool (ok): src/cart.js',
    'tool (failed): npm test',
    'assistant: Done. All tests pass.',
    'human: Publish the package.',
    'tool (denied): npm publish',
    'denial (hook): npm publish',
    'assistant: Stopped.',
    'human: Start the slow job.',
    'tool (interrupted): sleep 25',
    'interrupt: sleep 25',
    'human: Use a subagent to look at src.',
    'tool (ok): List the files under src. Always answer in one line.',
    'tool (ok)',
    'tool (ok)',
    'assistant: There is one file.',
    'human: Pick a name for it.',
    'tool (ok)',
    'human: Call it subtotal',
    'assistant: Named.',
    'command: !git status',
    'command: @homework  now',
    'assistant: Named.',
    'rewind',
  ]);
  expect(events.slice(13, 16)).toMatchObject([
    { action: 'delegate' },
    { tool: 'reins_reins_memory_search' },
    { tool: 'execute' },
  ]);
  expect(events.filter(({ rewound }) => rewound)).toHaveLength(2);
});

test('a copied session is read from the version that went on with it', async () => {
  const box = recorded();
  expect(await typed(box, OLD)).toEqual(['List the sources, please.']);
  box.addMessage(OLD, 'user', { text: 'And the tests.' });
  expect(await typed(box, OLD)).toEqual(['List the sources, please.', 'And the tests.']);
  expect((await listAll(box)).sessions).toHaveLength(4);
});

test.each([['session'], ['session_part']])('is read without the table %s', async (table) => {
  const box = recorded();
  box.change(`DROP TABLE ${table}`);
  expect(byId(await listAll(box), 'humanMessages')).toEqual({ [OLD]: 1, [FORK]: 1, [MAIN]: 6, [SUBAGENT]: 0 });
});

test('a reply that is being written has its parts in their own table', async () => {
  const box = recorded();
  box.addMessage(FORK, 'assistant', { content: [] });
  const part = JSON.stringify(call('shell', { command: 'make' }, { status: 'running' }));
  box.change("INSERT INTO session_part VALUES ('msg_new', ?, 0, 'tool', 'c1', 1, 1, ?)", FORK, part);
  expect(outline((await show(box, FORK)).events).at(-1)).toBe('tool (unknown): make');
});

test('a call that did not end well is put down to its cause', async () => {
  const box = recorded();
  box.change('UPDATE session_v2 SET revert = NULL');
  const ended = (command: string, metadata: object) => call('shell', { command }, { status: 'completed', metadata });
  const refused = (command: string, type: string, message: string) =>
    call('shell', { command }, { status: 'error', error: { type, message } });
  const content = [
    ended('make slow', { status: 'completed', timeout: true }),
    ended('make serve', { status: 'running' }),
    refused('rm a', 'permission.rejected', 'Permission denied: shell'),
    refused('rm b', 'permission.rejected', 'Keep that file.'),
    refused('rm c', 'aborted', 'The user declined this tool call'),
  ];
  box.addMessage(MAIN, 'assistant', { content });
  expect(outline((await show(box, MAIN)).events).slice(-9)).toEqual([
    'tool (failed): make slow',
    'tool (unknown): make serve',
    'tool (denied): rm a',
    'denial (policy): rm a',
    'tool (denied): rm b',
    'denial (human): rm b',
    'human: Keep that file.',
    'tool (denied): rm c',
    'denial (human): rm c',
  ]);
});

test('of tables that it does not know, doctor says to update reins and to leave the file', async () => {
  const box = recorded();
  box.change('ALTER TABLE session_v2 RENAME TO session_v3');
  box.change('DROP TABLE session');
  expect((await inProcess(box).ok(['doctor'])).problems).toMatchObject([
    { check: 'history', fix: expect.stringMatching(/update reins.*leave it as it is/is) },
  ]);
});
