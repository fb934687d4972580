import type { Fields } from '../../base/json.ts';
import type { Shape } from './shape.ts';

// The tags that wasm/tape.ts writes. Objects and arrays run to an END; any other value has two more words.
const END = 0;
const OBJECT = 1;
const ARRAY = 2;
const STRING = 3;
const DEFERRED = 5;
const TIME = 6;
const HASH = 7;

const DAY_MS = 86_400_000;

/** Reads the members of one object from the tape. */
export type Builder = (tape: Tape) => Fields;

/** Turns what the scanner wrote into values. A plain string is a slice of `text`, and keeps all of it alive. */
export class Tape {
  words: Int32Array = new Int32Array(0);
  at = 0;
  text = '';
  /** The bounds, in the input, of the last value that was deferred. */
  deferredStart = 0;
  deferredEnd = 0;

  /** Null for what is not an object, or has a value that is not JSON: the scanner checks only structure. */
  record(at: number, text: string, build: Builder): Fields | null {
    if (this.words[at] !== OBJECT) return null;
    this.at = at + 1;
    this.text = text;
    try {
      return build(this);
    } catch (error) {
      if (error instanceof SyntaxError) return null;
      throw error;
    }
  }

  leaf(): unknown {
    const { words, at } = this;
    const tag = words[at];
    const first = words[at + 1] as number;
    const second = words[at + 2] as number;
    this.at = at + 3;
    if (tag === STRING) return this.text.slice(first, second);
    if (tag === TIME) return first * DAY_MS + second;
    if (tag === HASH) return first * 2 ** 30 + second;
    if (tag !== DEFERRED) return JSON.parse(this.text.slice(first, second));
    this.deferredStart = first;
    this.deferredEnd = second;
    return first;
  }

  nested(build: Builder): unknown {
    const tag = this.words[this.at];
    if (tag !== OBJECT && tag !== ARRAY) return this.leaf();
    this.at++;
    if (tag === OBJECT) return build(this);
    const items: unknown[] = [];
    while (this.words[this.at] !== END) items.push(this.nested(build));
    this.at++;
    return items;
  }
}

const builders = new Map<Shape, Builder>();

/**
 * Generates the code for one shape, from the shape alone. Every object that it builds has all the keys, in one order,
 * which V8 makes and reads several times faster than objects of many layouts.
 */
export function builderOf(shape: Shape): Builder {
  const known = builders.get(shape);
  if (known) return known;
  const entries = Object.entries(shape);
  const inner = entries.map(([, wanted]) => (typeof wanted === 'object' ? builderOf(wanted) : null));
  const cases = inner.map(
    (build, index) => `case ${index + 1}: v${index} = tape.${build ? `nested(inner[${index}])` : 'leaf()'}; break;`,
  );
  const source = `return (tape) => {
    ${entries.map((_, index) => `let v${index};`).join('')}
    for (;;) switch (tape.words[tape.at++]) {
      ${cases.join('\n')}
      default: return { ${entries.map(([key], index) => `${JSON.stringify(key)}: v${index}`).join()} };
    }
  };`;
  const builder = new Function('inner', source)(inner) as Builder;
  builders.set(shape, builder);
  return builder;
}
