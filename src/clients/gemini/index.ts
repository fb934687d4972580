import { join } from 'node:path';
import { folderFrom } from '../../base/locations.ts';
import type { Client } from '../client.ts';

export const gemini: Client = {
  name: 'gemini',
  label: 'Gemini CLI',
  markers: ['GEMINI_CLI'],
  sessionVariables: ['GEMINI_SESSION_ID'],
  find(place, finder) {
    // The variable stands for the home folder, not for `.gemini` in it.
    const home = folderFrom(place, 'GEMINI_CLI_HOME', '');
    // Under the macOS sandbox it writes to the second.
    for (const projects of [join(home, '.gemini', 'tmp'), join(home, '.cache', '.gemini', 'tmp')]) {
      finder.lookedIn.push(projects);
      for (const project of finder.foldersIn(projects)) finder.addFiles(join(project, 'chats'), /\.jsonl?$/, 1);
    }
  },
  loadReader: async () => (await import('./reader.ts')).readGemini,
  loadPersonsWords: async () => (await import('./prompts.ts')).personsWords,
  loadHeadless: async () => (await import('./headless.ts')).headless,
  loadWiring: async () => (await import('./wiring.ts')).wiring,
  loadDialect: async () => (await import('./dialect.ts')).dialect,
};
