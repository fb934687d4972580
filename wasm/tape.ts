// Writes values for src/clients/jsonl/tape.ts to read: 32-bit words on a tape, and their characters in a text.

import { BACKSLASH, byteAt, QUOTE, WATCHED } from './scan';

export const END: u32 = 0;
export const OBJECT: u32 = 1;
export const ARRAY: u32 = 2;
const STRING: u32 = 3;
const JSON_TEXT: u32 = 4;
export const DEFERRED: u32 = 5;
const TIME: u32 = 6;
const HASH: u32 = 7;

/** Where the next word goes. */
export let tapeEnd: usize = 0;
/** Where the next character goes. */
export let textEnd: usize = 0;
let textStart: usize = 0;

export function begin(tape: usize, text: usize): void {
  tapeEnd = tape;
  textStart = text;
  textEnd = text;
}

export function rewind(tape: usize): void {
  tapeEnd = tape;
}

export function putWord(word: u32): void {
  store<u32>(tapeEnd, word);
  tapeEnd += 4;
}

export function putValue(tag: u32, first: usize, second: usize): void {
  const at = tapeEnd;
  store<u32>(at, tag);
  store<u32>(at, first, 4);
  store<u32>(at, second, 8);
  tapeEnd = at + 12;
}

function putEscape(unit: u32): void {
  store<u8>(textEnd++, BACKSLASH);
  store<u8>(textEnd++, 0x75);
  for (let shift = 12; shift >= 0; shift -= 4) {
    const digit = (unit >> shift) & 15;
    store<u8>(textEnd++, digit + (digit < 10 ? 0x30 : 0x57));
  }
}

/** Writes one UTF-8 sequence as \u escapes, or U+FFFD if it is invalid. Returns the position after it. */
function putCharacter(at: usize): usize {
  const lead = byteAt(at++);
  let missing = 1 + i32(lead >= 0xe0) + i32(lead >= 0xf0);
  let code = lead & (0x3f >> missing);
  for (; lead >= 0xc2 && missing > 0 && (byteAt(at) & 0xc0) === 0x80; missing--) {
    code = (code << 6) | (byteAt(at++) & 0x3f);
  }
  if (missing > 0 || code > 0x10ffff) code = 0xfffd;
  if (code > 0xffff) {
    putEscape(0xd7c0 + (code >> 10));
    code = 0xdc00 | (code & 0x3ff);
  }
  putEscape(code);
  return at;
}

/** Copies a value as pure ASCII, which JavaScript turns into a string several times faster than UTF-8. */
export function putText(from: usize, to: usize): void {
  const backslash = v128.load8_splat(WATCHED + 1);
  const start = textEnd - textStart;
  let out = textEnd;
  let escapes = <i32>(byteAt(from) !== QUOTE);
  while (from < to) {
    const bytes = v128.load(from);
    v128.store(out, bytes);
    const ascii = <usize>ctz(i8x16.bitmask(bytes) | 0x10000);
    const length = min(ascii, to - from);
    escapes |= i8x16.bitmask(i8x16.eq(bytes, backslash)) & ((1 << (<i32>length)) - 1);
    from += length;
    out += length;
    if (ascii < 16 && from < to) {
      textEnd = out;
      from = putCharacter(from);
      out = textEnd;
      escapes = 1;
    }
  }
  textEnd = out;
  if (escapes) putValue(JSON_TEXT, start, out - textStart);
  else putValue(STRING, start + 1, out - textStart - 1);
}

/** Writes 52 bits of a hash of the bytes. */
export function putHash(from: usize, to: usize): void {
  let hash = <u64>(to - from);
  for (; from < to; from += 8) {
    const word = load<u64>(from) << (<u64>(8 - min(to - from, 8)) * 8);
    hash = (hash ^ word) * 0x1f3d_5b79 * 0x2545_f491;
    hash ^= hash >> 32;
    hash = rotl(hash * 0x2c1b_3c6d * 0x297a_2d39, 29);
  }
  putValue(HASH, <usize>(hash >> 42), <usize>(hash & 0x3fff_ffff));
}

const TIME_FORM: usize = changetype<usize>('"0000-00-00T00:00:00.000Z"');

function twoDigits(at: usize): u32 {
  return byteAt(at) * 10 + byteAt(at + 1) - 0x30 * 11;
}

/** Writes a time of the usual form as days since 1970 and milliseconds, and anything else as text. */
export function putTime(from: usize, to: usize): void {
  let fits = to - from === 26;
  for (let index: usize = 0; fits && index < 26; index++) {
    const expected = <u32>load<u16>(TIME_FORM + index * 2);
    fits = byteAt(from + index) - expected <= (expected === 0x30 ? 9 : 0);
  }
  const year = twoDigits(from + 1) * 100 + twoDigits(from + 3);
  const month = twoDigits(from + 6);
  const day = twoDigits(from + 9);
  if (!fits || year < 1970 || month - 1 > 11 || day - 1 > 30) {
    putText(from, to);
    return;
  }
  // Counted from March, a year ends with its leap day.
  const years = month > 2 ? year : year - 1;
  const daysBeforeMonth = (153 * (month > 2 ? month - 3 : month + 9) + 2) / 5;
  const days = years * 365 + years / 4 - years / 100 + years / 400 + daysBeforeMonth + day - 719_469;
  const seconds = (twoDigits(from + 12) * 60 + twoDigits(from + 15)) * 60 + twoDigits(from + 18);
  putValue(TIME, days, seconds * 1000 + twoDigits(from + 21) * 10 + byteAt(from + 23) - 0x30);
}
