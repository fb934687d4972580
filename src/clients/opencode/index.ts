import { join, resolve } from 'node:path';
import { xdgDataHome } from '../../base/locations.ts';
import type { Client } from '../client.ts';
import { findInDatabase, findInTree } from './stores.ts';

export const opencode: Client = {
  name: 'opencode',
  label: 'OpenCode',
  markers: ['OPENCODE'],
  sessionVariables: ['OPENCODE_SESSION_ID'],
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
  loadPersonsWords: async () => (await import('./prompts.ts')).personsWords,
  loadHeadless: async () => (await import('./headless.ts')).headless,
  loadWiring: async () => (await import('./wiring.ts')).wiring,
  loadDialect: async () => (await import('./dialect.ts')).dialect,
};
