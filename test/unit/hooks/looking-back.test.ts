import { appendFileSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { respond } from '../../../src/hooks/respond.ts';
import type { Rule } from '../../../src/rules/rule.ts';
import { CLAIMS, guarded } from '../../support/guards.ts';
import { claudeSession, codexRecords, copilotEvents, jsonl } from '../../support/transcripts.ts';

const LINT_FIRST: Rule = { kind: 'require-command', command: 'npm run lint', before: 'git commit' };
const LINT_LAST: Rule = { ...LINT_FIRST, before: 'finish' };
const COMMIT = { command: 'git commit -m x' };
const UNLINTED = expect.stringContaining('has not passed since src/a.ts was edited');

/** A session of Claude Code in a guarded project. Its records are a second apart. */
function working(rule: Rule) {
  const box = guarded([rule]);
  const start = Date.now() - 3_600_000;
  const session = claudeSession({ cwd: box.repo, start }).user('Fix the cart.');
  const transcript_path = session.save(box);
  /** Its records fall between the last two of the session. */
  function subagent(work) {
    const from = Date.parse(session.records.at(-2).timestamp);
    const own = work(claudeSession({ cwd: box.repo, id: session.id, isSidechain: true }).user('Help.'));
    for (const [at, record] of own.records.entries()) record.timestamp = new Date(from + at + 1).toISOString();
    return own.save(box, `${session.id}/subagents/agent-a1.jsonl`);
  }
  /** The reply as text. The clock jumps ahead at each look, so that nothing is really waited for. */
  async function hook(event: string, input: object, onLook = (_looks: number) => {}) {
    let looks = 0;
    function now() {
      onLook(++looks);
      return start + looks * 200;
    }
    const payload = JSON.stringify({ session_id: session.id, cwd: box.repo, transcript_path, ...input });
    const context = { cwd: box.repo, home: box.home, env: box.env, now };
    const reply = await respond({ client: 'claude', event, user: false, input: payload }, context);
    return reply && JSON.stringify(reply);
  }
  const commit = (extra = {}, onLook?) =>
    hook('PreToolUse', { tool_name: 'Bash', tool_input: COMMIT, ...extra }, onLook);
  function stop(words: string) {
    session.say(words).save(box);
    return hook('Stop', { last_assistant_message: words, stop_hook_active: false });
  }
  return { box, session, file: transcript_path, subagent, hook, commit, stop };
}

/** Adds the commit as a call that has no result yet. */
function committing(session) {
  session.call('Bash', COMMIT).records.pop();
  return session;
}

describe('an order rule', () => {
  test('is silent while the transcript lacks this call, and so may lack the run before it', async () => {
    const { box, session, commit } = working(LINT_FIRST);
    session.edit('src/a.ts').save(box);
    expect(await commit()).toBeNull();
    committing(session).save(box);
    expect(await commit()).toEqual(UNLINTED);
  });

  test.each([
    [0, null],
    [1, UNLINTED],
  ])('waits for a run that is still to be written, and exited with %i', async (code, reply) => {
    const { box, session, file, commit } = working(LINT_FIRST);
    session.edit('src/a.ts').save(box);
    const written = session.records.length;
    const rest = jsonl(committing(session.bash('npm run lint', '', code)).records.slice(written));
    expect(await commit({}, (looks) => looks === 3 && appendFileSync(file, rest))).toEqual(reply);
  });

  test('does not take a call that an earlier turn left without a result for this one', async () => {
    const { box, session, commit } = working(LINT_FIRST);
    committing(session.edit('src/a.ts')).user('Lint it first.').save(box);
    expect(await commit()).toBeNull();
  });

  test("judges a subagent's commit by its parent's edits and its own runs", async () => {
    const { box, session, subagent, commit } = working(LINT_FIRST);
    session.edit('src/a.ts').call('Agent', { prompt: 'Help.' }).save(box);
    subagent(committing);
    expect(await commit({ agent_id: 'a1' })).toEqual(UNLINTED);
    subagent((own) => committing(own.bash('npm run lint')));
    expect(await commit({ agent_id: 'a1' })).toBeNull();
  });

  test.each(['Agent', 'Skill', 'Workflow'])('counts the run of a subagent that %s started', async (tool) => {
    const { box, session, subagent, commit } = working(LINT_FIRST);
    session.edit('src/a.ts').call(tool, {});
    const file = subagent((own) => own.bash('npm run lint', '', 1));
    const failed = [file, readFileSync(file)];
    subagent((own) => own.bash('npm run lint'));
    committing(session).save(box);
    expect(await commit()).toBeNull();
    box.write(...failed);
    expect(await commit()).toEqual(UNLINTED);
  });

  test("is silent when a subagent's calls are not on record", async () => {
    const { box, session, commit } = working(LINT_FIRST);
    committing(session.edit('src/a.ts').call('Agent', { prompt: 'Help.' })).save(box);
    expect(await commit()).toBeNull();
  });

  test('sends a turn back, unless the end of the turn is missing from the transcript', async () => {
    const { box, session, hook, stop } = working(LINT_LAST);
    session.edit('src/a.ts').save(box);
    expect(await hook('Stop', { last_assistant_message: 'Done.' })).toBeNull();
    expect(await stop('Done.')).toEqual(UNLINTED);
  });

  test("judges a Codex subagent's first call, though its parent began on another day", () => {
    const box = guarded([LINT_FIRST]);
    const save = (day: string, meta: object, records) =>
      box.write(
        `.codex/sessions/2026/12/${day}/rollout-${meta.id}.jsonl`,
        codexRecords({ cwd: box.repo, ...meta }, records),
      );
    const call = (name: string, input: object) => [
      'response_item',
      { type: 'function_call', call_id: name, name, arguments: JSON.stringify(input) },
    ];
    const transcript_path = save('02', { id: 'helper', thread_source: 'subagent', parent_thread_id: 'parent' }, []);
    const commit = () => box.hook('codex PreToolUse', { transcript_path, tool_name: 'Bash', tool_input: COMMIT });
    expect(commit()).toBeNull();
    save('01', { id: 'parent' }, [call('exec_command', { cmd: 'echo x > src/a.ts' }), call('spawn_agent', {})]);
    expect(commit().hookSpecificOutput.permissionDecisionReason).toEqual(UNLINTED);
  });

  test("finds a Copilot subagent's calls in its parent's transcript, and lets it finish", () => {
    const box = guarded([LINT_FIRST, LINT_LAST]);
    const started = (toolName: string, args: object) => [
      'tool.execution_start',
      { toolCallId: toolName, toolName, arguments: args },
    ];
    const events = [started('create', { path: 'src/a.ts' }), [...started('bash', COMMIT), { agentId: 'a' }]];
    const save = () =>
      box.write('.copilot/session-state/s/events.jsonl', copilotEvents('s', events, { cwd: box.repo }));
    const subagent = { sessionId: 'a', agentId: 'a', parentAgentId: 's' };
    save();
    expect(box.hook('copilot preToolUse', { ...subagent, toolName: 'bash', toolArgs: COMMIT })).toMatchObject({
      permissionDecisionReason: UNLINTED,
    });
    events.push(['assistant.message', { content: 'Done.' }], ['hook.start', { hookType: 'agentStop' }]);
    const stop = { transcriptPath: save(), stop_hook_active: false };
    expect(box.hook('copilot agentStop', { ...subagent, ...stop })).toBeNull();
    expect(box.hook('copilot agentStop', { sessionId: 's', ...stop }).reason).toEqual(UNLINTED);
  });

  test('waits for the end of the turn in OpenCode, which also calls the hook after each piece of text', () => {
    const box = guarded([LINT_LAST]);
    const storage = '.local/share/opencode/storage';
    const edit = { type: 'tool', tool: 'write', state: { status: 'completed', input: { filePath: 'src/a.ts' } } };
    box.write(`${storage}/session/shop/ses_1.json`, JSON.stringify({ directory: box.repo }));
    box.write(`${storage}/message/ses_1/m1.json`, JSON.stringify({ role: 'assistant' }));
    box.write(`${storage}/part/m1/1.json`, JSON.stringify(edit));
    box.write(`${storage}/part/m1/2.json`, JSON.stringify({ type: 'text', text: 'Next.' }));
    expect(box.hook('opencode Stop', { session_id: 'ses_1', last_assistant_message: 'Next.' })).toBeNull();
    expect(box.hook('opencode Stop', { session_id: 'ses_1' }).reason).toEqual(UNLINTED);
  });
});

test('the person is told of a guard whose pattern gives up at the end of a turn', async () => {
  const { session, stop } = working({ ...LINT_LAST, containing: '\\w+\\w+\\w+--fix' });
  session.edit('src/a.ts').bash(`npm run lint ${'a'.repeat(3000)}`, '');
  expect(JSON.parse(await stop('Done.'))).toEqual({
    systemMessage: expect.stringMatching(/could not check the end of this turn.*Guard G-\w+ was not applied/),
  });
});

describe('a claim that the tests pass', () => {
  const monitor = (session) => session.call('Monitor', { command: 'npm test' }, 'Monitor started (task b1).');

  test('may follow a run through Monitor, but not an edit after that', async () => {
    const { session, stop } = working(CLAIMS);
    monitor(session.edit('src/a.ts'));
    expect(await stop('All tests pass.')).toBeNull();
    session.user('Go on.').edit('src/b.ts');
    expect(await stop('All tests pass.')).toContain('src/b.ts was edited after the last run');
  });

  test("is sent back after a subagent's later edit, and not after its run", async () => {
    const { session, subagent, stop } = working(CLAIMS);
    session.bash('npm test', 'Tests: 3 passed').call('Agent', { prompt: 'Help.' });
    const edit = (own) => own.edit('src/a.ts');
    subagent(edit);
    expect(await stop('All tests pass.')).toContain('src/a.ts was edited after the last run');
    session.user('Go on.').call('Agent', { prompt: 'Help.' });
    subagent((own) => edit(own).bash('npm test', 'Tests: 3 passed'));
    expect(await stop('All tests pass.')).toBeNull();
  });
});

describe('in a long transcript, which is read from its end', () => {
  /** About a megabyte of calls that settle nothing. */
  function idling(session) {
    for (let call = 0; call < 100; call++) session.bash('cat notes.txt', 'x'.repeat(10_000));
    return session;
  }

  test.each([
    ['an edit at the end', (session) => idling(session).edit('src/a.ts'), UNLINTED],
    ['an edit at the start', (session) => idling(session.edit('src/a.ts')), UNLINTED],
    ['a run at the start', (session) => idling(session.edit('src/a.ts').bash('npm run lint')), null],
    ['no edit', idling, null],
  ])('%s decides a commit, and the end of a turn', async (_, work, reply) => {
    const first = working(LINT_FIRST);
    committing(work(first.session)).save(first.box);
    expect(await first.commit()).toEqual(reply);
    const last = working(LINT_LAST);
    work(last.session);
    expect(await last.stop('Done.')).toEqual(reply);
  });

  test('a run at the start bears out a claim', async () => {
    const { session, stop } = working(CLAIMS);
    idling(session.edit('src/a.ts').bash('npm test', '5 passed'));
    expect(await stop('All tests pass.')).toBeNull();
  });
});
