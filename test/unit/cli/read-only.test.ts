import { join } from 'node:path';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { execute } from '../../../src/cli/execute.ts';
import { explainingReadOnly } from '../../../src/cli/read-only.ts';
import { sandbox } from '../../support/sandbox.ts';

async function failing(box, error, env) {
  const operation = { name: 'try', input: v.object({}), load: async () => ({ run: () => Promise.reject(error) }) };
  const context = { cwd: box.repo, env, home: box.home, now: Date.now };
  return JSON.parse(
    (await execute(explainingReadOnly([{ operations: [operation] }]), ['try'], context, { json: true })).stdout,
  );
}

const denied = (code, syscall, path) => Object.assign(new Error(code), { code, syscall, path });

test.each([
  ['EROFS', 'mkdir', 'home/.local', 'home/.local/share/reins'],
  ['EACCES', 'open', 'shop/.git/reins/a.tmp', 'shop/.git'],
  ['EPERM', 'access', 'shop/.agents/skills/own', 'shop/.agents'],
])("%s on %s of %s in Codex's sandbox names %s", async (code, syscall, path, folder) => {
  const box = sandbox();
  expect(await failing(box, denied(code, syscall, join(box.root, path)), { CODEX_CI: '1' })).toMatchObject({
    error: 'read_only',
    code: 2,
    detail: expect.stringContaining(`codex --add-dir ${join(box.root, folder)}"`),
  });
});

test('a lock that cannot be opened is not a crash, and other failures are as they were', async () => {
  const box = sandbox();
  expect(await failing(box, new Error('attempt to write a readonly database'), {})).toMatchObject({
    error: 'read_only',
  });
  const lock = Object.assign(new Error('unable to open database file'), {
    path: join(box.repo, '.git/reins/gate.lock'),
  });
  expect(await failing(box, lock, {})).toMatchObject({ folder: join(box.repo, '.git') });
  expect(await failing(box, denied('EACCES', 'open', '/a'), {})).toMatchObject({ error: 'system_error' });
  expect(await failing(box, denied('ENOENT', 'open', '/a'), { CODEX_CI: '1' })).toMatchObject({
    error: 'system_error',
  });
});
