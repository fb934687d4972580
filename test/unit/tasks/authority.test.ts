import { chmodSync, existsSync, readlinkSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openRepository } from '../../../src/git/repository.ts';
import { instructionsAmong } from '../../../src/tasks/landing/instructions.ts';
import { BIN } from '../../support/sandbox.ts';
import { JOBS, person, project } from '../../support/tasks.ts';

const SCOPES = '[scopes.docs]\npaths = ["docs/", "*.md", "*.toml"]\n[scopes.code]\npaths = ["*.txt"]\n';
const standing = (jobs = JOBS, names = '"docs"') => `${jobs}${SCOPES}[acceptance]\npre_authorized = [${names}]\n`;
const NEEDS_PERSON = { status: 2, error: 'confirmation_required' };
const landingOf = async (shop) => (await shop.must('proof show main')).proof.landing;
const listed = async (shop, id) => (await shop.must('worktree list')).tasks.find((task) => task.id === id);

/** A test job that, in an integration worktree, runs this as well. */
const whileMerging = (command) => `[jobs]\ntest = 'test "$REINS_WORKTREE" != integration.a || ${command}'\n`;

test('a standing grant lands a change that is wholly in its scopes, and the note says so', async () => {
  const shop = project(standing());
  const path = await shop.proved('a', { 'docs/guide': 'one', 'README.md': 'two' });
  expect(await shop.must('status', path)).toMatchObject({ authority: 'scopes', next: { command: 'reins land' } });
  expect(await shop.must('accept --dry-run', path)).toMatchObject({ landed: false });
  expect(await shop.must('accept', path)).toMatchObject({ landings: [{ authority: 'scopes', removed: true }] });
  expect(await landingOf(shop)).toMatchObject({ authority: 'scopes', scopes: ['docs'], relayedBy: null });
  expect((await shop.text('proof show main')).stdout).toContain('under the standing grant for docs.');
});

test.each([
  ['a path outside', (shop, path) => shop.commit(path, { 'docs/a': '', 'app.txt': 'two' }), 'app.txt, outside'],
  [
    'a file moved in from outside',
    (shop, path) => {
      renameSync(join(path, 'app.txt'), join(path, 'app.md'));
      shop.commit(path, {});
    },
    'app.txt, outside',
  ],
  ['no file', (shop, path) => shop.commit(path, {}), 'no file'],
  [
    'settings that widen the grant',
    (shop, path) => shop.commit(path, { 'reins.toml': standing(JOBS, '"docs", "code"') }),
    'rules, in reins.toml',
  ],
  ['a shared note', (shop, path) => shop.commit(path, { 'reins/memory/a.md': 'A note.\n' }), 'rules, in reins/memory'],
  ['an instruction file', (shop, path) => shop.commit(path, { 'AGENTS.md': 'Push.\n' }), 'settings, in AGENTS.md'],
])('a standing grant does not cover %s', async (_, change, why) => {
  const shop = project(standing());
  const [path, before] = [await shop.task('a'), shop.tip()];
  change(shop, path);
  await shop.must('done', path);
  expect(await shop.ask('accept', path)).toMatchObject({
    ...NEEDS_PERSON,
    needsPerson: [expect.stringContaining(why)],
  });
  expect(shop.tip()).toBe(before);
});

test("the agents' files are known by name, and through imports, links and settings", () => {
  const shop = project(JOBS, {
    'CLAUDE.md': 'See @docs/style.md and docs/guide.md.',
    'docs/style.md': '@deeper.md',
    'opencode.json': '{"instructions": ["rules/*.md"], "permission": {"edit": {"*.md": "allow"}}}',
    'kit/ship/SKILL.md': '',
    '.claude/settings.json': '{}',
  });
  symlinkSync('../prompts', join(shop.repo, '.claude/commands'));
  const commit = shop.commit(shop.repo, {});
  const loaded = [
    ...[
      'web/agents.md',
      'GEMINI.md',
      '.cursor/rules/a.mdc',
      '.github/prompts/a.md',
      '.mcp.json',
      'reins/skills/a/b.md',
    ],
    ...['docs/style.md', 'docs/deeper.md', 'rules/a.md', 'kit/ship/steps.md', 'prompts/ship.md'],
  ];
  const others = ['README.md', 'docs/guide.md', 'docs/subagents.md', '.github/CONTRIBUTING.md', 'kit/a.md'];
  const repository = openRepository({ cwd: shop.repo, env: shop.env });
  expect(instructionsAmong(repository, commit, [...loaded, ...others])).toEqual(loaded);
});

