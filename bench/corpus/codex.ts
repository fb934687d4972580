import { type Corpus, Transcript } from './transcript.ts';
import type { SessionStart, Writer } from './writer.ts';

interface Tokens {
  input: number;
  cached: number;
  output: number;
}

const usage = ({ input, cached, output }: Tokens): object => ({
  input_tokens: input,
  cached_input_tokens: cached,
  output_tokens: output,
  reasoning_output_tokens: 0,
  total_tokens: input + output,
});

export function codexWriter(corpus: Corpus, { id, cwd, start }: SessionStart): Writer {
  const { random } = corpus;
  const stamp = new Date(start).toISOString().slice(0, 19);
  const day = stamp.slice(0, 10).replaceAll('-', '/');
  const file = new Transcript(
    corpus,
    `.codex/sessions/${day}/rollout-${stamp.replaceAll(':', '-')}-${id}.jsonl`,
    start,
  );
  const total: Tokens = { input: 0, cached: 0, output: 0 };

  const add = (type: string, payload: object): number => file.add((timestamp) => ({ timestamp, type, payload }));
  const message = (role: 'user' | 'assistant', text: string): number =>
    add('response_item', {
      type: 'message',
      role,
      content: [{ type: role === 'assistant' ? 'output_text' : 'input_text', text }],
    });

  add('session_meta', {
    id,
    timestamp: `${stamp}.000Z`,
    cwd,
    originator: 'codex_cli_rs',
    cli_version: '0.65.0',
    source: 'cli',
    git: { branch: 'main' },
  });
  message('user', `<environment_context>\n  <cwd>${cwd}</cwd>\n  <shell>bash</shell>\n</environment_context>`);
  add('turn_context', { cwd, approval_policy: 'on-request', model: 'gpt-5-codex', effort: 'medium' });
  return {
    file,
    user(text) {
      // Codex records a typed prompt twice.
      const line = message('user', text);
      add('event_msg', { type: 'user_message', message: text, images: [] });
      return line;
    },
    assistant(text) {
      const input = random.int(900, 9000);
      const last: Tokens = { input, cached: input >> 1, output: random.int(10, 900) };
      total.input += last.input;
      total.cached += last.cached;
      total.output += last.output;
      add('event_msg', {
        type: 'token_count',
        info: { total_token_usage: usage(total), last_token_usage: usage(last) },
      });
      return message('assistant', text);
    },
    injected: (text) =>
      message('user', `# AGENTS.md instructions for ${cwd}\n\n<INSTRUCTIONS>\n${text}\n</INSTRUCTIONS>`),
    summary: (text) => add('compacted', { message: text }),
    tool(command, output, { code = 0 } = {}) {
      const callId = `call_${random.hex(24)}`;
      const input = JSON.stringify({ command: ['bash', '-lc', command], workdir: cwd });
      add('response_item', { type: 'function_call', name: 'shell', arguments: input, call_id: callId });
      // Which of the two spellings a rollout has depends on the version.
      const result = random.chance(0.5)
        ? JSON.stringify({ output, metadata: { exit_code: code, duration_seconds: 0.4 } })
        : `Exit code: ${code}\nWall time: 0.4 seconds\nOutput:\n${output}`;
      return add('response_item', { type: 'function_call_output', call_id: callId, output: result });
    },
  };
}
