import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/sandbox.ts';

const SOURCE = join(ROOT, 'src');

/** The one ordered list of folders is the first table of the architecture. */
const FOLDERS = [
  .../## Layout\n.*?\n\n(\|.*?)\n\n/s
    .exec(readFileSync(join(ROOT, 'docs/architecture.md'), 'utf8'))[1]
    .matchAll(/^\| `(\w+)` \|/gm),
].map((row) => row[1]);

const folderOf = (path) => path.split(sep)[0];

test('the architecture lists every folder', () => {
  expect(readdirSync(SOURCE).sort()).toEqual(FOLDERS.toSorted());
});

test('a folder imports only the folders above it', () => {
  const files = readdirSync(SOURCE, { recursive: true }).filter((path) => /\.tsx?$/.test(path));
  const imports = files.flatMap((file) =>
    [...readFileSync(join(SOURCE, file), 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)].map((match) => ({
      file,
      imported: join(dirname(file), match[1]),
    })),
  );
  const rank = (path) => FOLDERS.indexOf(folderOf(path));
  expect(imports.length).toBeGreaterThan(files.length);
  expect(imports.filter(({ file, imported }) => rank(imported) > rank(file))).toEqual([]);
});
