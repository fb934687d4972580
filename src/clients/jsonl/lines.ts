import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { Decompress } from 'fzstd';
import { encodingOf } from '../../base/encoding.ts';
import { MIB } from '../../base/files.ts';
import type { Fields } from '../../base/json.ts';
import { isWasmRefusal } from '../../base/wasm.ts';
import type { Recorder } from '../recorder.ts';
import { PlainParser } from './plain.ts';
import { type Deferred, Pruner, type RecordSink, type Shape } from './pruner.ts';

const MAX_LINE_BYTES = 64 * MIB;
/** Small enough that the bytes are still in the processor's cache when they are scanned. */
const READ_BYTES = 256 * 1024;
const LINE_FEED = 0x0a;

export type Visit = (record: Fields, line: number, deferred: Deferred) => void;

type Parser = Pruner | PlainParser;

let shared: Parser | undefined;

function newParser(capacity: number): Parser {
  try {
    return new Pruner(capacity);
  } catch (error) {
    if (!isWasmRefusal(error)) throw error;
    return new PlainParser(capacity);
  }
}

/** Gathers bytes into whole lines, in bounded memory. */
class LineBuffer {
  readonly #pruner: Parser;
  readonly #shape: Shape;
  readonly #recorder: Recorder;
  readonly #sink: RecordSink;
  #held = 0;
  #line = 1;
  #discarding = false;

  constructor(shape: Shape, recorder: Recorder, visit: Visit) {
    shared ??= newParser(8 * MIB);
    this.#pruner = shared;
    this.#shape = shape;
    this.#recorder = recorder;
    this.#sink = { record: visit, malformed: (line) => recorder.skip('malformed', line) };
  }

  /** Where the next bytes go. Call `filled` with how many were put there. */
  space(): Buffer {
    if (this.#held > MAX_LINE_BYTES) {
      this.#recorder.skip('too-long', this.#line);
      this.#discarding = true;
      this.#held = 0;
    }
    if (this.#held === this.#pruner.input.length) this.#pruner.resize(MAX_LINE_BYTES + 1);
    return this.#pruner.input.subarray(this.#held, this.#held + READ_BYTES);
  }

  filled(count: number): void {
    const { input } = this.#pruner;
    const fresh = input.subarray(this.#held, this.#held + count);
    // Searching backwards is slow over a long line, and searching forwards is not.
    const firstEnd = fresh.indexOf(LINE_FEED);
    if (firstEnd < 0) {
      if (!this.#discarding) this.#held += count;
      return;
    }
    if (this.#discarding) fresh.fill(' ', 0, firstEnd);
    this.#discarding = false;
    const whole = this.#held + fresh.lastIndexOf(LINE_FEED) + 1;
    this.#line = this.#pruner.records(whole, this.#line, this.#shape, this.#sink);
    this.#held = input.copy(input, 0, whole, this.#held + count);
  }

  write(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; ) {
      const space = this.space();
      const part = bytes.subarray(at, at + space.length);
      space.set(part);
      at += part.length;
      this.filled(part.length);
    }
  }

  end(): void {
    if (this.#held > 0) this.write(Uint8Array.of(LINE_FEED));
  }
}

function* chunksOf(descriptor: number): Generator<Buffer> {
  for (let position = 0; ; ) {
    const chunk = Buffer.allocUnsafe(READ_BYTES);
    const count = readSync(descriptor, chunk, 0, READ_BYTES, position);
    if (count === 0) return;
    position += count;
    yield chunk.subarray(0, count);
  }
}

function pourCompressed(descriptor: number, lines: LineBuffer): void {
  const stream = new Decompress((bytes) => lines.write(bytes));
  for (const chunk of chunksOf(descriptor)) stream.push(chunk);
  stream.push(new Uint8Array(0), true);
}

/** The first line, which says whose session it is, and the whole lines among the last bytes. */
function pourEnd(descriptor: number, lines: LineBuffer, size: number, bytes: number): void {
  const read = (position: number, length: number): Buffer => {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, length, position));
  };
  const [start, end] = [read(0, READ_BYTES), read(size - bytes, bytes)];
  lines.write(start.subarray(0, start.indexOf(LINE_FEED) + 1));
  if (end.includes(LINE_FEED)) lines.write(end.subarray(end.indexOf(LINE_FEED) + 1));
}

function pourText(descriptor: number, lines: LineBuffer): void {
  const first = lines.space();
  let count = readSync(descriptor, first);
  const encoding = count >= 2 ? encodingOf(first) : 'utf-8';
  if (encoding === 'utf-8') {
    for (; count > 0; count = readSync(descriptor, lines.space())) lines.filled(count);
    return;
  }
  const decoder = new TextDecoder(encoding);
  for (const chunk of chunksOf(descriptor)) lines.write(Buffer.from(decoder.decode(chunk, { stream: true })));
}

/** Streams the records of a JSON Lines file, plain or `.zst`. What cannot be read is counted in the recorder. */
export function readJsonLines(file: string, shape: Shape, recorder: Recorder, visit: Visit): void {
  const lines = new LineBuffer(shape, recorder, visit);
  const descriptor = openSync(file, 'r');
  try {
    const { size } = fstatSync(descriptor);
    recorder.isCut = size > 2 * recorder.lastBytes && !file.endsWith('.zst');
    if (recorder.isCut) pourEnd(descriptor, lines, size, recorder.lastBytes);
    else (file.endsWith('.zst') ? pourCompressed : pourText)(descriptor, lines);
    lines.end();
  } finally {
    closeSync(descriptor);
  }
}
