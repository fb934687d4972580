import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Context } from '../base/context.ts';
import { STORE } from './vocabulary.ts';

function hasStore({ cwd, home }: Context): boolean {
  for (let folder = cwd; ; folder = dirname(folder)) {
    if (existsSync(join(folder, STORE))) return true;
    if (folder === dirname(folder)) return existsSync(join(home, STORE));
  }
}

/** Every session of every agent starts with this, so the engine is loaded only where there is a store. */
export async function reminder(context: Context): Promise<string> {
  try {
    return hasStore(context) ? (await import('./open-audits.ts')).describeOpenAudits(context) : '';
  } catch {
    return ''; // "ponder doctor" names the damage. It must not stop a session from starting.
  }
}
