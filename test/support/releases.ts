import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect } from 'vitest';
import { GROUPS } from '../../src/cli/table.ts';
import { runInside } from './in-process.ts';
import { BIN, ROOT, sandbox } from './sandbox.ts';

/** Sentences that reins words afresh each time. They are not stored, and may change. */
const WORDING = ['advice', 'description', 'markdown'];

/** The home folder and project that a release left in test/fixtures/NAME. Commands run with the clock at `now`. */
export function openRelease(name, now, { wording = [], prepare = (_box) => {} } = {}) {
  const box = sandbox();
  const fixture = join(ROOT, 'test/fixtures', name);
  const bytesOf = (file) => readFileSync(join(fixture, file));
  const filledIn = (bytes, reviver?) => JSON.parse(bytes.toString().replaceAll('@ROOT@', box.root), reviver);
  const withoutWording = (key, value) => ([...WORDING, ...wording].includes(key) ? undefined : value);

  /** Writes the files that this JSON has by path, and returns them. */
  function unpack(bytes) {
    const files = filledIn(bytes);
    for (const [path, text] of Object.entries(files)) box.write(join(box.root, path), text);
    return files;
  }

  symlinkSync(BIN, join(box.bin, 'reins'));
  box.git(['remote', 'add', 'origin', 'https://example.com/shop']);
  box.git(['fetch', '-q', '--update-head-ok', join(fixture, 'shop.bundle'), 'refs/*:refs/*']);
  box.git(['reset', '-q', '--hard']);
  prepare(box);
  const files = unpack(bytesOf('records.json'));
  const proposals = files['home/.local/share/reins/proposals.jsonl'].trim().split('\n').map(JSON.parse);
  const answers = filledIn(bytesOf('answers.json'), withoutWording);

  async function ask(line, { input = '', ...given } = {}) {
    const words = typeof line === 'string' ? line.split(' ') : line;
    const stdin = Readable.from([Buffer.from(input)]);
    return JSON.parse((await runInside(box, GROUPS, words, true, { now: () => now, stdin, ...given })).stdout);
  }
  async function must(line, options?) {
    const result = await ask(line, options);
    expect(result.detail).toBeUndefined();
    return result;
  }
  /** Each command answers as it did then, and warns of no record. */
  async function expectSameAnswers() {
    for (const [line, answer] of Object.entries(answers)) {
      const result = await must(line);
      expect.soft(result, line).toMatchObject(answer);
      const aboutRecords = result.warnings.filter((warning) => !/is not running (?:the|every) guard/.test(warning));
      expect.soft(aboutRecords, line).toEqual([]);
    }
  }
  return {
    ...box,
    bytesOf,
    unpack,
    ask,
    must,
    answers,
    expectSameAnswers,
    /** The stored proposal whose text has these words. */
    proposal: (words) => proposals.findLast(({ body }) => body.includes(words)),
    notes: async () => (await must('memory list')).notes.map(({ body }) => body),
    waiting: async () => (await must('review list')).proposals.map(({ body }) => body),
  };
}
