import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { nearClaim, sameClaim } from '../src/language/claims/compare.ts';
import { makeCorpus } from './corpus/corpus.ts';
import { DECOYS, FAILURES, PREFERENCES } from './corpus/planted.ts';
import { scorePlanted } from './corpus/score.ts';
import { type Command, cleanEnv, REINS, race, runOnce, show } from './measure.ts';

const fixture = <T>(name: string): T[] =>
  readFileSync(resolve(import.meta.dirname, '../test/fixtures', name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as T);

function scorePairs(): void {
  const pairs = fixture<{ a: string; b: string; same: boolean }>('paraphrases.jsonl');
  for (const [name, same] of [
    ['Rewordings', true],
    ['Opposite or different pairs', false],
  ] as const) {
    const some = pairs.filter((pair) => pair.same === same);
    const count = (alike: typeof sameClaim): number => some.filter(({ a, b }) => alike(a, b)).length;
    console.log(
      `  ${name}: ${count(sameClaim)} of ${some.length} merged, ${count(nearClaim)} kept away by a rejection`,
    );
  }
}

function benchCorpus(scratch: string, mb: number, rounds: number): void {
  const home = join(scratch, `${mb}`);
  makeCorpus(home, { mb });
  const node = (...args: string[]): Command => ({
    words: [process.execPath, ...args],
    cwd: scratch,
    env: cleanEnv(home),
  });
  const dream = node(REINS, 'dream', '--all-projects');
  const queue = (): { id: string; kind: string; body: string }[] => {
    runOnce(dream);
    return JSON.parse(runOnce(node(REINS, 'review', 'list', '--all-projects', '--json')).stdout).proposals;
  };
  const proposals = queue();
  const { preferences, failures, decoys, others } = scorePlanted(
    home,
    proposals.filter(({ kind }) => kind !== 'guard'),
  );
  console.log(`Dream, ${mb} MB generated`);
  console.log(
    `  ${preferences} of ${PREFERENCES.length} preferences, ${failures} of ${FAILURES.length} failures, ` +
      `${decoys} of ${DECOYS.length} decoys, ${others} duplicates or others`,
  );
  const ms = race({ dream, node: node('-e', '0') }, rounds * 3);
  show('dream, indexed', ms.dream / ms.node, '× node -e 0', 15);
  runOnce(node(REINS, 'review', 'reject', ...proposals.map(({ id }) => id), '--yes'));
  show('Queue after rejecting all and dreaming again', queue().length, 'proposals', 0);
  const propose = node(REINS, 'guard', 'propose', '--deny-command', 'npm test', '--global', '--reason', 'Use pnpm.');
  console.log(`  A backtest over every session: ${Math.round(race({ propose }, 3).propose)} ms`);
}

export function benchMemory(scratch: string, rounds: number): void {
  console.log('Rewordings, on model-written, model-labelled pairs');
  scorePairs();
  for (const mb of [100, 1000]) benchCorpus(scratch, mb, rounds);
}
