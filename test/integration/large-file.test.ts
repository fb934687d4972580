import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeCorpus } from '../../bench/corpus/corpus.ts';
import { quotesOf } from '../support/history.ts';
import { sandbox } from '../support/sandbox.ts';
import { claudeSession, jsonl } from '../support/transcripts.ts';

const MIB = 1024 * 1024;
const SIZE = 600e6;
const MEMORY_LIMIT = 250 * MIB;
const HOMEWORK = ['homework', '--all-projects', '--days', '36500', '--dry-run'];
const CORRECTION = 'No, I told you to use pnpm.';

/** Runs homework, and has the process note its own peak memory as it exits. */
function measuredHomework(box) {
  const note = join(box.root, 'peak');
  const hook = box.write(
    'peak.cjs',
    `process.on('exit', () => require('node:fs').writeFileSync(${JSON.stringify(note)}, String(process.resourceUsage().maxRSS)));`,
  );
  const result = box.json(HOMEWORK, { env: { NODE_OPTIONS: `--require ${JSON.stringify(hook)}` } });
  return { result, peak: Number(readFileSync(note, 'utf8')) * 1024 };
}

const opening = () => claudeSession({ id: 'large' }).user('Install it.').say('Installed with npm.');
const ending = () => claudeSession({ id: 'large' }).user(CORRECTION).text();

test('a 600 MB file is read to its last line in bounded memory', () => {
  const box = sandbox();
  const file = opening().save(box);
  const output = 'const total = cart.items.reduce((sum, item) => sum + item.price, 0); // "합계"\n'.repeat(100);
  let lines = 2;
  while (statSync(file).size < SIZE) {
    const batch = claudeSession({ id: 'large' });
    for (let call = 0; call < 200; call++) batch.bash('cat src/cart.js', output).say('Read it.');
    appendFileSync(file, jsonl(batch.records));
    lines += batch.records.length;
  }
  appendFileSync(file, ending());

  const { result, peak } = measuredHomework(box);

  expect(result.findings.flatMap(({ evidence }) => evidence)).toContainEqual(
    expect.objectContaining({ quote: CORRECTION, line: lines + 1 }),
  );
  expect(result.skipped).toEqual([]);
  expect(peak).toBeLessThan(MEMORY_LIMIT);
});

test('a single line of 600 MB is skipped in bounded memory', () => {
  const box = sandbox();
  const file = opening().save(box);
  const filler = Buffer.alloc(8 * MIB, 'x');
  appendFileSync(file, '{"type":"user","message":{"content":"');
  while (statSync(file).size < SIZE) appendFileSync(file, filler);
  appendFileSync(file, `"}}\n${ending()}`);

  const { result, peak } = measuredHomework(box);

  expect(quotesOf(result, 'correction', 'person')).toEqual([CORRECTION]);
  expect(result.skipped).toMatchObject([{ file, line: 3, reason: 'too-long', count: 1 }]);
  expect(peak).toBeLessThan(MEMORY_LIMIT);
});

test('a history large enough for several threads loses no session and no planted correction', () => {
  const box = sandbox();
  const { files } = makeCorpus(box.home, { mb: 120 });
  const { preferences } = JSON.parse(readFileSync(join(box.home, 'truth.json'), 'utf8'));
  const planted = preferences.find(({ id }) => id === 'correction');

  const { findings, skipped } = box.json(HOMEWORK);

  const found = findings.flatMap(({ evidence }) => evidence).filter(({ quote }) => quote === planted.say[0]);
  expect(found.map(({ file, line }) => `${file}:${line}`).sort()).toEqual(
    planted.occurrences.map(({ file, line }) => `${join(box.home, file)}:${line}`).sort(),
  );
  expect(skipped).toEqual([]);
  expect(box.json(['sessions', '--all-projects']).sessions).toHaveLength(files);
});
