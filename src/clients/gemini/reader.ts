import { basename, dirname } from 'node:path';
import { MIB, readText } from '../../base/files.ts';
import { type Fields, fields, isFields, items, string, tryParse } from '../../base/json.ts';
import { optionsIn, typedAnswers } from '../answers.ts';
import { describeCall } from '../calls.ts';
import type { Reader } from '../client.ts';
import { isSlashCommand, textOf, timeOf } from '../content.ts';
import { readJsonLines } from '../jsonl/lines.ts';
import type { Shape } from '../jsonl/pruner.ts';
import type { Recorder } from '../recorder.ts';
import { dialect } from './dialect.ts';
import { loggedSessions, projectFolderOf, projectRoot } from './project.ts';
import { personsWords } from './prompts.ts';
import { parseShellResponse } from './shell.ts';

const PARTS: Shape = { text: true, thought: true };
const MESSAGE: Shape = {
  id: true,
  type: true,
  timestamp: true,
  model: true,
  content: PARTS,
  parts: PARTS,
  displayContent: PARTS,
  toolCalls: { id: true, name: true, args: true, status: true, result: 'defer', resultDisplay: 'defer' },
};
const SHAPE: Shape = {
  ...MESSAGE,
  sessionId: true,
  projectHash: true,
  startTime: true,
  kind: true,
  messages: MESSAGE,
  $set: { messages: MESSAGE },
  $patch: {},
  $rewindTo: true,
};

const MAX_DOCUMENT_BYTES = 256 * MIB;
const CLIENTS_OWN_REPLY = /^\[The previous response was interrupted/;

type Load = (value: unknown) => unknown;

/** The file is a change log. Each message counts where it first appears. */
class Chat {
  readonly #recorder: Recorder;
  readonly #told = new Set<unknown>();
  /** The line of each prompt, by its id. */
  readonly #prompts = new Map<unknown, number>();
  /** After a cancelled request the client rewinds by itself, and the person has taken nothing back. */
  #justCancelled = false;
  readonly #called = new Set<string>();
  /** The start of every text so far, to know it when a compaction writes it again under a new id. */
  readonly #openings = new Set<string>();
  #compactedAt: number | null = null;
  hasSessionContext = false;

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
  }

  record(record: Fields, line: number, load: Load): void {
    if (record.sessionId && !record.type) this.header(record);
    else if (record.$patch) this.#compactedAt = null;
    else if (record.$rewindTo) this.#rewind(record.$rewindTo, line);
    else if (!record.$set) this.message(record, line, load);
    for (const message of items(record.messages ?? fields(record.$set).messages))
      this.message(fields(message), line, load);
  }

  header({ sessionId, projectHash, startTime, kind }: Fields): void {
    const recorder = this.#recorder;
    recorder.understood = true;
    recorder.at(1, timeOf(startTime));
    recorder.header.id = string(sessionId) || recorder.header.id;
    recorder.header.cwdHash = string(projectHash) || null;
    if (kind === 'subagent') recorder.header.mode = 'subagent';
  }

  message(message: Fields, line: number, load: Load): void {
    const recorder = this.#recorder;
    const { type, id = Symbol(), content = message.parts } = message;
    recorder.at(line, timeOf(message.timestamp));
    const parts = Array.isArray(content)
      ? content.filter((part) => !fields(part).thought).map(textOf)
      : [textOf(content)];
    const text = parts.join('');
    const isNew = text !== '' && this.#told.size < this.#told.add(id).size;
    if (type !== 'info' && (isNew || !text) && this.#isRewritten(text)) return;

    if (type === 'user') {
      if (isNew) this.#user(id, parts, textOf(message.displayContent));
    } else if (type === 'gemini' || type === 'model') this.#reply(message, isNew ? text : '', load);
    else if (type === 'info' && isNew && /^(?:Request cancelled|User cancelled the request)/.test(text))
      this.#cancelled();
    else recorder.ignore(string(type), /^(?:info|error|warning)$/);
  }

  #cancelled(): void {
    this.#justCancelled = true;
    this.#recorder.interrupt('cancelled');
  }

  #rewind(id: unknown, line: number): void {
    const from = this.#prompts.get(id);
    this.#recorder.at(line, 0);
    if (from && !this.#justCancelled) this.#recorder.rewind(from);
    this.#justCancelled = false;
  }

  #reply(message: Fields, newText: string, load: Load): void {
    const recorder = this.#recorder;
    recorder.header.model ??= string(message.model) || null;
    if (!CLIENTS_OWN_REPLY.test(newText)) recorder.assistant(newText);
    for (const call of items(message.toolCalls)) this.#toolCall(fields(call), load);
  }

  #isRewritten(text: string): boolean {
    const opening = text.slice(0, 80);
    if (this.#compactedAt !== null) {
      const known = this.#openings.has(opening) || text.startsWith('Got it. Thanks for the additional context');
      if (known || this.#recorder.time === this.#compactedAt) return true;
      this.#compactedAt = null;
    }
    if (opening && this.#openings.size < 100_000) this.#openings.add(opening);
    return false;
  }

  #user(id: unknown, parts: string[], displayed: string): void {
    const recorder = this.#recorder;
    this.#prompts.set(id, recorder.line);
    this.#justCancelled = false;
    const [first = ''] = parts;
    if (first.trimStart().startsWith('<state_snapshot>')) {
      this.#compactedAt = recorder.time;
      recorder.compaction();
      return;
    }
    if (first.startsWith('<session_context>')) {
      this.hasSessionContext = true;
      recorder.header.cwd ??= /Workspace Directories:\*\*\s+- (.+)/.exec(first)?.[1] ?? null;
    }
    const words = personsWords(displayed || parts.join('\n'));
    if (isSlashCommand(words)) recorder.command(words);
    else recorder.human(words);
  }

  #toolCall({ id: rawId, name, args, status, result, resultDisplay }: Fields, load: Load): void {
    const recorder = this.#recorder;
    const id = string(rawId) || `${recorder.line}:${this.#called.size}`;
    if (this.#called.size < this.#called.add(id).size)
      recorder.call(id, describeCall(dialect.tools, string(name), args));
    const call = recorder.pending(id);
    if (!call || (status !== 'success' && status !== 'error' && status !== 'cancelled')) return;

    if (call.attempt?.kind === 'edit') recorder.diff(id, string(fields(load(resultDisplay)).fileDiff));
    const response = (): string => {
      const { output, error } = fields(fields(fields([load(result)].flat()[0]).functionResponse).response);
      return string(error) || string(output);
    };
    if (status !== 'success' && this.#wasStopped(id, status, response())) return;
    if (call.action === 'shell') this.#commandEnded(id, response(), status === 'error');
    else recorder.result(id, { line: recorder.line, isError: status === 'error', output: response });
    if (name === 'ask_user') this.#answered(args, response());
  }

  #answered(args: unknown, response: string): void {
    const answers = Object.values(fields(fields(tryParse(response)).answers));
    this.#recorder.human(typedAnswers(answers, optionsIn(fields(args).questions)), 'answer');
  }

  /** Records who stopped the call, if anyone did. */
  #wasStopped(id: string, status: 'error' | 'cancelled', text: string): boolean {
    const recorder = this.#recorder;
    if (status === 'cancelled' && /User (?:denied|did not allow)/.test(text)) recorder.denial(id, 'human');
    else if (status === 'cancelled') recorder.interrupt('cancelled');
    else if (/^(?:Tool|Agent) execution (?:blocked|stopped)/.test(text)) recorder.denial(id, 'hook', text);
    else if (/denied by policy|requires user confirmation/.test(text)) recorder.denial(id, 'policy', text);
    else return false;
    return true;
  }

  #commandEnded(id: string, response: string, isError: boolean): void {
    const recorder = this.#recorder;
    const { exitCode, killed, background, cancelled, output } = parseShellResponse(response);
    if (cancelled) recorder.interrupt('cancelled');
    else
      recorder.result(id, {
        line: recorder.line,
        exitCode,
        background,
        isError: isError || killed,
        output: () => output,
      });
  }
}

