// Finds where JSON values end, without looking at what they hold.
//
// Input always ends with a line feed, and no scan passes one, so nothing here checks a bound.
// A function that returns a position returns FAILED for malformed input.

export const FAILED: usize = 0;

export const LINE_FEED: u32 = 0x0a;
export const QUOTE: u32 = 0x22;
export const COMMA: u32 = 0x2c;
export const COLON: u32 = 0x3a;
export const BACKSLASH: u32 = 0x5c;
export const OPEN_ARRAY: u32 = 0x5b;
export const CLOSE_ARRAY: u32 = 0x5d;
export const OPEN_OBJECT: u32 = 0x7b;
export const CLOSE_OBJECT: u32 = 0x7d;

/** V8 rebuilds a vector constant at each use, but keeps a loaded one in a register. */
export const WATCHED: usize = memory.data<u8>([0x22, 0x5c, 0x0a]);

export function byteAt(at: usize): u32 {
  return load<u8>(at);
}

export function skipSpace(at: usize): usize {
  while (byteAt(at) - 1 < 0x20 && byteAt(at) !== LINE_FEED) at++;
  return at;
}

/** A bit for each of 16 bytes that may end a string: a line feed, or a quote not behind a lone backslash. */
function stringEnds(at: usize, quote: v128, backslash: v128, lineFeed: v128): i32 {
  const bytes = v128.load(at);
  const escaped = v128.andnot(i8x16.eq(v128.load(at - 1), backslash), i8x16.eq(v128.load(at - 2), backslash));
  return i8x16.bitmask(v128.or(v128.andnot(i8x16.eq(bytes, quote), escaped), i8x16.eq(bytes, lineFeed)));
}

function skipRestOfString(at: usize): usize {
  const quote = v128.load8_splat(WATCHED);
  const backslash = v128.load8_splat(WATCHED + 1);
  const lineFeed = v128.load8_splat(WATCHED + 2);
  while (true) {
    const low = inline.always(stringEnds(at, quote, backslash, lineFeed));
    let ends = low | (inline.always(stringEnds(at + 16, quote, backslash, lineFeed)) << 16);
    for (; ends !== 0; ends &= ends - 1) {
      const end = at + ctz(ends);
      if (byteAt(end) === LINE_FEED) return FAILED;
      let backslashes: usize = 0;
      while (byteAt(end - 1 - backslashes) === BACKSLASH) backslashes++;
      if ((backslashes & 1) === 0) return end + 1;
    }
    at += 32;
  }
}

/** Most strings are short keys, which one look at 16 bytes settles. */
export function skipString(at: usize): usize {
  const bytes = v128.load(at + 1);
  const quotes = i8x16.eq(bytes, v128.load8_splat(WATCHED));
  const others = v128.or(
    i8x16.eq(bytes, v128.load8_splat(WATCHED + 1)),
    i8x16.eq(bytes, v128.load8_splat(WATCHED + 2)),
  );
  const stop = at + 1 + ctz(i8x16.bitmask(v128.or(quotes, others)) | 0x10000);
  return byteAt(stop) === QUOTE ? stop + 1 : skipRestOfString(stop);
}

function skipContainer(at: usize): usize {
  let depth = 0;
  do {
    const byte = byteAt(at);
    if (byte === QUOTE) {
      at = inline.always(skipString(at));
      if (at === FAILED) return FAILED;
      continue;
    }
    if (byte === LINE_FEED) return FAILED;
    // Brackets and braces differ in one bit.
    if ((byte | 0x20) === OPEN_OBJECT) depth++;
    else if ((byte | 0x20) === CLOSE_OBJECT) depth--;
    at++;
  } while (depth > 0);
  return at;
}

/** Numbers, true, false and null. */
function isScalarByte(byte: u32): bool {
  return (byte | 0x20) - 0x61 < 26 || byte - 0x30 < 10 || byte === 0x2b || byte === 0x2d || byte === 0x2e;
}

export function skipValue(at: usize): usize {
  const first = byteAt(at);
  if (first === QUOTE) return inline.always(skipString(at));
  if ((first | 0x20) === OPEN_OBJECT) return skipContainer(at);
  if (!isScalarByte(first)) return FAILED;
  while (isScalarByte(byteAt(at))) at++;
  return at;
}
