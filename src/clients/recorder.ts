import { clip } from '../base/text.ts';
import { against } from '../shell/file-change.ts';
import { addedByHunks } from '../shell/patches.ts';
import { actionOf } from './action.ts';
import type { Call } from './calls.ts';
import { ClueCollector } from './clues.ts';
import type {
  AssistantEvent,
  Denier,
  HumanEvent,
  SessionEvent,
  SessionHeader,
  Skip,
  SkipReason,
  ToolEvent,
} from './events.ts';
import { isObjection, QUESTION, REFUSAL } from './guard-marks.ts';
import { OWN_PROMPT_MARKER } from './names.ts';
import { isNotice } from './notices.ts';
import { KEPT, type Result, redactNoting, safeText, settle, toolEvent } from './tool-events.ts';

/** Events leave in pages, so that memory does not grow with the file. The newest stay, to await their results. */
const PAGE = { events: 4096, characters: 4_000_000, heldBack: 0.25 };
const MAX_MARKS = 2000;
const MAX_SKIP_KINDS = 20;
const SKIP_LINES = 10;

/** A `!` command goes to the shell, and starts no turn of the agent's. */
const isAgentsCommand = ({ kind, text }: SessionEvent): boolean => kind === 'command' && !text.startsWith('!');

/** Tells a call from the others that await their results. */
export type CallId = string | number;

/**
 * What a reader tells about its transcript. The rules that hold for every client are here: text is redacted, a
 * result joins its call, and nothing that a subagent is told or that stops it is put down to the person.
 */
export class Recorder {
  readonly header: SessionHeader = {
    id: '',
    mode: 'interactive',
    cwd: null,
    cwdHash: null,
    remote: null,
    model: null,
    parent: null,
    forkOf: null,
    copiesFork: false,
    created: 0,
  };
  readonly skips: Skip[] = [];
  /** Names for records that a fork would copy. Two sessions that share one share history. */
  readonly marks: string[] = [];
  readonly clues = new ClueCollector();
  /** Set by the reader: the place of the record in hand. */
  line = 0;
  time = 0;
  /** Set by the reader: the record in hand is a subagent's, though the file is its parent's. */
  inSubagent = false;
  /** Set by the reader: where the agent is working now, if that can differ from where it began. */
  cwd: string | null = null;
  /** Set by the reader: the branch that the client says is checked out. */
  branch: string | undefined;
  /** The reader recognised at least one record. */
  understood = false;
  startedByReins = false;
  /** Set by the reader: the person talks to the agent through another program, which may have buttons. */
  orchestrated = false;
  /** For guards: each call gets its `attempt`, and whether the person approved it. That costs time, so the index does without. */
  replaying = false;
  /** A hook may want only this much of the end of a long transcript. */
  lastBytes = Infinity;
  /** All between the first line and those bytes was left out. */
  isCut = false;
  /** The time of the newest event. */
  latest = 0;

  readonly #emit: (event: SessionEvent) => void;
  readonly #pending = new Map<CallId, ToolEvent>();
  #events: SessionEvent[] = [];
  #characters = 0;
  #prompted = false;
  /** The line of the last ordinary prompt. */
  #turn = 0;

  constructor(emit: (event: SessionEvent) => void) {
    this.#emit = emit;
  }

  /** Moves to a record. One without a time takes that of the record before. */
  at(line: number, time: number): void {
    this.line = line;
    if (!time) return;
    this.time = time;
    this.header.created ||= time;
  }

  mark(name: string): void {
    if (this.marks.length < MAX_MARKS) this.marks.push(name);
  }

