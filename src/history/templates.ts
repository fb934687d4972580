import { shortHash } from '../base/hash.ts';
import { oneLine } from '../base/text.ts';
import type { SessionEvent } from '../clients/events.ts';
import type { SourceRow } from './store.ts';

// A button or a script sends its text as a prompt, and nothing in the record tells it from a typed one. What gives it
// away is that it comes back letter for letter. A person repeats short requests too, so those stay the person's unless
// another program runs the session.

/** A message that is a template if `sessions` sessions have one with the same fingerprint. */
export type Suspect = [at: number, fingerprint: string, sessions: number];

/** Nobody types this much twice. */
const LONG = 200;
/** A script's one prompt soon goes on to the files or the diff of the day. */
const SCRIPT_OPENING = 80;
const SENTENCE = 50;
const SESSIONS = { usual: 3, short: 5 };

/** Programs write proper sentences and headings. A pasted log can also recur, but is not mostly words. */
function isComposed(opening: string): boolean {
  if (!/^[#*[ ]*[\p{Lu}\p{Lo}]/u.test(opening)) return false;
  return opening.replace(/[\p{L}\p{M} ]+/gu, '').length <= opening.length * 0.15;
}

/** Without the numbers and paths that a template has filled in. */
const fixedPart = (text: string): string => oneLine(text.replace(/\S*[\d/]\S*/g, 'x'));

const GIVES_ROLE = /^(?:#.*\n+)?You are (?:an? |the |\w+ing )/;

interface Message {
  at: number;
  /** Enough of it to take a fingerprint. */
  start: string;
}

function suspectsIn({ at, start }: Message, isOnlyPrompt: boolean): Suspect[] {
  if (!isComposed(start.slice(0, SCRIPT_OPENING))) return [];
  const isScripted = isOnlyPrompt && start.length >= LONG;
  const opening = fixedPart(start).slice(0, isScripted ? SCRIPT_OPENING : LONG);
  if (!isComposed(opening)) return [];
  if (isScripted && GIVES_ROLE.test(start)) return [[at, shortHash(opening), 1]];
  return [[at, shortHash(opening), start.length < SENTENCE ? SESSIONS.short : SESSIONS.usual]];
}

/** Collects the messages of one source that could be templates. */
export class Suspects {
  readonly #messages: Message[] = [];
  #prompts = 0;

  push(event: SessionEvent, at: number): void {
    if (event.kind === 'command') this.#prompts++;
    if (event.kind !== 'human' || (event.via && event.via !== 'mid-turn')) return;
    this.#prompts++;
    this.#messages.push({ at, start: event.text.slice(0, 2 * LONG) });
  }

  /** `isDriven` is the recorder's `orchestrated`. */
  finish(isDriven: boolean): Suspect[] {
    const possible = this.#messages.filter(
      ({ start }) => start.length >= LONG || (isDriven && start.split(' ').length > 2),
    );
    return possible.flatMap((message) => suspectsIn(message, this.#prompts === 1));
  }
}

/** Sets each row's `templates`. */
export function markTemplates(rows: SourceRow[]): void {
  const ownSuspects = ({ summary, copied }: SourceRow): Suspect[] => summary.suspects.filter(([at]) => at >= copied);
  const senders = new Map<string, Set<string>>();
  for (const row of rows) {
    for (const [, fingerprint] of ownSuspects(row))
      senders.set(fingerprint, (senders.get(fingerprint) ?? new Set<string>()).add(row.summary.id));
  }
  for (const row of rows) {
    const recurring = ownSuspects(row).filter(([, print, sessions]) => (senders.get(print)?.size ?? 0) >= sessions);
    if (recurring.length) row.templates = recurring.map(([at]) => at);
  }
}
