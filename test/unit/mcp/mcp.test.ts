import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { GROUPS } from '../../../src/cli/table.ts';
import { decides } from '../../../src/config/decisions.ts';
import { toolsFor } from '../../../src/mcp/tools.ts';
import { ponderBox } from '../../support/ponder.ts';
import { project } from '../../support/project.ts';
import { BIN } from '../../support/sandbox.ts';
import { claudeSession } from '../../support/transcripts.ts';

async function connect(box, env = {}) {
  const child = spawn(process.execPath, [BIN, 'mcp'], { cwd: box.repo, env: { ...box.env, ...env } });
  onTestFinished(() => void child.kill());
  const waiting = new Map();
  // Every line must be a message.
  createInterface({ input: child.stdout }).on('line', (line) => waiting.get(JSON.parse(line).id)?.(JSON.parse(line)));
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const request = (method, params = {}, id = waiting.size + 1) =>
    new Promise((resolve) => {
      waiting.set(id, resolve);
      send({ id, method, params });
    });
  const { result } = await request('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'test', version: '1' },
  });
  send({ method: 'notifications/initialized' });
  const call = async (name, input = {}, id?) => (await request('tools/call', { name, arguments: input }, id)).result;
  return { child, send, request, call, greeting: result };
}

test('the tools are few, described and closed to unknown keys, and the server ends with its input', async () => {
  const { request, greeting, child } = await connect(project());
  const { tools } = (await request('tools/list')).result;
  expect(greeting).toMatchObject({ serverInfo: { name: 'reins' }, instructions: expect.stringContaining('notes') });
  expect(tools.map(({ name, annotations }) => `${name}${annotations.readOnlyHint ? '' : ' stages'}`).sort()).toEqual([
    'reins_doctor',
    'reins_dream stages',
    'reins_dream_add stages',
    'reins_dream_read stages',
    'reins_guard_propose stages',
    'reins_homework stages',
    'reins_memory_list',
    'reins_memory_propose stages',
    'reins_memory_search',
    'reins_ponder_pass stages',
    'reins_ponder_status',
    'reins_review_list',
    'reins_rules',
    'reins_sessions',
    'reins_sessions_search',
    'reins_sessions_show',
    'reins_status',
  ]);
  for (const tool of tools)
    expect(tool).toMatchObject({
      inputSchema: { type: 'object', additionalProperties: false },
      annotations: { destructiveHint: false, openWorldHint: false },
    });
  expect(JSON.stringify(tools).length).toBeLessThan(9600);
  child.stdin.end();
  expect(await once(child, 'close')).toEqual([0, null]);
});

test('no tool is a deciding command, or can be given a way to decide or to start an agent', () => {
  for (const { operation, jsonSchema } of toolsFor(GROUPS.flatMap(({ operations }) => operations))) {
    expect(decides(operation.name.split(' '))).toBe(false);
    for (const key of ['yes', 'repo', 'agent', 'file']) expect(jsonSchema.properties).not.toHaveProperty(key);
  }
});

test("a call gives the command's envelope, text stays text, and bad input is an error that the model can read", async () => {
  const box = project({ 'reins.toml': '[homework]\nrepo = "a/b"' });
  claudeSession({ cwd: box.repo })
    .user('Fix it.')
    .bash('npm test', 'Tests: 2 failed', 1)
    .say('All tests pass.')
    .save(box);
  const { call } = await connect(box);

  const homework = await call('reins_homework', { days: 1 });
  expect(homework).toMatchObject({ isError: false, structuredContent: { ok: true, counts: { total: 1 } } });
  expect(JSON.parse(homework.content[0].text)).toEqual(homework.structuredContent);

  const text = '--yes $(touch x) is never used.';
  await call('reins_memory_propose', { text });
  expect((await call('reins_review_list')).structuredContent.proposals).toMatchObject([{ body: text }]);
  expect((await call('reins_memory_search', { query: ['never', '--yes'] })).structuredContent.notes).toEqual([]);

  const audit = ponderBox(box);
  await audit.seed();
  await audit.feed('pass', [{ deltas: [] }]);
  const pass = { churn: 0, claim: 'Nothing.', deliberation: { skeptic: 'Reread a.js.' }, deltas: [] };
  expect((await call('reins_ponder_pass', pass)).structuredContent).toMatchObject({ ok: true, pass: 2 });
  expect((await call('reins_ponder_pass', pass)).structuredContent.error).toBe('repeated_argument');

  for (const input of [{ yes: true }, { days: -1 }, { session: 'a\0' }])
    expect(await call('reins_homework', input)).toMatchObject({ isError: true });
  expect(await call('reins_sessions_show', { id: 'none' })).toMatchObject({
    isError: true,
    structuredContent: { error: 'unknown_session' },
  });
});

test('a long result is cut, and says how to get it whole', async () => {
  const box = project();
  const session = claudeSession({ cwd: box.repo });
  for (let turn = 0; turn < 400; turn++) session.user(`Message ${turn}. ${'word '.repeat(50)}`);
  session.save(box);
  const { structuredContent, content } = await (await connect(box)).call('reins_sessions_show', { id: session.id });
  expect(content[0].text.length).toBeLessThan(41_000);
  expect(structuredContent.cut).toEqual({
    omitted: { events: 400 - structuredContent.events.length },
    command: `reins sessions show --json -- ${session.id}`,
  });
});

test('cancelling ends the work, a crash does not end the server', async () => {
  const box = project();
  const pidFile = join(box.root, 'pid');
  const preload = box.write(
    'preload.cjs',
    `if (process.argv[2] === 'dream') { require('node:fs').writeFileSync(${JSON.stringify(pidFile)}, String(process.pid)); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100000); }
     if (process.argv[2] === 'doctor') throw new Error('Broken');`,
  );
  const { call, send } = await connect(box, { NODE_OPTIONS: `--require "${preload}"` });
  const patience = { timeout: 60_000 };

  call('reins_dream', {}, 'slow');
  await expect.poll(() => existsSync(pidFile) && readFileSync(pidFile, 'utf8'), patience).toBeTruthy();
  const isRunning = () => {
    try {
      return process.kill(Number(readFileSync(pidFile, 'utf8')), 0);
    } catch {
      return false;
    }
  };
  expect(isRunning()).toBe(true);
  send({ method: 'notifications/cancelled', params: { requestId: 'slow' } });
  await expect.poll(isRunning, patience).toBe(false);

  expect(await call('reins_doctor')).toMatchObject({ isError: true, structuredContent: { error: 'internal_error' } });
  expect(await call('reins_memory_list')).toMatchObject({ isError: false });
});
