import { expect, test } from 'vitest';
import { inProcess } from '../../support/in-process.ts';
import { project } from '../../support/project.ts';

const guard = (fields: string) => `---\nguard: deny-command\n${fields}\n---\n\nNever.\n`;
const NOTICE = /not enforcing 1 guard.*guard-destroy\.md: line \d.*reins doctor/s;

test.each([
  ['claude SessionStart', true],
  ['codex SessionStart', true],
  ['gemini SessionStart', true],
  ['opencode SessionStart', false],
  ['copilot sessionStart', false],
  ['cursor sessionStart', false],
])('%s tells of a guard that cannot load', async (line, shows) => {
  const box = inProcess(project({ 'reins/memory/guard-destroy.md': guard('command: "terraform destroy') }));
  const { systemMessage, ...forAgent } = await box.hook(line);
  expect(systemMessage).toEqual(shows ? expect.stringMatching(NOTICE) : undefined);
  expect(JSON.stringify(forAgent)).toMatch(/Tell the user.*not enforcing 1 guard.*guard-destroy\.md.*reins doctor/);
  box.put('reins/memory/guard-destroy.md', guard('command: "terraform destroy"'));
  expect(await box.hook(line)).toBeNull();
});

test('the notice is short, and comes before notes that fill the context', async () => {
  const box = inProcess(project());
  for (let index = 0; index < 30; index++) {
    box.write(`.local/share/reins/memory/global/${index}.md`, 'word '.repeat(100));
    box.write(`.local/share/reins/memory/global/guard-${index}.md`, guard('command: "open'));
  }
  const { systemMessage, hookSpecificOutput } = await box.hook('claude SessionStart');
  expect(systemMessage).toMatch(/^reins is not enforcing 30 guards.*(?:\n.+){4}$/);
  expect(hookSpecificOutput.additionalContext).toContain('not enforcing 30 guards');
});
