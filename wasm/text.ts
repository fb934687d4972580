// AssemblyScript, compiled to dist/text.wasm. Loops over bytes that most commands run too briefly for V8 to optimise.

export { add, link, scan } from './hints';
export { sha256 } from './sha256';
export { xxh64 } from './xxh64';
