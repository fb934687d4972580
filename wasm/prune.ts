// AssemblyScript, compiled to dist/prune.wasm. Copies JSON Lines with only the wanted keys, so that JSON.parse never
// sees the rest. src/clients/jsonl/pruner.ts owns the memory and describes the layout.
//
// Input always ends with a line feed, and no scan passes one, so nothing here checks a bound.
// A function that returns a position returns FAILED for malformed input.

const FAILED: usize = 0;
const KEEP: i32 = -1;
const DEFER: i32 = -2;
const IF_SET: i32 = -3;
const MAX_DEPTH: i32 = 32;

const LINE_FEED: u32 = 0x0a;
const QUOTE: u32 = 0x22;
const COMMA: u32 = 0x2c;
const COLON: u32 = 0x3a;
const BACKSLASH: u32 = 0x5c;
const OPEN_ARRAY: u32 = 0x5b;
const CLOSE_ARRAY: u32 = 0x5d;
const OPEN_OBJECT: u32 = 0x7b;
const CLOSE_OBJECT: u32 = 0x7d;

const WATCHED: usize = memory.data<u8>([0x22, 0x5c, 0x0a]);

/** Where the next byte of output goes. */
export let out: usize = 0;
/** The number of the line that `prune` stopped in. */
export let line: u32 = 0;

function byteAt(at: usize): u32 {
  return load<u8>(at);
}

function put(byte: u32): void {
  store<u8>(out++, byte);
}

function putNumber(value: u32): void {
  if (value >= 10) putNumber(value / 10);
  put(0x30 + (value % 10));
}

function putEscape(unit: u32): void {
  put(BACKSLASH);
  put(0x75);
  for (let shift = 12; shift >= 0; shift -= 4) {
    const digit = (unit >> shift) & 15;
    put(digit + (digit < 10 ? 0x30 : 0x57));
  }
}

