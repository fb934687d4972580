import { expect, test } from 'vitest';
import { byId, listAll, outline, show } from '../../support/history.ts';
import { sandbox } from '../../support/sandbox.ts';
import { claudeSession, jsonl } from '../../support/transcripts.ts';

const TRANSCRIPTS = '.cursor/projects/srv-my-app-v2/agent-transcripts';

const turn = (role, ...content) => ({ role, message: { content } });
const text = (words) => ({ type: 'text', text: words });
const query = (words) => turn('user', text(`<user_query>\n${words}\n</user_query>`));
const use = (name, input) => ({ type: 'tool_use', name, input });

test('the person is what stands in the query, and a call with no result has no known outcome', async () => {
  const box = sandbox();
  box.write(
    `${TRANSCRIPTS}/main/main.jsonl`,
    jsonl([
      turn(
        'user',
        text('<attached_files>Always use tabs.</attached_files>\n<user_query>\nFix the cart.\n</user_query>'),
      ),
      turn('assistant', text('Testing.\n\n[REDACTED]'), use('Shell', { command: 'npm test' })),
      turn('assistant', text('[REDACTED]'), use('Shell', { command: 'npm start' })),
      { type: 'turn_ended', status: 'aborted' },
      query('Stop there.'),
      { type: 'turn_ended', status: 'success' },
    ]),
  );
  const { events, skipped } = await show(box, 'main');
  expect(outline(events)).toEqual([
    'human: Fix the cart.',
    'assistant: Testing.',
    'tool (unknown): npm test',
    'tool (interrupted): npm start',
    'interrupt: npm start',
    'human: Stop there.',
  ]);
  expect(skipped).toEqual([]);
});

test('a block of an unknown type is counted, and the rest of its record is read', async () => {
  const box = sandbox();
  box.write(
    `${TRANSCRIPTS}/main.jsonl`,
    jsonl([turn('assistant', { type: 'thinking' }, { type: 'hologram' }, text('Done.'))]),
  );
  const { events, skipped } = await show(box, 'main');
  expect(outline(events)).toEqual(['assistant: Done.']);
  expect(skipped).toMatchObject([{ reason: 'unknown-record', detail: 'hologram', line: 1 }]);
});

test('a result, where there is one, decides the outcome', async () => {
  const box = sandbox();
  const records = [
    turn('assistant', use('Shell', { command: 'npm test' })),
    turn('user', { type: 'tool_result', content: '2 failed' }),
  ];
  box.write(`${TRANSCRIPTS}/main.jsonl`, jsonl(records));
  expect(outline((await show(box, 'main')).events)).toEqual(['tool (failed): npm test']);
});

test("a subagent's task is not the person's, and the older text form is reported", async () => {
  const box = sandbox();
  box.write(
    `${TRANSCRIPTS}/main/subagents/child.jsonl`,
    jsonl([query('List the files.'), turn('assistant', text('Two.'))]),
  );
  const file = box.write(`${TRANSCRIPTS}/old.txt`, 'user:\nHello.\n');
  const { sessions, skipped } = await listAll(box);
  expect(sessions).toMatchObject([{ id: 'child', mode: 'subagent', parent: 'main', humanMessages: 0 }]);
  expect(skipped).toMatchObject([{ file, reason: 'not-understood' }]);
});

test("the project is the trusted workspace, or a path that the folder's name confirms", async () => {
  const box = sandbox();
  const save = (project, id, ...more) =>
    box.write(`.cursor/projects/${project}/agent-transcripts/${id}.jsonl`, jsonl([query('Hello.'), ...more]));
  box.write('.cursor/projects/noted/.workspace-trusted', JSON.stringify({ workspacePath: '/srv/noted' }));
  save('noted', 'trusted');
  save(box.repo.replace(/[^A-Za-z0-9]+/g, '-').slice(1), 'on-disk');
  save(
    'srv-my-app-v2',
    'by-path',
    turn('assistant', use('Read', { path: '/etc/hosts' }), use('Read', { path: '/srv/my_app.v2/src/a.js' })),
  );
  save('srv-my-app-v2', 'no-path');
  expect(byId(await listAll(box), 'project')).toEqual({
    trusted: '/srv/noted',
    'on-disk': box.repo,
    'by-path': '/srv/my_app.v2',
    'no-path': 'unknown',
  });
});

test('an id that two clients use is not resolved by chance', async () => {
  const box = sandbox();
  box.write(`${TRANSCRIPTS}/twin/twin.jsonl`, jsonl([query('From Cursor.')]));
  claudeSession({ id: 'twin' }).user('From Claude.').save(box);

  expect(box.json(['sessions', 'show', 'twin'])).toMatchObject({
    error: 'ambiguous_session',
    detail: expect.stringContaining('cursor:twin'),
  });
  expect(outline((await show(box, 'cursor:twin')).events)).toEqual(['human: From Cursor.']);
  expect(outline((await show(box, 'claude:twin')).events)).toEqual(['human: From Claude.']);
});
