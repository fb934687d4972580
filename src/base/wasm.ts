import { readFileSync } from 'node:fs';
import { messageOf } from './errors.ts';
import { readOptional } from './files.ts';
import { packageFile } from './package.ts';

/** A module's memory grows by pages. */
export const PAGE = 65_536;

interface WithMemory {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
}

type Wasm<Functions> = Functions & WithMemory;

// Node's types leave WebAssembly to the DOM library, which a command-line program should not load.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: object };
};

const modules = new Map<string, object>();

/** A new instance of one of the modules in wasm/. */
export function instantiate<Functions>(name: string): Wasm<Functions> {
  const module = modules.get(name) ?? new WebAssembly.Module(readFileSync(packageFile(`dist/${name}.wasm`)));
  modules.set(name, module);
  return new WebAssembly.Instance(module).exports as Wasm<Functions>;
}

/** See wasm/text.ts. A `length` is of the first bytes of the first page, which is called the window. */
interface TextFunctions {
  add(length: number, separator: number, bit: number): void;
  link(): void;
  scan(length: number): number;
  sha256(length: number): void;
  xxh64(length: number, seed: bigint): bigint;
}

type TextModule = Wasm<TextFunctions>;

/** The characters that are sure to fit the window as UTF-8. */
export const WINDOW_CHARACTERS = Math.floor(PAGE / 3);

/** A view that lasts until the memory grows. */
export const windowOf = ({ memory }: WithMemory): Buffer => Buffer.from(memory.buffer, 0, PAGE);

/** Each instance reserves 10 GB of addresses. Under `ulimit -v`, what there is must be left for reading history. */
const isCramped = (): boolean => /^Max address space +\d/m.test(readOptional('/proc/self/limits') ?? '');

/** Whether an error is V8's refusal to run a module: for want of addresses, or of a processor with SIMD. */
export const isWasmRefusal = (error: unknown): boolean => /^WebAssembly\b/.test(messageOf(error));

let isUsable: boolean | undefined;

/** Null where it cannot or should not run. Whatever uses it has another way. */
export function textModule(): TextModule | null {
  if (typeof WebAssembly === 'undefined') return null;
  isUsable ??= !isCramped();
  try {
    return isUsable ? instantiate('text') : null;
  } catch (error) {
    if (!isWasmRefusal(error)) throw error;
    isUsable = false;
    return null;
  }
}

let hashing: { module: TextModule; window: Buffer } | null | undefined;

/** The one instance that all hashing shares. */
export function hasher(): NonNullable<typeof hashing> | null {
  if (hashing !== undefined) return hashing;
  const module = textModule();
  hashing = module && { module, window: windowOf(module) };
  return hashing;
}
