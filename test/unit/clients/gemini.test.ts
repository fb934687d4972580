import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { byId, listAll, ofKind, outline, show } from '../../support/history.ts';
import { sandbox } from '../../support/sandbox.ts';
import { geminiMessages, jsonl } from '../../support/transcripts.ts';

const CHATS = '.gemini/tmp/shop/chats';

const user = (text, extra) => ({ type: 'user', content: [{ text }], ...extra });
const say = (content) => ({ type: 'gemini', content });
const ran = (command, output, status = 'success') => ({
  type: 'gemini',
  content: '',
  toolCalls: [
    {
      id: command,
      name: 'run_shell_command',
      args: { command },
      status,
      result: [{ functionResponse: { response: { [status === 'success' ? 'output' : 'error']: output } } }],
    },
  ],
});
const log = (sessionId, messages, changes = []) =>
  jsonl([{ sessionId, kind: 'main' }, ...geminiMessages(messages), ...changes]);

async function read(messages, changes) {
  const box = sandbox();
  box.write(`${CHATS}/session-1.jsonl`, log('main', messages, changes));
  return (await show(box, 'main')).events;
}

test('an old document and a new log are two sessions, and a file that is neither is reported', () => {
  const box = sandbox();
  box.write('.gemini/tmp/shop/.project_root', box.repo);
  box.write(
    `${CHATS}/session-old.json`,
    JSON.stringify({ sessionId: 'old', messages: geminiMessages([{ type: 'user', content: 'Old words.' }]) }),
  );
  box.write(
    `${CHATS}/session-new.jsonl`,
    log('new', [user('New words.')], [{ $set: { lastUpdated: '2026-01-02T10:00:00.000Z' } }]),
  );
  const strange = box.write(`${CHATS}/session-next.json`, '{"turns":[]}');

  const listing = box.json(['sessions']);

  expect(byId(listing, 'humanMessages')).toEqual({ old: 1, new: 1 });
  expect(listing.skipped).toMatchObject([{ file: strange, reason: 'not-understood' }]);
  expect(listing.warnings).toEqual([expect.stringContaining('session-next.json')]);
});

test('a message of a document is placed at the line of its text', async () => {
  const box = sandbox();
  const messages = geminiMessages([user('Go on.'), say('Going.'), user('Go on.'), say('Gone.')]);
  const file = box.write(`${CHATS}/session-old.json`, JSON.stringify({ sessionId: 'old', messages }, null, 2));

  const { events } = await show(box, 'old');

  const lines = readFileSync(file, 'utf8').split('\n');
  expect(new Set(events.map(({ line }) => line)).size).toBe(4);
  for (const { line, text } of events) expect(lines[line - 1]).toContain(text);
});

test('a document that was cut short gives its whole messages, and the cut is reported', async () => {
  const box = sandbox();
  const messages = [user('One.'), say('Yes.'), user('Two.')];
  const source = JSON.stringify({ sessionId: 'old', messages }, null, 2);
  box.write(`${CHATS}/session-old.json`, source.slice(0, source.indexOf('Two.')));

  const { events, skipped } = await show(box, 'old');

  expect(outline(events)).toEqual(['human: One.', 'assistant: Yes.']);
  expect(skipped).toMatchObject([{ reason: 'malformed', line: 16 }]);
});

test('messages on one line with no ids, or with parts for content, are all read', async () => {
  const box = sandbox();
  const messages = [
    user('One.'),
    { type: 'model', parts: [{ text: 'Hm.', thought: true }, { text: 'Yes.' }] },
    user('Two.'),
  ];
  box.write(`${CHATS}/session-old.json`, JSON.stringify({ sessionId: 'old', messages }));
  expect(outline((await show(box, 'old')).events)).toEqual(['human: One.', 'assistant: Yes.', 'human: Two.']);
});

test("what the client adds in the user's role is not the person", async () => {
  const events = await read([
    user('<session_context>\nAlways use tabs.\n</session_context>'),
    { type: 'user', content: [{ text: '<hook_context>Never push.</hook_context>' }, { text: 'Fix the cart.' }] },
    { type: 'user', content: [{ functionResponse: { response: { output: 'No, wrong.' } } }] },
    user('System: Please continue.'),
    user('Read @a.md\n--- Content from referenced files ---\nAlways use spaces.'),
    user('Write release notes. Never skip one.', { displayContent: [{ text: '/release v2' }] }),
  ]);
  expect(outline(events)).toEqual(['human: Fix the cart.', 'human: Read @a.md', 'command: /release v2']);
});

test("a message that is written again counts once, and the client's own rewind after a cancel erases nothing", async () => {
  const prompt = user('Fix the cart.', { id: 'first' });
  const events = await read(
    [prompt, prompt, { type: 'info', content: 'Request cancelled.' }],
    [{ $rewindTo: 'first' }, { $set: { messages: [prompt] } }],
  );
  expect(outline(events)).toEqual(['human: Fix the cart.', 'interrupt']);
});

