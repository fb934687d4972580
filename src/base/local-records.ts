import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomic } from './files.ts';
import { dataHome, type Place } from './locations.ts';

/** The path of a private record that is true only of this machine. */
export const localRecord = (place: Place, name: string): string => join(dataHome(place), 'local', name);

/** Even a command that only reports writes these, and the folder of private records may be in a repository. */
export function ignoreLocalRecords(place: Place): void {
  const path = localRecord(place, '.gitignore');
  if (!existsSync(path)) writeAtomic(path, '*\n');
}
