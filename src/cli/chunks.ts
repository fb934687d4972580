import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';

// The program is built as small CommonJS chunks, each with its compiled bytecode beside it. Loading them here takes
// a third of the time that Node's own loaders do. V8 refuses bytecode from another version, and compiles the source.

interface Module {
  exports: object;
}

type Require = (name: string) => unknown;

/** The build compiles each chunk through this too, because bytecode fits only the very text that it came from. */
export const compileChunk = (filename: string, cachedData?: Buffer): Script =>
  new Script(`(function (exports, require, module, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`, {
    filename,
    cachedData,
  });

export const bytecodePath = (filename: string): string => `${filename}.bin`;

function bytecodeOf(filename: string): Buffer | undefined {
  try {
    return readFileSync(bytecodePath(filename));
  } catch {
    return undefined;
  }
}

/** A `require` for the chunks in a folder, which name each other as `./NAME.js`. Any other name is built into Node. */
export function chunksIn(folder: string): Require {
  const loaded = new Map<string, Module>();
  return function require(name) {
    if (!name.startsWith('./')) return process.getBuiltinModule(name);
    let module = loaded.get(name);
    if (module) return module.exports;
    module = { exports: {} };
    loaded.set(name, module);
    const filename = folder + name.slice(1);
    compileChunk(filename, bytecodeOf(filename)).runInThisContext()(module.exports, require, module, filename, folder);
    // The exports are getters, and a call through one costs twice. The build makes sure that their values never change.
    module.exports = { ...module.exports };
    return module.exports;
  };
}
