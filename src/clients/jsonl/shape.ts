/**
 * The keys of a record that a reader wants, and how:
 * - `true` keeps a value whole, and `'if-set'` does unless it is false or null;
 * - `'defer'` leaves it unparsed, for `Deferred` to fetch if it turns out to matter;
 * - `'time'` gives a date of the usual form in milliseconds since 1970, and anything else whole;
 * - `'hash'` gives a number in place of a string that will only be compared;
 * - a nested shape applies to an object, or to each item of an array.
 */
export interface Shape {
  readonly [key: string]: true | 'if-set' | 'defer' | 'time' | 'hash' | Shape;
}

const ACTIONS = { true: -1, defer: -2, 'if-set': -3, time: -4, hash: -5 };
const KEY_LENGTHS = 64;
const ENTRY_HEAD = 12;

/**
 * Lays shapes out for wasm/prune.ts. A shape is a 16-bit address for each length of key, leading to a chain of
 * entries: the next entry, the key's number from 1, the action or nested shape, and the quoted key.
 */
export class ShapeTables {
  readonly #addresses = new Map<Shape, number>();
  readonly #end: number;
  #free: number;

  constructor(start: number, end: number) {
    this.#free = start;
    this.#end = end;
  }

  addressOf(shape: Shape, memory: Buffer): number {
    return this.#addresses.get(shape) ?? this.#write(shape, memory);
  }

  #take(bytes: number): number {
    this.#free += bytes;
    if (this.#free > this.#end) throw new Error('The shapes no longer fit their part of the memory');
    return this.#free - bytes;
  }

  #write(shape: Shape, memory: Buffer): number {
    const table = this.#take(KEY_LENGTHS * 2);
    this.#addresses.set(shape, table);
    Object.entries(shape).forEach(([key, wanted], index) => {
      const quoted = JSON.stringify(key);
      const entry = this.#take(ENTRY_HEAD + quoted.length);
      const chain = table + quoted.length * 2;
      memory.writeInt32LE(memory.readUInt16LE(chain), entry);
      memory.writeUInt16LE(entry, chain);
      memory.writeInt32LE(index + 1, entry + 4);
      memory.writeInt32LE(
        typeof wanted === 'object' ? this.addressOf(wanted, memory) : ACTIONS[`${wanted}`],
        entry + 8,
      );
      memory.write(quoted, entry + ENTRY_HEAD);
    });
    return table;
  }
}
