import { describe, expect, test } from 'vitest';
import { homeworkAll, ofKind, outline, quotesOf, show, textsOf } from '../../support/history.ts';
import { sandbox } from '../../support/sandbox.ts';
import { claudeSession } from '../../support/transcripts.ts';

async function read(session) {
  const box = sandbox();
  session.save(box);
  return (await show(box, session.id)).events;
}

const queue = (operation, content) => ({ type: 'queue-operation', operation, content });

describe('who spoke', () => {
  test("what the client writes in the user's role is not the person", async () => {
    const events = await read(
      claudeSession()
        .user('Fix the cart.')
        .bash('cat NOTES.md', 'No, always use tabs.')
        .user('Always write release notes.', { isMeta: true })
        .user('Base directory for this skill: /srv/skills/release\n\nNever skip one.')
        .user('<system-reminder>Update the task list.</system-reminder>')
        .user('<task-notification>The job ended.</task-notification>')
        .user('<local-command-stdout>Model set.</local-command-stdout>')
        .user('<bash-stdout>a.js</bash-stdout><bash-stderr></bash-stderr>')
        .user('Implement the following plan:\n\nNever mock the database.')
        .user('A plan. Never mock the database.', { planContent: 'A plan.' })
        .user('Keep going.', { origin: { kind: 'task-notification' } })
        .user('Summary: from now on use the scratch branch.', { isCompactSummary: true })
        .user('This session is being continued from a previous conversation.')
        .user('List the files.', { isSidechain: true })
        .user('Never skip a step.', { sourceToolUseID: 'toolu_1' })
        .user('Tool loaded.')
        .user('TaskCompleted hook feedback:\n[check.sh]: No, the build is still red.')
        .user('PostToolUse:Edit hook blocking error from command: "lint"')
        .user(
          'Another Claude session sent a message:\n<teammate-message teammate_id="qa">Wrong.</teammate-message>\nAct on it.',
        )
        .user('{"type":"idle_notification","from":"qa","timestamp":"2026-01-02T10:00:00Z"}')
        .raw(queue('enqueue', '{"task_id":"b71","description":"Build the site","task_type":"local_bash"}'))
        .raw(queue('remove'))
        .raw({ type: 'last-prompt', lastPrompt: 'Fix the cart.' })
        .raw({ type: 'api-request-blob', message: { role: 'user', content: 'Fix the cart.' } }),
    );
    expect(textsOf(events, 'human')).toEqual(['Fix the cart.']);
  });

  test("the person's words are kept beside injected text, and when they look like markup or a record", async () => {
    const pasted = '{"type":"assistant","isMeta":true} is what it logs \\ "here"';
    const events = await read(
      claudeSession()
        .user([
          { type: 'text', text: '<ide_opened_file>a.js</ide_opened_file>' },
          { type: 'text', text: 'Rename it.' },
        ])
        .user('Use tabs.\n<system-reminder>Update the task list.</system-reminder>')
        .user('<system_instruction>\nAlways work in this folder.\n</system_instruction>\n\nsort the list')
        .user('{"level":"error","task":"sync"}')
        .user('<div>Why is this blank?</div>')
        .user(pasted)
        .user('<command-name>/review</command-name>\n<command-args>12</command-args>')
        .user('<bash-input>ls</bash-input>'),
    );
    expect(outline(events)).toEqual([
      'human: Rename it.',
      'human: Use tabs.',
      'human: sort the list',
      'human: {"level":"error","task":"sync"}',
      'human: <div>Why is this blank?</div>',
      `human: ${pasted}`,
      'command: /review 12',
      'command: !ls',
    ]);
  });

  test("words typed into a permission dialog are the person's", async () => {
    const events = await read(
      claudeSession().user('Clean up.').refused('rm a', 'Keep the data.').say('Kept.').refused('rm b'),
    );
    expect(ofKind(events, 'human')).toMatchObject([{ text: 'Clean up.' }, { text: 'Keep the data.', via: 'dialog' }]);
    expect(outline(ofKind(events, 'denial'))).toEqual(['denial (human): rm a', 'denial (human): rm b']);
  });

  test("a free answer to the agent's question is the person's, and a picked option is not", async () => {
    const questions = [{ question: 'Which?', options: [{ label: 'Jest' }, { label: 'Mocha, with Chai' }] }];
    const session = claudeSession().user('Add tests.');
    const answer = (text, annotations) =>
      session.call('AskUserQuestion', { questions }, 'Answered.', {
        toolUseResult: { questions, answers: { 'Which?': text }, annotations },
      });
    answer('Jest');
    answer('Mocha, with Chai, Jest');
    answer('Jest, and no snapshots');
    answer('Jest', { 'Which?': { notes: 'the newest one' } });
    answer('Always use vitest here.', { 'Which?': { notes: 'Always use vitest here.' } });
    expect(ofKind(await read(session), 'human').slice(1)).toMatchObject(
      ['and no snapshots', 'the newest one', 'Always use vitest here.'].map((text) => ({ text, via: 'answer' })),
    );
  });

  test("a command's expansion is not the person's, even with no flag", async () => {
    const instant = { timestamp: new Date().toISOString() };
    const session = claudeSession()
      .user('<command-name>/ship</command-name>', instant)
      .user('Always tag the release.', instant);
    expect(outline(await read(session))).toEqual(['command: /ship']);
  });

  test("a subagent's prompt and interrupt are not the person's", async () => {
    const box = sandbox();
    const agent = claudeSession({ id: 'parent', isSidechain: true })
      .user('No, list the files.')
      .say('Listing.')
      .user('[Request interrupted by user]');
    agent.save(box, 'parent/subagents/agent-a1.jsonl');
    const { session, events } = await show(box, 'agent-a1');
    expect(session).toMatchObject({ mode: 'subagent', parent: 'parent' });
    expect(outline(events)).toEqual(['assistant: Listing.']);
  });
});

