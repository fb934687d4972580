import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inProcess } from '../../support/in-process.ts';
import { project } from '../../support/project.ts';

const guard = (action: string) =>
  `---\nguard: deny-command\ncommand: npm install\naction: ${action}\n---\n\nUse pnpm.\n`;

function twoRoots() {
  const box = inProcess(project({ 'reins/memory/guard-npm.md': guard('deny') }));
  const first = join(box.home, 'first');
  box.git(['init', '-q', first]);
  const hook = (event: string, input = {}) =>
    box.hook(`cursor ${event}`, { conversation_id: 'c', workspace_roots: [first, box.repo], ...input }, { cwd: first });
  return { box, first, hook };
}

test("a command with no folder meets the guards of each of Cursor's roots, and one with a folder only its own", async () => {
  const { box, first, hook } = twoRoots();
  const run = (input = {}) => hook('beforeShellExecution', { command: 'npm install', ...input });
  expect(await run()).toMatchObject({ permission: 'deny' });
  expect(await run({ cwd: box.repo })).toMatchObject({ permission: 'deny' });
  expect(await run({ cwd: first })).toBeNull();
  expect(await run({ command: 'npm test' })).toBeNull();
  box.write('first/reins/memory/guard-npm.md', guard('warn').replace('npm install', 'npm'));
  expect(await run()).toMatchObject({ permission: 'deny' });
});

test('a session starts with the notes and the broken guards of each root', async () => {
  const { box, hook } = twoRoots();
  box.note('Prices are in cents.');
  box.put('reins/memory/guard-npm.md', guard('"deny'));
  const text = (await hook('sessionStart')).additional_context;
  expect(text).toMatch(/not enforcing 1 guard.*For work in .*Prices are in cents/s);
});
