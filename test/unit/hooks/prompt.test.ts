import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OWN_PROMPT_MARKER } from '../../../src/clients/names.ts';
import { withMemory } from '../../../src/notes/memory.ts';
import { NO_NPM } from '../../support/guards.ts';
import { inProcess } from '../../support/in-process.ts';
import { BUNDLED_SKILLS, project } from '../../support/project.ts';
import { claudeSession } from '../../support/transcripts.ts';

const RULE = 'From now on use pnpm, not npm.';
const LINE = 'reins staged “Use pnpm, not npm.” with a guard. Run "reins review" to accept or reject it.';

function listening(files = {}) {
  const box = inProcess(project(files));
  const say = (prompt: string, session_id = 'first') => box.hook('claude UserPromptSubmit', { prompt, session_id });
  const pending = async () => (await box.ok(['review', 'list', '--all-projects'])).proposals;
  return { ...box, say, pending, data: join(box.home, '.local/share/reins') };
}

test.each([
  ['claude UserPromptSubmit', { session_id: 's1' }, { systemMessage: LINE }],
  ['codex UserPromptSubmit', { session_id: 's1' }, { systemMessage: LINE }],
  ['gemini BeforeAgent', { session_id: 's1' }, { systemMessage: LINE }],
  ['copilot userPromptSubmitted', { sessionId: 's1' }, { type: 'progress', message: LINE }],
  ['opencode UserPromptSubmit', { session_id: 's1' }, { systemMessage: LINE }],
  ['cursor beforeSubmitPrompt', { conversation_id: 's1' }, null],
])('%s stages a rule with its guard, and says so where it can', async (line, input, reply) => {
  const box = listening();
  expect(await box.hook(line, { ...input, prompt: `Add the cart page. ${RULE}` })).toEqual(reply);
  expect(await box.pending()).toMatchObject([
    { kind: 'preference', body: 'Use pnpm, not npm.', project: box.repo, evidence: [{ session: 's1', quote: RULE }] },
    { kind: 'guard', rule: NO_NPM, project: box.repo },
  ]);
});

test('nothing is staged from a session that was forgotten', async () => {
  const { say, ok, pending } = listening();
  await say(RULE);
  await ok(['forget', 'first', '--yes']);
  expect(await say('Always answer in French.')).toBeNull();
  expect(await pending()).toEqual([]);
});

test('one line tells of several rules', async () => {
  const { systemMessage } = await listening().say(`${RULE} Always answer in French.`);
  expect(systemMessage).toBe('reins staged 2 rules with a guard. Run "reins review" to accept or reject them.');
});

test.each([
  ['claude UserPromptSubmit', { prompt: 'Add a total to the cart page.' }],
  ['claude UserPromptSubmit', { prompt: `${OWN_PROMPT_MARKER}\n${RULE}` }],
  ['claude UserPromptSubmit', { prompt: `<task-notification>${RULE}</task-notification>` }],
  ['claude UserPromptSubmit', { prompt: `/deploy now. ${RULE}` }],
  ['claude UserPromptSubmit', { prompt: `Stop hook feedback:\n${RULE}` }],
  ['claude UserPromptSubmit', { prompt: 'Add this to AGENTS.md: always use pnpm, not npm.' }],
  ['claude UserPromptSubmit', { prompt: 7 }],
  ['codex UserPromptSubmit', { prompt: RULE, agent_id: 'a1' }],
  ['codex UserPromptSubmit', { prompt: `# Open files\n${RULE}\n## My request for Codex:\nAdd a total.` }],
  ['gemini BeforeAgent', { prompt: `Read @a.md\n--- Content from referenced files ---\n${RULE}` }],
  ['gemini BeforeAgent', { prompt: `<hook_context>${RULE}</hook_context>\n\nAdd a total.` }],
  ['opencode UserPromptSubmit', { prompt: `${RULE}\n\nBase directory for this skill: /skills/deps\n` }],
  ['copilot userPromptSubmitted', { prompt: RULE, parentAgentId: 'p1' }],
  ['copilot userPromptSubmitted', { prompt: `reins guard G-0123abcd objects: no. ${RULE}` }],
])('%s says and writes nothing for %j', async (line, input) => {
  const box = listening();
  expect(await box.hook(line, input)).toBeNull();
  expect(existsSync(box.data)).toBe(false);
});

test('a skill of reins that a client expands into the prompt teaches nothing', async () => {
  const box = listening();
  for (const { name } of BUNDLED_SKILLS)
    await box.say(readFileSync(join(import.meta.dirname, '../../../skills', name, 'SKILL.md'), 'utf8'));
  expect(await box.pending()).toEqual([]);
});

test.each(['waits', 'accept', 'reject'])('a rule is not staged again after: %s', async (fate) => {
  const box = listening();
  await box.say(RULE);
  const staged = await box.pending();
  if (fate !== 'waits') await box.ok(['review', fate, ...staged.map(({ id }) => id), '--yes']);
  expect(await box.say('Always use pnpm instead of npm.', 'second')).toBeNull();
  expect(await box.pending()).toEqual(fate === 'waits' ? staged : []);
});

test('a rule that is written down is left alone', async () => {
  const box = listening({ 'AGENTS.md': '- Use pnpm, not npm.\n' });
  expect(await box.say(RULE)).toBeNull();
  expect(await box.pending()).toEqual([]);
});

test('no secret is stored or shown', async () => {
  const box = listening();
  const token = `ghp_${'a1B2c3'.repeat(6)}`;
  const reply = await box.say(`Always deploy with the token ${token}. ${RULE}`);
  expect(reply).toEqual({ systemMessage: LINE });
  expect(readFileSync(join(box.data, 'proposals.jsonl'), 'utf8')).not.toContain(token);
});

test('a later dream stages neither again, and adds the line, the counts and the backtest', async () => {
  const box = listening();
  const session = claudeSession({ cwd: box.repo }).user('Add zod.').bash('npm install zod').user(RULE);
  await box.say(RULE, session.id);
  const ids = (await box.pending()).map(({ id }) => id);
  session.save(box);

  expect(await box.ok(['dream'])).toMatchObject({ staged: 0, guards: [] });

  const counted = { prevalence: { k: 1, n: 1 }, evidence: [{ session: session.id, line: 4 }] };
  expect(await box.pending()).toMatchObject([
    { id: ids[0], ...counted },
    { id: ids[1], ...counted, backtest: { matches: 1, searched: 1 } },
  ]);
});

test('a guard that the backtest shows to be often unwanted comes to ask', async () => {
  const box = listening();
  await box.say(RULE);
  for (const name of ['zod', 'dayjs'])
    claudeSession({ cwd: box.repo }).user(`Run npm install ${name}`).bash(`npm install ${name}`).save(box);
  await box.ok(['keep']);
  const guards = (await box.pending()).filter(({ kind }) => kind === 'guard');
  expect(guards).toMatchObject([{ rule: { ...NO_NPM, action: 'ask' }, backtest: { wanted: 2 } }]);
});

test('the prompt goes on while another command holds the notes', async () => {
  const box = listening();
  const context = { cwd: box.repo, home: box.home, env: box.env, now: Date.now };
  const input = JSON.stringify({ prompt: RULE });
  const answer = await withMemory(context, () =>
    project().run(['hook', 'claude', 'UserPromptSubmit'], { input, cwd: box.repo, env: box.env }),
  );
  expect(answer).toMatchObject({ status: 0, stdout: '', stderr: '' });
  expect(await box.pending()).toEqual([]);
});
