import { basename } from 'node:path';
import { type Fields, fields, items, number, string } from '../../base/json.ts';
import { describeCall } from '../calls.ts';
import type { Reader } from '../client.ts';
import { typedWords } from '../content.ts';
import { REFUSAL } from '../guard-marks.ts';
import type { Recorder } from '../recorder.ts';
import { dialect } from './dialect.ts';
import { type Message, readStoredSession } from './stores.ts';

const BOOKKEEPING = /^(?:text|step-start|step-finish|reasoning|patch|snapshot|file|agent|retry|subtask)$/;
/** A skill that the person ran is stored as if they had typed its whole body. */
const SKILL = /^Base directory for this skill: (.+)\n?(?:Relative paths in this skill.*\n?)?([\s\S]*)/m;
/** `opencode run` puts quotes around each argument that has a space in it. */
const QUOTED = /^"((?:[^"\\]|\\.)*\s(?:[^"\\]|\\.)*)"$/s;
const TIMED_OUT = /_metadata>\s*\w+ tool terminated command after exceeding timeout/;
const ABORTED = /^Tool execution aborted|User aborted the command\s*(?:<\/\w+>\s*)?$/;

class Conversation {
  readonly #recorder: Recorder;
  /** `opencode run` denies the model its question tool. A fork loses that mark, but keeps the quoted prompts. */
  #headless: boolean;
  #prompts = 0;
  /** The next shell call is one that the person typed with `!`. */
  #personsCommand = false;

  constructor(recorder: Recorder, permissions: unknown) {
    this.#recorder = recorder;
    this.#headless = items(permissions)
      .map(fields)
      .some(({ permission, action }) => permission === 'question' && action === 'deny');
  }

  get headless(): boolean {
    return this.#headless;
  }

  /** Parts are numbered through the session, in place of lines. */
  message({ time, data, parts }: Message): void {
    const recorder = this.#recorder;
    if (!data) recorder.skip('malformed', recorder.line + 1);
    if (data?.role === 'assistant') recorder.header.model ??= string(data.modelID) || null;
    for (const part of parts) {
      recorder.at(recorder.line + 1, time);
      if (!part) recorder.skip('malformed', recorder.line);
      else if (data) this.#part(part, data);
    }
    if (fields(data?.error).name === 'MessageAbortedError') {
      recorder.at(recorder.line + (parts.length ? 0 : 1), time);
      recorder.interrupt('MessageAbortedError');
    }
  }

  #part(part: Fields, { role, summary }: Fields): void {
    const recorder = this.#recorder;
    const text = string(part.text);
    if (part.type === 'tool') this.#tool(part);
    else if (part.type === 'compaction') recorder.compaction();
    else if (part.type !== 'text') recorder.ignore(string(part.type), BOOKKEEPING);
    else if (part.synthetic || part.ignored)
      this.#personsCommand = text.startsWith('The following tool was executed by the user');
    else if (role === 'user') this.#prompt(text);
    else if (summary !== true) recorder.assistant(text);
  }

  #prompt(text: string): void {
    const recorder = this.#recorder;
    recorder.mark(`${recorder.time}:${text.length}:${recorder.header.cwd}`);
    const [, folder, rest = ''] = SKILL.exec(text) ?? [];
    if (folder) {
      recorder.command(`/${basename(folder)} ${rest.trim()}`.trim());
      return;
    }
    const quoted = text.length < 100_000 ? QUOTED.exec(text.trim())?.[1] : undefined;
    if (this.#prompts++ === 0 && quoted) this.#headless = true;
    recorder.human(typedWords(this.#headless && quoted ? quoted.replaceAll('\\"', '"') : text));
  }

  #tool(part: Fields): void {
    const recorder = this.#recorder;
    const { status, input, output, error, metadata } = fields(part.state);
    const call = describeCall(dialect.tools, string(part.tool), input);
    if (this.#personsCommand) {
      this.#personsCommand = false;
      recorder.command(`!${call.text}`);
      return;
    }
    const id = String(recorder.line);
    const text = string(error) || string(output);
    recorder.call(id, call);
    if (ABORTED.test(status === 'error' ? text : text.slice(-100))) {
      recorder.interrupt('aborted');
      return;
    }
    if (status === 'error' ? this.#wasDenied(id, text) : status !== 'completed') return;
    // A command that ran out of time, or that a signal ended, is `completed` with no exit code.
    const { exit, diff, exists } = fields(metadata);
    const killed = call.action === 'shell' && (exit === null || TIMED_OUT.test(text.slice(-400)));
    if (exists === false) recorder.original(id, null);
    recorder.diff(id, string(diff));
    const isError = status === 'error' || killed;
    recorder.result(id, { line: recorder.line, exitCode: number(exit), isError, output: () => text });
  }

  /** Records who refused the call, if the error is a refusal. */
  #wasDenied(id: string, error: string): boolean {
    const recorder = this.#recorder;
    const isRejection = /The user rejected permission/.test(error);
    // With nobody to ask, `opencode run` rejects in the person's name.
    if (isRejection && !this.#headless) recorder.denial(id, 'human', /following feedback: (.*)/s.exec(error)?.[1]);
    else if (isRejection || /The user has specified a rule/.test(error)) recorder.denial(id, 'policy', error);
    else if (error.startsWith(REFUSAL)) recorder.denial(id, 'hook', error);
    else return false;
    return true;
  }
}

export const readOpenCode: Reader = (source, recorder) => {
  const { header } = recorder;
  header.id = source.member || basename(source.file);
  readStoredSession(source, ({ directory, parent, created, permissions, messages }) => {
    recorder.understood = true;
    header.cwd = directory || null;
    header.created = created;
    header.parent = parent || null;
    if (parent) header.mode = 'subagent';
    const conversation = new Conversation(recorder, permissions);
    for (const message of messages) conversation.message(message);
    if (!parent && conversation.headless) header.mode = 'headless';
  });
};
