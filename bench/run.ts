// npm run bench -- [NAME…] [--rounds 7] [--home FOLDER]
// npm run bench -- labelled --labels FOLDER --histories FOLDER [--only NAME,…] [--rows NAME,…] [--cases]
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { benchGuard } from './guard.ts';
import { benchHistory } from './history.ts';
import { benchInbox } from './inbox.ts';
import { benchLabelled } from './labelled/index.ts';
import { benchMemory } from './memory.ts';
import { benchOwn } from './own.ts';
import { benchPonder } from './ponder.ts';
import { benchSetup } from './setup.ts';
import { benchTasks } from './tasks.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '7' },
    home: { type: 'string' },
    labels: { type: 'string' },
    histories: { type: 'string' },
    only: { type: 'string' },
    rows: { type: 'string' },
    cases: { type: 'boolean' },
  },
});
const rounds = Number(values.rounds);

function labelled(scratch: string): Promise<void> | undefined {
  const { labels, histories, only, rows, cases } = values;
  if (labels && histories) {
    const folders = { labels: resolve(labels), histories: resolve(histories), scratch };
    return benchLabelled(folders, { only: only?.split(','), rows: rows?.split(','), cases });
  }
  console.log('Accuracy on real history was not measured: it needs --labels and --histories.');
  return undefined;
}

const BENCHMARKS: Record<string, (scratch: string) => void | Promise<void>> = {
  labelled,
  history: (scratch) => benchHistory(scratch, rounds, values.home && resolve(values.home)),
  memory: (scratch) => benchMemory(scratch, rounds),
  guard: (scratch) => benchGuard(scratch, rounds),
  inbox: (scratch) => benchInbox(scratch, rounds),
  ponder: (scratch) => benchPonder(scratch, rounds),
  own: (scratch) => benchOwn(scratch, rounds),
  tasks: (scratch) => benchTasks(scratch, rounds),
  setup: (scratch) => benchSetup(scratch, rounds),
};

console.log(`Node ${process.version}, ${availableParallelism()} × ${cpus()[0]?.model}; medians of ${rounds} rounds`);
for (const name of positionals.length ? positionals : Object.keys(BENCHMARKS)) {
  const benchmark = BENCHMARKS[name];
  if (!benchmark)
    throw new Error(`There is no benchmark "${name}". Choose from: ${Object.keys(BENCHMARKS).join(', ')}`);
  const scratch = mkdtempSync(join(tmpdir(), 'reins-bench-'));
  try {
    await benchmark(scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
