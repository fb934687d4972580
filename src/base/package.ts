import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** A file that ships with reins, by its path from the package's root. */
export function packageFile(path: string): string {
  let folder = import.meta.dirname;
  while (!existsSync(join(folder, 'skills')) && folder !== dirname(folder)) folder = dirname(folder);
  return join(folder, path);
}

export const version = (): string =>
  (JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as { version: string }).version;

/** A hash of the source that was built. It changes whenever a reader or a detector does. */
export const buildId = (): string => readFileSync(packageFile('dist/build-id'), 'utf8');
