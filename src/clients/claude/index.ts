import { join } from 'node:path';
import { fields, string, tryParse } from '../../base/json.ts';
import { folderFrom } from '../../base/locations.ts';
import type { Client } from '../client.ts';

export const claude: Client = {
  name: 'claude',
  label: 'Claude Code',
  markers: ['CLAUDECODE'],
  sessionVariables: ['CLAUDE_CODE_SESSION_ID'],
  instructionFiles: ['CLAUDE.md', 'AGENTS.md', 'CLAUDE.local.md', '.claude/CLAUDE.md', '.claude/rules/'],
  find(place, finder) {
    const projects = join(folderFrom(place, 'CLAUDE_CONFIG_DIR', '.claude'), 'projects');
    finder.lookedIn.push(projects);
    finder.addFiles(projects, /(?<!^journal)\.jsonl$/, 5, /^(?:tool-results|memory)$/);
  },
  loadReader: async () => (await import('./reader.ts')).readClaude,
  headless: (replySchema) => ({
    args: [
      ...['-p', '--output-format', 'json', '--json-schema', JSON.stringify(replySchema), '--no-session-persistence'],
      ...['--tools', '', '--strict-mcp-config', '--disable-slash-commands', '--settings', '{"disableAllHooks":true}'],
    ],
    reply(stdout) {
      // With `verbose` set, the result is the last of a list.
      const { structured_output, result } = fields([tryParse(stdout)].flat().at(-1));
      return structured_output ? JSON.stringify(structured_output) : string(result);
    },
  }),
};
