import { describe, expect, test } from 'vitest';
import { byId, listAll, ofKind, outline, show, textsOf, typed } from '../../support/history.ts';
import { sandbox } from '../../support/sandbox.ts';
import { codexRecords, codexRollout, jsonl } from '../../support/transcripts.ts';

const FILE = '.codex/sessions/2026/01/02/rollout-2026-01-02T10-00-00-main.jsonl';

const input = (text) => ['response_item', { type: 'message', role: 'user', content: [{ type: 'input_text', text }] }];
const event = (type, fields = {}) => ['event_msg', { type, ...fields }];
const item = (type, fields) => event('item_completed', { item: { type, ...fields } });
const call = (id, name, args) => [
  'response_item',
  { type: 'function_call', call_id: id, name, arguments: JSON.stringify(args) },
];
const output = (id, text) => ['response_item', { type: 'function_call_output', call_id: id, output: text }];
const script = (id, source) => [
  'response_item',
  { type: 'custom_tool_call', call_id: id, name: 'exec', input: source },
];
const shell = (command, text) => [call(command, 'shell', { command: ['bash', '-lc', command] }), output(command, text)];
const asJson = (text, code) => JSON.stringify({ output: text, metadata: { exit_code: code, duration_seconds: 0.1 } });

function read(records, meta = {}) {
  const box = sandbox();
  box.write(FILE, codexRecords({ id: 'main', ...meta }, records));
  return show(box, 'main');
}

describe('who spoke', () => {
  const injected = [
    input('# AGENTS.md instructions for /srv/shop\n\n<INSTRUCTIONS>\nAlways use tabs.\n</INSTRUCTIONS>'),
    input('<environment_context>\n  <cwd>/srv/shop</cwd>\n</environment_context>'),
    input('<skill>\n<name>release</name>\nNever skip the changelog.\n</skill>'),
    input('<user_shell_command>\nls\n</user_shell_command>'),
  ];
  const layouts = {
    'user_message events': (text) => [input(text), event('user_message', { message: text })],
    'UserMessage items': (text) => [input(text), item('UserMessage', { content: [{ type: 'text', text }] })],
    'no events': (text) => [input(text)],
  };

  test.each(Object.keys(layouts))('prompts that were rolled back are not counted, with %s', async (layout) => {
    const prompt = layouts[layout];
    const rollBack = (count) => event('thread_rolled_back', { num_turns: count });
    const records = [...prompt('One.'), ...prompt('Two.'), ...prompt('Three.'), rollBack(1), ...prompt('Four.')];
    const { events } = await read([...records, rollBack(2), ...prompt('Five.')]);
    expect(textsOf(events, 'human')).toEqual(['One.', 'Five.']);
  });

  test("a note on an answer is the person's, and the option is not", async () => {
    const questions = [{ id: 'runner', options: [{ label: 'Jest' }] }];
    const answers = { runner: { answers: ['Jest', 'None of the above', 'user_note: use vitest'] } };
    const { events } = await read([
      call('ask', 'request_user_input', { questions }),
      output('ask', JSON.stringify({ answers })),
    ]);
    expect(textsOf(events, 'human')).toEqual(['use vitest']);
  });

  test.each(Object.keys(layouts))('each prompt counts once, and injected text never, with %s', async (layout) => {
    const prompt = layouts[layout];
    const { events } = await read([
      ...injected,
      ...prompt('Go on.'),
      ...prompt('Go on.'),
      ['compacted', { message: 'Summary', replacement_history: [input('Go on.')[1]] }],
      ...prompt('# Context from my IDE setup:\n\n## Open tabs:\n- a.js\n\n## My request for Codex:\nRename it.'),
      ...prompt('PLEASE IMPLEMENT THIS PLAN:\nAlways add tests.'),
    ]);
    expect(outline(events)).toEqual(['human: Go on.', 'human: Go on.', 'compaction', 'human: Rename it.']);
  });

  test('the first versions, which wrote payloads bare, are read', async () => {
    const box = sandbox();
    const payloads = [injected[1], input('Fix it.'), ...shell('npm test', asJson('1 failed', 1))].map(
      ([, payload]) => payload,
    );
    box.write(
      FILE,
      jsonl([{ id: 'bare', timestamp: '2025-08-01T10:00:00.000Z' }, { record_type: 'state' }, ...payloads]),
    );
    const { session, events, skipped } = await show(box, 'bare');
    expect(outline(events)).toEqual(['human: Fix it.', 'tool (failed): npm test']);
    expect({ cwd: session.cwd, skipped }).toEqual({ cwd: '/srv/shop', skipped: [] });
  });

  test("a subagent's task and its abort are not the person's", async () => {
    const source = { subagent: { thread_spawn: { parent_thread_id: 'parent' } } };
    const { session, events } = await read(
      [
        event('user_message', { message: 'No, list the files.' }),
        event('agent_message', { message: 'Listing.' }),
        event('turn_aborted', { reason: 'interrupted' }),
      ],
      { source },
    );
    expect(session).toMatchObject({ mode: 'subagent', parent: 'parent' });
    expect(outline(events)).toEqual(['assistant: Listing.']);
  });

  test('a turn that was replaced is no interrupt', async () => {
    const { events } = await read([
      event('user_message', { message: 'One.' }),
      event('turn_aborted', { reason: 'replaced' }),
      event('user_message', { message: 'Two.' }),
      event('turn_aborted', { reason: 'interrupted' }),
    ]);
    expect(outline(events)).toEqual(['human: One.', 'human: Two.', 'interrupt']);
  });
});

