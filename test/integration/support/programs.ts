import { join } from 'node:path';
import { foldersWith } from '../../../src/base/programs.ts';

/** Where a program is on the PATH of the tests. A sandbox has a PATH of its own. */
export function programPath(name: string): string {
  const [folder] = foldersWith(name, process.env);
  if (!folder) throw new Error(`These tests need ${name} on the PATH. .ci/run installs it.`);
  return join(folder, name);
}
