import { basename } from 'node:path';
import { type Fields, fields, items, number, string } from '../../base/json.ts';
import type { Reader } from '../client.ts';
import { textOf, timeOf } from '../content.ts';
import { readJsonLines } from '../jsonl/lines.ts';
import type { Deferred, Shape } from '../jsonl/pruner.ts';
import type { Recorder } from '../recorder.ts';
import { Prompts } from './prompts.ts';
import { Tools } from './tools.ts';

const CONTENT: Shape = { type: true, text: true };
const EXECUTION: Shape = {
  id: true,
  command: true,
  cwd: true,
  source: true,
  status: true,
  exit_code: true,
  aggregated_output: 'defer',
};
const PAYLOAD: Shape = {
  type: true,
  role: true,
  content: CONTENT,
  name: true,
  namespace: true,
  call_id: true,
  arguments: true,
  output: 'defer',
  input: true,
  action: true,
  message: 'defer',
  reason: true,
  num_turns: true,
  item: { type: true, content: CONTENT, changes: 'defer', stderr: 'defer', fragments: CONTENT, ...EXECUTION },
};
/** The first versions wrote each payload bare, with no record around it. */
const either = (payload: Shape): Shape => ({ payload, ...payload });
const SHAPE: Shape = {
  timestamp: 'time',
  ordinal: true,
  metadata: { compaction_output: true },
  record_type: true,
  ...either(PAYLOAD),
};
const EXECUTION_EVENT: Shape = { payload: { call_id: true, ...EXECUTION } };
const PATCH_EVENT: Shape = {
  payload: { call_id: true, status: true, success: true, changes: 'defer', stderr: 'defer' },
};
const MCP_EVENT: Shape = { payload: { call_id: true, result: { Err: true, Ok: { isError: true, content: 'defer' } } } };
const MCP_ITEM: Shape = { payload: { item: { id: true, server: true, tool: true, arguments: true, status: true } } };
const TURN: Shape = { payload: { cwd: true, model: true } };
const HEADER: Shape = either({
  id: true,
  cwd: true,
  source: true,
  originator: true,
  thread_source: true,
  parent_thread_id: true,
  forked_from_id: true,
  history_base: { thread_id: true },
  subagent_history_start_ordinal: true,
  git: { repository_url: true, branch: true },
});

const BOOKKEEPING = /^(?:state|reasoning|world_state|token_usage_record|inter_agent_communication\w*)$/;
const BARE_PAYLOAD = /^(?:message|function_call|function_call_output|local_shell_call)$/;

