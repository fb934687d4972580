import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { Script } from 'node:vm';

// The build makes one CommonJS file each of hook.ts and refresh.ts, and saves V8's bytecode beside it. Under any other
// Node there is no such file, and the source is compiled as usual.

export const bytecodeOf = (file: string): string => `${file}.${process.versions.v8}-${process.arch}.bin`;

export const scriptOf = (file: string, cachedData?: Buffer): Script =>
  new Script(`(function (module, require, __filename, __dirname) {${readFileSync(file, 'utf8')}\n})`, {
    filename: file,
    cachedData,
  });

/** What the file exports. */
export function loadQuick<Exports>(file: string): Exports {
  const loaded = { exports: {} };
  const bytecode = existsSync(bytecodeOf(file)) ? readFileSync(bytecodeOf(file)) : undefined;
  scriptOf(file, bytecode).runInThisContext()(loaded, createRequire(file), file, dirname(file));
  return loaded.exports as Exports;
}
