import { appendFileSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { openDatabase } from '../../../src/base/sqlite.ts';
import { projectAt } from '../../../src/git/project.ts';
import { replaySession } from '../../../src/guards/backtest/session-replay.ts';
import { readTranscript } from '../../../src/hooks/live-transcript.ts';
import { respond } from '../../../src/hooks/respond.ts';
import { guardId, type Rule } from '../../../src/rules/rule.ts';
import { guarded, MIGRATIONS, NO_LOGS, NO_NPM } from '../../support/guards.ts';
import { project } from '../../support/project.ts';
import { ROOT } from '../../support/sandbox.ts';
import { jsonl } from '../../support/transcripts.ts';

const FILES = {
  'src/wrapped.js': 'console.log(a);\n',
  'src/renamed.js': 'console.warn(b);\n',
  'src/whole.js': 'console.log(c);\n',
  'db/001.sql': 'create table orders;\n',
  'db/002.sql': 'create table carts;\n',
};

const RULES = {
  npm: NO_NPM,
  logs: NO_LOGS,
  db: MIGRATIONS,
  'new file': { kind: 'protect-path', glob: '**', newOnly: true },
  search: { kind: 'deny-tool', tool: '*memory_search' },
  lint: { kind: 'require-command', command: 'npm run lint', before: 'git commit' },
} satisfies Record<string, Rule>;

const TABLES = `
  CREATE TABLE session (id, directory, time_created, time_updated);
  CREATE TABLE message (id, session_id, time_created, time_updated, data);
  CREATE TABLE part (id, message_id, session_id, time_updated, data);`;

function runSql(file: string, work: (database: ReturnType<typeof openDatabase>) => void): void {
  const database = openDatabase(file);
  work(database);
  database.close();
}

/** Where the client keeps the session, and how it adds a record. */
function storeOf(client, box, { transcript_path, session_id, sessionId }) {
  if (client !== 'opencode') {
    const file = box.write(transcript_path ?? `.copilot/session-state/${sessionId}/events.jsonl`, '');
    if (client === 'gemini') box.write(join(dirname(file), '../.project_root'), box.repo);
    return { source: { client, file, member: '' }, add: (record) => appendFileSync(file, jsonl([record])) };
  }
  const file = box.write('.local/share/opencode/opencode.db', '');
  runSql(file, (database) => database.exec(TABLES));
  function add({ table, ...row }) {
    const values = Object.values(row).map((value) => (typeof value === 'object' ? JSON.stringify(value) : value));
    const statement = `INSERT INTO ${table} VALUES (${values.map(() => '?')})`;
    runSql(file, (database) => database.prepare(statement).run(...values));
  }
  return { source: { client, file, member: session_id }, add };
}

/** Plays a recording. For each call, the names of the rules that it breaks for the hook and for the backtest. */
async function verdictsIn(client) {
  const names = Object.keys(RULES);
  const box = guarded(Object.values(RULES), project(FILES));
  box.git(['add', '-A']);
  box.git(['commit', '-qm', 'Start', '--date', '2020-01-01T00:00:00Z']);
  const recording = readFileSync(join(ROOT, 'test/fixtures/calls', `${client}.jsonl`), 'utf8');
  const lines = recording
    .replaceAll('/srv/demo', box.root)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const { source, add } = storeOf(client, box, lines.find(({ hook }) => hook).input);
  const context = { cwd: box.repo, home: box.home, env: box.env, now: Date.now };

  const live: string[][] = [];
  for (const { record, hook, input } of lines) {
    if (record) add(record);
    else {
      const reply = await respond({ client, event: hook, user: false, input: JSON.stringify(input) }, context);
      live.push(names.filter((name) => JSON.stringify(reply).includes(guardId(RULES[name]))));
    }
  }

  const owner = { sources: [{ ...source, copied: 0 }], cwd: box.repo, project: projectAt(box.repo, box.env) };
  const trials = await replaySession({ owner, subagents: [] }, Object.values(RULES), context);
  const calls = (await readTranscript(source)).events.filter(({ kind }) => kind === 'tool');
  expect(calls).toHaveLength(live.length);
  return calls.map(({ action, tool, text, line }, at) => ({
    call: `${action} ${action === 'other' ? tool.replace(/.*memory_/, '') : text.replace(`${box.repo}/`, '')}`,
    hook: live[at],
    backtest: names.filter((_, rule) => trials[rule].matches.some((match) => match.line === line)),
  }));
}

/** These record no trace of what a file held before it was written whole, so a backtest takes every line for new. */
const FORGETFUL = ['codex', 'opencode'];

test.each(['claude', 'codex', 'gemini', 'opencode', 'copilot'])(
  'the hook and the backtest agree on each call that %s made',
  async (client) => {
    const verdicts = await verdictsIn(client);

    expect(verdicts.filter(({ hook, backtest }) => hook.join() !== backtest.join())).toEqual(
      FORGETFUL.includes(client) ? [{ call: 'edit src/whole.js', hook: [], backtest: ['logs'] }] : [],
    );
    expect(Object.fromEntries(verdicts.map(({ call, hook }) => [call, hook]))).toMatchObject({
      'shell npm install zod': ['npm'],
      // It put an `if` around the line that was there.
      'edit src/wrapped.js': [],
      // It replaced only the word "warn".
      'edit src/renamed.js': ['logs'],
      'edit src/new.js': ['logs', 'new file'],
      'edit db/003.sql': ['db', 'new file'],
      // It was to run in db/, but Copilot's shell forgets an earlier `cd`.
      'shell rm 001.sql': client === 'copilot' ? [] : ['db'],
      'shell echo "drop table carts;" >> db/002.sql': ['db'],
      'other search': ['search'],
      'shell git commit -qam "wip"': ['lint'],
      // Through Monitor.
      ...(client === 'claude' && { 'shell npm install dayjs': ['npm'] }),
    });
  },
);
