import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JOBS, project } from '../../support/tasks.ts';
import { claudeSession } from '../../support/transcripts.ts';

async function landedWithSession(config) {
  const shop = project(config);
  const session = claudeSession({ cwd: await shop.proved('coupons') }).user('Add coupons.');
  session.save(shop);
  await shop.must('accept coupons --yes');
  return { shop, id: session.id };
}

test("a task's sessions stay the project's after it has landed, wherever its worktree was", async () => {
  const { shop, id } = await landedWithSession(`${JOBS}[worktree]\nroot = "../elsewhere"\n`);
  expect((await shop.must('sessions')).sessions).toMatchObject([{ id, project: shop.repo }]);
});

test('in the usual place, they outlive the record of its removal', async () => {
  const { shop, id } = await landedWithSession(JOBS);
  rmSync(join(shop.repo, '.git/reins'), { recursive: true });
  expect((await shop.must('sessions')).sessions).toMatchObject([{ id, project: shop.repo }]);
});