describe('outcomes', () => {
  test('come from the exit code in each spelling, and from the output behind a pipe', async () => {
    const { events } = await read([
      ...shell('make a', asJson('done', 0)),
      ...shell('make b', asJson('"exit_code": 0', 2)),
      ...shell('make c', 'Exit code: 3\nWall time: 0.1 seconds\nOutput:\nExit code: 0'),
      ...shell('make d', 'Chunk ID: a1\nWall time: 0.1 seconds\nProcess exited with code 4\nOutput:\n'),
      ...shell('npm test | tail', 'Exit code: 0\nWall time: 1 seconds\nOutput:\nTests: 2 failed, 3 passed'),
      ...shell('make e', 'exec command rejected by user'),
      ...shell('make f', 'unsupported call: shell'),
    ]);
    expect(ofKind(events, 'tool').map(({ outcome, exitCode }) => [outcome, exitCode])).toEqual([
      ['ok', 0],
      ['failed', 2],
      ['failed', 3],
      ['failed', 4],
      ['failed', 0],
      ['denied', undefined],
      ['failed', undefined],
    ]);
  });

  test('a command that outlives its call ends with the poll that reports its exit', async () => {
    const { events } = await read([
      call('a', 'exec_command', { cmd: 'npm test' }),
      output('a', 'Chunk ID: a1\nWall time: 10 seconds\nProcess running with session ID 7\nOutput:\nrunning'),
      call('b', 'write_stdin', { session_id: 7, chars: '' }),
      output('b', 'Chunk ID: a2\nWall time: 1 seconds\nProcess exited with code 1\nOutput:\n1 failed'),
    ]);
    expect(events).toMatchObject([{ text: 'npm test', outcome: 'failed', exitCode: 1 }]);
  });

  test('an MCP call fails when its event says so', async () => {
    const mcp = (id, result) => [
      call(id, 'mcp__db__query', { query: id }),
      event('mcp_tool_call_end', { call_id: id, result }),
      output(id, '[]'),
    ];
    const { events } = await read([
      ...mcp('a', { Ok: { content: [], isError: false } }),
      ...mcp('b', { Ok: { content: [{ type: 'text', text: 'no such table' }], isError: true } }),
      ...mcp('c', { Err: 'timed out' }),
    ]);
    expect(events.map(({ outcome, error }) => [outcome, error])).toEqual([
      ['ok', undefined],
      ['failed', 'no such table'],
      ['failed', 'timed out'],
    ]);
  });
});

