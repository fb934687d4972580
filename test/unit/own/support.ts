import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { ownOperations } from '../../../src/own/index.ts';
import { runInside } from '../../support/in-process.ts';
import { sandbox } from '../../support/sandbox.ts';

export const DAY = 86_400_000;
export const NOW = Date.parse('2030-06-01T12:00:00Z');
export const SEEDED = { seed: 5, numRuns: 300 };

export const daysAgo = (days) => new Date(NOW - days * DAY).toISOString();

export const event = (outcome, days, extra = {}) => ({
  debriefId: `day-${days}`,
  timestamp: daysAgo(days),
  commit: '',
  outcome,
  ...extra,
});

export const concept = (name, ...events) => ({ name, description: `About ${name}`, events });

/** Few days and debriefs, so that ties are common. */
export const anyEvent = fc.record(
  {
    debriefId: fc.constantFrom('a', 'b', 'c'),
    timestamp: fc.integer({ min: 0, max: 12 }).map((step) => daysAgo(step * 10)),
    commit: fc.constant('abc123'),
    outcome: fc.constantFrom('pass', 'pass', 'pass', 'fail', 'changed', 'authored'),
    question: fc.string({ unit: 'binary', maxLength: 8 }),
  },
  { requiredKeys: ['debriefId', 'timestamp', 'outcome'], noNullPrototype: true },
);

export const numbered = (stem, count) =>
  Array.from({ length: count }, (_, index) => `export const ${stem}${index} = ${index};\n`).join('');

/** A sandbox whose `own` commands run in this process, on a clock that the test sets. */
export function ownBox(flaggers = { homework: async () => [], ponder: async () => [] }) {
  const box = sandbox();
  const groups = [{ title: '', operations: ownOperations(flaggers) }];
  const clock = { now: NOW };
  const text = (args, extra = {}, json = false) =>
    runInside(box, groups, ['own', ...args], json, { now: () => clock.now, ...extra });
  async function own(args, extra = {}) {
    const { stdout, exitCode } = await text(args, extra, true);
    return { ...JSON.parse(stdout), status: exitCode };
  }
  const ledgerPath = join(box.home, '.local/share/reins/own', box.repo.slice(1).replaceAll('/', '-'), 'ledger.json');
  return {
    ...box,
    clock,
    own,
    text,
    ledgerPath,
    ledger: (path = ledgerPath) => JSON.parse(readFileSync(path, 'utf8')),
    seed: (ledger) => box.write(ledgerPath, JSON.stringify(ledger)),
    add: (name, description = `About ${name}`, extra) =>
      own(['add', '--name', name, '--description', description], extra),
    record: (name, outcome = 'pass', question = `Why ${name}?`, extra) =>
      own(['record', '--concept', name, '--outcome', outcome, '--question', question], extra),
    /** Commits files at the clock's time, or at `at`. Returns the hash. */
    commit(message, files = {}, { cwd = box.repo, at = clock.now } = {}) {
      for (const [path, content] of Object.entries(files)) box.write(join(cwd, path), content);
      box.env.GIT_COMMITTER_DATE = box.env.GIT_AUTHOR_DATE = new Date(at).toISOString();
      box.git(['add', '-A'], cwd);
      box.git(['commit', '-q', '--allow-empty', '-m', message], cwd);
      return box.git(['rev-parse', 'HEAD'], cwd);
    },
  };
}
