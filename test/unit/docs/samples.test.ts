import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replay } from '../../support/samples.ts';
import { ROOT } from '../../support/sandbox.ts';

// After a change that you meant, "npm run docs:samples" rewrites the pages. Read their diff.

const read = (page) => readFileSync(join(ROOT, page), 'utf8');

const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map((path) => `docs/${path}`)];

for (const page of PAGES.filter((path) => path.endsWith('.md') && read(path).includes('```console')))
  test(`${page} shows what the program prints`, async () => {
    await expect(await replay(read(page))).toMatchFileSnapshot(join(ROOT, page));
  });
