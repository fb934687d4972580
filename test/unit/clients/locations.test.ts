import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { EXPECTED, listAll, RECORDED } from '../../support/history.ts';
import { sandbox } from '../../support/sandbox.ts';
import { claudeSession, jsonl } from '../../support/transcripts.ts';

const idsOf = ({ sessions }) => sessions.map(({ id }) => id).sort();

test.each([
  ['CLAUDE_CONFIG_DIR', 'claude', '.claude'],
  ['CODEX_HOME', 'codex', '.codex'],
  ['GEMINI_CLI_HOME', 'gemini', ''],
  ['XDG_DATA_HOME', 'opencode', '.local/share'],
  ['OPENCODE_DB', 'opencode', '.local/share/opencode/opencode.db'],
  ['COPILOT_HOME', 'copilot', '.copilot'],
])('%s says where the sessions of %s are', async (variable, client, path) => {
  const box = sandbox();
  const moved = join(box.root, 'moved 데이터');
  cpSync(join(RECORDED, client, path), moved, { recursive: true });

  const listing = await listAll(box, { env: { [variable]: moved } });

  const recorded = EXPECTED.sessions.filter((session) => session.client === client);
  expect(idsOf(listing)).toEqual(recorded.map(({ sessionId }) => sessionId).sort());
});

test('CURSOR_DATA_DIR says where the sessions of cursor are', async () => {
  const box = sandbox();
  box.write(
    'moved/projects/shop/agent-transcripts/main.jsonl',
    jsonl([{ role: 'user', message: { content: 'Hello.' } }]),
  );
  expect(idsOf(await listAll(box, { env: { CURSOR_DATA_DIR: join(box.home, 'moved') } }))).toEqual(['main']);
});

test('a variable replaces the default, may start with ~, and is ignored when empty', async () => {
  const box = sandbox();
  claudeSession({ id: 'default' }).user('Hello.').save(box);
  box.write('work/projects/shop/moved.jsonl', claudeSession({ id: 'moved' }).user('Hello.').text());
  expect(idsOf(await listAll(box, { env: { CLAUDE_CONFIG_DIR: '~/work' } }))).toEqual(['moved']);
  expect(idsOf(await listAll(box, { env: { CLAUDE_CONFIG_DIR: '' } }))).toEqual(['default', 'moved']);
});

test.each([[['sessions']], [['homework', '--dry-run']]])('%j, finding nothing, says where it looked', (command) => {
  const box = sandbox();
  const { stdout, stderr } = box.run(command, { env: { CODEX_HOME: join(box.root, 'elsewhere') } });
  for (const place of [
    '.claude/projects',
    'elsewhere/sessions',
    '.gemini/tmp',
    '.local/share/opencode',
    '.copilot/session-state',
    '.cursor/projects',
  ])
    expect(stdout + stderr).toContain(place);
});
