import { readFileSync } from 'node:fs';
import { messageOf } from './errors.ts';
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

/** Whether an error is V8's refusal to run a module: for want of addresses, or of a processor with SIMD. */
export const isWasmRefusal = (error: unknown): boolean => /^WebAssembly\b/.test(messageOf(error));
