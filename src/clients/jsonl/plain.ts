import { type Fields, tryParse } from '../../base/json.ts';
import type { Deferred, RecordSink, Shape } from './pruner.ts';

const LINE_FEED = 0x0a;
const USUAL_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;
const MAX_DEPTH = 32;

const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null;
const word = (value: bigint): bigint => BigInt.asUintN(64, value);

/** As `putHash` in wasm/tape.ts, since the index compares what either has read. */
function hashOf(text: string): number {
  const bytes = Buffer.from(JSON.stringify(text));
  let hash = BigInt(bytes.length);
  for (let at = 0; at < bytes.length; at += 8) {
    const part = Buffer.alloc(8);
    bytes.copy(part, Math.max(0, at + 8 - bytes.length), at, at + 8);
    hash = word((hash ^ part.readBigUInt64LE()) * 0x1f3d_5b79n * 0x2545_f491n);
    hash = word((hash ^ (hash >> 32n)) * 0x2c1b_3c6dn * 0x297a_2d39n);
    hash = word(hash << 29n) | (hash >> 35n);
  }
  return Number(hash >> 42n) * 2 ** 30 + Number(hash & 0x3fff_ffffn);
}

/**
 * Does the work of `Pruner` with `JSON.parse`, more slowly, where WebAssembly cannot run: under `ulimit -v` or
 * `--jitless`, or with no SIMD.
 */
export class PlainParser implements Deferred {
  #record: Fields = {};
  /** A reference is a place in this list, from 1. */
  #deferred: unknown[] = [];
  input: Buffer = Buffer.alloc(0);

  constructor(capacity: number) {
    this.resize(capacity);
  }

  resize(capacity: number): void {
    this.input = Buffer.concat([this.input], capacity);
  }

  records(length: number, firstLine: number, shape: Shape, sink: RecordSink): number {
    let line = firstLine;
    this.#deferred = [];
    for (let at = 0; at < length; line++) {
      const end = this.input.indexOf(LINE_FEED, at);
      // A power cut leaves a run of zero bytes, and the next record follows it on the same line.
      const parts = this.input.toString('utf8', at, end).split(/\0+/);
      for (const part of parts) this.#take(part.trim(), line, shape, sink);
      at = end + 1;
    }
    return line;
  }

  #take(text: string, line: number, shape: Shape, sink: RecordSink): void {
    const record = text.startsWith('{') && tryParse(text);
    if (isObject(record)) {
      this.#record = record;
      sink.record(this.more(shape), line, this);
    } else if (text) sink.malformed(line);
  }

  #leaf(value: unknown, wanted: Exclude<Shape[string], Shape>): unknown {
    if (wanted === 'defer') return this.#deferred.push(value);
    if (wanted === 'if-set' && (value === false || value === null)) return undefined;
    if (typeof value !== 'string') return value;
    if (wanted === 'hash') return hashOf(value);
    return wanted === 'time' && USUAL_TIME.test(value) ? Date.parse(value) || value : value;
  }

  #pruned(value: unknown, wanted: Shape[string], depth: number): unknown {
    if (value === undefined || depth >= MAX_DEPTH) return undefined;
    if (typeof wanted !== 'object') return this.#leaf(value, wanted);
    if (Array.isArray(value)) return value.map((item) => this.#pruned(item, wanted, depth + 1));
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(wanted).map(([key, inner]) => [key, this.#pruned(value[key], inner, depth + 1)]),
    );
  }

  more(shape: Shape): Fields {
    return this.#pruned(this.#record, shape, 0) as Fields;
  }

  value(reference: unknown): unknown {
    return typeof reference === 'number' ? this.#deferred[reference - 1] : undefined;
  }

  head(reference: unknown, length: number): string {
    return JSON.stringify(this.value(reference))?.slice(0, length) ?? '';
  }

  tail(reference: unknown, length: number): string {
    return JSON.stringify(this.value(reference))?.slice(-length) ?? '';
  }
}
