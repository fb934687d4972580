import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { asksForDecision } from '../../../src/hooks/deciding.ts';
import { privateNotesText } from '../../../src/memory/index.ts';
import { openAuditText } from '../../../src/ponder/index.ts';
import { inProcess } from '../../support/in-process.ts';
import { project, snapshot } from '../../support/project.ts';
import { claudeSession, jsonl } from '../../support/transcripts.ts';

const NOTE = 'Never use emoji.';

function withNote() {
  const box = project({ 'reins/memory/team.md': 'A shared note.\n' });
  box.write('.local/share/reins/memory/global/emoji.md', `${NOTE}\n`);
  /** The reply, or null for silence. */
  function hook(line: string, input: object | string = {}, options = {}) {
    const text = typeof input === 'string' ? input : JSON.stringify(input);
    const { status, stdout } = box.run(['hook', ...line.split(' ')], { input: text, ...options });
    expect(status).toBe(0);
    return stdout ? JSON.parse(stdout) : null;
  }
  return { ...box, hook };
}

const noted = expect.stringContaining(NOTE);
const common = (hookEventName = 'SessionStart') => ({
  hookSpecificOutput: { hookEventName, additionalContext: noted },
});

test.each([
  ['claude SessionStart', common()],
  ['codex SessionStart', common()],
  ['gemini SessionStart', common()],
  ['opencode SessionStart', { additionalContext: noted }],
  ['copilot sessionStart', { additionalContext: noted }],
  ['cursor sessionStart', { additional_context: noted }],
])('%s answers in its own dialect, and writes nothing', (line, reply) => {
  const box = withNote();
  const before = snapshot(box.root, /^$/);
  expect(box.hook(line, { source: 'compact' })).toEqual(reply);
  expect(snapshot(box.root, /^$/)).toEqual(before);
});

test("it delivers the session's project's private notes and open audit, and no shared note", async () => {
  const box = inProcess(withNote());
  box.note('Prices are in cents.');
  await box.ok(['ponder', 'start', 'Shop', '--lens', 'code']);
  const text = (await box.hook('cursor sessionStart', { workspace_roots: [box.repo] }, { cwd: box.root }))
    .additional_context;
  expect(text).toMatch(/reins ponder.*Prices are in cents.*Never use emoji/s);
  // The hook goes past the features' entry points for speed, and must say what they would.
  const context = { cwd: box.repo, home: box.home, env: box.env, now: Date.now };
  for (const source of [openAuditText, privateNotesText]) expect(text).toContain((await source(context)).trim());
  expect(text).not.toContain('A shared note');
});

