import { execFileSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Command, cleanEnv, REINS, race, runOnce, show } from './measure.ts';

const CONCEPTS = 10_000;
const MOST_TIMES_NODE = 5;
const DAY_MS = 86_400_000;
const OUTCOMES = ['pass', 'pass', 'fail', 'pass', 'changed', 'pass', 'fail'];

/** Concepts with none to six events each, three on average, spread over two years. */
function ledgerOf(now: number): object {
  const question = (concept: number, turn: number): string =>
    `A worker restarts between tries ${turn} and ${turn + 1} of job ${concept}. When does the next one go out?`;
  const event = (concept: number, turn: number): object => {
    const outcome = OUTCOMES[(concept * 3 + turn * turn) % OUTCOMES.length];
    const days = 730 - ((concept * 37) % 360) - turn * 60;
    return {
      debriefId: `00000000-0000-4000-8000-${String(days).padStart(12, '0')}`,
      timestamp: `${new Date(now - days * DAY_MS).toISOString().slice(0, 19)}Z`,
      commit: days.toString(16).padStart(40, 'a'),
      outcome,
      ...(outcome !== 'changed' && { question: question(concept, turn) }),
      ...(outcome !== 'changed' && turn > 0 && { transformedFrom: question(concept, turn - 1) }),
    };
  };
  const entries = Array.from({ length: CONCEPTS }, (_, concept) => [
    `concept-${concept}`,
    {
      name: `Concept ${concept}`,
      description: `A failed job of kind ${concept} is queued again with a doubling delay, and dropped after six tries.`,
      events: Array.from({ length: concept % 7 }, (_, turn) => event(concept, turn)),
    },
  ]);
  return Object.fromEntries(entries);
}

export function benchOwn(scratch: string, rounds: number): void {
  const place = { cwd: join(scratch, 'project'), env: cleanEnv(scratch) };
  execFileSync('git', ['init', '-q', place.cwd], { env: place.env });
  const own = (...words: string[]): Command => ({
    ...place,
    words: [process.execPath, REINS, 'own', ...words, '--json'],
  });

  const { ledger } = JSON.parse(runOnce(own('start')).stdout) as { ledger: string };
  writeFileSync(ledger, JSON.stringify(ledgerOf(Date.now()), null, 2));
  // Picks hold once they are made, so each round goes back to a debrief that has made none.
  const state = join(dirname(ledger), 'debrief.json');
  const unsampled = readFileSync(state);
  const sample = { ...own('sample'), prepare: () => writeFileSync(state, unsampled) };
  const { covered, total } = JSON.parse(runOnce(sample).stdout) as { covered: number; total: number };
  if (covered !== 4 || total !== CONCEPTS) throw new Error(`own sample covered ${covered} of ${total}`);

  const times = race({ node: { ...place, words: [process.execPath, '-e', '0'] }, sample }, rounds);
  console.log(`own: ${CONCEPTS} concepts in ${(statSync(ledger).size / 1e6).toFixed(1)} MB`);
  show('node -e 0', times.node, 'ms');
  show('own sample', times.sample, 'ms');
  show('own sample, against node -e 0', times.sample / times.node, 'times', MOST_TIMES_NODE);
}
