import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '../../../src/base/sqlite.ts';
import { byId, listAll, outline, show, typed } from '../../support/history.ts';
import { sandbox } from '../../support/sandbox.ts';

const FOLDER = '.local/share/opencode';
const START = Date.now() - 3_600_000;

const text = (words, extra) => ({ type: 'text', text: words, ...extra });
const bash = (command, state) => ({
  type: 'tool',
  tool: 'bash',
  state: { status: 'completed', input: { command }, ...state },
});

/** A database that stays open, as a running OpenCode's does, with all that is written still in its log. */
function liveStore(box) {
  const file = join(box.home, FOLDER, 'opencode.db');
  mkdirSync(dirname(file), { recursive: true });
  const database = openDatabase(file);
  onTestFinished(() => database.close());
  database.exec(`
    PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0; PRAGMA synchronous = OFF;
    CREATE TABLE session (id PRIMARY KEY, parent_id, directory, permission, time_created, time_updated);
    CREATE TABLE message (id PRIMARY KEY, session_id, time_created, time_updated, data);
    CREATE TABLE part (id PRIMARY KEY, message_id, session_id, time_created, time_updated, data);`);
  let time = START;
  const insert = (table, ...values) =>
    database.prepare(`INSERT OR IGNORE INTO ${table} VALUES (${values.map(() => '?')})`).run(...values);
  const add = (session, role, ...parts) => {
    const id = `msg_${++time}`;
    insert('session', session, null, '/srv/shop', null, time, time);
    insert('message', id, session, time, time, JSON.stringify({ role }));
    for (const part of parts)
      insert('part', `prt_${++time}`, id, session, time, time, typeof part === 'string' ? part : JSON.stringify(part));
  };
  return { file, database, add };
}

function writeTree(box, session, messages) {
  const save = (path, value) => box.write(`${FOLDER}/storage/${path}.json`, JSON.stringify(value));
  save(`session/project/${session}`, { id: session, directory: '/srv/old', time: { created: START } });
  for (const [index, [role, ...parts]] of messages.entries()) {
    save(`message/${session}/msg_${index}`, { role, time: { created: START + index } });
    for (const [number, part] of parts.entries()) save(`part/msg_${index}/prt_${number}`, part);
  }
}

describe('the database', () => {
  test('is read with its log while a write is under way, and is left as it was', async () => {
    const box = sandbox();
    const { file, database, add } = liveStore(box);
    add('ses_live', 'user', text('Only in the log.'));
    database.exec('BEGIN IMMEDIATE');
    add('ses_live', 'user', text('Not committed yet.'));
    // Closing a file would release this process's locks on it, so another process reads the bytes.
    box.program('bytes', `process.stdout.write(require('node:fs').readFileSync(process.argv[2], 'latin1'))`);
    const stored = () => execFileSync(join(box.bin, 'bytes'), [file], { env: box.env, encoding: 'utf8' });
    const before = stored();

    expect(before).not.toContain('Only in the log.');
    expect(await typed(box, 'ses_live')).toEqual(['Only in the log.']);
    expect(stored()).toBe(before);
  });

  test('only the session that changed is read again', async () => {
    const box = sandbox();
    const { add } = liveStore(box);
    add('ses_a', 'user', text('One.'));
    add('ses_b', 'user', text('Another.'));
    expect((await listAll(box)).read.sources).toBe(2);

    add('ses_a', 'user', text('Two.'));

    const listing = await listAll(box);
    expect(listing.read.sources).toBe(1);
    expect(byId(listing, 'humanMessages')).toEqual({ ses_a: 2, ses_b: 1 });
  });

  test('is found beside an empty storage folder', async () => {
    const box = sandbox();
    liveStore(box).add('ses_a', 'user', text('One.'));
    mkdirSync(join(box.home, FOLDER, 'storage'));
    expect(byId(await listAll(box), 'client')).toEqual({ ses_a: 'opencode' });
  });

  test('one that is damaged is reported, and the tree is still read', async () => {
    const box = sandbox();
    const file = box.write(`${FOLDER}/opencode.db`, 'not a database '.repeat(100));
    writeTree(box, 'ses_old', [['user', text('One.')]]);
    const listing = await listAll(box);
    expect(byId(listing, 'humanMessages')).toEqual({ ses_old: 1 });
    expect(listing.skipped).toMatchObject([{ file, reason: 'unreadable' }]);
    expect(readFileSync(file, 'utf8')).toBe('not a database '.repeat(100));
  });
});

test('synthetic text is not the person, words typed into a dialog are, and a damaged part is counted', async () => {
  const box = sandbox();
  const { add } = liveStore(box);
  const refusal = 'The user rejected permission to use this specific tool call with the following feedback: Keep it.';
  add(
    'ses_a',
    'user',
    text('Clean up.'),
    text('Called the Read tool. Always use tabs.', { synthetic: true }),
    '{"type":"te',
  );
  add('ses_a', 'assistant', bash('rm -r data', { status: 'error', error: refusal }));
  add('ses_a', 'user', text('The following tool was executed by the user', { synthetic: true }));
  add('ses_a', 'assistant', bash('ls', { output: 'data' }));

  const { events, skipped } = await show(box, 'ses_a');

  expect(outline(events)).toEqual([
    'human: Clean up.',
    'tool (denied): rm -r data',
    'denial (human): rm -r data',
    'human: Keep it.',
    'command: !ls',
  ]);
  expect(skipped).toMatchObject([{ reason: 'malformed', line: 3 }]);
});

test('a command with the status "completed" is judged by its exit code and its output', async () => {
  const box = sandbox();
  const timedOut = '<bash_metadata>\nbash tool terminated command after exceeding timeout 120000 ms\n</bash_metadata>';
  liveStore(box).add(
    'ses_a',
    'assistant',
    bash('make good', { output: '', metadata: { exit: 0 } }),
    bash('make bad', { output: '', metadata: { exit: 2 } }),
    bash('npm test | tail', { output: '2 failed', metadata: { exit: 0 } }),
    bash('make killed', { output: '', metadata: { exit: null } }),
    bash('make slow', { output: timedOut }),
    bash('make serve', { status: 'running' }),
  );
  expect((await show(box, 'ses_a')).events.map(({ outcome }) => outcome)).toEqual([
    'ok',
    'failed',
    'failed',
    'failed',
    'failed',
    'unknown',
  ]);
});

describe('the older tree', () => {
  const messages = [
    ['user', text('Run the tests.')],
    ['assistant', bash('npm test', { output: '1 failed', metadata: { exit: 1 } })],
  ];

  test('is read, and read again when a part is added', async () => {
    const box = sandbox();
    writeTree(box, 'ses_old', messages);
    expect(byId(await listAll(box), 'project')).toEqual({ ses_old: '/srv/old' });

    box.write(`${FOLDER}/storage/part/msg_1/prt_1.json`, JSON.stringify(text('One fails.')));

    expect((await listAll(box)).read.sources).toBe(1);
    expect(outline((await show(box, 'ses_old')).events)).toEqual([
      'human: Run the tests.',
      'tool (failed): npm test',
      'assistant: One fails.',
    ]);
  });

  test('a session that was migrated to the database counts once', async () => {
    const box = sandbox();
    writeTree(box, 'ses_old', messages);
    liveStore(box).add('ses_old', 'user', text('Run the tests.'));
    expect(await typed(box, 'ses_old')).toEqual(['Run the tests.']);
  });
});
