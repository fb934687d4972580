import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Env } from './context.ts';

/** The folders of the PATH that hold this program, in order. */
export function foldersWith(program: string, env: Env): string[] {
  return (env.PATH ?? '').split(delimiter).filter((folder) => {
    try {
      accessSync(join(folder, program), constants.X_OK);
      return isAbsolute(folder) && statSync(join(folder, program)).isFile();
    } catch {
      return false;
    }
  });
}
