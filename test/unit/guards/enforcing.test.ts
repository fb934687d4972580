import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { respond } from '../../../src/hooks/respond.ts';
import { CLAIMS, guarded, guardedInProcess, MIGRATIONS, NO_LOGS, NO_NPM, reasonFor } from '../../support/guards.ts';
import { snapshot } from '../../support/project.ts';
import { claudeSession, jsonl } from '../../support/transcripts.ts';

const why = expect.stringContaining(reasonFor(NO_NPM));
const denied = { permissionDecision: 'deny', permissionDecisionReason: why };
const common = (tool_name: string) => (command: string) => ({ tool_name, tool_input: { command } });
const cursor = { permission: 'deny', user_message: why, agent_message: why };

test.each([
  ['claude PreToolUse', common('Bash'), { hookSpecificOutput: { hookEventName: 'PreToolUse', ...denied } }],
  ['codex PreToolUse', common('Bash'), { hookSpecificOutput: { hookEventName: 'PreToolUse', ...denied } }],
  ['gemini BeforeTool', common('run_shell_command'), { decision: 'deny', reason: why }],
  ['opencode PreToolUse', common('bash'), { decision: 'deny', reason: why }],
  ['copilot preToolUse', (command) => ({ toolName: 'bash', toolArgs: JSON.stringify({ command }) }), denied],
  ['cursor beforeShellExecution', (command) => ({ command }), cursor],
  ['cursor preToolUse', common('Shell'), cursor],
])('%s refuses in its own dialect, and writes nothing when it allows', (line, call, reply) => {
  const box = guarded([NO_NPM]);
  const before = snapshot(box.root, /^$/);
  expect(box.hook(line, call('pnpm install'))).toBeNull();
  expect(snapshot(box.root, /^$/)).toEqual(before);
  expect(box.hook(line, call('npm i'))).toEqual(reply);
});

test("each client's edit tools are guarded, and those that read are not", async () => {
  const box = guardedInProcess([MIGRATIONS]);
  const patch = (line: string) => `*** Begin Patch\n*** Update File: a\n${line}\n@@\n+x\n*** End Patch`;
  const stopped = async (line: string, tool: string, args: unknown) =>
    (await box.hook(line, { tool_name: tool, tool_input: args, toolName: tool, toolArgs: args })) !== null;
  expect([
    await stopped('claude PreToolUse', 'NotebookEdit', { notebook_path: join(box.repo, 'db/a.ipynb'), new_source: '' }),
    await stopped('codex PreToolUse', 'apply_patch', { command: patch('*** Move to: db/a') }),
    await stopped('codex PreToolUse', 'apply_patch', { command: patch('*** Delete File: db/a') }),
    await stopped('gemini BeforeTool', 'replace', { file_path: 'db/a', old_string: 'a', new_string: 'b' }),
    await stopped('gemini BeforeTool', 'run_shell_command', { command: 'rm a', dir_path: 'db' }),
    await stopped('opencode PreToolUse', 'apply_patch', { patchText: patch('*** Add File: db/a') }),
    await stopped('copilot preToolUse', 'apply_patch', patch('*** Add File: db/a')),
    await stopped('cursor preToolUse', 'Delete', { file_path: 'db/a' }),
  ]).toEqual(Array(8).fill(true));
  expect([
    await stopped('claude PreToolUse', 'Read', { file_path: 'db/a' }),
    await stopped('codex PreToolUse', 'apply_patch', { command: patch('+*** Delete File: db/a') }),
    await stopped('copilot preToolUse', 'str_replace_editor', { command: 'view', path: 'db/a' }),
  ]).toEqual([false, false, false]);
});

test('text is forbidden only in the lines that an edit adds', async () => {
  const box = guardedInProcess([NO_LOGS]);
  const file_path = box.put('src/a.ts', 'console.log(1);\r\nconsole.warn(2);\r\n');
  const write = (content: string) => box.refusal('Write', { file_path, content });
  const edit = (old_string: string, new_string: string) => box.refusal('Edit', { file_path, old_string, new_string });
  expect(await write('if (a) {\n  console.log(1);\n}\n')).toBeNull();
  expect(await edit('console.log(1);', 'console.log(1);\nnext();')).toBeNull();
  expect(await edit('console.log(1);', '')).toBeNull();
  expect(await box.refusal('Write', { file_path: 'scripts/a.ts', content: 'console.log(1)' })).toBeNull();
  expect(await write('console.log(1);\nconsole.log(1);\n')).toContain('It would add to src/a.ts: console.log(1);');
  expect(await edit('warn', 'log')).toContain('console.log(2);');
  expect(
    await box.refusal('MultiEdit', { file_path, edits: [{ old_string: 'gone', new_string: 'console.log' }] }),
  ).not.toBeNull();
});

test('a block is counted without its command, and a secret does not come back in the reason', async () => {
  const box = guardedInProcess([NO_NPM]);
  const token = `ghp_${'aB3dE5fG7h'.repeat(3)}123456`;
  expect(await box.refusal('Bash', { command: `npm i --token ${token}` })).not.toContain(token);
  const log = readFileSync(join(box.home, '.local/share/reins/blocks.jsonl'), 'utf8');
  expect(JSON.parse(log)).toEqual({
    v: 1,
    time: expect.any(Number),
    guard: 'G-ff388501',
    kind: 'deny-command',
    project: box.repo,
    client: 'claude',
    session: 's',
  });
});

test("the project's hook and the user's both refuse, and count once", async () => {
  const box = guardedInProcess([NO_NPM]);
  box.setup('codex', '--user');
  for (const flag of ['', ' --user'])
    expect(await box.hook(`codex PreToolUse${flag}`, { session_id: 's', ...common('Bash')('npm i') })).not.toBeNull();
  expect(await box.blocks()).toEqual([1]);
});