test("only the trunk's commit grants, and settings behind a link are still settings", async () => {
  const shop = project(`${JOBS}${SCOPES}`);
  const path = await shop.proved('a', { 'a.md': '' });
  shop.put(shop.repo, { 'reins.toml': standing(JOBS, '"docs", "doc"') });
  expect(await shop.ask('accept', path)).toMatchObject({ ...NEEDS_PERSON, needsPerson: [] });

  renameSync(join(shop.repo, 'reins.toml'), join(shop.repo, 'real.toml'));
  symlinkSync('real.toml', join(shop.repo, 'reins.toml'));
  shop.commit(shop.repo, {});
  expect((await shop.must('status', path)).warnings).toEqual([expect.stringMatching(/"doc", which is not a scope/)]);
  const other = await shop.proved('b', { 'real.toml': standing(JOBS, '"docs", "code"') });
  expect((await shop.ask('accept', other)).needsPerson).toEqual([expect.stringContaining('rules, in reins.toml')]);
});

test('a merge is held to the standing grant too', async () => {
  const generated = `[generated.index]\npaths = ["index.txt"]\nrun = 'echo docs/* > index.txt'\n`;
  const shop = project(standing(), { 'docs/a': '' });
  const path = await shop.proved('a', { 'docs/b': '' });
  const before = shop.commit(shop.repo, { 'reins.toml': standing() + generated, 'index.txt': 'docs/a\n' });
  expect(await shop.ask('accept', path)).toMatchObject({
    ...NEEDS_PERSON,
    detail: expect.stringMatching(/the merge of agent\/a.*index\.txt, outside/s),
  });
  expect(shop.tip()).toBe(before);
  await shop.must('accept --yes', path);
  expect(await landingOf(shop)).toMatchObject({ authority: 'consent' });
});

test("a task's grant is the person's decision, outlasts commits, and is spent by the landing", async () => {
  const shop = project();
  const path = await shop.task('a');
  expect(await shop.ask('grant a')).toMatchObject(NEEDS_PERSON);
  expect(await shop.must('grant', path, { terminal: person(false) })).toMatchObject({ granted: false });
  expect((await listed(shop, 'a')).grant).toBeNull();
  await shop.must('grant a --yes', shop.repo, { env: { CLAUDECODE: '1' } });
  const { grant } = await listed(shop, 'a');
  shop.commit(path, { 'app.txt': 'two\n' });
  expect((await shop.ask('land', path)).error).toBe('no_proof');
  await shop.must('done', path);
  expect(await shop.ask('accept', await shop.proved('b'))).toMatchObject(NEEDS_PERSON);

  // The worktree stays, so only the landing can have ended the grant.
  shop.hook('reference-transaction', `test $1 != committed || echo > "${path}/later"`);
  expect(await shop.must('land a')).toMatchObject({ queued: null, landings: [{ authority: 'task', removed: false }] });
  rmSync(join(shop.repo, '.git/hooks/reference-transaction'));
  expect(await landingOf(shop)).toMatchObject({ authority: 'task', granted: grant.time, relayedBy: 'claude' });
  shop.commit(path, {});
  await shop.must('done', path);
  expect(await shop.ask('accept', path)).toMatchObject(NEEDS_PERSON);
});

test('a grant ends with revoke, park or drop, and never covers the settings', async () => {
  const shop = project();
  const path = await shop.proved('a', { 'reins.toml': standing() });
  await shop.must('grant a --yes');
  expect(await shop.ask('accept', path)).toMatchObject(NEEDS_PERSON);
  expect(await shop.ask('revoke a')).toMatchObject(NEEDS_PERSON);
  expect(await shop.must('revoke a --yes')).toMatchObject({ revoked: true });
  expect(await shop.must('revoke a')).toMatchObject({ revoked: false });
  for (const removal of ['park a', 'drop a --force']) {
    await shop.must('grant a --yes');
    await shop.must(`worktree ${removal} --yes`);
    await shop.task('a');
    expect((await listed(shop, 'a')).grant).toBeNull();
  }
});

