import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeCorpus } from '../../../bench/corpus/corpus.ts';
import { sandbox } from '../../support/sandbox.ts';

const OPTIONS = { mb: 0.5, now: Date.parse('2026-01-31T00:00:00Z') };

function generate(home, options) {
  makeCorpus(home, options);
  const paths = readdirSync(home, { recursive: true }).filter((path) => /\.jsonl?$/.test(path));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(home, path), 'utf8')]));
}

test('the same options give the same corpus, and another seed another', () => {
  const { root } = sandbox();
  const first = generate(join(root, 'a'), OPTIONS);
  expect(generate(join(root, 'b'), OPTIONS)).toEqual(first);
  expect(generate(join(root, 'c'), { ...OPTIONS, seed: 2 })).not.toEqual(first);
});

test('truth.json names the line of everything that was planted', () => {
  const files = generate(sandbox().home, OPTIONS);
  const { preferences, failures, decoys } = JSON.parse(files['truth.json']);
  for (const { match, occurrences } of [...preferences, ...failures, ...decoys]) {
    expect(occurrences).not.toEqual([]);
    for (const { file, line } of occurrences) expect(files[file].split('\n')[line - 1]).toMatch(new RegExp(match, 'i'));
  }
});

test('a folder that holds anything is refused', () => {
  const box = sandbox();
  box.write('notes.txt', '');
  expect(() => makeCorpus(box.home, OPTIONS)).toThrow('is not empty');
  expect(readdirSync(box.home)).toEqual(['notes.txt']);
});