describe('edits', () => {
  const patch = '*** Begin Patch\n*** Update File: cart.js\n@@\n-old();\n+fresh();\n*** End Patch';
  const changes = { 'cart.js': { type: 'update', unified_diff: '@@\n-old();\n+fresh();' } };
  const edit = { action: 'edit', paths: ['cart.js'], added: 'fresh();' };

  test('a patch sent to the shell is an edit, and one that was rejected failed', async () => {
    const done = asJson('Success.', 0);
    const { events } = await read([
      ...shell(`apply_patch <<'EOF'\n${patch}\nEOF`, done),
      ...shell(`applypatch <<'EOF'\n${patch}\nEOF`, done),
      ...shell(`cd api && apply_patch <<'EOF'\n${patch}\nEOF`, done),
      call('words', 'shell', { command: ['applypatch', patch] }),
      output('words', 'patch rejected: empty patch'),
    ]);
    expect(events).toMatchObject([
      { ...edit, outcome: 'ok' },
      { ...edit, outcome: 'ok' },
      { ...edit, outcome: 'ok', cwd: '/srv/shop/api' },
      { ...edit, outcome: 'failed' },
    ]);
  });

  test('a patch counts once, whether a script or a direct call made it', async () => {
    const { events } = await read([
      script('s', 'await tools.apply_patch(patch)'),
      event('patch_apply_end', { call_id: 'exec-1', success: true, changes }),
      call('direct', 'apply_patch', { input: patch }),
      event('patch_apply_end', { call_id: 'direct', success: false, stderr: 'cannot write', changes }),
      item('FileChange', { id: 'direct', status: 'failed', changes }),
      output('direct', asJson('cannot write', 1)),
    ]);
    expect(events).toMatchObject([
      { ...edit, outcome: 'ok' },
      { ...edit, outcome: 'failed', error: 'cannot write' },
    ]);
  });
});

describe('compressed rollouts', () => {
  /** A Zstandard frame of one uncompressed block. */
  function frame(bytes) {
    const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0xa0, 0, 0, 0, 0, 0, 0, 0]);
    header.writeUInt32LE(bytes.length, 5);
    header.writeUIntLE((bytes.length << 3) | 1, 9, 3);
    return Buffer.concat([header, bytes]);
  }
  const rollout = Buffer.from(
    codexRollout({ id: 'main' }, [
      ['First.', 'One.'],
      ['둘째.', 'Two.'],
      ['Third.', 'Three.'],
    ]),
  );
  const [inCharacter, inLine] = [rollout.lastIndexOf('둘') + 1, rollout.indexOf('Third.')];
  const frames = [
    rollout.subarray(0, inCharacter),
    rollout.subarray(inCharacter, inLine),
    rollout.subarray(inLine),
  ].map(frame);

  test('every frame is read, wherever the cuts fall', async () => {
    const box = sandbox();
    box.write(`${FILE}.zst`, Buffer.concat(frames));
    expect(await typed(box, 'main')).toEqual(['First.', '둘째.', 'Third.']);
  });

  test('a torn last frame loses only itself, and is reported', async () => {
    const box = sandbox();
    const file = box.write(`${FILE}.zst`, Buffer.concat(frames).subarray(0, -20));
    const { events, skipped } = await show(box, 'main');
    expect(textsOf(events, 'human')).toEqual(['First.', '둘째.']);
    expect(skipped).toMatchObject([{ file, reason: 'unreadable' }]);
  });

  test('a rollout that is there plain, compressed and archived counts once', async () => {
    const box = sandbox();
    box.write(FILE, rollout);
    box.write(`${FILE}.zst`, Buffer.concat(frames));
    box.write('.codex/archived_sessions/rollout-2026-01-02T10-00-00-main.jsonl', rollout);
    expect(byId(await listAll(box), 'humanMessages')).toEqual({ main: 3 });
  });
});
