import { basename } from 'node:path';
import { type Fields, fields, items, string } from '../../base/json.ts';
import { anyOf } from '../../base/text.ts';
import { dependsOnFolder, describeCall } from '../calls.ts';
import type { Reader } from '../client.ts';
import { inside, isSlashCommand, textOf, timeOf, typedWords } from '../content.ts';
import { readJsonLines } from '../jsonl/lines.ts';
import type { Deferred, Shape } from '../jsonl/pruner.ts';
import type { Recorder } from '../recorder.ts';
import { dialect } from './dialect.ts';
import { MessageQueue } from './queue.ts';
import { Repeats } from './repeats.ts';
import { callId, INTERRUPT_MARKER, readToolResult } from './results.ts';

/** What nearly every record is read for. The rest is fetched from the few records that need it. */
const SHAPE: Shape = {
  type: true,
  uuid: 'hash',
  timestamp: 'time',
  cwd: 'defer',
  isSidechain: 'if-set',
  isApiErrorMessage: 'if-set',
  message: {
    content: {
      type: true,
      text: true,
      id: 'hash',
      name: true,
      input: true,
      tool_use_id: 'hash',
      is_error: 'if-set',
      content: 'defer',
    },
  },
  attachment: { type: true, prompt: true, commandMode: true, origin: true, isMeta: true },
};
const PLACE: Shape = { cwd: true, sessionId: true, gitBranch: true };
const BRANCH: Shape = { gitBranch: true };
const MODEL: Shape = { message: { model: true } };
const AUTHOR: Shape = {
  origin: true,
  promptSource: true,
  entrypoint: true,
  isMeta: true,
  isCompactSummary: true,
  planContent: 'defer',
  sourceToolUseID: 'defer',
  parentUuid: 'hash',
};
const NOTICE: Shape = { subtype: true, operation: true, content: true };

const BOOKKEEPING =
  /^(?:progress|summary|mode|result|started|relocated|tag|tools-used|call-started|declined-call|last-prompt|permission-mode|(?:api|file-history|agent|atis|bridge|cost|worktree|attribution|content)-[\w-]+|\w+-(?:title|link))$/;
