import { expect, onTestFinished, test } from 'vitest';
import { run } from '../../src/base/process.ts';
import { sandbox } from '../support/sandbox.ts';

test('a program that exits has answered, even if a daemon of its own keeps its output open', async () => {
  const box = sandbox();
  box.program(
    'starter',
    `const daemon = require('node:child_process').spawn('node', ['-e', 'setTimeout(() => {}, 600_000)'], { detached: true, stdio: 'inherit' });
    daemon.unref();
    console.log(daemon.pid);`,
  );

  const result = await run('starter', [], { cwd: box.repo, env: box.env, timeoutMs: 60_000 });

  expect(result.stdout).toMatch(/^[1-9]\d*\n$/);
  onTestFinished(() => void process.kill(Number(result.stdout)));
  expect(result).toMatchObject({ ended: 'exited', exitCode: 0 });
});
