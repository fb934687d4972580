import { type Corpus, Transcript } from './transcript.ts';
import type { SessionStart, Writer } from './writer.ts';

const MODELS = ['claude-sonnet-4-5-20250929', 'claude-opus-4-1-20250805'];

/** With `agentId`, the file is that of one of the session's subagents. */
export function claudeWriter(corpus: Corpus, { id, cwd, start }: SessionStart, agentId?: string): Writer {
  const { random } = corpus;
  const folder = `.claude/projects/${cwd.replace(/[^a-zA-Z0-9]/g, '-')}`;
  const path = agentId ? `${folder}/${id}/subagents/agent-${agentId}.jsonl` : `${folder}/${id}.jsonl`;
  const file = new Transcript(corpus, path, start);
  const model = random.pick(MODELS);
  let uuid: string | null = null;

  const add = (type: string, message: object, extra?: object): number =>
    file.add((timestamp) => {
      const parentUuid = uuid;
      uuid = random.uuid();
      return {
        parentUuid,
        isSidechain: Boolean(agentId),
        userType: 'external',
        cwd,
        sessionId: id,
        version: '2.0.55',
        gitBranch: 'main',
        agentId,
        type,
        message,
        uuid,
        timestamp,
        ...extra,
      };
    });
  const user = (content: string | object[], extra?: object): number => add('user', { role: 'user', content }, extra);
  const reply = (block: object): number => {
    const message = {
      model,
      id: `msg_${random.hex(24)}`,
      type: 'message',
      role: 'assistant',
      content: [block],
      stop_reason: null,
      usage: {
        input_tokens: random.int(3, 900),
        cache_creation_input_tokens: random.int(0, 5000),
        cache_read_input_tokens: random.int(0, 90_000),
        output_tokens: random.int(10, 900),
      },
    };
    return add('assistant', message, { requestId: `req_${random.hex(24)}` });
  };

  if (!agentId) {
    file.add((timestamp) => ({
      type: 'file-history-snapshot',
      messageId: random.uuid(),
      snapshot: { trackedFileBackups: {}, timestamp },
      isSnapshotUpdate: false,
    }));
  }
  return {
    file,
    user: (text) => user(random.chance(0.7) ? text : [{ type: 'text', text }]),
    assistant: (text) => reply({ type: 'text', text }),
    injected: (text) =>
      user([{ type: 'text', text: `<system-reminder>\n${text}\n</system-reminder>` }], { isMeta: true }),
    summary: (text) => user(text, { isCompactSummary: true }),
    tool(command, output, { code = 0, blocks = false, tool = 'Bash' } = {}) {
      const callId = `toolu_${random.hex(24)}`;
      const text = code && !blocks ? `Exit code ${code}\n${output}` : output;
      const content = blocks ? [{ type: 'text', text }] : text;
      reply({ type: 'tool_use', id: callId, name: tool, input: { command } });
      return user([{ tool_use_id: callId, type: 'tool_result', content, is_error: code !== 0 }], {
        toolUseResult: code ? `Error: ${text}` : { stdout: output, stderr: '', interrupted: false, isImage: false },
      });
    },
  };
}
