import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectVerdicts, guardedInProcess } from '../../support/guards.ts';
import { ROOT } from '../../support/sandbox.ts';

/** A project with this repository's own rules, settings and guards. */
function thisProject() {
  const box = guardedInProcess([]);
  for (const path of ['AGENTS.md', 'CLAUDE.md', 'reins.toml', 'reins/memory'])
    cpSync(join(ROOT, path), join(box.repo, path), { recursive: true });
  box.put('test/fixtures/release-1/README.md', '');
  return box;
}

test('the guards load, and AGENTS.md asks for no other', async () => {
  const box = thisProject();
  const { guards } = await box.ok(['guard', 'list']);
  expect(guards.map(({ state }) => state)).toEqual(Array(5).fill('active'));
  expect(await box.ok(['dream'])).toMatchObject({ staged: 0 });
});

test('they stop a force-push, an edit of the old fixture and a silenced type error', async () => {
  const { refusal } = thisProject();
  const write = (file_path: string, content = '') => refusal('Write', { file_path, content });
  expect(await refusal('Bash', { command: 'git push -f' })).toContain('Never force-push.');
  expect(await write('test/fixtures/release-1/answers.json')).toContain('Never edit files in');
  // In pieces, or the guard would stop this file.
  expect(await write('src/a.ts', ['// @ts', 'ignore'].join('-'))).toContain('Never use');
  expect(await refusal('Bash', { command: 'git push' })).toBeNull();
  expect(await write('test/fixtures/release-2/answers.json')).toBeNull();
});

test.each(['npm run lint', 'npm run typecheck'])('they stop a commit until "%s" has passed', async (command) => {
  const { guards } = await thisProject().ok(['guard', 'list']);
  const { rule } = guards.find(({ rule }) => rule.command === command);
  const edit = 'echo 1 > src/a.ts';
  expectVerdicts(rule, { stopped: [[edit, 'git commit']], allowed: [[edit, command, 'git commit']] });
});
