import { join, resolve } from 'node:path';
import { fields, string, tryParse } from '../../base/json.ts';
import { xdgDataHome } from '../../base/locations.ts';
import type { Client } from '../client.ts';
import { findInDatabase, findInTree } from './stores.ts';

/** An agent of our own, because a user's settings for a built-in one would override a general denial. */
const NO_TOOLS = { agent: { reins: { mode: 'primary', permission: { '*': 'deny' } } }, share: 'disabled' };

export const opencode: Client = {
  name: 'opencode',
  label: 'OpenCode',
  markers: ['OPENCODE'],
  sessionVariables: [],
  instructionFiles: ['AGENTS.md', 'CLAUDE.md'],
  find(place, finder) {
    const folder = join(xdgDataHome(place), 'opencode');
    const named = place.env.OPENCODE_DB;
    const names = finder.list(folder).flatMap(({ name }) => (/^opencode(?:-[\w.-]+)?\.db$/.test(name) ? name : []));
    finder.lookedIn.push(folder);
    for (const file of new Set(
      [...names, ...(named && named !== ':memory:' ? [named] : [])].map((name) => resolve(folder, name)),
    )) {
      finder.attempt(file, () => findInDatabase(file, finder));
    }
    findInTree(join(folder, 'storage'), finder);
  },
  loadReader: async () => (await import('./reader.ts')).readOpenCode,
  headless: () => ({
    args: ['run', '--format', 'json', '--agent', 'reins', '--title', 'reins'],
    files: { 'opencode.json': JSON.stringify(NO_TOOLS) },
    env: { OPENCODE_DISABLE_PROJECT_CONFIG: undefined },
    reply(stdout) {
      const parts = stdout.split('\n').map((line) => fields(fields(tryParse(line)).part));
      return string(parts.findLast(({ type }) => type === 'text')?.text);
    },
  }),
};
