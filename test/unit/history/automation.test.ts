import { expect, test } from 'vitest';
import { OWN_PROMPT_MARKER } from '../../../src/clients/names.ts';
import { byId, homeworkAll, listAll, quotesOf } from '../../support/history.ts';
import { sandbox } from '../../support/sandbox.ts';
import { claudeSession, codexRollout, copilotEvents, geminiMessages, jsonl } from '../../support/transcripts.ts';

const CORRECTION = 'No, I told you to use pnpm.';

test('a headless session is automation with one prompt, and a conversation with two', async () => {
  const box = sandbox();
  const headless = (id) => claudeSession({ id, entrypoint: 'sdk-cli' });
  headless('single').user('Always answer in JSON').say('{}').save(box);
  headless('scripted').say('Installed with npm.').user(CORRECTION).say('Redone.').save(box);
  headless('resumed').user('Install it.').say('Installed with npm.').user(CORRECTION).say('Redone.').save(box);
  claudeSession({ id: 'typed', entrypoint: 'cli' }).user('Hello.').save(box);
  box.write(
    '.codex/sessions/exec.jsonl',
    codexRollout({ id: 'exec', meta: { source: 'exec' } }, [[CORRECTION, 'Redone.']]),
  );

  expect(byId(await listAll(box), 'automated')).toEqual({
    single: true,
    scripted: true,
    resumed: false,
    typed: false,
    exec: true,
  });
  expect((await homeworkAll(box)).findings).toMatchObject([{ category: 'correction', sessions: ['resumed'] }]);
});

test('a session that reins started adds nothing to the next run, in any client', async () => {
  const box = sandbox();
  claudeSession({ id: 'real' }).user('Install it.').say('Installed with npm.').user(CORRECTION).save(box);
  const before = await homeworkAll(box);
  const prompt = `${OWN_PROMPT_MARKER} Review this session.\n${CORRECTION}`;
  const claim = 'Done. All tests pass.';
  claudeSession({ id: 'claude' }).user(prompt).bash('npm test', '1 failed', 1).say(claim).user(CORRECTION).save(box);
  box.write(
    '.codex/sessions/own.jsonl',
    codexRollout({ id: 'codex' }, [
      [prompt, claim],
      [CORRECTION, claim],
    ]),
  );
  box.write(
    '.gemini/tmp/shop/chats/own.jsonl',
    jsonl([
      { sessionId: 'gemini' },
      ...geminiMessages([
        { type: 'user', content: prompt },
        { type: 'gemini', content: claim },
      ]),
    ]),
  );
  box.write(
    '.copilot/session-state/own.jsonl',
    copilotEvents('copilot', [
      ['user.message', { content: prompt }],
      ['assistant.message', { content: claim }],
    ]),
  );

  expect(quotesOf(before, 'correction', 'person')).toEqual([CORRECTION]);
  expect((await homeworkAll(box)).findings).toEqual(before.findings);
  expect(byId(await listAll(box), 'automated')).toEqual({
    real: false,
    claude: true,
    codex: true,
    gemini: true,
    copilot: true,
  });
});

test('a person who mentions the marker later on is still a person', async () => {
  const box = sandbox();
  claudeSession().user('Hello.').user(`What does ${OWN_PROMPT_MARKER} mean?`).save(box);
  expect((await listAll(box)).sessions).toMatchObject([{ automated: false, humanMessages: 2 }]);
});
