import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Env } from './context.ts';

const ENDINGS = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The folders of the PATH that hold this program, in order. */
export const foldersWith = (program: string, env: Env): string[] =>
  (env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && ENDINGS.some((ending) => isProgram(join(folder, program + ending))));
