import { join } from 'node:path';
import { folderFrom } from '../../base/locations.ts';
import type { Client } from '../client.ts';

export const copilot: Client = {
  name: 'copilot',
  label: 'Copilot CLI',
  markers: ['COPILOT_CLI'],
  sessionVariables: ['COPILOT_AGENT_SESSION_ID'],
  find(place, finder) {
    const sessions = join(folderFrom(place, 'COPILOT_HOME', '.copilot'), 'session-state');
    finder.lookedIn.push(sessions);
    finder.addFiles(sessions, /\.jsonl$/, 0);
    for (const session of finder.foldersIn(sessions)) finder.addFiles(session, /^events\.jsonl$/, 0);
  },
  loadReader: async () => (await import('./reader.ts')).readCopilot,
  loadHeadless: async () => (await import('./headless.ts')).headless,
  loadWiring: async () => (await import('./wiring.ts')).wiring,
  loadDialect: async () => (await import('./dialect.ts')).dialect,
};
