import { linkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { PASS_MS } from '../../../src/guards/held.ts';
import { respond } from '../../../src/hooks/respond.ts';
import { guardedInProcess, MIGRATIONS, NO_NPM, reasonFor } from '../../support/guards.ts';

const saying = (pattern: RegExp) => expect.stringMatching(new RegExp(pattern, 's'));
const QUESTION = saying(/^Held by reins guard .*The reason for deny-command.*reins guard allow \w{8}/);
const ASK_THEM = saying(/^Blocked by reins guard .*stop and ask them.*reins guard allow \w{8}/);
const WARNING = saying(/^Warning from reins guard .*The reason for deny-command/);

const common = (tool_name: string) => (command: string) => ({ session_id: 's', tool_name, tool_input: { command } });
const CALLS = {
  claude: common('Bash'),
  codex: common('Bash'),
  gemini: common('run_shell_command'),
  opencode: common('bash'),
  copilot: (command: string) => ({ sessionId: 's', toolName: 'bash', toolArgs: { command } }),
  cursor: (command: string) => ({ conversation_id: 's', command }),
};
const callFor = (line: string, command: string) => CALLS[line.split(' ')[0]](command);
const specific = (hookEventName: string, rest: object) => ({ hookSpecificOutput: { hookEventName, ...rest } });
const decision = (permissionDecision: string, permissionDecisionReason: string) => ({
  permissionDecision,
  permissionDecisionReason,
});
const cursor = (permission: string, text: string) => ({ permission, user_message: text, agent_message: text });

describe('a guard that asks', () => {
  test.each([
    ['claude PreToolUse', specific('PreToolUse', decision('ask', QUESTION))],
    ['copilot preToolUse', decision('ask', QUESTION)],
    ['cursor beforeShellExecution', cursor('ask', QUESTION)],
    ['cursor preToolUse', cursor('deny', ASK_THEM)],
    ['codex PreToolUse', specific('PreToolUse', decision('deny', ASK_THEM))],
    ['gemini BeforeTool', { decision: 'deny', reason: ASK_THEM }],
    ['opencode PreToolUse', { decision: 'deny', reason: ASK_THEM }],
    ['opencode BeforeTool', { decision: 'ask', reason: expect.stringContaining('Held by reins guard') }],
  ])('has %s ask, or else deny and tell the model to ask', async (line, reply) => {
    expect(await guardedInProcess([{ ...NO_NPM, action: 'ask' }]).hook(line, callFor(line, 'npm i'))).toEqual(reply);
  });

  test('gives way to one that denies', async () => {
    const box = guardedInProcess([{ ...NO_NPM, action: 'ask' }, MIGRATIONS]);
    expect(await box.hook('claude PreToolUse', CALLS.claude('npm i; rm db/a'))).toEqual(
      specific('PreToolUse', decision('deny', saying(/protect-path.*deny-command.*do not work around/))),
    );
  });
});

test('a guard whose pattern gives up on a huge line does not let the call pass in silence', async () => {
  const box = guardedInProcess([{ kind: 'forbid-text', pattern: '\\w+\\.log\\(' }]);
  const tool_input = { file_path: 'bundle.js', content: `${'a'.repeat(900_000)} console.log(1)` };
  expect(await box.hook('claude PreToolUse', { session_id: 's', tool_name: 'Write', tool_input })).toEqual(
    specific('PreToolUse', { additionalContext: saying(/Guard G-\w+ was not applied.*Tell the user/) }),
  );
});

test('deleting a folder that is too large to search does not pass in silence', async () => {
  const box = guardedInProcess([{ kind: 'protect-path', glob: '**/*.pem' }]);
  const file = box.write(join(box.repo, 'out/first'), '');
  for (let count = 0; count < 20_001; count++) linkSync(file, `${file}${count}`);
  expect(await box.hook('claude PreToolUse', CALLS.claude('rm -rf out'))).toEqual(
    specific('PreToolUse', { additionalContext: saying(/only the first 20000 entries of .*out\..*Tell the user/) }),
  );
  expect(await box.refusal('Bash', { command: 'rm -rf out a.pem' })).toContain('It would change a.pem');
});

describe('a guard that warns', () => {
  test.each([
    ['claude PreToolUse', specific('PreToolUse', { additionalContext: WARNING })],
    ['codex PreToolUse', specific('PreToolUse', { additionalContext: WARNING })],
    ['copilot preToolUse', { additionalContext: WARNING }],
    ['opencode PreToolUse', { additionalContext: WARNING }],
  ])('gives %s the words and no decision', async (line, reply) => {
    expect(await guardedInProcess([{ ...NO_NPM, action: 'warn' }]).hook(line, callFor(line, 'npm i'))).toEqual(reply);
  });

  test.each([
    ['gemini BeforeTool', 'gemini AfterTool', CALLS.gemini, specific('AfterTool', { additionalContext: WARNING })],
    ['cursor beforeShellExecution', 'cursor postToolUse', common('Shell'), { additional_context: WARNING }],
  ])('keeps them from %s for %s of the same call, once', async (before, after, ended, reply) => {
    const box = guardedInProcess([{ ...NO_NPM, action: 'warn' }]);
    expect(await box.hook(before, callFor(before, 'npm i'))).toBeNull();
    const replies = [];
    for (const command of ['ls', 'npm i', 'npm i']) replies.push(await box.hook(after, ended(command)));
    expect(replies).toEqual([null, reply, null]);
  });
});

describe('a pass', () => {
  async function blocked(command = 'npm i zod') {
    const box = guardedInProcess([NO_NPM, MIGRATIONS]);
    const refusal = (line = command) => box.refusal('Bash', { command: line });
    const [, code] = /reins guard allow (\w+)/.exec(await refusal());
    return { ...box, refusal, code, allow: () => box.ok(['guard', 'allow', code, '--yes']) };
  }

  test('lets the call through once, which is not counted as a block', async () => {
    const box = await blocked();
    await box.allow();
    expect(await box.refusal()).toBeNull();
    expect(await box.refusal()).toContain(reasonFor(NO_NPM));
    expect((await box.blocks()).toSorted()).toEqual([0, 2]);
  });

  test.each([
    ['npm i zod', 'npm i dayjs'],
    ['npm i zod', 'npm i zod && npm i dayjs'],
    ['npm i zod', 'npm i zod && rm db/a'],
    ['rm db/a', 'rm db/b'],
  ])('for "%s" is neither good for "%s" nor used up by it', async (allowed, other) => {
    const box = await blocked(allowed);
    await box.allow();
    expect(await box.refusal(other)).not.toBeNull();
    expect(await box.refusal()).toBeNull();
  });

  test("serves both the project's hook and the user's", async () => {
    const box = await blocked();
    await box.allow();
    for (const flag of ['', ' --user'])
      expect(await box.hook(`claude PreToolUse${flag}`, CALLS.claude('npm i zod'))).toBeNull();
  });

  test('expires', async () => {
    const box = await blocked();
    await box.allow();
    const request = { client: 'claude', event: 'PreToolUse', input: JSON.stringify(CALLS.claude('npm i zod')) };
    const context = { cwd: box.repo, home: box.home, env: box.env, now: () => Date.now() + PASS_MS };
    expect(await respond(request, context)).toEqual(specific('PreToolUse', decision('deny', expect.any(String))));
  });

  test('needs a person, and a call that was blocked', async () => {
    const box = await blocked();
    expect(await box.json(['guard', 'allow', box.code])).toMatchObject({ status: 2, error: 'confirmation_required' });
    expect(await box.json(['guard', 'allow', '00000000', '--yes'])).toMatchObject({
      status: 1,
      error: 'unknown_block',
    });
    expect(await box.refusal()).not.toBeNull();
  });

  test.each([
    ['copilot preToolUse', decision('ask', saying(/a person's decision/))],
    ['cursor beforeShellExecution', cursor('ask', saying(/a person's decision/))],
  ])('is not for an agent to give: %s, which has no rules for that, asks', async (line, reply) => {
    expect(await guardedInProcess([]).hook(line, callFor(line, 'reins guard allow --yes'))).toEqual(reply);
  });
});
