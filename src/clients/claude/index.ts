import { join } from 'node:path';
import { folderFrom } from '../../base/locations.ts';
import type { Client } from '../client.ts';

export const claude: Client = {
  name: 'claude',
  label: 'Claude Code',
  markers: ['CLAUDECODE'],
  sessionVariables: ['CLAUDE_CODE_SESSION_ID'],
  find(place, finder) {
    const projects = join(folderFrom(place, 'CLAUDE_CONFIG_DIR', '.claude'), 'projects');
    finder.lookedIn.push(projects);
    finder.addFiles(projects, /(?<!^journal)\.jsonl$/, 5, /^(?:tool-results|memory)$/);
  },
  loadReader: async () => (await import('./reader.ts')).readClaude,
  loadHeadless: async () => (await import('./headless.ts')).headless,
  loadWiring: async () => (await import('./wiring.ts')).wiring,
  loadDialect: async () => (await import('./dialect.ts')).dialect,
};
