import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { detached } from '../../base/text.ts';
import { type Concept, type Entry, isConcept, type Mark, OUTCOMES } from '../ledger.ts';
import { parseTimestamp } from '../timestamps.ts';
import { LEDGER_LIMIT } from './ledger-file.ts';

// Choosing four concepts needs three fields of each event, and a ledger is mostly questions. Building all of it as
// objects takes several times as long as this, which matches the usual layout in place. Whatever it does not
// recognise, damage included, it leaves to `readLedger`.

const _ = /[ \n\r\t]*/.source;
const PLAIN = /[ !#-[\]-\xff]*/.source;
const STRING = `"${PLAIN}(?:${/\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/.source}${PLAIN})*"`;
const TEXT = `(?:${STRING}|null)`;
const field = (name: string, value: string): string => `${_}"${name}":${_}${value}`;
const sticky = (...parts: string[]): RegExp => new RegExp(parts.join(''), 'y');

/** From the brace or comma before it, to a concept's first event or a tombstone's end. */
const ENTRY = sticky(
  `${_}([{,])${_}(${STRING}):${_}\\{${field('name', STRING)},`,
  `(?:${field('description', STRING)},${field('events', `(\\[)(${_}\\]${_}\\})?`)}`,
  `|${field('mergedInto', STRING)},${field('timestamp', STRING)}${_}\\})`,
);
/** With the comma after it, or with the end of its concept. */
const EVENT = sticky(
  `${_}\\{${field('debriefId', `"(${PLAIN})"`)},${field('timestamp', `"(${PLAIN})"`)},`,
  `(?:${field('commit', TEXT)},)?${field('outcome', `"(${OUTCOMES.join('|')})"`)}`,
  `(?:,${field('(?:question|commit)', TEXT)}|,${field('transformedFrom', `(?:${TEXT}|true|false)`)})*${_}\\}(?:,|${_}\\]${_}\\})`,
);
const CLOSING = new RegExp(`^${_}\\}${_}$`);
/** Small enough for its text to be made and dropped in the young generation. */
const WINDOW = 96 * 1024;
/** The loop ends before V8's background work would pay for itself. */
const SHORT_RUN_FLAGS = '--no-turbo-inlining --no-parallel-scavenge';

export interface Skimmed {
  total: number;
  /** Undefined for a tombstone. */
  concept(key: string): Concept | undefined;
}

type Visit = (key: string, marks: Mark[]) => void;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Adds a concept's events to `marks`, and returns where the concept ends; -1 if they are not as usual. */
function readEvents(text: string, start: number, marks: Mark[]): number {
  for (let at = start; ; ) {
    const event = matchAt(EVENT, text, at);
    const time = event ? parseTimestamp(event[2] as string) : Number.NaN;
    if (!event || Number.isNaN(time)) return -1;
    marks.push({ debriefId: event[1] as string, time, outcome: event[3] as Mark['outcome'] });
    at = EVENT.lastIndex;
    if (text[at - 1] !== ',') return at;
  }
}

const keyOf = (quoted: string): string =>
  /[\\\x80-\xff]/.test(quoted) ? JSON.parse(Buffer.from(quoted, 'latin1').toString()) : detached(quoted.slice(1, -1));

class Skimmer {
  /** The entry with key n lies in the file between bounds n and n + 1. */
  readonly keys: string[] = [];
  readonly bounds = [0];
  concepts = 0;

  /** Visits the whole entries that the window starts with, and returns their length. */
  take(window: Buffer, visit: Visit): number {
    // A character for each byte, so that a place in the text is a place in the file.
    const text = window.toString('latin1');
    const offset = this.bounds.at(-1) as number;
    for (let at = 0; ; ) {
      const entry = matchAt(ENTRY, text, at);
      if (!entry || entry[1] !== (this.keys.length ? ',' : '{')) return at;
      const marks: Mark[] = [];
      const end = entry[3] && !entry[4] ? readEvents(text, ENTRY.lastIndex, marks) : ENTRY.lastIndex;
      if (end < 0) return at;
      const key = keyOf(entry[2] as string);
      this.keys.push(key);
      this.bounds.push(offset + end);
      at = end;
      if (!entry[3]) continue;
      this.concepts++;
      visit(key, marks);
    }
  }
}

function readAt(path: string, buffer: Buffer, position: number): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, position));
  } finally {
    closeSync(descriptor);
  }
}

/** Visits each concept. Null if the file has to be read in full, which may come to light after some visits. */
export function skimLedger(path: string, visit: Visit): Skimmed | null {
  const stats = statSync(path);
  if (!stats.isFile() || stats.size > LEDGER_LIMIT) return null;
  if (stats.size > WINDOW) setFlagsFromString(SHORT_RUN_FLAGS);
  const skimmer = new Skimmer();
  const buffer = Buffer.allocUnsafe(WINDOW);
  for (let position = 0; ; ) {
    const window = readAt(path, buffer, position);
    const taken = window.subarray(0, skimmer.take(window, visit));
    if (!isUtf8(taken) || taken.includes('\ufffd')) return null;
    position += taken.length;
    if (taken.length) continue;
    if (!position || window.length === WINDOW || !CLOSING.test(window.toString('latin1'))) return null;
    break;
  }
  const { keys, bounds, concepts } = skimmer;
  if (new Set(keys).size < keys.length) return null;
  function concept(key: string): Concept | undefined {
    const index = keys.lastIndexOf(key);
    if (index < 0) return undefined;
    const [start = 0, end = 0] = bounds.slice(index, index + 2);
    const text = readAt(path, Buffer.allocUnsafe(end - start), start)
      .toString()
      .trimStart();
    const entry = JSON.parse(`{${text.slice(1)}}`)[key] as Entry;
    return isConcept(entry) ? entry : undefined;
  }
  return { total: concepts, concept };
}
