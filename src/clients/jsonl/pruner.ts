import { type Fields, fields, tryParse } from '../../base/json.ts';
import { instantiate, PAGE } from '../../base/wasm.ts';
import { type Shape, ShapeTables } from './shape.ts';
import { builderOf, Tape } from './tape.ts';

export type { Shape };

/** Reads more of the record in hand: the values that its shape deferred, or keys that it left out. */
export interface Deferred {
  more(shape: Shape): Fields;
  value(reference: unknown): unknown;
  /** The first or last bytes of the value as written in the file, without parsing it. */
  head(reference: unknown, length: number): string;
  tail(reference: unknown, length: number): string;
}

export interface RecordSink {
  record(record: Fields, line: number, deferred: Deferred): void;
  /** The rest of this line is not a JSON object. */
  malformed(line: number): void;
}

interface Exports {
  skipValue(at: number): number;
  pruneAgain(at: number, shape: number, tape: number, text: number): number;
  prune(at: number, end: number, shape: number, line: number, tape: number, text: number, batch: number): number;
}

// The memory holds the shapes, the input, the tape and the text. Pages that are never touched cost nothing.
const SHAPES = 4096;
const INPUT = PAGE;
/** Output is taken in batches of about this size, which die young. */
const BATCH = 32 * 1024;
/** One byte of input gives at most this many of tape (`0,` is three words), or of text (`\ufffd`). */
const EXPANSION = 6;
const HEAD_WORDS = 3;

const wholePages = (bytes: number): number => Math.ceil(bytes / PAGE) * PAGE;

/** Parses JSON Lines without paying for the parts that nobody reads. The scanning is in wasm/prune.ts. */
export class Pruner implements Deferred {
  readonly #wasm = instantiate<Exports>('prune');
  readonly #shapes = new ShapeTables(SHAPES, INPUT);
  readonly #tape = new Tape();
  #memory: Buffer = Buffer.alloc(0);
  #tapeStart = 0;
  #textStart = 0;
  /** Where the record in hand is in the input. */
  #record = 0;
  /** Where the batch in hand ends on the tape. */
  #spare = 0;
  /** Fill this, then call `records`. */
  input: Buffer = Buffer.alloc(0);

  constructor(capacity: number) {
    this.resize(capacity);
  }

  /** Makes `input` this long, keeping its content. */
  resize(capacity: number): void {
    const { memory } = this.#wasm;
    // A page to spare after each part, because the scanner works on 32 bytes at a time.
    const output = wholePages(capacity * EXPANSION + BATCH) + PAGE;
    this.#tapeStart = INPUT + wholePages(capacity) + PAGE;
    // The tape has room for `more` to write the last record of a batch again.
    this.#textStart = this.#tapeStart + 2 * output;
    const missing = this.#textStart + output - memory.buffer.byteLength;
    if (missing > 0) memory.grow(missing / PAGE);
    this.#memory = Buffer.from(memory.buffer);
    this.#tape.words = new Int32Array(memory.buffer);
    this.input = this.#memory.subarray(INPUT, INPUT + capacity);
  }

  /**
   * Hands on each record in the first `length` bytes of `input`, which must end with a line feed.
   * Returns the number of the line that follows.
   */
  records(length: number, firstLine: number, shape: Shape, sink: RecordSink): number {
    const tape = this.#tape;
    const { words } = tape;
    const table = this.#shapes.addressOf(shape, this.#memory);
    const build = builderOf(shape);
    const head = this.#tapeStart >> 2;
    let nextLine = firstLine;
    for (let at = INPUT; at < INPUT + length; nextLine = words[head] as number) {
      at = this.#wasm.prune(at, INPUT + length, table, nextLine, this.#tapeStart, this.#textStart, BATCH);
      this.#spare = words[head + 1] as number;
      const text = this.#memory.toString('latin1', this.#textStart, words[head + 2]);
      for (let word = head + HEAD_WORDS; word < this.#spare >> 2; word = (words[word + 2] as number) >> 2) {
        const record = tape.record(word + HEAD_WORDS, text, build);
        this.#record = words[word + 1] as number;
        if (record) sink.record(record, words[word] as number, this);
        else sink.malformed(words[word] as number);
      }
    }
    return nextLine;
  }

  more(shape: Shape): Fields {
    const table = this.#shapes.addressOf(shape, this.#memory);
    const end = this.#wasm.pruneAgain(this.#record, table, this.#spare, this.#textStart);
    const text = this.#memory.toString('latin1', this.#textStart, end);
    return fields(this.#tape.record(this.#spare >> 2, text, builderOf(shape)));
  }

  value(reference: unknown): unknown {
    if (typeof reference !== 'number') return undefined;
    return tryParse(this.#memory.toString('utf8', reference, this.#endOf(reference)));
  }

  head(reference: unknown, length: number): string {
    return typeof reference === 'number' ? this.#memory.toString('latin1', reference, reference + length) : '';
  }

  tail(reference: unknown, length: number): string {
    if (typeof reference !== 'number') return '';
    const end = this.#endOf(reference);
    return this.#memory.toString('latin1', Math.max(reference, end - length), end);
  }

  #endOf(reference: number): number {
    return reference === this.#tape.deferredStart ? this.#tape.deferredEnd : this.#wasm.skipValue(reference);
  }
}
