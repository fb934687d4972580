import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JOBS, person, project } from '../../support/tasks.ts';

const RULES = `${JOBS}[checkpoints.api]
paths = ["api/"]
question = "Is it compatible?"
[standards.size]
run = 'read -r n < size; echo REINS_METRIC size $n'
direction = "down"
limit = 10
inputs = ["size"]
`;
const ruled = () => project(RULES, { size: '10\n' });
const unmet = (why) => ['done', '--unmet', 'api', '--why', why];
const EMERGENCY = ['accept', 'emergency', '--reason', "Checkout's down"];
const MINUTE = 60_000;

test('an unmet checkpoint and a looser limit land only with consent to exactly those, also through a merge', async () => {
  const shop = ruled();
  const path = await shop.task('a', { 'api/cart': '', size: '12\n' });
  await shop.ask('done', path);
  await shop.must(['standards', 'propose', 'size', '--reason', 'A cart'], path);
  const [{ token }] = (await shop.must(unmet('It is not'), path)).proof.limitProposals;
  const before = shop.commit(shop.repo, { other: '' });
  await shop.must('grant a --yes');
  expect(await shop.must('land a')).toMatchObject({ landed: false, queued: { authority: null } });
  expect((await shop.must('worktree list')).tasks[0].needsPerson).toHaveLength(2);
  const flags = `--variance api --approve-standard ${token}`;
  expect((await shop.ask(`accept a ${flags}`)).error).toBe('confirmation_required');
  for (const given of ['', ' --variance api', ` --approve-standard ${token}`, ` ${flags} --variance other`])
    expect(await shop.ask(`accept a --yes${given}`)).toMatchObject({
      status: 2,
      error: 'approval_required',
      variance: ['api'],
      approveStandard: [token],
    });
  expect(shop.tip()).toBe(before);
  expect(await shop.must(`accept a --yes ${flags}`)).toMatchObject({ landings: [{ integrated: true }] });
  expect((await shop.must('proof verify main')).proof.landing).toMatchObject({
    authority: 'consent',
    variances: ['api'],
    approvedStandards: ['size'],
  });
});

test('no grant covers an unmet checkpoint, and the prompt covers only the answer that it showed', async () => {
  const shop = ruled();
  const path = await shop.task('a', { 'api/cart': '' });
  await shop.must('grant a --yes');
  await shop.ask('done', path);
  expect(await shop.must('status', path)).toMatchObject({ questions: ['api'], next: { command: 'reins checkpoints' } });
  await shop.must(unmet('One field is renamed'), path);
  expect(await shop.ask('accept', path)).toMatchObject({ status: 2, needsPerson: ['The checkpoint api is unmet.'] });
  expect((await shop.ask('proof verify', path)).error).toBe('decision_required');
  const overtaken = person(true, () => shop.must(unmet('Every field is gone'), path));
  expect((await shop.ask('accept', path, { terminal: overtaken })).error).toBe('submission_changed');
  const terminal = person(true);
  await shop.must('accept', path, { terminal });
  expect(terminal.seen[0]).toContain('Every field is gone');
  expect((await shop.text('proof show main')).stdout).toContain('a variance from the checkpoint api');
});

test('an emergency lists what has not passed, needs its token and the person, and is never a Proof', async () => {
  const shop = ruled();
  const path = await shop.proved('a');
  const commit = shop.commit(path, {
    broken: '',
    'reins.toml': `jobs.lint = "true"\n${RULES.replace('[jobs]\n', 'jobs.')}`,
  });
  await shop.ask('done', path);
  await shop.must('grant a --yes');
  const before = shop.tip();
  const listed = await shop.ask([...EMERGENCY, '--yes'], path);
  expect(listed).toMatchObject({ status: 2, error: 'confirmation_required' });
  expect(listed.checks.map(({ name, status }) => `${status} ${name}`)).toEqual([
    'skipped lint',
    'failed test',
    'stale standards.size',
  ]);
  const confirmed = [...EMERGENCY, '--token', listed.token];
  expect((await shop.ask(confirmed, path)).error).toBe('confirmation_required');
  expect(shop.tip()).toBe(before);

  const { landings } = await shop.must([...confirmed, '--yes'], path, { env: { CLAUDECODE: '1' } });
  expect([landings[0].authority, shop.tip(), shop.traces()]).toEqual(['emergency', commit, []]);
  const exception = { commit, from: before, reason: "Checkout's down", relayedBy: 'claude', rules: ['reins.toml'] };
  const clone = join(shop.root, 'clone');
  shop.git(['clone', '-q', '.', clone]);
  shop.git(['fetch', '-q', 'origin', '+refs/notes/reins*:refs/reins/remotes/origin/notes*'], clone);
  for (const folder of [shop.repo, clone])
    for (const command of ['proof show', 'proof verify'])
      expect(await shop.ask(command, folder)).toMatchObject({
        status: 1,
        error: 'no_proof',
        detail: expect.stringContaining('an exception, not a Proof'),
        exception,
      });
});

