import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codexRollout } from '../../support/transcripts.ts';
import { categoriesOf, corrected, DAY, finding, overclaim, uneventful, workshop } from './support.ts';

function threeSessions() {
  const shop = workshop();
  const latest = overclaim(shop.session());
  const older = corrected(shop.session({ start: Date.now() - 5 * DAY }));
  const elsewhere = shop
    .session({ cwd: '/srv/other', start: Date.now() - 60_000 })
    .user('Tidy up.')
    .refused('make clean');
  for (const session of [latest, older, elsewhere]) session.save(shop);
  return { shop, latest, older, elsewhere };
}

test("the default is this project's latest session, from any of its folders", async () => {
  const { shop, latest } = threeSessions();
  const cwd = join(shop.repo, 'src');
  mkdirSync(cwd);
  for (const args of [[], ['--days', '0']]) {
    const result = await shop.ask(['homework', ...args], { cwd });
    expect(result.scope).toMatchObject({ session: latest.id, sessions: 1, project: shop.repo });
    expect(categoriesOf(result)).toEqual(['overclaim']);
  }
});

test("the calling agent's session comes before the latest", async () => {
  const { shop, older } = threeSessions();
  const result = await shop.ask(['homework'], { env: { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: older.id } });
  expect(result).toMatchObject({ scope: { session: older.id }, warnings: [] });
});

test('an agent that does not name its session gets the latest of its own client', async () => {
  const { shop } = threeSessions();
  const rollout = codexRollout({ id: 'codex-one', cwd: shop.repo, start: Date.now() - DAY }, [['Hello.', 'Hi.']]);
  shop.write('.codex/sessions/rollout.jsonl', rollout);
  expect((await shop.ask(['homework'], { env: { CODEX_CI: '1' } })).scope.session).toBe('codex-one');
});

test('a caller whose session has no transcript is told that it got another', async () => {
  const { shop, latest } = threeSessions();
  const options = { env: { CLAUDE_CODE_SESSION_ID: 'never-saved' }, input: '[]' };
  for (const args of [[], ['read'], ['add']]) {
    const { warnings } = await shop.ask(['homework', ...args], options);
    expect(warnings).toEqual([expect.stringMatching(`never-saved, has no transcript.*${latest.id}`)]);
  }
});

test.each([
  [['--days', '3'], ['overclaim']],
  [
    ['--days', '7'],
    ['correction', 'overclaim'],
  ],
  [
    ['--all-projects', '--days', '3'],
    ['denial', 'overclaim'],
  ],
  [['--all-projects'], ['correction', 'denial', 'overclaim']],
])('%j covers %j', async (args, categories) => {
  const { shop } = threeSessions();
  expect(categoriesOf(await shop.ask(['homework', ...args])).sort()).toEqual(categories);
});

test('--session takes the start of an id, from any project', async () => {
  const { shop, elsewhere } = threeSessions();
  const result = await shop.ask(['homework', '--session', elsewhere.id.slice(0, 8)]);
  expect(result.scope).toMatchObject({ session: elsewhere.id, project: '/srv/other' });
  expect(await shop.ask(['homework', '--session', 'nothing'])).toMatchObject({ error: 'unknown_session', status: 1 });
});

test.each([[['--days', '2']], [['--all-projects']]])('--session cannot go with %j', async (args) => {
  const { shop, latest } = threeSessions();
  expect(await shop.ask(['homework', '--session', latest.id, ...args])).toMatchObject({ error: 'usage', status: 1 });
});

test("a script's prompt corrects nobody", async () => {
  const shop = workshop();
  shop.session({ entrypoint: 'sdk-cli' }).say('Ready.').user('No, I told you to use pnpm, not npm.').save(shop);
  expect(await shop.ask(['homework'])).toMatchObject({ findings: [], scope: { sessions: 1, humanMessages: 0 } });
});

test('a session without mistakes saves no draft, and says what code cannot see', async () => {
  const shop = workshop();
  uneventful(shop.session()).save(shop);
  expect(await shop.ask(['homework'])).toMatchObject({
    status: 0,
    findings: [],
    draft: null,
    counts: { total: 0 },
    next: { command: 'reins homework --days 7' },
  });
  expect((await shop.text(['homework'])).stdout).toMatch(/No mistakes found\.\n.*--agent/);
});

test('with no session at all, it says where it looked', async () => {
  const { stdout, stderr, exitCode } = await workshop().text(['homework']);
  expect({ stdout, exitCode }).toEqual({ stdout: 'No session to look at.\n', exitCode: 0 });
  expect(stderr).toContain('Looked in: ~/.claude/projects');
});

test('with sessions only in other projects, it points to them', async () => {
  const shop = workshop();
  overclaim(shop.session({ cwd: '/srv/other' })).save(shop);
  expect((await shop.ask(['homework'])).next.command).toBe('reins homework --all-projects');
});

test("an agent's finding outlives its transcript, and then goes by its own time", async () => {
  const shop = workshop();
  const file = overclaim(shop.session({ start: Date.now() - 5 * DAY })).save(shop);
  await shop.add([finding()]);
  rmSync(file);
  const { findings } = await shop.ask(['homework', '--days', '7']);
  expect(findings).toMatchObject([{ source: 'agent', evidence: [{ quote: 'All tests pass.' }] }]);
  expect((await shop.ask(['homework', '--days', '3'])).findings).toEqual([]);
});
