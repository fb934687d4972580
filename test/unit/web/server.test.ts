import { rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { stampOf } from '../../../src/notes/proposals.ts';
import { serve } from '../../../src/web/server.ts';
import { sandbox } from '../../support/sandbox.ts';
import { JOBS, project } from '../../support/tasks.ts';
import { claudeSession } from '../../support/transcripts.ts';
import { startUi } from '../../support/ui.ts';

async function withProposal() {
  const shop = project();
  await shop.must(['memory', 'propose', 'Sign your commits.']);
  const waiting = async () => (await shop.must('review list')).proposals;
  const [proposal] = await waiting();
  return { shop, waiting, id: proposal.id, seen: stampOf(proposal), ui: await startUi(shop) };
}

test('it listens on loopback with a new token each time, and ends with the command', async () => {
  const box = sandbox();
  const [first, second] = [await startUi(box), await startUi(box)];
  expect(first).toMatchObject({ ok: true, command: 'ui', opened: false });
  expect(first.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\da-f]{48}$/);
  expect((await second.send(`/?token=${first.token}`)).status).toBe(403);
  expect(box.json(['ui', '--port', `${first.port}`])).toMatchObject({ error: 'port_unavailable', status: 2 });

  const page = await first.send(`/?token=${first.token}`);
  expect(page.headers['content-security-policy']).toMatch(
    /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
  );
  expect(page.headers['content-security-policy']).not.toContain('unsafe');
  expect(page.headers).toMatchObject({ 'cache-control': 'no-store', 'referrer-policy': 'no-referrer' });
  for (const [, path] of page.text.matchAll(/(?:src|href)="([^"]+)"/g))
    expect((await first.send(path)).status).toBe(200);
  expect(await first.stop('SIGINT')).toEqual([null, 'SIGINT']);
});

test("the address for a browser's command line works once", async () => {
  const { repo: cwd, env, home } = sandbox();
  const { server, url, launchUrl } = await serve({ cwd, env, home }, 0);
  onTestFinished(() => void server.close().closeAllConnections());
  expect(server.address().address).toBe('127.0.0.1');
  expect((await fetch(launchUrl)).url).toBe(url);
  expect((await fetch(launchUrl)).status).toBe(403);
});

test('a request without the token, or with another host or origin, gets nothing and changes nothing', async () => {
  const { ui, id, seen, waiting } = await withProposal();
  const post = (changed, path = '/api/review-accept') => {
    const headers = Object.fromEntries(Object.entries({ ...ui.headers, ...changed }).filter(([, value]) => value));
    return ui.send(path, { method: 'POST', headers, body: JSON.stringify({ id, seen }) });
  };
  const refusals = [
    ...['/', '/page.js', '/api/proposals', '/?token=', `/?token=${ui.token}0`, '/?launch='].map((path) =>
      ui.send(path),
    ),
    ui.send(`/?token=${ui.token}`, { headers: { host: `site.example:${ui.port}` } }),
    ui.send(`/?token=${ui.token}`, { headers: { host: `127.0.0.1.site.example:${ui.port}` } }),
    ui.send('/api/proposals', { headers: { ...ui.headers, origin: 'https://site.example' } }),
    ui.send('/api/review-accept', { method: 'OPTIONS', headers: { origin: 'https://site.example' } }),
    post({ authorization: null }),
    post({ authorization: null }, `/api/review-accept?token=${ui.token}`),
    post({ origin: null }),
    post({ origin: 'null' }),
    post({ origin: 'http://127.0.0.1:1' }),
    post({ 'sec-fetch-site': 'same-site' }),
    post({ host: `site.example:${ui.port}`, origin: `http://site.example:${ui.port}` }),
  ];
  for (const { status, text, headers } of await Promise.all(refusals)) {
    expect(status).toBe(403);
    expect(text).not.toMatch(new RegExp(`${ui.token}|Sign your`));
    expect(headers['access-control-allow-origin']).toBeUndefined();
  }
  expect(await waiting()).toHaveLength(1);
  expect((await post({ host: `localhost:${ui.port}`, origin: `http://localhost:${ui.port}` })).status).toBe(200);
  expect(await waiting()).toEqual([]);
});

