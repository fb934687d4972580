import { type Fields, fields, number, string } from '../../base/json.ts';
import { describeCall } from '../calls.ts';
import type { Conversation } from './conversation.ts';
import { dialect } from './dialect.ts';
import type { Message } from './stores.ts';

const BOOKKEEPING = /^(?:text|step-start|step-finish|reasoning|patch|snapshot|file|agent|retry|subtask)$/;
const TIMED_OUT = /_metadata>\s*\w+ tool terminated command after exceeding timeout/;
const ABORTED = /^Tool execution aborted|User aborted the command\s*(?:<\/\w+>\s*)?$/;

function readTool(part: Fields, conversation: Conversation): void {
  const { recorder } = conversation;
  const { status, input, output, error, metadata } = fields(part.state);
  const call = describeCall(dialect.tools, string(part.tool), input);
  const id = String(recorder.line);
  const text = string(error) || string(output);
  recorder.call(id, call);
  if (ABORTED.test(status === 'error' ? text : text.slice(-100))) {
    recorder.interrupt('aborted');
    return;
  }
  if (status === 'error' ? conversation.wasDenied(id, text) : status !== 'completed') return;
  // A command that ran out of time, or that a signal ended, is `completed` with no exit code.
  const { exit, diff, exists } = fields(metadata);
  const killed = call.action === 'shell' && (exit === null || TIMED_OUT.test(text.slice(-400)));
  if (exists === false) recorder.original(id, null);
  recorder.diff(id, string(diff));
  const isError = status === 'error' || killed;
  recorder.result(id, { line: recorder.line, exitCode: number(exit), isError, output: () => text });
  if (call.decoded.tool === 'question') conversation.answers(fields(part.state));
}

class Parts {
  readonly #conversation: Conversation;
  /** The next shell call is one that the person typed with `!`. */
  #isPersonsCommand = false;

  constructor(conversation: Conversation) {
    this.#conversation = conversation;
  }

  message({ time, data, parts }: Message): void {
    const { recorder } = this.#conversation;
    if (!data) recorder.skip('malformed', recorder.line + 1);
    if (data?.role === 'assistant') recorder.header.model ??= string(data.modelID) || null;
    for (const part of parts) {
      this.#conversation.next(time);
      if (!part) recorder.skip('malformed', recorder.line);
      else if (data) this.#part(part, data);
    }
    if (fields(data?.error).name !== 'MessageAbortedError') return;
    if (!parts.length) this.#conversation.next(time);
    recorder.interrupt('MessageAbortedError');
  }

  #part(part: Fields, { role, summary }: Fields): void {
    const { recorder } = this.#conversation;
    const text = string(part.text);
    if (part.type === 'tool' && this.#isPersonsCommand) {
      this.#isPersonsCommand = false;
      recorder.command(`!${string(fields(fields(part.state).input).command)}`);
    } else if (part.type === 'tool') readTool(part, this.#conversation);
    else if (part.type === 'compaction') recorder.compaction();
    else if (part.type !== 'text') recorder.ignore(string(part.type), BOOKKEEPING);
    else if (part.synthetic || part.ignored)
      this.#isPersonsCommand = text.startsWith('The following tool was executed by the user');
    else if (role === 'user') this.#conversation.prompt(text);
    else if (summary !== true) recorder.assistant(text);
  }
}

export function version1Reader(conversation: Conversation): (message: Message) => void {
  const parts = new Parts(conversation);
  return (message) => parts.message(message);
}
