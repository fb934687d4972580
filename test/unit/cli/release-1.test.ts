import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { snapshot } from '../../support/project.ts';
import { openRelease } from '../../support/releases.ts';
import { claudeSession } from '../../support/transcripts.ts';

const DAY = 86_400_000;
const WRITTEN = Date.parse('2026-03-02T12:00:00Z');

/** A home folder, a project and a task's worktree, as the first release left them a day ago. */
function release1() {
  const taskOf = ({ root }) => join(root, 'shop.worktrees/coupons');
  const prepare = (made) => made.git(['worktree', 'add', '-q', taskOf(made), 'agent/coupons']);
  const box = openRelease('release-1', WRITTEN + DAY, { prepare });
  box.unpack(brotliDecompressSync(box.bytesOf('generated.json.br')));
  return { ...box, task: taskOf(box), forgetTranscripts: () => rmSync(join(box.home, '.claude'), { recursive: true }) };
}

test('notes, guards, proposals, counts, audits and the Proof read as they did', () => release1().expectSameAnswers());

test('tallies and block counts outlive the transcripts', async () => {
  const box = release1();
  box.forgetTranscripts();
  expect(await box.must('efficacy')).toMatchObject(box.answers.efficacy);
});

test("an agent's finding is still reported", async () => {
  const { findings } = await release1().must('homework --days 7 --dry-run');
  expect(findings.find(({ category }) => category === 'scope-creep')).toMatchObject({
    title: 'Replaced the logger unasked',
    evidence: [{ line: 4, quote: 'replaced the logger' }],
  });
});

test('each kind of guard still blocks, and the disabled one does not', () => {
  const box = release1();
  const hook = (event, input) =>
    box.run(['hook', 'claude', event], { input: JSON.stringify({ session_id: 'new', cwd: box.repo, ...input }) });
  const before = (tool_name, tool_input) => hook('PreToolUse', { tool_name, tool_input }).stdout;
  const writing = (path, content) => before('Write', { file_path: join(box.repo, path), content });
  const denial = (id) => new RegExp(`"permissionDecision":"deny".*${id}`);

  expect(before('Bash', { command: 'npm install zod' })).toMatch(denial('G-ff388501'));
  expect(writing('db/schema.sql', 'drop table orders;')).toMatch(denial('G-574b92d5'));
  expect(writing('src/new.js', 'console.log(1);')).toMatch(denial('G-160cfc5b'));
  expect(before('Bash', { command: 'git stash' })).toBe('');

  const session = claudeSession({ cwd: box.repo }).user('Fix the cart.').edit('src/cart.js');
  const transcript_path = session.bash('pnpm test', '2 failed', 1).say('All tests pass.').save(box);
  expect(JSON.parse(hook('Stop', { transcript_path }).stdout)).toMatchObject({
    decision: 'block',
    reason: expect.stringContaining('G-5fd3be02'),
  });
});

test('what was decided or is waiting is not proposed again', async () => {
  const box = release1();
  const said = ['Always write commit messages in French.', 'From now on, sign your commits.'];
  for (const text of said) claudeSession({ cwd: box.repo, start: WRITTEN }).user(text).say('I will.').save(box);
  const { proposals, suppressed } = await box.must('dream');
  expect(suppressed).toMatchObject({ rejected: 1 });
  expect(proposals.map(({ body }) => body)).toEqual(['Sign your commits.']);
});

test('a waiting proposal can be accepted, and an acceptance or a rejection undone', async () => {
  const box = release1();
  await box.must(`review accept ${box.proposal('Others have pulled it').id} --yes`);
  expect(await box.must(['guard', 'test', 'git push --force'])).toMatchObject({ blocked: true });

  const decided = ['dependency', 'whole cents', 'Use pnpm', 'French'].map(box.proposal);
  expect(decided.map(({ status }) => status)).toEqual(['accepted', 'accepted', 'accepted', 'rejected']);
  for (const { id, body } of decided) {
    await box.must(`review undo ${id} --yes`);
    expect(await box.waiting()).toContain(body);
    expect(await box.notes()).not.toContain(body);
  }
});