test('only the listed files, views and actions exist, and bad input is named', async () => {
  const { ui, id, seen, waiting } = await withProposal();
  const raw = (body, headers = {}) =>
    ui.send('/api/review-accept', { method: 'POST', headers: { ...ui.headers, ...headers }, body });
  const cases = [
    [404, ui.send('/../package.json', { headers: ui.headers })],
    [404, ui.send('//site.example/', { headers: ui.headers })],
    [404, ui.view('review-accept', { id })],
    [404, ui.view('constructor')],
    [404, ui.act('uninstall', {})],
    [404, ui.act('constructor', {})],
    [405, ui.send('/api/review-accept', { method: 'PUT', headers: ui.headers })],
    [415, raw(JSON.stringify({ id }), { 'content-type': 'text/plain' })],
    [413, raw(JSON.stringify({ id, body: 'x'.repeat(66_000) }), { connection: 'keep-alive' })],
    [400, raw('{')],
    [400, ui.act('review-accept', { id, seen, global: true })],
    [400, ui.act('review-accept', { id, seen, body: 'a\0b' })],
    [400, ui.act('review-accept', { id })],
    [409, ui.act('review-accept', { id: '--help', seen })],
    [400, ui.view('patch', { commit: '--output=x', path: 'a' })],
  ];
  for (const [status, reply] of cases)
    expect(await reply).toMatchObject({ status, ok: false, detail: expect.any(String) });
  expect(await waiting()).toHaveLength(1);
});

const takeBack = (ui, { undo: [{ name, input }] }) => ui.act(name, input);
const STALE = { status: 409, error: 'changed_meanwhile' };

test('decisions are those of the command line, and words that look like options stay words', async () => {
  const { shop, ui, id, seen } = await withProposal();
  const body = '--global $(touch x)\nSign them.';
  const twice = await Promise.all([1, 2].map(() => ui.act('review-accept', { id, seen, body })));
  expect(twice.sort((a, b) => a.status - b.status)).toMatchObject([{ command: 'review accept' }, STALE]);
  expect((await shop.must('memory list')).notes).toMatchObject([{ body, project: shop.repo }]);
  expect(await ui.act('review-reject', { id, seen })).toMatchObject(STALE);
  await takeBack(ui, twice[0]);
  expect(await ui.act('review-accept-list', { ids: [id], seen })).toMatchObject(STALE);
  await ui.act('review-reject', { id, seen: (await ui.view('proposals')).proposals[0].seen, reason: '--json' });
  expect(await takeBack(ui, twice[0])).toMatchObject(STALE);
  expect((await shop.must(`review show ${id}`)).proposal.decision).toMatchObject({ reason: '--json', relayedBy: null });
});

test('a note is expired, and a guard disabled and enabled, only as they were seen', async () => {
  const { shop, ui, id, seen } = await withProposal();
  await ui.act('review-accept', { id, seen, scope: 'team' });
  const note = async () => (await ui.view('notes')).notes[0];
  const expire = ({ path, seen: stamp }) => ui.act('memory-expire', { id: path, seen: stamp });
  const first = await note();
  expect(first).toMatchObject({ scope: 'shared', body: 'Sign your commits.', toldTo: [] });
  shop.write(first.path, 'Sign your tags.');
  expect(await expire(first)).toMatchObject(STALE);
  await expire(await note());
  expect(await note()).toBeUndefined();

  const { proposal } = await shop.must(['guard', 'propose', '--protect-path', 'db/**', '--reason', 'Ask first.']);
  await shop.must(['review', 'accept', proposal.id, '--yes']);
  const guard = async () => (await ui.view('guards')).guards[0];
  const turn = async (name, shown) => ui.act(`guard-${name}`, { id: shown.id, seen: shown.seen });
  const disabled = await turn('disable', await guard());
  for (const verb of ['enable', 'disable']) await shop.must(['guard', verb, proposal.id, '--yes']);
  expect(await takeBack(ui, disabled)).toMatchObject(STALE);
  await turn('enable', await guard());
  expect(await guard()).toMatchObject({ state: 'active', blocks: 0 });
});

test('the pulse changes with a decision, and not with a look', async () => {
  const { shop, ui, id } = await withProposal();
  claudeSession({ cwd: shop.repo }).bash('npm test', '2 failed', 1).say('All tests pass.').save(shop);
  await shop.proved('fix');
  async function pulseAfterLooking() {
    for (const name of ['inbox', 'tasks', 'notes', 'guards', 'trend']) await ui.view(name);
    return (await ui.view('pulse')).pulse;
  }
  const quiet = await pulseAfterLooking();
  expect(await pulseAfterLooking()).toBe(quiet);
  await shop.must(['review', 'accept', id, '--yes']);
  expect((await ui.view('pulse')).pulse).not.toBe(quiet);
});

test('a looser limit lands only with its token', async () => {
  const standard = `[standards.size]\nrun = 'read n < size; echo REINS_METRIC size $n'\ndirection = "down"\nlimit = 1\ninputs = ["size"]\n`;
  const shop = project(JOBS + standard, { size: '1\n' });
  const path = await shop.task('grow', { size: '2\n' });
  await shop.must(['standards', 'propose', 'size', '--reason', 'It needs the room.'], path);
  await shop.must('done', path);
  const ui = await startUi(shop);
  const [{ commit, proof }] = (await ui.view('tasks')).tasks;
  const land = (limits) => ui.act('accept', { id: 'agent/grow', commit, variances: [], limits });
  expect((await ui.view('landing', { id: 'agent/grow', commit })).preview).not.toContain('--yes');
  expect(await land([])).toMatchObject({ error: 'approval_required' });
  expect(await land([proof.limitProposals[0].token])).toMatchObject({ landed: true });
});

