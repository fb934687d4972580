import { randomUUID } from 'node:crypto';

export const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** Builds a Claude Code transcript, a record at a time. Every method returns the builder. */
export function claudeSession({
  cwd = '/srv/shop',
  id = randomUUID(),
  start = Date.now() - 3_600_000,
  ...common
} = {}) {
  const records = [];
  const add = (type, content, extra = {}) => {
    const timestamp = new Date(start + records.length * 1000).toISOString();
    records.push({
      type,
      cwd,
      sessionId: id,
      uuid: randomUUID(),
      timestamp,
      message: { role: type, content },
      ...common,
      ...extra,
    });
    return session;
  };
  const session = {
    id,
    records,
    raw(record) {
      records.push(record);
      return session;
    },
    user: (text, extra) => add('user', text, extra),
    say: (text) => add('assistant', [{ type: 'text', text }]),
    call(name, input, output = '', { error = false, ...extra } = {}) {
      const callId = `toolu_${records.length}`;
      add('assistant', [{ type: 'tool_use', id: callId, name, input }]);
      return add('user', [{ type: 'tool_result', tool_use_id: callId, content: output, is_error: error }], extra);
    },
    bash: (command, output = '', exitCode = 0) =>
      session.call('Bash', { command }, exitCode ? `Exit code ${exitCode}\n${output}` : output, {
        error: exitCode !== 0,
      }),
    edit: (path, added = 'changed();') =>
      session.call('Edit', { file_path: `${cwd}/${path}`, old_string: 'old', new_string: added }, 'Updated.'),
    refused: (command, words = '') =>
      session.call(
        'Bash',
        { command },
        `The user doesn't want to proceed with this tool use.${words && ` To tell you how to proceed, the user said:\n${words}`}`,
        { error: true },
      ),
    text: () => jsonl(records),
    /** Returns the file's path. */
    save: (box, name = `${id}.jsonl`) => box.write(`.claude/projects/any-name/${name}`, session.text()),
  };
  return session;
}

/** A Codex rollout in the layout with `user_message` events. Each turn is a prompt and a reply. */
export function codexRollout(
  { id = randomUUID(), cwd = '/srv/shop', start = Date.now() - 3_600_000, meta = {} },
  turns,
) {
  const records = [
    ['session_meta', { id, cwd, source: 'cli', ...meta }],
    ...turns.flatMap(([prompt, reply]) => [
      ['response_item', { type: 'message', role: 'user', content: [{ type: 'input_text', text: prompt }] }],
      ['event_msg', { type: 'user_message', message: prompt }],
      ['response_item', { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: reply }] }],
    ]),
  ];
  return jsonl(
    records.map(([type, payload], index) => ({
      timestamp: new Date(start + index * 1000).toISOString(),
      type,
      payload,
    })),
  );
}

/** Numbers records a second apart, from an hour ago. */
const timed = (records, start = Date.now() - 3_600_000) =>
  records.map((record, index) => ({ timestamp: new Date(start + index * 1000).toISOString(), ...record }));

/** A Codex rollout from pairs of a record's type and its payload. */
export const codexRecords = (meta, records) =>
  jsonl(
    timed(
      [['session_meta', { cwd: '/srv/shop', source: 'cli', ...meta }], ...records].map(([type, payload]) => ({
        type,
        payload,
      })),
    ),
  );

/** A Copilot CLI event log from an event's type, its data and any other fields. */
export const copilotEvents = (sessionId, events, context = { cwd: '/srv/shop' }) =>
  jsonl(
    timed(
      [['session.start', { sessionId, context }], ...events].map(([type, data, extra]) => ({
        type,
        data,
        id: randomUUID(),
        ...extra,
      })),
    ),
  );

/** Gemini CLI messages, each with an id and a time unless it has its own. */
export const geminiMessages = (messages) => timed(messages).map((message) => ({ id: randomUUID(), ...message }));