/** Writes one UTF-8 sequence as \u escapes, or U+FFFD if it is invalid. Returns the position after it. */
function putCharacter(at: usize): usize {
  const lead = byteAt(at++);
  let missing = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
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

/** Copies bytes as pure ASCII, which JavaScript turns into a string several times faster than UTF-8. */
function copy(from: usize, to: usize): void {
  while (from < to) {
    const bytes = v128.load(from);
    v128.store(out, bytes);
    const ascii = <usize>ctz(i8x16.bitmask(bytes) | 0x10000);
    const length = min(ascii, to - from);
    from += length;
    out += length;
    if (ascii < 16 && from < to) from = putCharacter(from);
  }
}

function skipSpace(at: usize): usize {
  while (byteAt(at) <= 0x20 && byteAt(at) !== LINE_FEED) at++;
  return at;
}

/** A bit for each of 16 bytes that may end a string: a line feed, or a quote not behind a lone backslash. */
function stringEnds(at: usize, quote: v128, backslash: v128, lineFeed: v128): i32 {
  const bytes = v128.load(at);
  const escaped = v128.andnot(i8x16.eq(v128.load(at - 1), backslash), i8x16.eq(v128.load(at - 2), backslash));
  return i8x16.bitmask(v128.or(v128.andnot(i8x16.eq(bytes, quote), escaped), i8x16.eq(bytes, lineFeed)));
}

function skipString(at: usize): usize {
  // V8 rebuilds a vector constant at each use, but keeps a loaded one in a register.
  const quote = v128.load8_splat(WATCHED);
  const backslash = v128.load8_splat(WATCHED + 1);
  const lineFeed = v128.load8_splat(WATCHED + 2);
  at++;
  while (true) {
    const low = inline.always(stringEnds(at, quote, backslash, lineFeed));
    const ends = low | (inline.always(stringEnds(at + 16, quote, backslash, lineFeed)) << 16);
    if (ends === 0) {
      at += 32;
      continue;
    }
    at += ctz(ends);
    if (byteAt(at) === LINE_FEED) return FAILED;
    let backslashes: usize = 0;
    while (byteAt(at - 1 - backslashes) === BACKSLASH) backslashes++;
    at++;
    if ((backslashes & 1) === 0) return at;
  }
}

function skipContainer(at: usize): usize {
  let depth = 0;
  do {
    const byte = byteAt(at);
    if (byte === QUOTE) {
      at = skipString(at);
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
  if (first === QUOTE) return skipString(at);
  if ((first | 0x20) === OPEN_OBJECT) return skipContainer(at);
  if (!isScalarByte(first)) return FAILED;
  while (isScalarByte(byteAt(at))) at++;
  return at;
}

/** What `shape` says about a quoted key: KEEP, DEFER, IF_SET, another shape, or 0 to drop it. */
function lookUp(shape: i32, key: usize, length: u32): i32 {
  for (let entry = <usize>shape; load<u32>(entry) !== 0; entry += 12) {
    if (load<u32>(entry) !== length) continue;
    const name = <usize>load<u32>(entry, 4);
    let same: u32 = 1;
    while (same < length && byteAt(key + same) === byteAt(name + same)) same++;
    if (same === length) return load<i32>(entry, 8);
  }
  return 0;
}

/** Ends a container whose members were each written with a comma after them. */
function close(bracket: u32): void {
  if (byteAt(out - 1) === COMMA) out--;
  put(bracket);
}

function pruneObject(at: usize, shape: i32, depth: i32): usize {
  put(OPEN_OBJECT);
  at = skipSpace(at + 1);
  while (byteAt(at) !== CLOSE_OBJECT) {
    if (byteAt(at) !== QUOTE) return FAILED;
    const key = at;
    const keyEnd = skipString(key);
    if (keyEnd === FAILED) return FAILED;
    at = skipSpace(keyEnd);
    if (byteAt(at) !== COLON) return FAILED;
    at = skipSpace(at + 1);

    const wanted = lookUp(shape, key, <u32>(keyEnd - key));
    const unset = wanted === IF_SET && (byteAt(at) === 0x66 || byteAt(at) === 0x6e); // false, null
    if (wanted === 0 || unset) at = skipValue(at);
    else {
      copy(key, keyEnd);
      put(COLON);
      at = pruneValue(at, wanted, depth + 1);
      put(COMMA);
    }
    if (at === FAILED) return FAILED;
    at = skipSpace(at);
    if (byteAt(at) === COMMA) at = skipSpace(at + 1);
    else if (byteAt(at) !== CLOSE_OBJECT) return FAILED;
  }
  close(CLOSE_OBJECT);
  return at + 1;
}

function pruneArray(at: usize, shape: i32, depth: i32): usize {
  put(OPEN_ARRAY);
  at = skipSpace(at + 1);
  while (byteAt(at) !== CLOSE_ARRAY) {
    at = pruneValue(at, shape, depth + 1);
    if (at === FAILED) return FAILED;
    put(COMMA);
    at = skipSpace(at);
    if (byteAt(at) === COMMA) at = skipSpace(at + 1);
    else if (byteAt(at) !== CLOSE_ARRAY) return FAILED;
  }
  close(CLOSE_ARRAY);
  return at + 1;
}

function pruneValue(at: usize, shape: i32, depth: i32): usize {
  if (shape > 0 && depth < MAX_DEPTH) {
    if (byteAt(at) === OPEN_OBJECT) return pruneObject(at, shape, depth);
    if (byteAt(at) === OPEN_ARRAY) return pruneArray(at, shape, depth);
  }
  const end = skipValue(at);
  if (shape === DEFER) putNumber(<u32>at);
  else if (shape === KEEP || shape === IF_SET || depth < MAX_DEPTH) copy(at, end);
  else put(0x30);
  return end;
}

/** Writes one record that `prune` has already passed again, in another shape. */
export function pruneAgain(at: usize, shape: i32, output: usize): void {
  out = output;
  if (pruneObject(at, shape, 0) === FAILED) out = output;
}

function isByteOrderMark(at: usize): bool {
  return (load<u32>(at) & 0xffffff) === 0xbfbbef;
}

/**
 * Writes `LINE,POSITION,RECORD,` and a line feed for each record between `at` and `end`, with 0 for the rest of a line that is
 * not an object. Several records may share a line. Stops early once the output passes `limit`; returns where.
 */
export function prune(at: usize, end: usize, shape: i32, firstLine: u32, output: usize, limit: usize): usize {
  out = output;
  line = firstLine;
  while (at < end && out < limit) {
    at = skipSpace(isByteOrderMark(at) ? at + 3 : at);
    if (byteAt(at) === LINE_FEED) {
      at++;
      line++;
      continue;
    }
    putNumber(line);
    put(COMMA);
    putNumber(<u32>at);
    put(COMMA);
    const start = out;
    const next = byteAt(at) === OPEN_OBJECT ? pruneObject(at, shape, 0) : FAILED;
    if (next === FAILED) {
      out = start;
      put(0x30);
      while (byteAt(at) !== LINE_FEED) at++;
    } else at = next;
    put(COMMA);
    put(LINE_FEED);
  }
  return at;
}
