import { readFileSync } from 'node:fs';
import { type Fields, fields, isFields, tryParse } from '../../base/json.ts';
import { packageFile } from '../../base/package.ts';

/**
 * The keys of a record that a reader wants. `true` keeps a value whole, and `'if-set'` does unless it is false or null.
 * `'defer'` leaves it unparsed, for
 * `Deferred` to fetch if it turns out to matter. A nested shape applies to an object, or to each item of an array.
 */
export interface Shape {
  readonly [key: string]: true | 'if-set' | 'defer' | Shape;
}

/** Reads more of the record in hand: the values that its shape deferred, or keys that it left out. */
export interface Deferred {
  more(shape: Shape): Fields;
  value(reference: unknown): unknown;
  /** The first or last bytes of the value as written in the file, without parsing it. */
  head(reference: unknown, length: number): string;
  tail(reference: unknown, length: number): string;
}

interface Exports {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
  out: { value: number };
  line: { value: number };
  skipValue(at: number): number;
  pruneAgain(at: number, shape: number, output: number): void;
  prune(at: number, end: number, shape: number, firstLine: number, output: number, limit: number): number;
}

// Node's types leave WebAssembly to the DOM library, which a command-line program should not load.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Exports };
};

// The memory holds the shapes, then the input, then the output. Pages that are never touched cost nothing.
const PAGE = 65_536;
const SHAPES = 4096;
const INPUT = PAGE;
/** The scanner reads 32 bytes at a time, so a little past the end of the input. */
const PADDING = 64;
/** Output is parsed in batches of about this size, which die young. */
const BATCH = 64 * 1024;
/** One byte of input gives at most this many of output: an invalid byte becomes `\ufffd`. */
const EXPANSION = 6;
const ENTRY_BYTES = 12;
const ACTIONS = { true: -1, defer: -2, 'if-set': -3 };

/** Parses JSON Lines without paying for the parts that nobody reads. The scanning is in wasm/prune.ts. */
export class Pruner implements Deferred {
  readonly #wasm: Exports;
  readonly #shapes = new Map<Shape, number>();
  #memory: Buffer = Buffer.alloc(0);
  #free = SHAPES;
  #output = 0;
  #record = 0;
  /** Fill this, then call `records`. */
  input: Buffer = Buffer.alloc(0);

  constructor(capacity: number) {
    const module = new WebAssembly.Module(readFileSync(packageFile('dist/prune.wasm')));
    this.#wasm = new WebAssembly.Instance(module).exports;
    this.resize(capacity);
  }

  /** Makes `input` this long, keeping its content. */
  resize(capacity: number): void {
    const { memory } = this.#wasm;
    this.#output = INPUT + capacity + PADDING;
    const missing = this.#output + BATCH + capacity * EXPANSION + PAGE - memory.buffer.byteLength;
    if (missing > 0) memory.grow(Math.ceil(missing / PAGE));
    this.#memory = Buffer.from(memory.buffer);
    this.input = this.#memory.subarray(INPUT, INPUT + capacity);
  }

  /**
   * Visits each record in the first `length` bytes of `input`, which must end with a line feed. What is not a JSON
   * object comes as null. Returns the number of the line that follows.
   */
  records(
    length: number,
    firstLine: number,
    shape: Shape,
    visit: (record: Fields | null, line: number) => void,
  ): number {
    const wasm = this.#wasm;
    const table = this.#compile(shape);
    let line = firstLine;
    for (let at = INPUT; at < INPUT + length; line = wasm.line.value) {
      this.#memory.write('[', this.#output);
      at = wasm.prune(at, INPUT + length, table, line, this.#output + 1, this.#output + BATCH);
      const end = wasm.out.value + this.#memory.write('0]', wasm.out.value);
      const batch = parseBatch(this.#memory.toString('latin1', this.#output, end));
      for (let index = 2; index < batch.length; index += 3) {
        const record = batch[index];
        this.#record = batch[index - 1] as number;
        visit(isFields(record) ? record : null, batch[index - 2] as number);
      }
    }
    return line;
  }

  more(shape: Shape): Fields {
    this.#wasm.pruneAgain(this.#record, this.#compile(shape), this.#output);
    return fields(tryParse(this.#memory.toString('latin1', this.#output, this.#wasm.out.value)));
  }

  value(reference: unknown): unknown {
    if (typeof reference !== 'number') return undefined;
    return tryParse(this.#memory.toString('utf8', reference, this.#wasm.skipValue(reference)));
  }

  head(reference: unknown, length: number): string {
    return typeof reference === 'number' ? this.#memory.toString('latin1', reference, reference + length) : '';
  }

  tail(reference: unknown, length: number): string {
    if (typeof reference !== 'number') return '';
    const end = this.#wasm.skipValue(reference);
    return this.#memory.toString('latin1', Math.max(reference, end - length), end);
  }

  /** Lays a shape out as entries of key length, key address and action, ending with a zero. */
  #compile(shape: Shape): number {
    const known = this.#shapes.get(shape);
    if (known) return known;
    const table = this.#free;
    const entries = Object.entries(shape);
    this.#free += (entries.length + 1) * ENTRY_BYTES;
    this.#shapes.set(shape, table);
    entries.forEach(([key, wanted], index) => {
      const entry = table + index * ENTRY_BYTES;
      const length = this.#memory.write(JSON.stringify(key), this.#free);
      this.#memory.writeInt32LE(length, entry);
      this.#memory.writeInt32LE(this.#free, entry + 4);
      this.#free += length;
      this.#memory.writeInt32LE(typeof wanted === 'object' ? this.#compile(wanted) : ACTIONS[`${wanted}`], entry + 8);
    });
    if (this.#free >= INPUT) throw new Error('The shapes no longer fit their part of the memory');
    return table;
  }
}

/** The scanner checks structure but not the inside of a value, so one record can still spoil a batch. */
function parseBatch(json: string): unknown[] {
  const whole = tryParse(json) as unknown[] | undefined;
  if (whole) return whole;
  const rows = json.slice(1).split('\n').slice(0, -1);
  return rows.flatMap((row) => {
    const [line = '', position = ''] = row.split(',', 2);
    return [Number(line), Number(position), tryParse(row.slice(line.length + position.length + 2, -1))];
  });
}
