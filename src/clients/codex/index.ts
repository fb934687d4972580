import { join } from 'node:path';
import { folderFrom } from '../../base/locations.ts';
import type { Client } from '../client.ts';

const SWITCHED_OFF = [
  'shell_tool',
  'multi_agent',
  'apps',
  'plugins',
  'hooks',
  'computer_use',
  'browser_use',
  'image_generation',
  'view_image',
];

export const codex: Client = {
  name: 'codex',
  label: 'Codex',
  markers: ['CODEX_CI', 'CODEX_SANDBOX'],
  sessionVariables: ['CODEX_THREAD_ID', 'CODEX_SESSION_ID'],
  instructionFiles: ['AGENTS.md', 'AGENTS.override.md'],
  find(place, finder) {
    for (const name of ['sessions', 'archived_sessions']) {
      const folder = join(folderFrom(place, 'CODEX_HOME', '.codex'), name);
      finder.lookedIn.push(folder);
      finder.addFiles(folder, /\.jsonl(?:\.zst)?$/, 4);
    }
  },
  loadReader: async () => (await import('./reader.ts')).readCodex,
  headless: (replySchema) => ({
    args: [
      ...[
        'exec',
        '--ephemeral',
        '--skip-git-repo-check',
        '--sandbox',
        'read-only',
        '--ignore-rules',
        '--color',
        'never',
      ],
      ...['-c', 'approval_policy="never"', '-c', 'web_search="disabled"'],
      ...SWITCHED_OFF.flatMap((feature) => ['-c', `features.${feature}=false`]),
      ...['--output-schema', 'schema.json', '-'],
    ],
    files: { 'schema.json': JSON.stringify(replySchema) },
    reply: (stdout) => stdout,
  }),
};