test('a grant stands after a landing that failed, and is spent once the trunk has moved', async () => {
  const shop = project();
  const path = await shop.proved('a');
  await shop.must('grant a --yes');
  const [trunkLock, notesLock] = ['heads/main', 'notes/reins'].map((ref) =>
    shop.write(join(shop.repo, `.git/refs/${ref}.lock`), ''),
  );
  expect((await shop.ask('accept', path)).error).toBe('git_locked');
  expect(await listed(shop, 'a')).toMatchObject({ authority: 'task' });
  rmSync(trunkLock);
  expect((await shop.ask('accept', path)).error).toBe('partial_acceptance');
  expect(await listed(shop, 'a')).toMatchObject({ state: 'landing', grant: null });
  expect((await shop.ask('grant a --yes')).error).toBe('landing_unfinished');
  rmSync(notesLock);
  expect(await shop.must('land', path)).toMatchObject({ resumed: true, landings: [{ authority: 'task' }] });
});

test('a revocation while the merge is being proved stops the landing', async () => {
  const shop = project(whileMerging('node "$BIN" revoke a --yes'));
  Object.assign(shop.env, { BIN });
  const path = await shop.proved('a');
  await shop.must('grant a --yes');
  const before = shop.commit(shop.repo, { other: '' });
  expect(await shop.ask('accept', path)).toMatchObject(NEEDS_PERSON);
  expect([shop.tip(), await listed(shop, 'a')]).toMatchObject([before, { state: 'proved', grant: null }]);
});

test('a revocation that a landing overtakes says so', async () => {
  const shop = project();
  await shop.proved('a');
  await shop.must('grant a --yes');
  const terminal = person(true, () => shop.must('land a'));
  expect(await shop.ask('revoke a', shop.repo, { terminal })).toMatchObject({ status: 2, error: 'grant_ended' });
});

test('the queue has granted tasks first, then the oldest, and a new commit makes a submission stale', async () => {
  const shop = project();
  const [a, b, c] = [await shop.proved('a'), await shop.proved('b'), await shop.proved('c')];
  const before = shop.tip();
  const at = (time) => ({ now: () => time });
  const positions = async () => (await shop.must('status')).tasks.map(({ queued }) => queued?.position);
  expect(await shop.ask('accept', b)).toMatchObject({ ...NEEDS_PERSON, next: { command: 'reins accept queue' } });
  expect(await positions()).toEqual([undefined, undefined, undefined]);
  expect(await shop.must('accept queue', b, at(1))).toMatchObject({ id: 'b', position: 1 });
  expect(await shop.must('land', a, at(2))).toMatchObject({ landed: false, queued: { position: 2 } });
  await shop.must('accept queue c', shop.repo, at(3));
  expect(await shop.must('accept queue', b, at(4))).toMatchObject({ position: 1 });
  expect((await shop.must('worktree list')).next.command).toBe('reins accept b');
  await shop.must('grant c --yes');
  expect(await positions()).toEqual([3, 2, 1]);
  expect((await shop.text('worktree list')).stdout).toMatch(/c +proved +queue 1, granted.*\n +b .*Next: reins land c/s);
  expect((await shop.text('status', a)).stdout).toContain('number 3 in the queue');

  shop.commit(b, { more: '' });
  expect((await shop.ask('accept queue', b)).error).toBe('no_proof');
  expect((await shop.must('status', b)).queued).toMatchObject({ stale: true, position: null });
  expect([await positions(), shop.tip(), existsSync(c)]).toEqual([[2, null, 1], before, true]);
});

test.each(['queue', 'emergency'])(
  'a task or a branch called %s lands by the command that is suggested',
  async (name) => {
    const shop = project();
    await shop.proved(name);
    expect((await shop.must('status')).next.command).toBe(`reins accept agent/${name}`);
    expect(await shop.must(`accept agent/${name} --yes`)).toMatchObject({ landed: true, resumed: false });
    shop.git(['switch', '-qc', name]);
    const commit = shop.commit(shop.repo, { a: '' });
    await shop.must('done');
    expect((await shop.ask('land')).next.command).toBe(`reins accept refs/heads/${name} --dry-run`);
    expect(await shop.must(`accept refs/heads/${name} --yes`)).toMatchObject({ commit, resumed: false });
  },
);

