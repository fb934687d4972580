import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { PLUGIN_FOLDERS, pluginFiles } from '../../../scripts/plugins.ts';
import { ROOT } from '../../support/sandbox.ts';

test('the plugins are current; "npm run docs" writes them', async () => {
  const files = PLUGIN_FOLDERS.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, withFileTypes: true }),
  )
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  const shipped = files.map((file) => [relative(ROOT, file), readFileSync(file, 'utf8')]);
  expect(Object.fromEntries(shipped)).toEqual(await pluginFiles());
});
