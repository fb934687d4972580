import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ocaSettings } from '../../../src/ponder/oca/settings.ts';
import { seeded } from '../../support/ponder.ts';

// What the bridge does without a working server. test/integration/ponder-oca.test.ts has a real one.

/** An audit that owes its judgement, and an address in the sandbox at which `serve` answers, if it is given. */
async function owingJudgement(serve) {
  const shop = await seeded();
  await shop.feed('delta', []);
  const sockets = [];
  if (serve) {
    const server = createServer((socket) => serve(socket.on('error', () => {}).resume(), sockets.push(socket)));
    await once(server.listen(join(shop.root, '.s.PGSQL.5432')), 'listening');
    onTestFinished(() => server.close());
  }
  const PONDER_OCA_DSN = `postgres://me:hunter2@/oneiro?host=${shop.root}`;
  const withMode = (PONDER_OCA, line) => shop.ask(line, { env: { PONDER_OCA, PONDER_OCA_DSN } });
  return { ...shop, withMode, sockets };
}

test.each([
  ['missing', null, /ENOENT/],
  ['hanging up', (socket) => socket.destroy(), /\w/],
  ['speaking another protocol', (socket) => socket.end('HTTP/1.1 400 Bad Request\r\n\r\n'), /\w/],
  ['silent', () => vi.advanceTimersByTime(5000), /no answer within 5 s/],
])('a server that is %s is tried once, logged without the password, and breaks no pass', async (_, serve, cause) => {
  const shop = await owingJudgement(serve);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  expect(await shop.withMode(undefined, 'judge')).toMatchObject({
    exit: 0,
    verdict: 'continue',
    observations: [],
    warnings: [],
  });
  expect(shop.sockets).toHaveLength(serve ? 1 : 0);
  const [line, ...rest] = shop.read('oca.log').trimEnd().split('\n');
  expect([line.split(`${shop.root}: `)[1], rest]).toEqual([expect.stringMatching(cause), []]);
  expect(line).not.toContain('hunter2');
});

test('a port where nothing listens is given up on at its first refusal', async () => {
  const shop = await owingJudgement(null);
  // The near end of a connection holds a port without listening on it.
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const held = connect(server.address().port, '127.0.0.1');
  onTestFinished(() => {
    held.destroy();
    server.close();
  });
  await once(held, 'connect');
  const env = { PONDER_OCA: undefined, PONDER_OCA_DSN: `postgres://127.0.0.1:${held.localPort}/oneiro` };
  const { oca, warnings } = await shop.ask('status', { env });
  expect([oca.problem, warnings]).toEqual([expect.stringContaining('ECONNREFUSED'), []]);
});

test('the program ends although the server has not hung up', async () => {
  const shop = await owingJudgement((socket) => socket.write('HTTP/1.1 400 Bad Request\r\n\r\n'));
  const env = { PONDER_OCA: 'auto', PONDER_OCA_DSN: `postgres://me@/oneiro?host=${shop.root}` };
  expect(await shop.start(['ponder', 'judge'], { env })).toMatchObject({ status: 0, verdict: 'continue' });
});

test('off never connects', async () => {
  const shop = await owingJudgement((socket) => socket.destroy());
  for (const line of ['judge', 'status', 'doctor', 'start x --lens ui'])
    expect((await shop.withMode('off', line)).ok).toBe(true);
  expect(await shop.withMode('off', 'oca-init')).toMatchObject({ exit: 2, error: 'oca_off' });
  expect(shop.sockets).toEqual([]);
});

test('on makes a missing server an error that changes nothing, and status still answers', async () => {
  const shop = await owingJudgement(null);
  const before = shop.snapshot();
  const oca = { mode: 'on', reachable: false };
  expect(await shop.withMode('on', 'status')).toMatchObject({
    ok: true,
    oca,
    warnings: [expect.stringContaining('is on')],
  });
  expect(await shop.withMode('on', 'doctor')).toMatchObject({ oca, problems: [expect.stringContaining('is on')] });
  expect(shop.snapshot()).toEqual(before);
  for (const line of ['judge', 'start x --lens ui', 'abort --why x'])
    expect(await shop.withMode('on', line)).toMatchObject({ exit: 1, error: 'oca_failed' });
  expect(shop.snapshot()).toEqual({ ...before, 'oca.log': expect.any(String) });
  expect((await shop.must('list')).sessions).toHaveLength(1);
});

test.each([
  [undefined, 'postgres://localhost/oneiro'],
  ['postgres://me:p@ss/w@db/x', 'postgres://me:***@db/x'],
  ['postgresql://db:5433/x?password=pw&sslmode=require', 'postgresql://db:5433/x?password=***&sslmode=require'],
  ['host=db password=pw', 'PONDER_OCA_DSN'],
])('the address %s is shown as %s', (PONDER_OCA_DSN, address) => {
  expect(ocaSettings({ PONDER_OCA_DSN })).toMatchObject({ mode: 'auto', address, warnings: [] });
});
