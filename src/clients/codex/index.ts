import { join } from 'node:path';
import { folderFrom } from '../../base/locations.ts';
import type { Client } from '../client.ts';

export const codex: Client = {
  name: 'codex',
  label: 'Codex',
  markers: ['CODEX_CI', 'CODEX_SANDBOX'],
  sessionVariables: ['CODEX_THREAD_ID', 'CODEX_SESSION_ID'],
  find(place, finder) {
    for (const name of ['sessions', 'archived_sessions']) {
      const folder = join(folderFrom(place, 'CODEX_HOME', '.codex'), name);
      finder.lookedIn.push(folder);
      finder.addFiles(folder, /\.jsonl(?:\.zst)?$/, 4);
    }
  },
  loadReader: async () => (await import('./reader.ts')).readCodex,
  loadPersonsWords: async () => (await import('./prompts.ts')).personsWords,
  loadHeadless: async () => (await import('./headless.ts')).headless,
  loadWiring: async () => (await import('./wiring.ts')).wiring,
  loadDialect: async () => (await import('./dialect.ts')).dialect,
};
