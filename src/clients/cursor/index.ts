import { join } from 'node:path';
import { folderFrom } from '../../base/locations.ts';
import type { Client } from '../client.ts';

export const cursor: Client = {
  name: 'cursor',
  label: 'Cursor',
  markers: ['CURSOR_AGENT'],
  sessionVariables: ['CURSOR_CONVERSATION_ID'],
  find(place, finder) {
    const projects = join(folderFrom(place, 'CURSOR_DATA_DIR', '.cursor'), 'projects');
    finder.lookedIn.push(projects);
    for (const project of finder.foldersIn(projects))
      finder.addFiles(join(project, 'agent-transcripts'), /\.(?:jsonl|txt)$/, 2);
  },
  loadReader: async () => (await import('./reader.ts')).readCursor,
  loadWiring: async () => (await import('./wiring.ts')).wiring,
  loadDialect: async () => (await import('./dialect.ts')).dialect,
};