class Rollout {
  readonly #recorder: Recorder;
  readonly #tools: Tools;
  readonly prompts: Prompts;
  /** A subagent's file starts with a copy of its parent's. */
  #firstOwnOrdinal = 0;
  #hasHeader = false;
  /** A reply is stored as input and as an event, in either order. */
  #reply: { text: string; from: string } | null = null;

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
    this.#tools = new Tools(recorder);
    this.prompts = new Prompts(recorder);
  }

  read(record: Fields, line: number, deferred: Deferred): void {
    const recorder = this.#recorder;
    const payload = fields(record.payload);
    if (payload.type === 'token_count' || (number(record.ordinal) ?? Infinity) < this.#firstOwnOrdinal) return;
    const type = string(record.type ?? record.record_type);
    recorder.at(line, timeOf(record.timestamp));
    if (type === 'response_item') {
      if (!fields(record.metadata).compaction_output) this.#responseItem(payload, deferred);
    } else if (type === 'event_msg') this.#event(payload, deferred);
    else if (type === 'session_meta') this.#header(fields(deferred.more(HEADER).payload));
    else if (type === 'compacted') this.#compacted();
    else if (type === 'turn_context') this.#turn(fields(deferred.more(TURN).payload));
    else if (BARE_PAYLOAD.test(type)) this.#responseItem(record, deferred);
    else if (!type && line === 1 && deferred.more(HEADER).id) this.#header(deferred.more(HEADER));
    else recorder.ignore(type, BOOKKEEPING);
  }

  #compacted(): void {
    this.prompts.settle();
    this.#recorder.compaction();
  }

  #turn({ cwd, model }: Fields): void {
    const recorder = this.#recorder;
    recorder.cwd = string(cwd) || null;
    recorder.header.cwd ??= recorder.cwd;
    recorder.header.model ??= string(model) || null;
  }

  #header(meta: Fields): void {
    if (this.#hasHeader) return;
    this.#hasHeader = true;
    this.#recorder.understood = true;
    const { header } = this.#recorder;
    const { subagent } = fields(meta.source);
    header.id = string(meta.id) || header.id;
    header.cwd = string(meta.cwd) || null;
    header.remote = string(fields(meta.git).repository_url) || null;
    this.#recorder.branch = string(fields(meta.git).branch);
    this.#firstOwnOrdinal = number(meta.subagent_history_start_ordinal) ?? 0;
    if (!this.#firstOwnOrdinal)
      header.forkOf = string(meta.forked_from_id ?? fields(meta.history_base).thread_id) || null;
    this.#recorder.orchestrated = string(meta.originator).startsWith('codex_sdk');
    header.copiesFork = header.forkOf !== null && meta.history_base === undefined;
    if (subagent || meta.thread_source === 'subagent') {
      header.mode = 'subagent';
      header.parent =
        string(
          meta.parent_thread_id ?? fields(fields(subagent).thread_spawn).parent_thread_id ?? meta.forked_from_id,
        ) || null;
    } else if (meta.source === 'exec' || meta.source === 'mcp' || /^codex_(?:exec|sdk)/.test(string(meta.originator))) {
      header.mode = 'headless';
    }
  }

  #responseItem(payload: Fields, deferred: Deferred): void {
    switch (payload.type) {
      case 'message':
        if (payload.role === 'assistant') this.#assistant(textOf(payload.content), 'input');
        else if (payload.role === 'user') this.#userInput(payload.content);
        break;
      case 'function_call':
      case 'custom_tool_call':
      case 'local_shell_call':
        this.prompts.settle();
        this.#reply = null;
        this.#tools.call(payload);
        break;
      case 'function_call_output':
      case 'custom_tool_call_output':
        this.#tools.output(payload, deferred);
    }
  }

  #userInput(content: unknown): void {
    const texts = Array.isArray(content) ? content.map(textOf) : [string(content)];
    const { header } = this.#recorder;
    header.cwd ??= /<cwd>([^<]+)<\/cwd>/.exec(texts.join(''))?.[1] ?? null;
    this.#reply = null;
    this.prompts.input(texts);
  }

  #event(payload: Fields, deferred: Deferred): void {
    const item = payload.type === 'item_completed' ? fields(payload.item) : payload;
    switch (item.type) {
      case 'user_message':
        this.#reply = null;
        this.prompts.event(string(deferred.value(item.message)), false);
        break;
      case 'UserMessage':
        this.#reply = null;
        this.prompts.event(
          textOf(item.content),
          items(item.content).some((block) => fields(block).type === 'skill'),
        );
        break;
      case 'agent_message':
        this.#assistant(string(deferred.value(item.message)), 'event');
        break;
      case 'AgentMessage':
        this.#assistant(textOf(item.content), 'event');
        break;
      case 'exec_command_end':
        this.#tools.commandItem(fields(deferred.more(EXECUTION_EVENT).payload), deferred);
        break;
      case 'CommandExecution':
        this.#tools.commandItem(item, deferred);
        break;
      case 'mcp_tool_call_end':
        this.#tools.mcpEnded(fields(deferred.more(MCP_EVENT).payload), deferred);
        break;
      case 'McpToolCall':
        this.#tools.mcpItem(fields(fields(deferred.more(MCP_ITEM).payload).item));
        break;
      case 'patch_apply_end':
        this.#tools.fileChangeItem(fields(deferred.more(PATCH_EVENT).payload), deferred);
        break;
      case 'FileChange':
        this.#tools.fileChangeItem(item, deferred);
        break;
      case 'HookPrompt':
        this.#recorder.stopBlocked(textOf(item.fragments));
        break;
      case 'thread_rolled_back':
        this.prompts.settle();
        this.#recorder.rewindTurns(number(item.num_turns) ?? 0);
        break;
      case 'turn_aborted':
        this.prompts.settle();
        if ((item.reason ?? 'interrupted') === 'interrupted') this.#recorder.interrupt('turn_aborted');
    }
  }

  #assistant(text: string, from: string): void {
    this.prompts.settle();
    const isTwin = this.#reply?.text === text && this.#reply.from !== from;
    this.#reply = isTwin ? null : { text, from };
    if (!isTwin) this.#recorder.assistant(text);
  }
}

export const readCodex: Reader = ({ file }, recorder) => {
  recorder.header.id = basename(file).replace(/^rollout-[\dT-]{19}-|\.jsonl(?:\.zst)?$/g, '');
  const rollout = new Rollout(recorder);
  readJsonLines(file, SHAPE, recorder, (record, line, deferred) => rollout.read(record, line, deferred));
  rollout.prompts.settle();
};
