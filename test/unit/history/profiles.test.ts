import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HISTORY_VARIABLES } from '../../../src/clients/registry.ts';
import { layRecorded, listAll } from '../../support/history.ts';
import { inProcess } from '../../support/in-process.ts';
import { sandbox } from '../../support/sandbox.ts';
import { claudeSession } from '../../support/transcripts.ts';

const idsIn = async (box, options?) => (await listAll(box, options)).sessions.map(({ id }) => id).sort();

test('a profile that was seen once is read from then on, until it is dropped', async () => {
  const box = inProcess(sandbox());
  claudeSession({ id: 'home' }).user('Hello.').save(box);
  box.write('.claude-work/projects/a/work.jsonl', claudeSession({ id: 'work' }).user('Hello.').text());
  const atWork = { cwd: box.home, env: { CLAUDE_CONFIG_DIR: '.claude-work' } };
  expect(await idsIn(box, atWork)).toEqual(['work']);
  expect(await idsIn(box)).toEqual(['home', 'work']);
  expect(await listAll(box, atWork)).toMatchObject({ sessions: { length: 2 }, read: { sources: 0 } });

  expect((await box.ok(['sessions', 'profiles'])).profiles).toMatchObject([
    { folder: join(box.home, '.claude/projects'), current: true },
    { variables: { CLAUDE_CONFIG_DIR: join(box.home, '.claude-work') }, transcripts: 1, current: false },
  ]);
  expect(await box.json(['sessions', 'profiles', '--drop', '~/nowhere'])).toMatchObject({ error: 'unknown_profile' });
  await box.ok(['sessions', 'profiles', '--drop', '~/.claude-work']);
  expect(await idsIn(box)).toEqual(['home']);
});

test("every client's variables are remembered", async () => {
  const box = sandbox();
  const other = join(box.root, 'other');
  layRecorded({ home: other });
  const prompt = { role: 'user', message: { content: [{ type: 'text', text: '<user_query>Hello.</user_query>' }] } };
  box.write(join(other, '.cursor/projects/a/agent-transcripts/one.jsonl'), JSON.stringify(prompt));
  const env = {
    CLAUDE_CONFIG_DIR: join(other, '.claude'),
    CODEX_HOME: join(other, '.codex'),
    GEMINI_CLI_HOME: other,
    XDG_DATA_HOME: join(other, '.local/share'),
    COPILOT_HOME: join(other, '.copilot'),
    CURSOR_DATA_DIR: join(other, '.cursor'),
  };
  const own = { REINS_HOME: join(box.home, 'records') };
  const { sessions } = await listAll(box, { env: { ...env, ...own } });
  expect(new Set(sessions.map(({ client }) => client))).toEqual(new Set(Object.keys(HISTORY_VARIABLES)));
  expect(await idsIn(box, { env: own })).toEqual(sessions.map(({ id }) => id).sort());
});

test('profiles that share their sessions through a link are read once', async () => {
  const box = sandbox();
  claudeSession({ id: 'one' }).user('Hello.').save(box);
  mkdirSync(join(box.home, 'second'));
  symlinkSync(join(box.home, '.claude/projects'), join(box.home, 'second/projects'));
  await listAll(box);
  const { read } = await listAll(box, { env: { CLAUDE_CONFIG_DIR: '~/second', XDG_CACHE_HOME: box.root } });
  expect(read.sources).toBe(1);
});