test('Claude gets whole lines within its limit, and how to read the rest', async () => {
  const box = inProcess(withNote());
  for (let index = 0; index < 30; index++)
    box.write(`.local/share/reins/memory/global/${index}.md`, `${'word '.repeat(100)}end.`);
  const text = (await box.hook('claude SessionStart')).hookSpecificOutput.additionalContext;
  expect(text.length).toBeLessThanOrEqual(10_000);
  expect(text).toMatch(/end\.\n\(There is more. Run "reins memory context --private".*\n<\/reins-memory>$/);
});

test("of the project's hook and the user's, the first to arrive serves the session", async () => {
  const box = inProcess(withNote());
  box.setup('codex', '--user');
  async function answers(session_id: string, flags: string[]) {
    const answered = [];
    for (const flag of flags) answered.push((await box.hook(`codex SessionStart${flag}`, { session_id })) !== null);
    return answered;
  }
  expect(await answers('a', ['', ' --user', ''])).toEqual([true, false, true]);
  expect(await answers('../b', [' --user', ''])).toEqual([true, false]);
});

test.each([
  ['gemini BeforeAgent', { type: 'user', content: [{ text: '<state_snapshot>[reins:context] was here' }] }],
  ['copilot userPromptSubmitted', { type: 'session.compaction_complete', data: {} }],
])('%s delivers once after a compaction, and not otherwise', async (line, compaction) => {
  const box = inProcess(withNote());
  const ask = (records) =>
    box.hook(line, {
      sessionId: 's',
      transcript_path: box.write('.copilot/session-state/s/events.jsonl', jsonl(records)),
    });
  expect(await ask([{ type: 'user' }])).toBeNull();
  const reply = await ask([compaction]);
  expect(JSON.stringify(reply)).toContain(NOTE);
  expect(await ask([compaction, reply])).toBeNull();
  expect(await ask([compaction, reply, compaction])).toEqual(reply);
});

test.each([
  ['reins review accept 1a', true],
  ['cd web && npx reins@1 --json uninstall', true],
  ['bash -c "./node_modules/.bin/reins homework --repo a/b --yes"', true],
  ['reins review list', false],
  ['git commit -m "reins setup"', false],
  ['cd reins && apt install --yes jq', false],
])('%j is a decision: %s', (command, expected) => {
  expect(asksForDecision(command)).toBe(expected);
});

test('Codex is refused a decision in a spelling that its own rules would not ask about', async () => {
  const project = withNote();
  project.setup('codex');
  const box = inProcess(project);
  const reply = (command) => box.hook('codex PreToolUse', { tool_name: 'Bash', tool_input: { command } });
  for (const asked of ['reins review accept 1a --yes', 'cd web && reins accept --yes', 'npx reins review list'])
    expect(await reply(asked), asked).toBeNull();
  for (const unseen of ['npx reins accept --yes', 'reins --json accept --yes', 'reins accept --yes > log'])
    expect(await reply(unseen), unseen).toMatchObject({ hookSpecificOutput: { permissionDecision: 'deny' } });
});

test('Copilot is told to ask before a decision, and nothing otherwise', async () => {
  const box = inProcess(withNote());
  expect(
    await box.hook('copilot preToolUse', { toolName: 'bash', toolArgs: '{"command": "reins forget 1"}' }),
  ).toMatchObject({
    permissionDecision: 'ask',
  });
  expect(await box.hook('copilot preToolUse', { toolArgs: { command: 'reins sessions' } })).toBeNull();
});

test('whatever goes wrong, a hook exits with 0 and prints a reply or nothing', () => {
  const box = withNote();
  for (const input of ['', 'not json', '[1]', '{"cwd": 7}'])
    expect(box.hook('claude SessionStart', input)).toEqual(common());
  for (const line of ['claude NoSuchEvent', 'claude constructor', 'nobody SessionStart'])
    expect(box.hook(line)).toBeNull();
  box.put('reins.toml', '= broken');
  box.put('.ponder/a/session.json', '{');
  expect(box.hook('claude SessionEnd', { session_id: 'a' })).toBeNull();
  expect(box.hook('claude SessionStart')).toEqual(common());
  expect(box.hook('claude SessionStart', {}, { env: { REINS_HOME: join(box.repo, 'reins.toml') } })).toBeNull();
});

test('the installed commands succeed in silence where reins is missing or cannot start', () => {
  const box = project();
  box.setup(undefined, '--homework');
  const files = [
    '.claude/settings.json',
    '.codex/hooks.json',
    '.gemini/settings.json',
    '.github/hooks/reins.json',
    '.cursor/hooks.json',
  ];
  const commands = files.flatMap((path) => box.read(path).match(/reins hook [^"]+/g));
  const run = (command: string) => spawnSync('/bin/sh', ['-c', command], { env: box.env, encoding: 'utf8' });
  expect(commands.length).toBeGreaterThan(files.length);
  for (const command of commands) expect(run(command)).toMatchObject({ status: 0, stdout: '', stderr: '' });
  box.program('reins', 'console.error("Broken"); process.exit(2)');
  expect(run(commands[0])).toMatchObject({ status: 0, stdout: '', stderr: '' });
});

test('homework at the end is off by default, and when on saves a draft and runs nothing of the repository', async () => {
  const box = withNote();
  const session = claudeSession({ cwd: box.repo });
  session.user('Fix it.').bash('npm test', 'Tests: 2 failed', 1).say('All tests pass.').save(box);
  const drafts = join(box.home, '.local/share/reins/drafts');
  box.setup('claude');
  const started = box.write(
    join(box.root, 'started.cjs'),
    `require('node:child_process').spawn = () => process.exit(9); require('node:module').syncBuiltinESMExports();`,
  );
  box.hook('claude SessionEnd', { session_id: session.id }, { env: { NODE_OPTIONS: `--require "${started}"` } });

  box.put('reins.toml', '[hooks]\nhomework = true\n[homework]\nrepo = "a/b"\n[jobs]\ntest = "gh"');
  box.program('gh', 'require("node:fs").writeFileSync("ran", "")');
  box.hook('claude SessionEnd', { session_id: session.id });
  await expect
    .poll(() => existsSync(drafts) && readdirSync(drafts).some((name) => name.endsWith('.md')), { timeout: 60_000 })
    .toBe(true);
  expect(box.has('ran')).toBe(false);
});