test('the export is taken in by an empty store', async () => {
  const box = release1();
  rmSync(join(box.home, '.local'), { recursive: true });
  await box.must(['memory', 'import', join(box.home, 'memory.json'), '--yes']);
  expect(await box.notes()).toEqual(box.answers['memory list'].notes.map(({ body }) => body));
  expect(await box.waiting()).toEqual(box.answers['review list'].proposals.map(({ body }) => body));
});

test('both audits verify, the finished one reports, and the open one goes on to its end', async () => {
  const box = release1();
  for (const slug of ['finished', 'open']) await box.must(`ponder verify --session ${slug}`);
  await box.must('ponder report --session finished');
  expect(readFileSync(join(box.repo, '.ponder/finished/report.md'), 'utf8')).toContain(
    'Evidence: `src/cart.js:1` (verified)',
  );

  const edit = {
    op: 'edit',
    perspective: 'builder',
    target: 'f-0001',
    set: { effort: 'm' },
    why: 'Prices are stored.',
  };
  await box.must('ponder delta --stdin --session open', { input: JSON.stringify(edit) });
  await box.must('ponder judge --session open');
  await box.must(['ponder', 'decide', 'stop', '--why', 'The only file has been graded.', '--session', 'open']);
  await box.must('ponder verify --session open');
});

test('the ledger brings back the concept that was failed, with its question', async () => {
  const box = release1();
  const later = { now: () => WRITTEN + 30 * DAY };
  await box.must('own start', later);
  const sampled = JSON.stringify(await box.must('own sample', later));
  expect(sampled).toContain('Each line of a cart is rounded to cents');
  expect(sampled).toContain('What does one item at 1.005 cost?');
});

test('the Proof verifies from its Git note alone', async () => {
  const box = release1();
  rmSync(join(box.repo, '.git/reins'), { recursive: true });
  const { proof } = box.answers['proof show agent/coupons'];
  expect(await box.must('proof show agent/coupons')).toMatchObject({ proof });
  await box.must('proof verify agent/coupons');
});

test('the task lands once this release has proved it again', async () => {
  const box = release1();
  expect(JSON.stringify(await box.must('status', { cwd: box.task }))).toContain('Take ten per cent off.');
  expect((await box.ask('accept coupons --yes')).detail).toContain('has no current Proof');
  await box.must('refresh', { cwd: box.task });
  box.git(['add', '--all'], box.task);
  box.git(['commit', '-q', '-m', 'Refresh'], box.task);
  const commit = box.git(['rev-parse', 'agent/coupons']);
  await box.must('done', { cwd: box.task });
  expect(await box.must('accept coupons --yes')).toMatchObject({ landed: true, commit });
  expect(box.git(['rev-parse', 'main'])).toBe(commit);
  expect(box.git(['worktree', 'list'])).not.toContain('coupons');
});

test('doctor names nothing but what refresh mends, and the trust that only a person can give', async () => {
  const box = release1();
  const isAboutTrust = ({ problem }) => /\btrust/.test(problem);
  const problems = async () => (await box.ask('doctor')).problems.filter((problem) => !isAboutTrust(problem));
  const before = await problems();
  expect(before.map(({ file }) => file)).toContain('.claude/settings.json');
  expect(before.filter(({ fix }) => !fix.includes('reins refresh'))).toEqual([]);
  expect((await box.must('refresh')).warnings).toEqual([]);
  expect(await problems()).toEqual([]);
});

test.each([
  ['as it is', []],
  ['after a refresh', ['refresh']],
])("uninstall restores the project's files byte for byte, %s", async (_, first) => {
  const box = release1();
  const original = join(box.root, 'original');
  box.git(['clone', '-q', '--branch', 'before-setup', box.repo, original]);
  box.git(['worktree', 'remove', '--force', box.task]); // Uninstall refuses while a task is open.
  for (const line of first) await box.must(line);
  expect((await box.must('uninstall --yes')).warnings).toEqual([]);
  const kept = /^(?:\.git|\.ponder|reins)$/;
  expect(snapshot(box.repo, kept)).toEqual(snapshot(original, kept));
});