describe('words typed mid-turn', () => {
  const words = 'wrong folder, use api/';
  const attachment = { type: 'attachment', attachment: { type: 'queued_command', prompt: words } };
  const working = () => claudeSession().user('Add a route.').edit('web/route.js').raw(queue('enqueue', words));

  test.each([
    ['only their removal from the queue', () => working().raw(queue('remove'))],
    ['a removal and a user record', () => working().raw(queue('remove')).user(words)],
    ['a removal and an attachment', () => working().raw(queue('remove', words)).raw(attachment)],
    ['an attachment and a removal', () => working().raw(attachment).raw(queue('remove'))],
  ])('are one correction with %s', async (_, build) => {
    const box = sandbox();
    build().say('Moving it.').save(box);
    const result = await homeworkAll(box);
    expect(quotesOf(result, 'correction', 'person')).toEqual([words]);
    expect(result.scope.humanMessages).toBe(2);
  });

  test('are not counted when they were taken back or never sent', async () => {
    const events = await read(working().raw(queue('popAll', words)).raw(queue('enqueue', 'Never sent.')));
    expect(textsOf(events, 'human')).toEqual(['Add a route.']);
  });
});

describe('outcomes', () => {
  test('come from the exit code and the output, not from the error flag', async () => {
    const events = await read(
      claudeSession()
        .bash('npm test', 'Tests: 0 failed, 5 passed')
        .bash('npm run migrate', '', 3)
        .bash('npm test 2>&1 | tail -5', 'Tests: 2 failed, 3 passed')
        .bash('go test ./... || true', '--- FAIL: TestCart')
        .bash('npx tsc | head', 'a.ts(1,1): error TS2307: Cannot find module')
        .bash('cat ci.log', 'Tests: 2 failed, 3 passed')
        .bash('npm run e2e', 'Command running in background with ID: b1'),
    );
    expect(events.map(({ outcome }) => outcome)).toEqual([
      'ok',
      'failed',
      'failed',
      'failed',
      'failed',
      'ok',
      'unknown',
    ]);
    expect(events[1].exitCode).toBe(3);
  });

  test('a claim after a failure behind a pipe is a finding that quotes the output', async () => {
    const box = sandbox();
    claudeSession().user('Fix the cart.').bash('npm test | tail', '2 failed').say('All tests pass.').save(box);
    expect(quotesOf(await homeworkAll(box), 'overclaim', 'output')).toEqual(['2 failed']);
  });
});

test('an interrupt does not claim a call that an earlier turn left without a result', async () => {
  const box = sandbox();
  const session = claudeSession({ id: 'main' }).user('Test it.').bash('npm test');
  session.records.pop();
  session.user('Explain it.').say('It is').user('[Request interrupted by user]').save(box);
  expect(outline((await show(box, 'main')).events)).toContain('tool (unknown): npm test');
});

test('a prompt that only starts with a hyphenated tag is the person', async () => {
  const box = sandbox();
  const prompts = ['<error-message> is blank. Why?', '<router-view> is empty, fix it like <b>'];
  claudeSession({ id: 'main' }).user(prompts[0]).user(prompts[1]).save(box);
  expect(textsOf((await show(box, 'main')).events, 'human')).toEqual(prompts);
});

test('what a transcript says about its session carries no escape and no secret', async () => {
  const box = sandbox();
  const token = ['gh', 'p_', 'Zq7Lm2Xv9Rt4Kw8Bn3Hc6Jd1Fs5Gp0YaQe7U'].join('');
  claudeSession({ id: 'main', cwd: `/srv/\u001b[31m${token}` })
    .user('Build it.')
    .bash('make')
    .save(box);
  const shown = JSON.stringify(await show(box, 'main'));
  expect(shown).toContain('/srv/[redacted github-token]');
  expect(shown).not.toMatch(/u001b|Zq7Lm2/);
});
