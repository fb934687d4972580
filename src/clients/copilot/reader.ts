import { basename, dirname } from 'node:path';
import { type Fields, fields, number, string } from '../../base/json.ts';
import { describeCall } from '../calls.ts';
import type { Reader } from '../client.ts';
import { timeOf, typedWords } from '../content.ts';
import { readJsonLines } from '../jsonl/lines.ts';
import type { Deferred, Shape } from '../jsonl/pruner.ts';
import type { Recorder } from '../recorder.ts';
import { dialect } from './dialect.ts';

const SHAPE: Shape = {
  type: true,
  id: true,
  timestamp: true,
  agentId: true,
  data: {
    content: 'defer',
    source: true,
    toolCallId: true,
    parentToolCallId: true,
    toolName: true,
    arguments: true,
    success: true,
    decisionSource: true,
    result: { kind: true, feedback: true, message: true, content: 'defer', detailedContent: 'defer' },
    error: { message: true, code: true },
    shellExecution: { exitCode: true },
    delivery: true,
    reason: true,
    summary: true,
    sessionId: true,
    model: true,
    context: { cwd: true, repository: true, repositoryHost: true, branch: true },
  },
};

const BOOKKEEPING =
  /^(?:session|assistant|model|hook|system|subagent|skill|permission|tool|command|user_input|elicitation|external_tool)\./;
const TRAILER = /\n?<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>\s*$/;
/** An answer that the person typed. One that they picked, "User selected", is in the agent's words. */
const TYPED_ANSWER = /^User responded: (?!The user is not available)(.*)/s;

/** Copilot does not say how it was started, so the mode is inferred. */
interface Signs {
  /** The client wrote its system prompt, so the file is whole enough to judge. */
  systemPrompt: boolean;
  /** Something happened that needs the terminal interface. */
  attended: boolean;
}

function readHeader({ sessionId, context }: Fields, recorder: Recorder): void {
  const { header } = recorder;
  const { cwd, branch, repository, repositoryHost = 'github.com' } = fields(context);
  recorder.understood = true;
  recorder.branch = string(branch);
  header.id = string(sessionId) || header.id;
  header.cwd = string(cwd) || null;
  header.remote = repository ? `https://${repositoryHost}/${repository}` : null;
}

function readPermission(data: Fields, recorder: Recorder, signs: Signs): void {
  const id = string(data.toolCallId);
  const { kind, feedback, message } = fields(data.result);
  if (kind === 'cancelled' || /by-user|^reject/.test(string(kind))) {
    signs.attended = true;
    recorder.denial(id, 'human', string(feedback));
  } else if (string(kind).startsWith('denied')) {
    recorder.denial(id, string(kind).includes('hook') ? 'hook' : 'policy', string(message ?? kind));
  } else if (string(kind).startsWith('approved') && /^$|human|user/.test(string(data.decisionSource))) {
    recorder.approval(id);
  }
}

function readResult(data: Fields, deferred: Deferred, recorder: Recorder): void {
  const id = string(data.toolCallId);
  if (!recorder.pending(id)) return;
  const message = string(fields(data.error).message);
  const { code } = fields(data.error);
  if (code === 'rejected' || /^The user rejected/.test(message))
    recorder.denial(id, 'human', /feedback: (.*)/s.exec(message)?.[1]);
  else if (code === 'denied') recorder.denial(id, /\bhook\b/i.test(message) ? 'hook' : 'policy', message);
  else readOutput(id, data, deferred, recorder);
}

function readOutput(id: string, data: Fields, deferred: Deferred, recorder: Recorder): void {
  const call = recorder.pending(id);
  if (!call) return;
  const load = (): string => string(fields(data.error).message) || string(deferred.value(fields(data.result).content));
  const text = call.action === 'shell' ? load() : null;
  const written = TRAILER.exec(text?.slice(-100) ?? '')?.[1];
  const exitCode = number(fields(data.shellExecution).exitCode) ?? (written ? Number(written) : undefined);
  const background = exitCode === undefined && /<command .*(?:still running|started in)/.test(text?.slice(-400) ?? '');
  const output = (): string => (text ?? load()).replace(TRAILER, '');
  if (call.attempt?.kind === 'edit') recorder.diff(id, string(deferred.value(fields(data.result).detailedContent)));
  recorder.result(id, { line: recorder.line, exitCode, background, isError: data.success === false, output });
  if (call.tool === 'ask_user') recorder.human(TYPED_ANSWER.exec(load())?.[1]?.trim() ?? '', 'answer');
}

function readRecord(record: Fields, deferred: Deferred, recorder: Recorder, signs: Signs): void {
  const data = fields(record.data);
  switch (record.type) {
    case 'session.start':
      readHeader(data, recorder);
      break;
    case 'user.message':
      if (record.id) recorder.mark(`${record.id}@${recorder.time}`);
      if ((data.source ?? 'user') === 'user') {
        recorder.human(
          typedWords(string(deferred.value(data.content))),
          data.delivery === 'steering' ? 'mid-turn' : undefined,
        );
      }
      break;
    case 'assistant.message':
      recorder.header.model ??= string(data.model) || null;
      recorder.assistant(string(deferred.value(data.content)));
      break;
    case 'session.task_complete': // In autopilot, the agent's closing report is here and in no message.
      recorder.assistant(string(data.summary));
      break;
    case 'tool.execution_start':
      recorder.call(string(data.toolCallId), describeCall(dialect.tools, string(data.toolName), data.arguments));
      break;
    case 'tool.execution_complete':
      readResult(data, deferred, recorder);
      break;
    case 'tool.user_requested':
      recorder.command(`!${describeCall(dialect.tools, string(data.toolName), data.arguments).text}`);
      break;
    case 'permission.completed':
      readPermission(data, recorder, signs);
      break;
    case 'abort':
      if (/^user/.test(string(data.reason ?? 'user'))) recorder.interrupt('abort');
      break;
    case 'session.compaction_complete':
      if (data.success !== false) recorder.compaction();
      break;
    case 'system.message':
      signs.systemPrompt = true;
      break;
    case 'session.model_change':
    case 'session.mode_changed':
      signs.attended ||= !recorder.inSubagent;
      break;
    default:
      recorder.ignore(string(record.type), BOOKKEEPING);
  }
}

export const readCopilot: Reader = ({ file }, recorder) => {
  const signs: Signs = { systemPrompt: false, attended: false };
  recorder.header.id = basename(file) === 'events.jsonl' ? basename(dirname(file)) : basename(file, '.jsonl');
  readJsonLines(file, SHAPE, recorder, (record, line, deferred) => {
    recorder.at(line, timeOf(record.timestamp));
    recorder.inSubagent = Boolean(record.agentId ?? fields(record.data).parentToolCallId);
    readRecord(record, deferred, recorder, signs);
  });
  if (signs.systemPrompt && !signs.attended) recorder.header.mode = 'headless';
};
