import { type Fields, fields, items, number, string } from '../../base/json.ts';
import { describeCall } from '../calls.ts';
import { textOf } from '../content.ts';
import { isObjection } from '../guard-marks.ts';
import type { Conversation } from './conversation.ts';
import { dialect } from './dialect.ts';
import type { Message } from './stores.ts';

const BOOKKEEPING = /^(?:system|synthetic|idle|compaction|reasoning|(?:agent|model|location)-switched)$/;

function readError(id: string, error: Fields, conversation: Conversation): void {
  const { recorder } = conversation;
  const message = string(error.message);
  if (conversation.wasDenied(id, message)) return;
  if (error.type === 'aborted') recorder.interrupt('aborted');
  // Of a rejection with feedback, only the person's words are stored.
  else if (error.type === 'permission.rejected')
    recorder.denial(id, conversation.headless ? 'policy' : 'human', message);
  else recorder.result(id, { line: recorder.line, isError: true, output: () => message });
}

function readTool(
  name: string,
  state: Fields,
  conversation: Conversation,
  id = String(conversation.recorder.line),
): void {
  const { recorder } = conversation;
  const call = describeCall(dialect.tools, name, state.input);
  recorder.call(id, call);
  if (state.status === 'error') readError(id, fields(state.error), conversation);
  if (state.status !== 'completed') return;
  const { exit, status, files } = fields(state.metadata);
  const text = textOf(state.content);
  if (name === 'write' && text.startsWith('Created file')) recorder.original(id, null);
  recorder.diff(id, string(fields(items(files)[0]).patch));
  const exitCode = number(exit);
  const background = status === 'running';
  // A command that ran out of time, or that a signal ended, has no exit code.
  const isError = call.action === 'shell' && !background && exitCode === undefined;
  recorder.result(id, { line: recorder.line, exitCode, background, isError, output: () => text });
  if (name === 'question') conversation.answers(state);
}

function readPart(part: Fields, conversation: Conversation): void {
  const { recorder } = conversation;
  if (part.type === 'text') recorder.assistant(string(part.text));
  else if (part.type !== 'tool') recorder.ignore(string(part.type), BOOKKEEPING);
  else {
    const state = fields(part.state);
    // MCP tools are called from a script, in `execute`. A hook is asked about each, as `server_tool`.
    for (const [at, inner] of items(fields(state.metadata).toolCalls).map(fields).entries())
      readTool(string(inner.tool).replaceAll('.', '_'), inner, conversation, `${recorder.line}.${at}`);
    readTool(string(part.name), state, conversation);
  }
}

function readReply({ time, parts }: Message, data: Fields, conversation: Conversation): void {
  const { recorder } = conversation;
  recorder.header.model ??= string(fields(data.model).id) || null;
  for (const part of parts) {
    conversation.next(time);
    if (part) readPart(part, conversation);
    else recorder.skip('malformed', recorder.line);
  }
  if (fields(data.error).type !== 'aborted') return;
  if (!parts.length) conversation.next(time);
  recorder.interrupt('aborted');
}

function readOther({ time, data }: Message, conversation: Conversation): void {
  const { recorder } = conversation;
  const text = string(data?.text);
  conversation.next(time);
  if (!data) recorder.skip('malformed', recorder.line);
  else if (data.type === 'user' && items(data.skills).length && text.startsWith('@')) recorder.command(text);
  else if (data.type === 'user') conversation.prompt(text);
  else if (data.type === 'shell') recorder.command(`!${string(data.command)}`);
  else if (data.type === 'skill') recorder.command(`/${string(data.name)}`);
  else if (data.type === 'compaction' && data.status === 'completed') recorder.compaction();
  else if (data.type === 'synthetic' && isObjection(text)) recorder.stopBlocked(text);
  else recorder.ignore(string(data.type), BOOKKEEPING);
}

export function version2Reader(conversation: Conversation): (message: Message) => void {
  return (message) => {
    if (message.data?.type === 'assistant') readReply(message, message.data, conversation);
    else readOther(message, conversation);
  };
}
