import { clip, clipMiddle, detached, oneLine } from '../../base/text.ts';
import type { SessionEvent, ToolEvent } from '../../clients/events.ts';
import type { Digest, Digester } from '../../history/digest.ts';
import { changedFiles } from '../../history/edits.ts';
import { REMARK_DIGESTS, type Remark } from '../remarks.ts';
import { withoutPastes } from './spoken.ts';

const KEPT = { words: 600, before: 140, deeds: 4, command: 100, noted: 600 };
const INSTRUCTION_FILE = /(?:^|[\\/])(?:CLAUDE|AGENTS|GEMINI|copilot-instructions)[\w.]*\.md$|[\\/]rules[\\/].+\.mdc?$/;
/** A slash command with at least a few words after its name. */
const WORDY_COMMAND = /^\/\S+(?:\s+\S+){4}/;

interface Turn extends Omit<Remark, 'inquiry'> {
  looked: boolean;
}

function keep(deeds: string[], deed: string): void {
  if (deeds.length < KEPT.deeds && !deeds.includes(deed)) deeds.push(deed);
}

function noteDeed(turn: Turn, event: ToolEvent): void {
  const { action, viewing, text, paths = [], cwd, added } = event;
  if (changedFiles(event)) {
    for (const path of paths) keep(turn.edited, cwd && path.startsWith(cwd) ? path.slice(cwd.length + 1) : path);
    if (added && paths.some((path) => INSTRUCTION_FILE.test(path))) turn.noted ??= clip(added, KEPT.noted);
  } else if (action === 'shell' && !viewing) keep(turn.ran, clip(text, KEPT.command));
  else turn.looked = true;
}

const endOf = (text: string): string =>
  oneLine(text.length > KEPT.before ? `…${text.slice(-KEPT.before).replace(/^[\udc00-\udfff]/, '')}` : text);

const isInquiry = ({ looked, edited, ran, follows, words }: Turn): boolean =>
  looked && !edited.length && !ran.length && (follows === 'start' || words.includes('?'));

/** It runs on every first read, so it only cuts and keeps. The words are made sense of when they are needed. */
class Remarks implements Digester<Remark> {
  readonly #turns: Turn[] = [];
  readonly #inquiries: boolean;
  #turn: Turn | undefined;
  #at = -1;
  #messages = 0;
  #follows: Remark['follows'] = 'start';
  #before = '';

  constructor(inquiries: boolean) {
    this.#inquiries = inquiries;
  }

  push(event: SessionEvent): void {
    this.#at++;
    if (event.kind === 'tool') this.#call(event);
    else if (event.kind === 'human' || event.kind === 'command') this.#message(event);
    else if (event.kind === 'assistant' && !event.subagent && !event.rewound) {
      this.#before = event.text;
      if (this.#follows !== 'edits') this.#follows = 'reply';
    } else if (event.kind === 'interrupt' || (event.kind === 'denial' && event.by === 'human')) {
      if (this.#follows !== 'start') this.#follows = 'stop';
      if (event.text) this.#before = clip(event.text, KEPT.before);
    }
  }

  #call(event: ToolEvent): void {
    if (changedFiles(event)) this.#follows = 'edits';
    else if (this.#follows === 'start') this.#follows = 'reply';
    if (this.#turn) noteDeed(this.#turn, event);
  }

  #message({ kind, line, time, text }: SessionEvent): void {
    const place = { at: this.#at, line, time, nth: this.#messages };
    const turn = {
      ...place,
      words: text,
      follows: this.#follows,
      before: this.#before,
      edited: [],
      ran: [],
      looked: false,
    };
    this.#turn = kind === 'human' || WORDY_COMMAND.test(text) ? turn : undefined;
    if (this.#turn) this.#turns.push(this.#turn);
    if (kind === 'human') this.#messages++;
    if (this.#turn || this.#follows !== 'start') this.#follows = 'reply';
  }

  finish(): Remark[] {
    const kept = this.#turns.filter((turn) => isInquiry(turn) === this.#inquiries);
    return kept.map(({ looked: _, ...remark }) => ({
      ...remark,
      inquiry: this.#inquiries,
      words: detached(clipMiddle(withoutPastes(remark.words), KEPT.words)),
      before: endOf(remark.before),
    }));
  }
}

export const remarkDigests: Digest<Remark>[] = [
  { name: REMARK_DIGESTS.working, start: () => new Remarks(false) },
  { name: REMARK_DIGESTS.inquiries, start: () => new Remarks(true) },
];