/** What the client writes in the person's role, in versions that give it no flag. */
const CLIENTS_OWN_TEXT = anyOf([
  /^(?:This session is being continued from a previous|Caveat: The messages below)/,
  /^(?:Base directory for this skill:|Operation stopped by hook:|Unknown (?:skill|(?:slash )?command):)/,
  /^(?:Tool loaded\.|Continue from where you left off\.|Warmup)$/,
  /^(?:Output token limit hit|\[Your previous response had no visible|\[Image(?::| source:))/,
  /^(?:\d+ b|B)ackground .{0,200} stopped by the user/,
]);
/** The agent wrote the plan that follows, but the person approved it, and so asked for what it says. */
const APPROVED_PLAN = 'Implement the following plan:';
/** Conductor and its like put this before a session's first prompt. */
const ORCHESTRATORS_BLOCK = /^\s*<system[-_]instructions?>/;
const SDK_ENTRYPOINT = /^sdk-(?:ts|py)$/;
const SESSION_NAME = /^(?:agent-.+|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/;

const isFromPerson = (origin: unknown): boolean => (fields(origin).kind ?? 'human') === 'human';

/** The record's own fields say that nobody typed it: a skill's body, an approved plan, another agent's message. */
const isGenerated = ({ isMeta, planContent, sourceToolUseID, origin }: Fields): boolean =>
  Boolean(isMeta) || planContent !== undefined || sourceToolUseID !== undefined || !isFromPerson(origin);

function personsWords(text: string): string {
  const words = typedWords(text);
  return CLIENTS_OWN_TEXT.test(words) ? '' : words;
}

/** V8 prints two small integers several times faster than one large number. */
const digitsOf = (hash: number): string => `${(hash / 2 ** 30) | 0}.${hash & 0x3fff_ffff}`;

class Transcript {
  readonly #recorder: Recorder;
  readonly #queue: MessageQueue;
  readonly #seen = new Repeats();
  /** The line of each prompt, by the record that it follows. */
  readonly #prompts = new Map<number, number>();
  /** A command's expansion is written in the same instant. */
  #commandTime: number | undefined;
  #spoken = false;
  #typed = false;

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
    this.#queue = new MessageQueue(recorder);
  }

  read(record: Fields, line: number, deferred: Deferred): void {
    const recorder = this.#recorder;
    const { type } = record;
    const time = timeOf(record.timestamp);
    if (type === 'progress' || this.#seen.isRepeat(record.uuid, time)) return;
    recorder.at(line, time);
    if (!recorder.header.cwd) this.#locate(deferred.more(PLACE));
    if (!this.#spoken && (type === 'user' || type === 'assistant')) {
      this.#spoken = true;
      if (record.isSidechain === true) recorder.header.mode = 'subagent';
    }
    recorder.inSubagent = record.isSidechain === true && recorder.header.mode !== 'subagent';

    if (type === 'assistant') this.#assistant(record, deferred);
    else if (type === 'user') this.#user(record, deferred);
    else if (type === 'attachment') this.#attachment(fields(record.attachment));
    else if (type === 'system') this.#system(deferred.more(NOTICE));
    else if (type === 'queue-operation') this.#queueOperation(deferred.more(NOTICE));
    else recorder.ignore(string(type), BOOKKEEPING);
  }

  #queueOperation({ operation, content }: Fields): void {
    const words = content === undefined ? undefined : personsWords(textOf(content));
    this.#queue.operate(string(operation), words && isSlashCommand(words) ? '' : words);
  }

  #locate({ cwd, sessionId, gitBranch }: Fields): void {
    const { header } = this.#recorder;
    header.cwd = string(cwd) || null;
    header.id = string(sessionId) || header.id;
    this.#recorder.branch = string(gitBranch) || undefined;
  }

  #assistant(record: Fields, deferred: Deferred): void {
    const recorder = this.#recorder;
    const { content } = fields(record.message);
    if (record.isApiErrorMessage) return;
    if (!recorder.header.model || recorder.header.model === '<synthetic>')
      recorder.header.model = string(fields(deferred.more(MODEL).message).model) || null;
    if (typeof content === 'string') recorder.assistant(content);
    for (const item of items(content)) {
      const block = fields(item);
      if (block.type === 'text') recorder.assistant(string(block.text));
      else if (block.type === 'tool_use') this.#toolUse(block, record, deferred);
    }
  }

  #toolUse(block: Fields, record: Fields, deferred: Deferred): void {
    const recorder = this.#recorder;
    const call = describeCall(dialect.tools, string(block.name), block.input);
    if (recorder.replaying || dependsOnFolder(call)) recorder.cwd = string(deferred.value(record.cwd)) || null;
    if (recorder.replaying && call.action === 'shell') recorder.branch = string(deferred.more(BRANCH).gitBranch);
    recorder.call(callId(block.id), call);
  }

  #user(record: Fields, deferred: Deferred): void {
    const { content } = fields(record.message);
    const texts = typeof content === 'string' ? [content] : [];
    let answersTool = false;
    for (const item of items(content)) {
      const block = fields(item);
      if (block.type === 'text') texts.push(string(block.text));
      else if (block.type === 'tool_result') {
        answersTool = true;
        readToolResult(block, deferred, this.#recorder);
      }
    }
    if (texts.length) this.#userText(record.uuid, deferred.more(AUTHOR), texts, answersTool);
  }

  #userText(uuid: unknown, record: Fields, texts: string[], answersTool: boolean): void {
    const recorder = this.#recorder;
    const [first = ''] = texts;
    recorder.understood = true;
    if (typeof uuid === 'number') recorder.mark(digitsOf(uuid + recorder.time));
    if (record.isCompactSummary) recorder.compaction();
    else if (first.startsWith('Stop hook feedback:')) recorder.stopBlocked(first.slice(first.indexOf(':') + 1));
    else if (first.startsWith(APPROVED_PLAN)) recorder.command(first);
    else if (!isGenerated(record)) this.#prompt(record, texts, answersTool);
  }

  #prompt(record: Fields, texts: string[], answersTool: boolean): void {
    const recorder = this.#recorder;
    const [first = ''] = texts;
    const spoken = texts.filter((text) => !INTERRUPT_MARKER.test(text));
    if (spoken.length < texts.length) recorder.interrupt('Request interrupted by user');
    const command = commandIn(first);
    const isExpansion = recorder.time > 0 && recorder.time === this.#commandTime;
    const words = isExpansion ? '' : spoken.map(personsWords).filter(Boolean).join('\n');
    recorder.orchestrated ||= ORCHESTRATORS_BLOCK.test(first) || SDK_ENTRYPOINT.test(string(record.entrypoint));
    if (!command && !words) return;
    if (!answersTool && !recorder.inSubagent) this.#noteParent(record.parentUuid);
    this.#commandTime = command ? recorder.time : undefined;
    if (command) recorder.command(command);
    else this.#queue.deliver(words, answersTool);
    this.#noteMode(record);
  }

  /** A rewind leaves no record. The next prompt follows the same record as the one that it replaces. */
  #noteParent(parent: unknown): void {
    if (typeof parent !== 'number') return;
    const replaced = this.#prompts.get(parent);
    if (replaced) this.#recorder.rewind(replaced);
    this.#prompts.set(parent, this.#recorder.line);
  }

  /** A session is headless only if nobody ever typed into it. */
  #noteMode(record: Fields): void {
    const { header } = this.#recorder;
    if (this.#typed || header.mode === 'subagent' || this.#recorder.inSubagent) return;
    const entrypoint = string(record.entrypoint);
    const scripted = entrypoint ? /^sdk-|action/.test(entrypoint) : record.promptSource === 'sdk';
    this.#typed = !scripted || record.origin !== undefined;
    header.mode = this.#typed ? 'interactive' : 'headless';
  }

  #attachment({ type, prompt, commandMode = 'prompt', origin, isMeta }: Fields): void {
    if (type !== 'queued_command' || commandMode !== 'prompt' || isMeta || !isFromPerson(origin)) return;
    const words = personsWords(textOf(prompt));
    if (words) this.#queue.deliver(words, true);
  }

  #system(record: Fields): void {
    const recorder = this.#recorder;
    if (record.subtype === 'compact_boundary') recorder.compaction();
    const command = record.subtype === 'local_command' && commandIn(string(record.content));
    if (command) recorder.command(command);
  }
}

function commandIn(text: string): string | undefined {
  if (text.startsWith('<bash-input>')) return `!${inside(text, 'bash-input') ?? ''}`;
  const name = text.startsWith('<command-') ? inside(text, 'command-name') : undefined;
  return name && `/${name.replace(/^\//, '')} ${inside(text, 'command-args') ?? ''}`.trim();
}

export const readClaude: Reader = ({ file }, recorder) => {
  const { header } = recorder;
  const name = basename(file, '.jsonl');
  if (name.startsWith('agent-')) header.mode = 'subagent';
  const transcript = new Transcript(recorder);
  try {
    readJsonLines(file, SHAPE, recorder, (record, line, deferred) => transcript.read(record, line, deferred));
  } finally {
    // Records carry the id of the session that they were first written in: the parent's, for a subagent or a resume.
    const ownName = SESSION_NAME.test(name) || header.mode === 'subagent';
    if (header.mode === 'subagent' && header.id !== name) header.parent = header.id || null;
    if (ownName || !header.id) header.id = name;
  }
};