/** What closes a message in a document as the client indents it. */
const MESSAGE_END = '\n    }';

/** Of a document that was cut short, the messages that are whole. */
function parseDocument(source: string, recorder: Recorder): unknown {
  const whole = tryParse(source);
  const end = whole === undefined ? source.lastIndexOf(MESSAGE_END) : -1;
  if (end < 0) return whole;
  const kept = source.slice(0, end + MESSAGE_END.length);
  const salvaged = tryParse(`${kept}]}`);
  if (salvaged) recorder.skip('malformed', kept.split('\n').length + 1);
  return salvaged;
}

/** The older format is one JSON document. A message's line is that of its text, or else of its id. */
function readDocument(file: string, chat: Chat, recorder: Recorder): void {
  const source = readText(file, MAX_DOCUMENT_BYTES) ?? '';
  const document = parseDocument(source, recorder);
  if (!isFields(document) || !Array.isArray(document.messages)) return;
  chat.header(document);
  let position = 0;
  let line = 1;
  const advanceTo = (target: number): void => {
    for (; position < target; position++) if (source.charCodeAt(position) === 10) line++;
  };
  for (const message of document.messages) {
    if (!isFields(message)) {
      recorder.skip('malformed', line);
      continue;
    }
    if (message.id) advanceTo(source.indexOf(JSON.stringify(message.id), position));
    const text = textOf([message.content].flat()[0]);
    const offset = text ? source.slice(position, position + 400).indexOf(JSON.stringify(text).slice(0, 40)) : -1;
    advanceTo(position + offset);
    chat.message(message, line, (value) => value);
  }
}

export const readGemini: Reader = ({ file }, recorder) => {
  const { header } = recorder;
  const folder = projectFolderOf(file);
  const chat = new Chat(recorder);
  header.id = basename(file).replace(/\.jsonl?$/, '');
  header.cwd = projectRoot(folder);
  if (basename(dirname(file)) !== 'chats') {
    header.mode = 'subagent';
    header.parent = basename(dirname(file));
  }
  if (file.endsWith('.json')) readDocument(file, chat, recorder);
  else
    readJsonLines(file, SHAPE, recorder, (record, line, deferred) =>
      chat.record(record, line, (value) => deferred.value(value)),
    );

  // With no log at all, only a version that is known to keep one proves that nobody typed.
  const logged = loggedSessions(folder);
  if (header.mode !== 'subagent' && (logged ? !logged.has(header.id) : chat.hasSessionContext))
    header.mode = 'headless';
};