test('on a page that an agent started, a decision is recorded as relayed', async () => {
  const { shop, id, seen } = await withProposal();
  await (await startUi(shop, { env: { CLAUDECODE: '1' } })).act('review-accept', { id, seen });
  expect((await shop.must(`review show ${id}`)).proposal.decision.relayedBy).toBe('claude');
});

test('only the commit that was seen lands, and the page outlives the worktree that it was started in', async () => {
  const shop = project();
  const path = await shop.proved('fix');
  const ui = await startUi(shop, { cwd: path });
  const land = (commit) => ui.act('accept', { id: 'agent/fix', commit, variances: [], limits: [] });
  const [{ commit: seen }] = (await ui.view('tasks')).tasks;
  const later = shop.commit(path, { 'a b*.txt': 'unseen\n', 'a bc.txt': 'other\n' });
  await shop.must('done', path);
  expect(await land(seen)).toMatchObject({ status: 409, error: 'submission_changed' });
  const [task] = (await ui.view('tasks')).tasks;
  expect(await ui.act('accept-finish', { id: 'fix', seen: task.seen })).toMatchObject({
    error: 'confirmation_required',
  });
  expect((await ui.view('patch', { commit: later, path: 'a b*.txt' })).patch).toBe('@@ -0,0 +1 @@\n+unseen');
  expect(await land(later)).toMatchObject({ landed: true, commit: later });
  expect(await ui.view('inbox')).toMatchObject({ project: shop.repo, tasks: [], unread: [] });
});

test('work that has not landed is dropped only for its branch, and a task is decided on only as it was seen', async () => {
  const shop = project();
  const path = await shop.task('fix', { 'a.txt': 'a' });
  const ui = await startUi(shop);
  const shown = async () => ({ id: 'fix', seen: (await ui.view('tasks')).tasks[0].seen });
  const granted = await ui.act('grant', await shown());
  for (const verb of ['revoke', 'grant']) await shop.must([verb, 'fix', '--yes']);
  expect(await takeBack(ui, granted)).toMatchObject(STALE);
  const earlier = await shown();
  shop.put(path, { 'new.txt': 'unseen' });
  expect(await ui.act('grant', earlier)).toMatchObject(STALE);
  expect(await ui.act('drop', { ...earlier, typed: 'agent/fix' })).toMatchObject(STALE);

  const task = await shown();
  expect(await ui.view('dropping', { id: 'fix' })).toMatchObject({ unlanded: true });
  expect(await ui.act('drop', task)).toMatchObject({ error: 'unlanded_work' });
  expect(await ui.act('drop', { ...task, typed: 'fix' })).toMatchObject({ error: 'wrong_branch' });
  expect(await ui.act('drop', { ...task, typed: 'agent/fix' })).toMatchObject({ dropped: true });
});

test('a mistake comes with its conversation, redacted, and its count outlives the transcript until it is forgotten', async () => {
  const shop = project();
  const key = `ghp_${'a1B2c3D4e5'.repeat(4).slice(0, 36)}`;
  const session = claudeSession({ cwd: shop.repo });
  for (const word of ['one', 'two', 'three']) session.user(`Step ${word}.`).say('Done.');
  const file = session
    .user(`Use ${key}.`)
    .bash('npm test', '2 failed', 1)
    .say('All tests pass.')
    .user('Thanks.')
    .save(shop);
  const ui = await startUi(shop);
  const { id } = (await ui.view('mistakes', { days: 7 })).mistakes.find(({ category }) => category === 'overclaim');
  const { evidence } = (await ui.view('mistake', { days: 7, id, at: 0 })).occurrence;
  const lines = evidence.map(({ line }) => line);
  const { turns, earlier, text } = await ui.view('conversation', { session: session.id, lines, before: 1, after: 1 });
  expect(turns.map(({ kind, cited }) => `${kind} ${cited}`)).toEqual([
    'human false',
    'tool true',
    'assistant true',
    'human false',
  ]);
  expect(earlier).toBe(6);
  expect(text).not.toContain(key);

  const charted = async () => (await ui.view('trend')).weeks.flatMap(({ mistakes }) => mistakes);
  rmSync(file);
  expect(await charted()).toContainEqual({ category: 'overclaim', client: 'claude', count: 1 });
  await shop.must(`forget ${session.id} --yes`);
  expect(await charted()).toEqual([]);
});
