import { expect, test } from 'vitest';
import { codexRecords } from '../../support/transcripts.ts';
import { MISSING_PYTHON, memoryShop } from './support.ts';

/** The notes that are proposed from these sessions, each a list of shell calls. */
async function lessons(...sessions) {
  const shop = memoryShop();
  for (const calls of sessions) shop.ran(calls);
  await shop.dream();
  return (await shop.bodies()).sort();
}

const twice = (...calls) => lessons(calls, calls);

test('one session is not a pattern, however often it fails there', async () => {
  expect(await lessons([MISSING_PYTHON, MISSING_PYTHON, MISSING_PYTHON])).toEqual([]);
});

test('a failure is the same in another client and another shell', async () => {
  const shop = memoryShop();
  shop.ran([MISSING_PYTHON, ['python3 seed.py', 'Seeded.']]);
  const call = {
    type: 'function_call',
    name: 'shell',
    call_id: 'c',
    arguments: '{"command":["zsh","-lc","python -V"]}',
  };
  const output = JSON.stringify({ output: 'zsh:1: command not found: python', metadata: { exit_code: 127 } });
  const records = [call, { type: 'function_call_output', call_id: 'c', output }].map((item) => ['response_item', item]);
  shop.write('.codex/sessions/2026/01/01/rollout-1.jsonl', codexRecords({ id: 'cx', cwd: shop.repo }, records));
  expect((await shop.dream()).proposals).toMatchObject([
    {
      kind: 'failure',
      body: '`python seed.py` fails with `bash: line 1: python: command not found`. What worked: `python3 seed.py`.',
      prevalence: { k: 2, n: 2 },
    },
  ]);
});

test('two errors behind one banner stay two', async () => {
  const banner = '> app@1.0.0 build\n> node build.js\n\nerror during build:\n';
  const tail = '\nnpm error Lifecycle script `build` failed with error:\nnpm error code 1';
  const build = (error) => ['npm run build', banner + error + tail, 1];
  expect(await twice(build('Error: CDN_URL is not set'), build('Error: heap out of memory'))).toEqual([
    '`npm run build` fails with `Error: CDN_URL is not set`.',
    '`npm run build` fails with `Error: heap out of memory`.',
  ]);
});

test('ports vary within a failure, and names tell failures apart', async () => {
  const serve = (port) => ['npm run dev', `Error: listen EADDRINUSE: address already in use :::${port}`, 1];
  const run = (name) => [
    'python3 app.py',
    `Traceback (most recent call last):\n  File "a.py"\nModuleNotFoundError: No module named '${name}'`,
    1,
  ];
  expect(await lessons([serve(3000), run('yaml')], [serve(8080), run('numpy')])).toEqual([
    expect.stringContaining('EADDRINUSE'),
  ]);
});

test('a 404 is the same failure only at the same kind of address', async () => {
  const get = (path) => [`gh api repos/acme/shop/${path}`, 'gh: Not Found (HTTP 404)', 1];
  const sessions = ['labels/a', 'tags/v', 'keys/k'].map((other, n) => [get(`pulls/${n}/replies`), get(other)]);
  expect(await lessons(...sessions)).toEqual([
    '`gh api repos/acme/shop/pulls/0/replies` fails with `gh: Not Found (HTTP 404)`.',
  ]);
});

test('what passes is not a lesson, however often it comes up', async () => {
  const calls = [
    ['git push', "fatal: unable to access 'https://example.com/a.git/': Could not resolve host: example.com", 128],
    ['gh pr list', 'error connecting to api.example.com', 1],
    ['curl localhost:3000', 'curl: (7) Connection refused', 7],
    ['git add .', "fatal: Unable to create '/srv/shop/.git/index.lock': File exists.", 128],
    ['rm -f .git/index.lock && git add -A'],
    ['npm run build', 'Error: sprite sheet is stale', 1],
    ['npm test', "Error: Cannot find package 'zod' from '/srv/shop/a.test.ts'\n40 passed", 1],
    ['./release.sh', 'Error: the notes are missing a heading', 1],
    ['./release.sh'],
    ['for path in a b; do head $path; done', 'zsh: command not found: head', 127],
  ];
  const shop = memoryShop();
  for (const _ of [1, 2, 3]) shop.ran(calls);
  expect(await shop.dream()).toMatchObject({ proposals: [], guards: [] });
});

test('what goes wrong in ordinary work is not a lesson', async () => {
  const ordinary = [
    ['npm test', 'FAIL cart.test.ts\nAssertionError: expected 3 to be 4\nTests: 1 failed', 1],
    ['pytest', 'ERROR connection refused (retrying)\nE   assert 1 == 2\n1 failed', 1],
    ['go test ./...', '--- FAIL: TestOpen\n    open_test.go:9: permission denied\nFAIL', 1],
    ['npm run lint', "src/a.ts:1:1 error 'x' is never used\n✖ 1 problem (1 error)", 1],
    ['npm run build', "src/a.ts(3,1): error TS2304: Cannot find name 'total'.", 2],
    ['git merge main', 'CONFLICT (content): Merge conflict in a.ts\nAutomatic merge failed', 1],
    ['cat notes.txt', 'cat: notes.txt: No such file or directory', 1],
    ['grep -r needle .', '', 1],
    ['./deploy.sh', 'Error: failed', 1],
    ['reins review accept 1234', 'reins: No proposal has the id "1234".', 1],
  ];
  expect(await twice(...ordinary)).toEqual([]);
});

test('a test run that cannot start is one', async () => {
  expect(await twice(['npm test', 'Error: DATABASE_URL is not set\nTests: 4 failed', 1])).toEqual([
    '`npm test` fails with `Error: DATABASE_URL is not set`.',
  ]);
});

test('the note names the part of a chain that failed', async () => {
  expect(
    await twice(['git fetch && gh pr diff 8 --stat | head', 'unknown flag: --stat\n\nUsage: gh pr diff', 1]),
  ).toEqual(['`gh pr diff 8 --stat` fails with `unknown flag: --stat`.']);
});

test('a remedy that turns up later takes the place of the waiting proposal', async () => {
  const shop = memoryShop();
  for (const _ of [1, 2]) shop.ran([MISSING_PYTHON]);
  await shop.dream();
  shop.ran([MISSING_PYTHON, ['python3 seed.py']]);
  await shop.dream();
  expect(await shop.queue()).toMatchObject([{ body: expect.stringContaining('python3'), prevalence: { k: 3, n: 3 } }]);
});

test("a subagent's failure is its parent's", async () => {
  const shop = memoryShop();
  const parent = shop
    .session()
    .user('Seed it.')
    .bash(...MISSING_PYTHON);
  parent.save(shop);
  const child = shop
    .session({ id: parent.id, isSidechain: true, agentId: 'a1' })
    .user('Seed.')
    .bash(...MISSING_PYTHON);
  child.save(shop, `${parent.id}/subagents/agent-a1.jsonl`);
  expect((await shop.dream()).staged).toBe(0);
  shop.ran([MISSING_PYTHON]);
  expect((await shop.dream()).proposals).toMatchObject([{ prevalence: { k: 2, n: 2 } }]);
});
