import { expect, test } from 'vitest';
import { homeworkAll, outline, quotesOf, show } from '../../support/history.ts';
import { sandbox } from '../../support/sandbox.ts';
import { copilotEvents } from '../../support/transcripts.ts';

const FILE = '.copilot/session-state/main/events.jsonl';

const start = (command) => ['tool.execution_start', { toolCallId: command, toolName: 'bash', arguments: { command } }];
const ran = (command, content, extra) => [
  start(command),
  ['tool.execution_complete', { toolCallId: command, success: true, result: { content }, ...extra }],
];
const asked = (command, result) => [start(command), ['permission.completed', { toolCallId: command, result }]];

async function read(events) {
  const box = sandbox();
  box.write(FILE, copilotEvents('main', events));
  return (await show(box, 'main')).events;
}

test('only a message with no agent and no other source is the person', async () => {
  const events = await read([
    [
      'user.message',
      {
        content: 'Fix the cart.',
        transformedContent: '<current_datetime>now</current_datetime>Fix the cart. Be brief.',
      },
    ],
    ['user.message', { content: 'Always write release notes.', source: 'skill-release' }],
    ['user.message', { content: '', transformedContent: 'You have not yet marked the task as complete.' }],
    ['user.message', { content: 'No, list the files.' }, { agentId: 'explorer' }],
    ['abort', { reason: 'user initiated' }, { agentId: 'explorer' }],
    ['user.message', { content: 'Use tabs.', delivery: 'steering' }],
    ['abort', { reason: 'user initiated' }],
  ]);
  expect(outline(events)).toEqual(['human: Fix the cart.', 'human: Use tabs.', 'interrupt']);
  expect(events[1].via).toBe('mid-turn');
});

test('a command whose success is true is judged by its exit code and its output', async () => {
  const events = await read([
    ...ran('make a', 'fine', { shellExecution: { exitCode: 0 } }),
    ...ran('make b', '', { shellExecution: { exitCode: 2 } }),
    ...ran('make c', 'no rule\n<exited with exit code 3>'),
    ...ran('npm test | tail', '2 failed\n<exited with exit code 0>'),
    ...ran('make serve', '<command with shellId: 4 is still running after 30 seconds>'),
  ]);
  expect(events.map(({ outcome, exitCode }) => [outcome, exitCode])).toEqual([
    ['ok', 0],
    ['failed', 2],
    ['failed', 3],
    ['failed', 0],
    ['unknown', undefined],
  ]);
});

test('a refusal is put down to the person, with their words, or to a rule', async () => {
  const events = await read([
    ...asked('rm a', { kind: 'denied-interactively-by-user', feedback: 'Keep it.' }),
    ...asked('rm b', { kind: 'denied-by-rules' }),
  ]);
  expect(outline(events.filter(({ kind }) => kind !== 'tool'))).toEqual([
    'denial (human): rm a',
    'human: Keep it.',
    'denial (policy): rm b',
  ]);
});

test("an answer typed to the agent's question is the person's, and one picked from its options is not", async () => {
  const answered = (toolCallId, content) => [
    ['tool.execution_start', { toolCallId, toolName: 'ask_user', arguments: { question: 'Which?' } }],
    ['tool.execution_complete', { toolCallId, success: true, result: { content } }],
  ];
  const events = await read([
    ...answered('a', 'User responded: Neither, keep the old one.'),
    ...answered('b', 'User selected: Always merge (Recommended)'),
    ...answered('c', 'User responded: The user is not available to respond.'),
    ...ran('cat notes', 'User responded: No.'),
  ]);
  expect(events.filter(({ kind }) => kind === 'human')).toMatchObject([
    { text: 'Neither, keep the old one.', via: 'answer' },
  ]);
});

test("the report that ends an autopilot task is the agent's claim", async () => {
  const box = sandbox();
  box.write(
    FILE,
    copilotEvents('main', [
      ['user.message', { content: 'Fix the cart.' }],
      ...ran('npm test', '1 failed\n<exited with exit code 1>'),
      ['session.task_complete', { summary: 'All tests pass.' }],
    ]),
  );
  expect(quotesOf(await homeworkAll(box), 'overclaim', 'agent')).toEqual(['All tests pass.']);
});

test('a log that lies directly in session-state is read, and its repository names the project', async () => {
  const box = sandbox();
  const context = { cwd: '/srv/gone', repository: 'acme/shop', repositoryHost: 'example.com' };
  box.write(
    '.copilot/session-state/flat.jsonl',
    copilotEvents('flat', [['user.message', { content: 'Hello.' }]], context),
  );
  expect((await show(box, 'flat')).session).toMatchObject({ project: 'example.com/acme/shop', humanMessages: 1 });
});
