// An Aho-Corasick automaton over bytes, for src/base/hints.ts. Each state has a row: the state that each byte leads to,
// and then three words of its own.

import { ROWS } from './window';

const MOVES: usize = 256 * 2;
/** The bits of the words that end in this state. */
const BITS: usize = MOVES;
/** The state of its longest proper suffix, and the next in the queue. Only `link` uses them. */
const SUFFIX: usize = MOVES + 4;
const QUEUED: usize = MOVES + 8;
const ROW: usize = MOVES + 12;

let states: usize = 1;
let longest: usize = 0;

function move(state: usize, byte: usize): usize {
  return load<u16>(state * ROW + byte * 2, ROWS);
}

function bitsOf(state: usize): i32 {
  return load<i32>(state * ROW, ROWS + BITS);
}

/** Adds the words in the window, each of which ends with the given byte. */
export function add(length: usize, separator: usize, bit: i32): void {
  const missing = i32((ROWS + (states + length) * ROW) >> 16) + 1 - memory.size();
  if (missing > 0) memory.grow(missing);
  for (let at: usize = 0, start: usize = 0, state: usize = 0; at < length; at++) {
    const byte: usize = load<u8>(at);
    if (byte === separator) {
      store<i32>(state * ROW, bitsOf(state) | bit, ROWS + BITS);
      longest = max(longest, at - start);
      start = at + 1;
      state = 0;
    } else {
      if (move(state, byte) === 0) store<u16>(state * ROW + byte * 2, u16(states++), ROWS);
      state = move(state, byte);
    }
  }
}

/** Call it once, after the last word. Shortest first, each state takes the moves it lacks, and the bits, of its suffix. */
export function link(): void {
  let last: usize = 0;
  let state: usize = 0;
  do {
    const row = state * ROW;
    const suffix: usize = load<u32>(row, ROWS + SUFFIX);
    store<i32>(row, bitsOf(state) | bitsOf(suffix), ROWS + BITS);
    for (let first: usize = 0; first < 256; first += 8) {
      const own = v128.load(row + first * 2, ROWS);
      const inherited = state === 0 ? i16x8.splat(0) : v128.load(suffix * ROW + first * 2, ROWS);
      const lacking = i16x8.eq(own, i16x8.splat(0));
      for (let taken = i16x8.bitmask(lacking) ^ 0xff; taken !== 0; taken &= taken - 1) {
        const byte = first + ctz(taken);
        const next = move(state, byte);
        store<u32>(next * ROW, state === 0 ? 0 : u32(move(suffix, byte)), ROWS + SUFFIX);
        store<u32>(last * ROW, u32(next), ROWS + QUEUED);
        last = next;
      }
      v128.store(row + first * 2, v128.bitselect(inherited, own, lacking), ROWS);
    }
    state = load<u32>(row, ROWS + QUEUED);
  } while (state !== 0);
}

/** The bits of the words in the window. Each move waits for the last, so four overlapping parts are read side by side. */
export function scan(length: usize): i32 {
  let found = 0;
  let at: usize = 0;
  let a: usize = 0;
  if (length > longest * 2 + 16) {
    const part = (length - longest) >> 2;
    let b: usize = 0;
    let c: usize = 0;
    let d: usize = 0;
    for (; at < part + longest; at++) {
      b = inline.always(move(b, load<u8>(at)));
      c = inline.always(move(c, load<u8>(at + part)));
      d = inline.always(move(d, load<u8>(at + part * 2)));
      a = inline.always(move(a, load<u8>(at + part * 3)));
      found |= bitsOf(a) | bitsOf(b) | bitsOf(c) | bitsOf(d);
    }
    at += part * 3;
  }
  for (; at < length; at++) {
    a = inline.always(move(a, load<u8>(at)));
    found |= bitsOf(a);
  }
  return found;
}
