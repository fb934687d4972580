import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Command, cleanEnv, REINS, race, runOnce, show } from './measure.ts';

/** Two years of weekly debriefs that each add ten concepts. */
const CONCEPTS = 1000;
const MOST_TIMES_NODE = 15;
const DAY_MS = 86_400_000;
const OUTCOMES = ['pass', 'pass', 'fail', 'pass', 'changed', 'pass', 'fail'];
const COMMANDS: [name: string, ...options: string[]][] = [
  ['start'],
  ['add', '--name', 'Cart rounding', '--description', 'The total is rounded once, after the lines are summed.'],
  ['sample'],
  ['record', '--concept', 'Concept 6', '--outcome', 'pass', '--question', 'Who is told when a job is dropped?'],
  ['close'],
];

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
  const concepts = JSON.stringify(ledgerOf(Date.now()), null, 2);
  const statePath = join(dirname(ledger), 'debrief.json');
  const state = readFileSync(statePath);
  // Picks and answers hold once they are made, so each round goes back to a debrief that has none.
  function prepare(): void {
    writeFileSync(ledger, concepts);
    writeFileSync(statePath, state);
  }
  const { covered, total } = JSON.parse(runOnce({ ...own('sample'), prepare }).stdout);
  if (covered !== 4 || total !== CONCEPTS) throw new Error(`own sample covered ${covered} of ${total}`);

  const node: Command = { ...place, words: [process.execPath, '-e', '0'] };
  console.log(`\nown at ${CONCEPTS} concepts, in ${(concepts.length / 1e6).toFixed(1)} MB`);
  for (const words of COMMANDS) {
    const times = race({ node, command: { ...own(...words), prepare } }, rounds);
    show(words[0], times.command / times.node, '× node -e 0', MOST_TIMES_NODE);
  }
}