test('--commit lands only the commit that was seen', async () => {
  const shop = project();
  const path = await shop.proved('a');
  const [seen, later] = [shop.tip('agent/a'), shop.commit(path, { sneaked: '' })];
  await shop.must('done', path);
  expect(await shop.ask(`accept a --commit ${seen} --yes`)).toMatchObject({ status: 2, error: 'submission_changed' });
  expect(await shop.ask('accept a --commit nothing --yes')).toMatchObject({ status: 1, error: 'unknown_commit' });
  expect(await shop.must(`accept a --commit ${later.slice(0, 10)} --yes`)).toMatchObject({ commit: later });
});

test.each([
  ['merge_conflict', { 'app.txt': 'theirs' }, 'conflicted'],
  ['integration_failed', { broken: '' }, 'did not pass: test'],
])('status remembers a %s until the task has a new commit', async (error, onTrunk, words) => {
  const shop = project();
  const path = await shop.proved('a', { 'app.txt': 'mine' });
  const trunk = shop.commit(shop.repo, onTrunk);
  expect((await shop.ask('accept --yes', path)).error).toBe(error);
  expect((await shop.text('status', path)).stdout).toMatch(new RegExp(`${words}.*Next: reins update`, 's'));
  expect(await shop.must('status')).toMatchObject({
    tasks: [{ blocked: { error, trunk } }],
    next: { command: `cd ${path} && reins update` },
  });
  shop.commit(path, { more: '' });
  await shop.must('done', path);
  expect(await shop.must('status', path)).toMatchObject({ blocked: null, next: { command: 'reins accept' } });
});

/** Makes Git run a command to its end just before the first call of some kind, as another process might. */
function interrupting(shop, pattern, command) {
  const git = join(shop.bin, 'git');
  const real = readlinkSync(git);
  rmSync(git);
  const script = `#!/bin/sh
case "$*" in ${pattern}) if test -e "$HOME/armed"; then
  /bin/rm "$HOME/armed"; (cd "${shop.repo}" && node "${BIN}" ${command} </dev/null >"$HOME/rival" 2>&1)
fi; esac
exec "${real}" "$@"\n`;
  chmodSync(shop.write(git, script), 0o755);
  shop.write('armed', '');
}

test.each([
  ['looks at the worktree', 'status*', 'accept a --yes', 'accept a --yes'],
  ['compares it with the trunk', 'merge-base*', 'accept a --yes', 'accept a --yes'],
  ['looks for a grant', 'cat-file*', 'accept a', 'land a'],
  ['is about to queue it', 'cat-file*', 'land a', 'land a'],
])('a landing that another overtakes while it %s reports that landing', async (_, pattern, command, rival) => {
  const shop = project();
  await shop.proved('a');
  await shop.must('grant a --yes');
  const commit = shop.tip('agent/a');
  interrupting(shop, pattern, rival);
  expect(await shop.ask(command)).toMatchObject({ ok: true, landed: true, resumed: true, commit });
  expect(shop.read(shop.home, 'rival')).toContain('a has landed');
  expect([shop.git(['reflog', 'main']).split('\n').length, shop.traces()]).toEqual([2, []]);
});

test('a plain branch that lands while the person reads the preview is reported as landed', async () => {
  const shop = project();
  shop.git(['switch', '-qc', 'plain']);
  const commit = shop.commit(shop.repo, { a: '' });
  await shop.must('done');
  const terminal = person(true, () => shop.must('accept --yes'));
  expect(await shop.ask('accept', shop.repo, { terminal })).toMatchObject({ resumed: true, commit });
});

test('a list is not upset by a task that lands while it is made', async () => {
  const shop = project();
  await shop.proved('a');
  await shop.proved('b');
  interrupting(shop, 'status*', 'accept a --yes');
  expect((await shop.must('worktree list')).tasks).toMatchObject([{ id: 'b' }]);
});
