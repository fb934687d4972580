import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openRepository } from '../../../src/git/repository.ts';
import { unfinishedOperation } from '../../../src/git/status.ts';
import { project } from '../../support/project.ts';

test('an operation that stopped at a conflict is named, in its own working tree only', () => {
  const box = project();
  for (const text of ['1', '2', '3']) {
    box.put('a', text);
    box.commit();
  }
  const cwd = join(box.root, 'task');
  box.git(['worktree', 'add', '-q', '-b', 'task', cwd, 'main~2']);
  box.write(join(cwd, 'a'), '4');
  box.git(['commit', '-qam', 'Four'], cwd);
  const [task, main] = [cwd, box.repo].map((folder) => openRepository({ cwd: folder, env: box.env }));

  for (const operation of ['merge', 'rebase', 'cherry-pick', 'revert']) {
    expect(() => box.git([operation, 'main'], cwd)).toThrow();
    expect([task, main].map(unfinishedOperation)).toEqual([operation, null]);
    box.git([operation, '--abort'], cwd);
  }
  expect(unfinishedOperation(task)).toBeNull();
});
