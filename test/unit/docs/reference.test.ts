import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { GROUPS } from '../../../src/cli/table.ts';
import { coreRows, DEFAULT_LAYOUT } from '../../../src/config/ownership.ts';
import { ROOT } from '../../support/sandbox.ts';

const read = (page) => readFileSync(join(ROOT, 'docs/reference', page), 'utf8');

/** These answer a client in its own protocol. */
const WITHOUT_JSON = ['hook', 'mcp'];

test('json.md names every command', () => {
  const page = read('json.md');
  const names = GROUPS.flatMap(({ operations }) => operations.map(({ name }) => name.replace(/^ponder /, '')));
  const isNamed = (name) => page.includes(`\`${name}\``) || page.includes(`\`reins ${name} `);
  expect(names.filter((name) => !isNamed(name) && !WITHOUT_JSON.includes(name))).toEqual([]);
});

test('formats.md names every record that has a version', () => {
  const page = read('formats.md');
  const lastName = (path) => path.split('/').findLast((part) => !part.includes('*'));
  const paths = coreRows(DEFAULT_LAYOUT).flatMap(({ path, format }) => (format ? path : []));
  expect(paths.filter((path) => !page.includes(lastName(path)))).toEqual([]);
});