  human(text: string, via?: HumanEvent['via'], line = this.line): void {
    if (!text || (this.#delegated && via !== 'dialog' && via !== 'answer')) return;
    if (isObjection(text)) {
      this.stopBlocked(text);
      return;
    }
    if (isNotice(text)) return;
    // Some clients put their own words before a prompt that arrives on standard input.
    if (!this.#prompted && text.slice(0, 200).includes(OWN_PROMPT_MARKER)) this.startedByReins = true;
    this.#prompted = true;
    if (!via) this.#turn = line;
    if (this.startedByReins) return;
    this.#add({ kind: 'human', line, time: this.time, text: safeText(text, KEPT.message), via });
  }

  command(text: string): void {
    if (!this.#delegated)
      this.#add({ kind: 'command', line: this.line, time: this.time, text: safeText(text, KEPT.command) });
  }

  assistant(text: string): void {
    const words = text.trim();
    if (!words) return;
    const event: AssistantEvent = { kind: 'assistant', line: this.line, time: this.time, text: words };
    event.text = clip(redactNoting(event, words, 'said', this.line), KEPT.message);
    this.#add(event);
  }

  call(id: CallId, call: Call): void {
    const cwd = this.cwd ?? this.header.cwd;
    // Guards read the added lines from the attempt, and searching them for secrets is most of an edit's cost.
    const event = toolEvent(this.replaying ? { ...call, added: '' } : call, this.line, this.time, cwd);
    if (this.replaying) event.attempt = actionOf(call.decoded, cwd ?? '/', this.branch);
    this.#pending.set(id, event);
    this.#characters += event.added?.length ?? 0;
    this.#add(event);
  }

  /** The call with this id, if it still awaits its result. */
  pending(id: CallId): ToolEvent | undefined {
    return this.#pending.get(id);
  }

  /** A call keeps the first result that it gets. */
  result(id: CallId, result: Result): void {
    const event = this.#pending.get(id);
    if (!event) return;
    if (!result.background) this.#pending.delete(id);
    settle(event, result);
    if (!this.replaying) this.clues.noteOutput(event, this.header.cwd, result.output);
  }

  /** What the file held before this edit, or null if there was none. A hook reads the same from the disk. */
  original(id: CallId, text: string | null): void {
    const attempt = this.#pending.get(id)?.attempt;
    if (attempt) attempt.changes = attempt.changes.map((one) => (one.kind === 'edit' ? against(one, text) : one));
  }

  /** The client's diff of an edit to one file. It has the whole lines, of which the call may name only a part. */
  diff(id: CallId, text: string): void {
    const [edit, other] = this.#pending.get(id)?.attempt?.changes ?? [];
    const hunks = text.indexOf('\n@@');
    if (edit?.kind === 'edit' && !other && hunks >= 0) edit.added = addedByHunks(text.slice(hunks).split('\n'));
  }

  /** The person allowed the call in a permission dialog. */
  approval(id: CallId): void {
    const call = this.#pending.get(id);
    if (call && this.replaying) call.approved = true;
  }

  /** When `by` is `human`, `reason` is what they typed into the dialog, if anything. */
  denial(id: CallId, by: Denier, reason = ''): void {
    const call = this.#pending.get(id);
    this.#pending.delete(id);
    if (call) call.outcome = 'denied';
    if (call?.attempt && (reason.includes(REFUSAL) || reason.includes(QUESTION))) call.guarded = true;
    const { text = '', tool = '', action = 'other', line: callLine = this.line } = call ?? {};
    const safeReason = safeText(reason.trim(), KEPT.failure);
    // One answer to a dialog refuses every call that was waiting, and is stored with each.
    const previous = this.#events.findLast((event) => event.kind !== 'denial');
    const repeated =
      previous?.kind === 'human' && previous.via === 'dialog' && previous.text.startsWith(safeReason.slice(0, -1));
    this.#add({
      kind: 'denial',
      line: this.line,
      time: this.time,
      text,
      by,
      tool,
      action,
      callLine,
      reason: safeReason,
    });
    if (by === 'human' && !repeated) this.human(reason.trim(), 'dialog');
  }

  /** The turn was cut short. Clients also write this after a denial, and more than once. */
  interrupt(marker: string): void {
    const running = [...this.#pending.values()].filter(
      (call) => call.resultLine === undefined && call.line >= this.#turn,
    );
    for (const [id, call] of this.#pending) {
      if (!running.includes(call)) continue;
      call.outcome = 'interrupted';
      this.#pending.delete(id);
    }
    const last = this.#events.findLast((event) => event.kind !== 'human' || event.via !== 'dialog');
    if (this.#delegated || last?.kind === 'interrupt' || (last?.kind === 'denial' && last.by === 'human')) return;
    this.#add({ kind: 'interrupt', line: this.line, time: this.time, text: running.at(-1)?.text ?? '', marker });
  }

  stopBlocked(reason: string): void {
    const last = this.#events.findLast((event) => event.kind === 'assistant');
    if (last) last.stopBlocked ??= { line: this.line, reason: safeText(reason.trim(), KEPT.failure) };
  }

  compaction(): void {
    if (this.#events.at(-1)?.kind !== 'compaction')
      this.#add({ kind: 'compaction', line: this.line, time: this.time, text: '' });
  }

  /** The person went back to the prompt at this line. Events that have already left in a page stay as they were. */
  rewind(from: number): void {
    const first = this.#events.findLastIndex(({ line }) => line < from) + 1;
    for (const event of this.#events.slice(first)) {
      event.rewound = true;
      if (event.kind === 'human') Object.assign(event, { kind: 'command', via: undefined });
    }
    this.#add({ kind: 'rewind', line: this.line, time: this.time, text: '', from });
  }

  /** The same for a client that says only how many prompts were taken back. */
  rewindTurns(count: number): void {
    const prompts = this.#events.filter(
      (event) => !event.rewound && (event.kind === 'human' ? !event.via : isAgentsCommand(event)),
    );
    const first = prompts[Math.max(0, prompts.length - count)];
    if (first) this.rewind(first.line);
  }

  /** `line` is 0 when a whole file is meant. */
  skip(reason: SkipReason, line: number, about = ''): void {
    const detail = this.skips.length < MAX_SKIP_KINDS ? safeText(about, 120) : '';
    let skip = this.skips.find((known) => known.reason === reason && known.detail === detail);
    if (!skip) {
      skip = { reason, detail, count: 0, lines: [] };
      this.skips.push(skip);
    }
    skip.count++;
    if (line && skip.lines.length < SKIP_LINES) skip.lines.push(line);
  }

  /** For a record type that the reader has no use for: counts it unless it is known to hold no conversation. */
  ignore(type: string, known: RegExp): void {
    if (known.test(type)) this.understood = true;
    else this.skip('unknown-record', this.line, type);
  }

  finish(): void {
    const { header } = this;
    header.id = safeText(header.id, KEPT.subject);
    for (const key of ['cwd', 'model', 'parent', 'forkOf'] as const)
      header[key] &&= safeText(header[key], KEPT.command);
    header.remote ??= this.clues.origin;
    header.remote &&= safeText(header.remote.replace(/(?<=\/\/)[^/]*@/, ''), KEPT.command);
    this.#flush(this.#events.length);
  }

  get #delegated(): boolean {
    return this.inSubagent || this.header.mode === 'subagent';
  }

  #add(event: SessionEvent): void {
    this.understood = true;
    if (event.time > this.latest) this.latest = event.time;
    if (this.startedByReins) return; // Such a session only repeats other sessions.
    if (this.inSubagent) event.subagent = true;
    this.#characters += event.text.length;
    if (this.#events.push(event) >= PAGE.events || this.#characters >= PAGE.characters) {
      this.#flush(Math.floor(this.#events.length * (1 - PAGE.heldBack)));
    }
  }

  #flush(count: number): void {
    const page = this.#events.splice(0, count);
    this.#characters = 0;
    const lastLine = page.at(-1)?.line ?? 0;
    for (const [id, call] of this.#pending) if (call.line < lastLine) this.#pending.delete(id);
    if (!this.replaying) for (const event of page) this.clues.noteFile(event, this.header.cwd);
    for (const event of page) this.#emit(event);
  }
}
