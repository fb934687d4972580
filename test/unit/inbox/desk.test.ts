import { expect, test } from 'vitest';
import { workAtDesk } from '../../../src/inbox/desk.ts';
import { project } from '../../support/tasks.ts';

/** Answers each prompt in turn. A function runs first, as if it happened while the person was reading. */
async function sit(shop, ...answers) {
  const seen = [];
  const answer = async (prompt) => {
    seen.push(prompt);
    while (typeof answers[0] === 'function') await answers.shift()();
    if (!answers.length) throw new Error(`There is no answer for: ${prompt}`);
    return answers.shift();
  };
  const terminal = { width: 100, show: (text) => seen.push(text), key: answer, ask: answer, confirm: answer };
  const run = async (args) => {
    const { stdout, stderr } = await shop.text(args, shop.repo, { terminal });
    seen.push(stdout + stderr);
  };
  await workAtDesk({
    context: { cwd: shop.repo, env: shop.env, home: shop.home, now: Date.now, terminal, progress() {} },
    terminal,
    run,
  });
  expect(answers).toEqual([]);
  return seen.join('\n');
}

const tasks = async (shop) => (await shop.must('worktree list')).tasks;

test('a task is inspected and then landed, and with none left the desk ends', async () => {
  const shop = project();
  const commit = shop.tip('HEAD', await shop.proved('fix'));
  const seen = await sit(shop, 'i', 'a', true);
  expect(seen).toMatch(/1 commit ahead of main.*Change fix\.txt.*\+1 -0 +fix\.txt.*Proof of/s);
  expect(shop.tip()).toBe(commit);
});

test('a commit that was proved after the person looked does not land', async () => {
  const shop = project();
  const [path, trunk] = [await shop.proved('fix'), shop.tip()];
  const later = async () => {
    shop.commit(path, { 'more.txt': 'unseen' });
    await shop.must('done', path);
  };
  const seen = await sit(shop, 'i', later, 'a', 'q');
  expect(seen).toMatch(new RegExp(`\\nreins: .*${shop.tip('HEAD', path).slice(0, 10)}`));
  expect(shop.tip()).toBe(trunk);
});

test('only what can be done is offered, and a grant is given and revoked', async () => {
  const shop = project();
  await shop.task('begun', { 'a.txt': 'a' });
  await shop.proved('ready');
  const seen = await sit(shop, '2', 'g', true, '1', 'b', 'q');
  expect(seen).toContain('begun: [i]nspect [g]rant [d]rop [b]ack [q]uit >');
  expect(seen).toContain('ready: [i]nspect [a]ccept [g]rant [d]rop [b]ack [q]uit >');
  expect((await tasks(shop))[0].grant).not.toBeNull();
  await sit(shop, '2', 'r', true, null);
  expect((await tasks(shop))[0].grant).toBeNull();
});

test('work that has not landed is dropped only for its branch, typed in full', async () => {
  const shop = project();
  await shop.task('fix', { 'a.txt': 'a' });
  await sit(shop, 'd', 'fix', 'd', null, 'd', '', 'q');
  expect(await tasks(shop)).toHaveLength(1);
  expect(await sit(shop, 'd', 'agent/fix')).toContain('To get it back');
  expect(await tasks(shop)).toEqual([]);
});

test('a task with no work needs only a yes', async () => {
  const shop = project();
  await shop.task('empty');
  await sit(shop, 'd', false, 'd', true);
  expect(await tasks(shop)).toEqual([]);
});