test("an emergency lists done's other objections as failed", async () => {
  const shop = project(JOBS, { 'reins/map/index.md': '# Map\n' });
  const path = await shop.task('a', { 'reins/map/index.md': '# Map\n\n[Cart](cart.md)\n' });
  const { error } = await shop.ask('done', path);
  expect((await shop.must([...EMERGENCY, '--dry-run'], path)).checks).toMatchObject([
    { name: error, status: 'failed' },
    { name: 'test', status: 'skipped' },
  ]);
});

test('a token is for one commit and one reason, for 15 minutes', async () => {
  const shop = project();
  const path = await shop.task('a', { a: '' });
  const [before, issued] = [shop.tip(), Date.now()];
  const after = (minutes) => ({ now: () => issued + minutes * MINUTE });
  const { token } = await shop.must([...EMERGENCY, '--dry-run'], path, after(0));
  const outcome = async (args, minutes, given = token) =>
    (await shop.ask([...args, '--token', given, '--yes'], path, after(minutes))).error;
  expect(await outcome(EMERGENCY, 15.1)).toBe('token_expired');
  expect(await outcome([...EMERGENCY, '--reason', 'Another'], 1)).toBe('token_mismatch');
  expect(await outcome(EMERGENCY, 1, 'nonsense')).toBe('token_mismatch');
  shop.commit(path, { sneaked: '' });
  expect(await outcome(EMERGENCY, 1)).toBe('token_mismatch');
  expect(shop.tip()).toBe(before);
  shop.git(['reset', '-q', '--hard', 'HEAD^'], path);
  expect(await outcome(EMERGENCY, 14.9)).toBeUndefined();

  // A later pass is a Proof, and the exception stays on record beside it.
  await shop.must('done', shop.repo, after(20));
  expect(await shop.must('proof verify')).toMatchObject({
    exception: { reason: "Checkout's down" },
    warnings: [expect.stringContaining('only afterwards')],
  });
});

test('at a terminal the prompt stands for the token, and expires like it', async () => {
  const shop = project();
  const path = await shop.task('a', { a: '' });
  let time = Date.now();
  const slow = person(true, () => {
    time += 16 * MINUTE;
  });
  expect((await shop.ask(EMERGENCY, path, { terminal: slow, now: () => time })).error).toBe('token_expired');
  expect(await shop.must(EMERGENCY, path, { terminal: person(false) })).toMatchObject({ landed: false });
  const terminal = person(true);
  expect(await shop.must(EMERGENCY, path, { terminal })).toMatchObject({ landed: true });
  expect(terminal.seen[0]).toMatch(/skipped +test/);
});

test('an emergency is refused for a proved commit, behind the trunk, or past a checkpoint or a limit', async () => {
  const shop = ruled();
  const path = await shop.proved('a');
  const refusal = () => shop.ask([...EMERGENCY, '--dry-run'], path);
  expect((await refusal()).error).toBe('not_an_emergency');
  shop.commit(path, { 'api/cart': '', broken: '' });
  expect(await refusal()).toMatchObject({ status: 2, error: 'emergency_blocked', unanswered: ['api'] });
  await shop.ask(unmet('It is not'), path);
  expect(await refusal()).toMatchObject({ error: 'emergency_blocked', unmet: ['api'] });
  await shop.ask('done --met api', path);
  expect((await refusal()).ok).toBe(true);
  shop.commit(path, { 'reins.toml': RULES.replace('limit = 10', 'limit = 11') });
  expect(await refusal()).toMatchObject({ error: 'emergency_blocked', weakened: [expect.stringContaining('size')] });
  shop.commit(shop.repo, { other: '' });
  expect(await refusal()).toMatchObject({ error: 'behind_trunk', next: { command: 'reins update' } });
});
