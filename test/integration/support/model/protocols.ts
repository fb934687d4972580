// The wire formats of four model APIs: Anthropic Messages, OpenAI Responses, OpenAI chat completions and Gemini.
import { randomBytes } from 'node:crypto';
import { type History, RESULT, type Step } from './script.ts';

type Body = ReturnType<typeof JSON.parse>;

interface Protocol {
  history(body: Body): History;
  toolNames(body: Body): string[];
  /** The reply in one piece, and as a stream. */
  render(step: Step, body: Body): { whole: object; events: (object | string)[] };
}

const INPUT_TOKENS = 100;
const TOTAL_TOKENS = INPUT_TOKENS + 20;

const newId = (prefix: string) => prefix + randomBytes(12).toString('hex');
const blocks = (content) => (typeof content === 'string' ? [{ text: content }] : (content ?? []));
const texts = (content) => blocks(content).flatMap((block) => block.text ?? []);

const anthropic: Protocol = {
  history: (body) =>
    body.messages
      .filter((message) => message.role === 'user')
      .flatMap((message) => blocks(message.content))
      .flatMap((block) => (block.type === 'tool_result' ? RESULT : (block.text ?? []))),
  toolNames: (body) => (body.tools ?? []).map((tool) => tool.name),
  render({ text, tool, input }, { model }) {
    const content = [];
    if (text) content.push({ type: 'text', text });
    if (tool) content.push({ type: 'tool_use', id: newId('toolu_'), name: tool, input });
    const stop = { stop_reason: tool ? 'tool_use' : 'end_turn', stop_sequence: null };
    const usage = { input_tokens: INPUT_TOKENS, output_tokens: 20 };
    const whole = { id: newId('msg_'), type: 'message', role: 'assistant', model, content, ...stop, usage };
    const blockEvents = content.flatMap((block, index) => {
      const [empty, delta] =
        block.type === 'text'
          ? [{ text: '' }, { type: 'text_delta', text }]
          : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(input) }];
      return [
        { type: 'content_block_start', index, content_block: { ...block, ...empty } },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ];
    });
    const events = [
      { type: 'message_start', message: { ...whole, content: [], stop_reason: null } },
      ...blockEvents,
      { type: 'message_delta', delta: stop, usage },
      { type: 'message_stop' },
    ];
    return { whole, events };
  },
};

const responses: Protocol = {
  history: (body) =>
    body.input.flatMap((item) => {
      if (item.type?.endsWith('_call_output')) return RESULT;
      return item.role === 'user' || item.type === 'agent_message' ? texts(item.content) : [];
    }),
  toolNames: (body) =>
    [body, ...body.input]
      .flatMap((holder) => holder.tools ?? [])
      .flatMap((tool) => tool.tools ?? tool)
      .map((tool) => tool.name ?? tool.type),
  render({ text, tool, input, namespace }, { model }) {
    const output = [];
    if (text) {
      const content = [{ type: 'output_text', text, annotations: [] }];
      output.push({ type: 'message', id: newId('msg_'), role: 'assistant', content });
    }
    if (tool) {
      const call = { call_id: newId('call_'), name: tool, namespace };
      output.push(
        typeof input === 'string'
          ? { type: 'custom_tool_call', id: newId('ctc_'), ...call, input }
          : { type: 'function_call', id: newId('fc_'), ...call, arguments: JSON.stringify(input) },
      );
    }
    const usage = { input_tokens: INPUT_TOKENS, output_tokens: 20, total_tokens: TOTAL_TOKENS };
    const whole = { id: newId('resp_'), object: 'response', model, status: 'completed', output, usage };
    const events = [
      { type: 'response.created', response: { ...whole, status: 'in_progress', output: [] } },
      ...output.map((item, output_index) => ({ type: 'response.output_item.done', output_index, item })),
      { type: 'response.completed', response: whole },
    ];
    return { whole, events };
  },
};

const chat: Protocol = {
  history: (body) =>
    body.messages.flatMap(({ role, content }) => {
      if (role === 'tool') return RESULT;
      return role === 'user' ? texts(content) : [];
    }),
  toolNames: (body) => (body.tools ?? []).map((tool) => (tool.function ?? tool.custom).name),
  render({ text, tool, input }, { model }) {
    const message = { role: 'assistant', content: text ?? null };
    if (tool) {
      const call = { name: tool, arguments: JSON.stringify(input) };
      message.tool_calls = [{ index: 0, id: newId('call_'), type: 'function', function: call }];
    }
    const finish_reason = tool ? 'tool_calls' : 'stop';
    const usage = { prompt_tokens: INPUT_TOKENS, completion_tokens: 20, total_tokens: TOTAL_TOKENS };
    const head = { id: newId('chatcmpl-'), created: Math.floor(Date.now() / 1000), model };
    const chunk = { ...head, object: 'chat.completion.chunk' };
    return {
      whole: { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage },
      events: [
        { ...chunk, choices: [{ index: 0, delta: message, finish_reason: null }] },
        { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
        '[DONE]',
      ],
    };
  },
};

const gemini: Protocol = {
  history: (body) =>
    body.contents
      .filter((content) => content.role === 'user')
      .flatMap((content) => content.parts)
      .flatMap((part) => (part.functionResponse ? RESULT : (part.text ?? []))),
  toolNames: (body) => (body.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? []).map((f) => f.name),
  render({ text, tool, input }) {
    const parts = [];
    if (text) parts.push({ text });
    if (tool) parts.push({ functionCall: { name: tool, args: input } });
    const whole = {
      candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: INPUT_TOKENS, candidatesTokenCount: 20, totalTokenCount: TOTAL_TOKENS },
    };
    return { whole, events: [whole] };
  },
};

const ROUTES: [RegExp, Protocol][] = [
  [/\/messages$/, anthropic],
  [/\/responses$/, responses],
  [/\/chat\/completions$/, chat],
  [/:(streamG|g)enerateContent$/, gemini],
];

export const protocolAt = (path: string) => ROUTES.find(([pattern]) => pattern.test(path))?.[1];
