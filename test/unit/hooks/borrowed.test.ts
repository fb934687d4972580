import { join } from 'node:path';
import { expect, test } from 'vitest';
import { guarded, MIGRATIONS, NO_NPM, reasonFor } from '../../support/guards.ts';
import { inProcess } from '../../support/in-process.ts';

const NPM = { tool_input: { command: 'npm i' } };
const COPILOT = { ...NPM, session_id: 's', tool_name: 'Bash', timestamp: '2026-01-01T00:00:00.000Z' };
const IN_COPILOT = { env: { COPILOT_CLI: '1' } };
const CURSOR = { ...NPM, conversation_id: 's', tool_name: 'Shell' };
const DENIED = { hookSpecificOutput: { permissionDecision: 'deny' } };

test("Claude's hook guards Copilot and Cursor, until they have hooks of their own", async () => {
  const box = inProcess(guarded([NO_NPM]));
  expect(await box.hook('claude PreToolUse', COPILOT, IN_COPILOT)).toMatchObject(DENIED);
  // Copilot calls the hook of each of Claude's two settings files.
  expect(await box.hook('claude PreToolUse', COPILOT, IN_COPILOT)).toBeNull();
  expect(await box.hook('claude PreToolUse', { ...COPILOT, timestamp: 'later' }, IN_COPILOT)).toMatchObject(DENIED);
  expect(await box.hook('claude PreToolUse', CURSOR)).toMatchObject({ permission: 'deny' });
  expect(await box.hook('claude PreToolUse', CURSOR)).toMatchObject({ permission: 'deny' });

  await box.ok(['setup', '--agents', 'claude,copilot,cursor', '--yes']);
  expect(await box.hook('claude PreToolUse', COPILOT, IN_COPILOT)).toBeNull();
  expect(await box.hook('claude PreToolUse', CURSOR)).toBeNull();
  const startedByCopilot = { ...COPILOT, transcript_path: 'a.jsonl' };
  expect(await box.hook('claude PreToolUse', startedByCopilot, IN_COPILOT)).toMatchObject(DENIED);
});

test("Copilot's hook answers VS Code's agent in its own form", async () => {
  const box = inProcess(guarded([NO_NPM, MIGRATIONS]));
  const filePath = join(box.repo, 'db/001.sql');
  const reason = async (tool_name: string, tool_input: object) =>
    (await box.hook('copilot preToolUse', { tool_name, tool_input }))?.hookSpecificOutput.permissionDecisionReason;
  expect(await reason('run_in_terminal', { command: 'npm i' })).toContain(reasonFor(NO_NPM));
  expect(await reason('run_in_terminal', { command: 'pnpm i' })).toBeUndefined();
  expect(await reason('create_file', { filePath, content: 'x' })).toContain(reasonFor(MIGRATIONS));
  const replacements = [{ filePath, oldString: 'a', newString: 'b' }];
  expect(await reason('multi_replace_string_in_file', { replacements })).toContain(reasonFor(MIGRATIONS));
});
