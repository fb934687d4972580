import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandReference } from '../../../src/cli/help.ts';
import { GROUPS } from '../../../src/cli/table.ts';
import { ROOT } from '../../support/sandbox.ts';

test('docs/commands.md is as "npm run docs" would write it', () => {
  expect(readFileSync(join(ROOT, 'docs/commands.md'), 'utf8')).toBe(commandReference(GROUPS));
});