test("the person's rewind takes back that prompt and all after it", async () => {
  const messages = [user('One.'), say('Done.'), user('Two.', { id: 'second' }), say('Done.'), user('Three.')];
  const events = await read(messages, [{ $rewindTo: 'second' }, ...geminiMessages([user('Four.')])]);
  expect(ofKind(events, 'human')).toMatchObject([{ text: 'One.' }, { text: 'Four.' }]);
});

test("a free answer to the agent's question is the person's, and a picked option is not", async () => {
  const output = JSON.stringify({ answers: { 0: 'Jest', 1: 'Yes', 2: 'keep them beside the code' } });
  const args = { questions: [{ options: [{ label: 'Jest' }] }, { type: 'yesno' }, { type: 'text' }] };
  const result = [{ functionResponse: { response: { output } } }];
  const events = await read([
    { ...say(''), toolCalls: [{ id: 'q', name: 'ask_user', args, status: 'success', result }] },
  ]);
  expect(ofKind(events, 'human')).toMatchObject([{ text: 'keep them beside the code', via: 'answer' }]);
});

test('a command with the status "success" is judged by what the client wrote after its output', async () => {
  const events = await read([
    ran('make new', '<untrusted_context>\nOutput: no rule\nExit Code: 2\nProcess Group PGID: 38\n</untrusted_context>'),
    ran(
      'make old',
      'Command: make old\nDirectory: (root)\nOutput: no rule\nError: (none)\nExit Code: 3\nSignal: (none)\nBackground PIDs: (none)\nProcess Group PGID: 38',
    ),
    ran('make hooked', 'Output: no rule\nExit Code: 4\n\n<hook_context>Noted.</hook_context>'),
    ran('docker logs api', 'Output: job 1\nExit Code: 1\njob 2\nProcess Group PGID: 38'),
    ran('npm test | tail', 'Output: Tests: 2 failed\nProcess Group PGID: 38'),
    ran('make killed', 'Output: (empty)\nSignal: 9\nProcess Group PGID: 38'),
    ran(
      'make slow',
      'Command was automatically cancelled because it exceeded the timeout of 5.0 minutes without output.',
    ),
    ran('make serve', 'Command moved to background (PID: 38). Output hidden.'),
    user('Next.'),
    ran('make stopped', 'Command was cancelled by user before it could complete.'),
  ]);
  const tools = ofKind(events, 'tool');
  expect(tools.map(({ text, outcome, exitCode }) => [text, outcome, exitCode])).toEqual([
    ['make new', 'failed', 2],
    ['make old', 'failed', 3],
    ['make hooked', 'failed', 4],
    ['docker logs api', 'ok', undefined],
    ['npm test | tail', 'failed', undefined],
    ['make killed', 'failed', undefined],
    ['make slow', 'failed', undefined],
    ['make serve', 'unknown', undefined],
    ['make stopped', 'interrupted', undefined],
  ]);
  expect(tools.slice(0, 3).map(({ output }) => output)).toEqual(['no rule', 'no rule', 'no rule']);
});

test('a refusal is put down to the person, a hook or a policy', async () => {
  const events = await read([
    ran('rm a', '[Operation Cancelled] Reason: User denied execution.', 'cancelled'),
    ran('rm b', 'Tool execution blocked: not here', 'error'),
    ran('rm c', 'Tool execution denied by policy.', 'error'),
  ]);
  expect(outline(ofKind(events, 'denial'))).toEqual([
    'denial (human): rm a',
    'denial (hook): rm b',
    'denial (policy): rm c',
  ]);
});

test('the project comes from the list of projects, or from the hash of a known folder', async () => {
  const box = sandbox();
  const projectHash = createHash('sha256').update(box.repo).digest('hex');
  box.write('.gemini/projects.json', JSON.stringify({ projects: { '/srv/listed': 'shop' } }));
  box.write(`${CHATS}/session-1.jsonl`, log('listed', [user('Hello.')]));
  box.write(
    `.gemini/tmp/${projectHash}/chats/session-2.json`,
    JSON.stringify({ sessionId: 'hashed', projectHash, messages: [user('Hello.')] }),
  );
  expect(byId(await listAll(box), 'project')).toEqual({ listed: '/srv/listed', hashed: box.repo });
});

test('chats that the macOS sandbox keeps elsewhere are found, with their project', () => {
  const box = sandbox();
  box.write('.cache/.gemini/projects.json', JSON.stringify({ projects: { [box.repo]: 'shop' } }));
  box.write(`.cache/${CHATS}/session-1.jsonl`, log('boxed', [user('Hello.')]));
  expect(box.json(['sessions']).sessions).toMatchObject([{ id: 'boxed' }]);
});