test('a guard holds beside broken ones, in UTF-16, and where nothing can be written', async () => {
  const box = guardedInProcess([{ kind: 'forbid-text', pattern: '^(a|aa)+$', paths: [] }]);
  box.put('reins/memory/bad.md', '---\nguard: forbid-text\npattern: (\n---\nWhy.');
  box.put('reins/memory/guard-huge.md', 'x'.repeat(2 ** 20 + 1));
  box.put(
    'reins/memory/z.md',
    Buffer.from('\ufeff---\r\nguard: protect-path\r\nglob: db/\r\n---\r\nÄnderung verboten.', 'utf16le'),
  );
  const env = { REINS_HOME: box.write('a-file', '') };
  expect(
    await box.refusal('Write', { file_path: 'db/a', content: `${'a'.repeat(200)}!` }, box.repo, { env }),
  ).toContain('Änderung verboten.');
  expect(await box.refusal('Bash', { command: 'echo "$(' })).toBeNull();
});

test('guards hold in a worktree that is older than they are, and for a session outside the project', async () => {
  const box = guardedInProcess([]);
  box.commit();
  const worktree = join(box.root, 'task');
  box.git(['worktree', 'add', '-q', '--detach', worktree]);
  guarded([NO_NPM, MIGRATIONS], box);
  expect(await box.refusal('Bash', { command: 'npm i' }, worktree)).toEqual(why);
  expect(await box.refusal('Bash', { command: 'cd shop && npm i' }, box.root)).toEqual(why);
  expect(await box.refusal('Write', { file_path: 'shop/db/a', content: '' }, box.root)).not.toBeNull();
  expect(await box.refusal('Bash', { command: 'npm i; ls shop' }, box.root)).toBeNull();
});

function claiming(work: (session: ReturnType<typeof claudeSession>) => unknown, rules = [CLAIMS]) {
  const box = guardedInProcess(rules);
  const session = claudeSession({ cwd: box.repo });
  work(session.user('Fix the cart.'));
  session.say('All tests pass.');
  const input = { session_id: session.id, cwd: box.repo, transcript_path: session.save(box) };
  // The clock jumps ahead at each look, so that a missing transcript is not really waited for.
  let time = Date.now();
  const now = () => (time += 500);
  const stop = (extra = {}) =>
    box.hook(
      'claude Stop',
      { ...input, last_assistant_message: 'All tests pass.', stop_hook_active: false, ...extra },
      { now },
    );
  return { ...box, stop };
}

test('a claim after an untested change is sent back once', async () => {
  const box = claiming((session) => session.bash('npm test', 'Tests: 3 passed').bash('sed -i s/a/b/ src/a.ts', ''));
  expect(await box.stop()).toEqual({ decision: 'block', reason: expect.stringContaining(reasonFor(CLAIMS)) });
  expect(await box.stop({ stop_hook_active: true })).toBeNull();
  expect(await box.stop({ stop_hook_active: undefined })).toBeNull();
  expect(await box.blocks()).toEqual([1]);
});

test('a turn ends freely after a passing run, without a claim, without the guard or without a transcript', async () => {
  expect(await claiming((session) => session.bash('npm test', 'Tests: 3 passed')).stop()).toBeNull();
  expect(await claiming(() => {}, [NO_NPM]).stop()).toBeNull();
  const box = claiming((session) => session.bash('npm test', 'Tests: 1 failed', 1));
  expect(await box.stop({ last_assistant_message: 'One test still fails.' })).toBeNull();
  expect(await box.stop({ transcript_path: join(box.root, 'gone.jsonl') })).toBeNull();
  expect((await box.stop()).reason).toContain('the last run failed');
});

test('a client that does not say it was sent back gets one objection a turn', async () => {
  const box = guardedInProcess([CLAIMS]);
  const records: object[] = [];
  async function stop(prompt: string) {
    const said = (role: string, text: string) => ({ role, message: { content: [{ type: 'text', text }] } });
    records.push(said('user', `<user_query>${prompt}</user_query>`), said('assistant', 'All tests pass.'));
    const transcript_path = box.write('.cursor/projects/shop/agent-transcripts/c/c.jsonl', jsonl(records));
    return (await box.hook('cursor stop', { conversation_id: 'c', workspace_roots: [box.repo], transcript_path }))
      ?.followup_message;
  }
  const objection = await stop('Fix the cart.');
  expect(objection).toContain(reasonFor(CLAIMS));
  expect(await stop(objection)).toBeUndefined();
  expect(await stop('Now the basket.')).toBe(objection);
});

test.each(['written', 'created'])('a transcript that is still to be %s is waited for', async (state) => {
  const box = guardedInProcess([CLAIMS]);
  const record = (type: string, data: object) => jsonl([{ type, data }]);
  const transcript = `${box.home}/events.jsonl`;
  const start = record('user.message', { content: 'Fix the cart.' });
  if (state === 'written') box.write(transcript, start);
  const rest =
    (state === 'written' ? '' : start) +
    record('assistant.message', { content: 'All tests pass.' }) +
    record('hook.start', { hookType: 'agentStop' });
  let looks = 0;
  // The clock stands still, and the rest arrives while the hook is looking at it.
  const now = () => {
    if (++looks === 3) appendFileSync(transcript, rest);
    return 0;
  };
  const input = JSON.stringify({ sessionId: 's', transcriptPath: transcript, stop_hook_active: false });
  const context = { cwd: box.repo, home: box.home, env: box.env, now };
  expect(await respond({ client: 'copilot', event: 'agentStop', user: false, input }, context)).toMatchObject({
    decision: 'block',
  });
});
