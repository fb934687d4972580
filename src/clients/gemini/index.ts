import { join } from 'node:path';
import { fields, string, tryParse } from '../../base/json.ts';
import { folderFrom } from '../../base/locations.ts';
import type { Client } from '../client.ts';

const DENY_ALL = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n';

export const gemini: Client = {
  name: 'gemini',
  label: 'Gemini CLI',
  markers: ['GEMINI_CLI'],
  sessionVariables: ['GEMINI_SESSION_ID'],
  instructionFiles: ['GEMINI.md'],
  find(place, finder) {
    // The variable stands for the home folder, not for `.gemini` in it.
    const projects = join(folderFrom(place, 'GEMINI_CLI_HOME', ''), '.gemini', 'tmp');
    finder.lookedIn.push(projects);
    for (const project of finder.foldersIn(projects)) finder.addFiles(join(project, 'chats'), /\.jsonl?$/, 1);
  },
  loadReader: async () => (await import('./reader.ts')).readGemini,
  headless: () => ({
    args: [
      ...['--output-format', 'json', '--skip-trust', '--approval-mode', 'default', '--policy', 'deny.toml'],
      ...['--extensions', 'none', '--allowed-mcp-server-names', 'none', '--prompt', 'Reply as asked above.'],
    ],
    files: { 'deny.toml': DENY_ALL },
    reply: (stdout) => string(fields(tryParse(stdout.slice(stdout.indexOf('{')))).response),
  }),
};
