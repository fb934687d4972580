// AssemblyScript, compiled to dist/prune.wasm. Picks the wanted keys out of JSON Lines, so that JavaScript never sees
// the rest. src/clients/jsonl/pruner.ts owns the memory and describes its layout.

import {
  byteAt,
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  FAILED,
  LINE_FEED,
  OPEN_ARRAY,
  OPEN_OBJECT,
  QUOTE,
  skipSpace,
  skipString,
  skipValue,
} from './scan';
import {
  ARRAY,
  begin,
  DEFERRED,
  END,
  OBJECT,
  putHash,
  putText,
  putTime,
  putValue,
  putWord,
  rewind,
  tapeEnd,
  textEnd,
} from './tape';

export { skipValue };

// What a shape may ask for, besides another shape.
const DEFER: i32 = -2;
const IF_SET: i32 = -3;
const AS_TIME: i32 = -4;
const AS_HASH: i32 = -5;

const MAX_DEPTH: i32 = 32;
const KEY_LENGTHS: usize = 64;

/** The entry of a shape for a quoted key, or 0. A shape lists its entries by the length of their keys. */
function lookUp(shape: i32, key: usize, length: usize): usize {
  if (length >= KEY_LENGTHS) return 0;
  for (let entry = <usize>load<u16>(<usize>shape + length * 2); entry !== 0; entry = load<u32>(entry)) {
    let same: usize = 0;
    for (; same < length; same += 16) {
      const run = <usize>ctz(~i8x16.bitmask(i8x16.eq(v128.load(key + same), v128.load(entry + same, 12))));
      if (run < min(length - same, 16)) break;
    }
    if (same >= length) return entry;
  }
  return 0;
}

/** Writes the number of each wanted key, and its value. */
function pruneObject(at: usize, shape: i32, depth: i32): usize {
  putWord(OBJECT);
  at = skipSpace(at + 1);
  while (byteAt(at) !== CLOSE_OBJECT) {
    if (byteAt(at) !== QUOTE) return FAILED;
    const key = at;
    const keyEnd = inline.always(skipString(key));
    if (keyEnd === FAILED) return FAILED;
    at = inline.always(skipSpace(keyEnd));
    if (byteAt(at) !== COLON) return FAILED;
    at = inline.always(skipSpace(at + 1));

    const entry = inline.always(lookUp(shape, key, keyEnd - key));
    const wanted = entry === 0 ? 0 : load<i32>(entry, 8);
    const unset = wanted === IF_SET && (byteAt(at) === 0x66 || byteAt(at) === 0x6e); // false, null
    if (wanted === 0 || unset) at = inline.always(skipValue(at));
    else {
      putWord(load<u32>(entry, 4));
      at = pruneValue(at, wanted, depth + 1);
    }
    if (at === FAILED) return FAILED;
    at = inline.always(skipSpace(at));
    if (byteAt(at) === COMMA) at = inline.always(skipSpace(at + 1));
    else if (byteAt(at) !== CLOSE_OBJECT) return FAILED;
  }
  putWord(END);
  return at + 1;
}

function pruneArray(at: usize, shape: i32, depth: i32): usize {
  putWord(ARRAY);
  at = skipSpace(at + 1);
  while (byteAt(at) !== CLOSE_ARRAY) {
    at = pruneValue(at, shape, depth + 1);
    if (at === FAILED) return FAILED;
    at = skipSpace(at);
    if (byteAt(at) === COMMA) at = skipSpace(at + 1);
    else if (byteAt(at) !== CLOSE_ARRAY) return FAILED;
  }
  putWord(END);
  return at + 1;
}

function pruneValue(at: usize, wanted: i32, depth: i32): usize {
  if (depth >= MAX_DEPTH) wanted = DEFER;
  if (wanted > 0 && byteAt(at) === OPEN_OBJECT) return pruneObject(at, wanted, depth);
  if (wanted > 0 && byteAt(at) === OPEN_ARRAY) return pruneArray(at, wanted, depth);
  const end = inline.always(skipValue(at));
  if (end === FAILED) return FAILED;
  if (wanted === DEFER) putValue(DEFERRED, at, end);
  else if (wanted === AS_TIME) putTime(at, end);
  else if (wanted === AS_HASH && byteAt(at) === QUOTE) putHash(at, end);
  else putText(at, end);
  return end;
}

/** Writes one record that `prune` has already passed again, in another shape. Returns the end of the text. */
export function pruneAgain(at: usize, shape: i32, tape: usize, text: usize): usize {
  begin(tape, text);
  if (pruneObject(at, shape, 0) === FAILED) store<u32>(tape, END);
  return textEnd;
}

function isByteOrderMark(at: usize): bool {
  return (load<u32>(at) & 0xffffff) === 0xbfbbef;
}

/** A power cut leaves a run of zero bytes, and the next record follows it on the same line. */
function skipDamage(at: usize): usize {
  while (byteAt(at) !== LINE_FEED && byteAt(at) !== 0) at++;
  while (byteAt(at) === 0) at++;
  if (byteAt(at) === OPEN_OBJECT) return at;
  while (byteAt(at) !== LINE_FEED) at++;
  return at;
}

/**
 * Prunes the records between `at` and `end`, until it has written about `batch` bytes, and returns where it stopped.
 * The tape starts with three words: the next line's number, the end of the tape and the end of the text. Then each
 * record has its line, its position, the end of its words, and its value. Several records may share a line. The rest
 * of a line that is not an object has END for a value.
 */
export function prune(at: usize, end: usize, shape: i32, line: u32, tape: usize, text: usize, batch: usize): usize {
  begin(tape + 12, text);
  while (at < end && tapeEnd - tape + textEnd - text < batch) {
    at = skipSpace(isByteOrderMark(at) ? at + 3 : at);
    if (byteAt(at) === LINE_FEED) {
      at++;
      line++;
      continue;
    }
    const record = tapeEnd;
    putValue(line, at, 0);
    const next = byteAt(at) === OPEN_OBJECT ? pruneObject(at, shape, 0) : FAILED;
    if (next === FAILED) {
      rewind(record + 12);
      putWord(END);
      at = skipDamage(at);
    } else at = next;
    store<u32>(record, tapeEnd, 8);
  }
  store<u32>(tape, line);
  store<u32>(tape, tapeEnd, 4);
  store<u32>(tape, textEnd, 8);
  return at;
}
