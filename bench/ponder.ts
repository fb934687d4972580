// Times every `reins ponder` command on an audit of 228 units and 760 findings, and on one ten times that size.
// Each time is the best of several runs, taken in turn with `node -e 0` so that both meet the same machine.
// Usage: npm run build && npx tsx bench/ponder.ts [RUNS]. It exits 1 if a target is missed.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { table } from '../src/base/layout.ts';

const BIN = join(import.meta.dirname, '../dist/reins.js');
const RUNS = Number(process.argv[2] ?? 7);
const UNITS = 228;
const FINDINGS = 760;
const LINES = 160;
const GROWTH = 10;
const MOST_TIMES_NODE = 3;

const sourceLine = (file: number, line: number): string =>
  `  const value${line} = compute(input.field${file}, ${line});`;
const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

function finding(index: number, units: number): object {
  const file = index % units;
  const line = 1 + ((index * 37) % (LINES - 10));
  return {
    unit: `file.src.m${file}-ts`,
    title: `The result of step ${index} is used before it has been checked`,
    detail: `When the call fails, step ${index} carries on with an empty value, and the caller saves that over the last good one. It takes one slow response, and nothing is logged.`,
    dimension: ['correctness', 'error-handling', 'boundary-conditions'][index % 3],
    score: 1 + (index % 5),
    severity: ['must', 'should', 'could', 'note'][index % 4],
    confidence: 0.8,
    effort: 's',
    evidence: [`src/m${file}.ts:${line}-${line + 8}`],
    quote: sourceLine(file, line + 2).trim(),
    recommendation: 'Return the error to the caller, and keep the stored value until a new one has arrived.',
  };
}

function writeSubject(folder: string, scale: number): void {
  const units = UNITS * scale;
  const write = (name: string, lines: string[]): void => writeFileSync(join(folder, name), `${lines.join('\n')}\n`);
  mkdirSync(join(folder, 'src'), { recursive: true });
  for (const file of range(units))
    write(
      `src/m${file}.ts`,
      range(LINES).map((line) => sourceLine(file, line + 1)),
    );
  write('findings.json', [
    JSON.stringify({ findings: range(FINDINGS * scale).map((index) => finding(index, units)) }, null, 2),
  ]);
  const speech = { argument: 'The same fault recurs in every module that calls out.', confidence: 0.8 };
  write('voices.json', [JSON.stringify({ skeptic: speech, builder: speech, dreamer: speech, empath: speech })]);
  for (const pass of [1, 2]) {
    const deltas = range(70 * scale).map((index) => ({
      op: 'change',
      target: `f-${String(index * 10 + pass).padStart(4, '0')}`,
      perspective: 'empath',
      why: 'Reproduced, so it is no longer a guess.',
      set: { confidence: 0.9 },
    }));
    write(
      `deltas-${pass}.jsonl`,
      deltas.map((delta) => JSON.stringify(delta)),
    );
  }
}

const pass = (number: number, decision: string): string[] => [
  'deliberate --file voices.json',
  `delta --file deltas-${number}.jsonl`,
  'judge',
  `decide ${decision} --why the-benchmark-goes-on`,
];

/** Pass 1 only sets the scene for the commands that pass 2 repeats at full size. */
const SCRIPT: [commands: string[], timed: boolean][] = [
  [['start modules --lens code --strict-evidence'], true],
  [['predict --churn 0.5 --claim first'], false],
  [['units --scan src', 'batches', 'grade --file findings.json'], true],
  [pass(1, 'continue'), false],
  [['predict --churn 0.1 --claim second', ...pass(2, 'continue').slice(0, -1), 'abort --why undone'], true],
  [['decide stop --why the-benchmark-is-over', 'status', 'status --json', 'verify', 'verify --repair', 'report'], true],
  [['apply --dry-run', 'apply --severity note', 'list', 'doctor', 'lens code', 'help', 'version'], true],
];

/** The best time of each command, and of Node doing nothing beside it. */
function measure(scale: number, runs: number): Map<string, { command: number; node: number }> {
  const root = mkdtempSync(join(tmpdir(), 'reins-bench-'));
  const [cwd, saved] = [join(root, 'project'), join(root, 'saved')];
  const store = join(cwd, '.ponder');
  const env = { PATH: process.env.PATH, HOME: root, PONDER_OCA: 'off' };
  const time = (args: string[]): number => {
    const start = performance.now();
    const { status, stderr } = spawnSync(process.execPath, args, { cwd, env, stdio: ['ignore', 'ignore', 'pipe'] });
    if (status !== 0) throw new Error(`${args.join(' ')} failed: ${stderr}`);
    return performance.now() - start;
  };
  const copy = (from: string, to: string): void => {
    rmSync(to, { recursive: true, force: true });
    if (existsSync(from)) cpSync(from, to, { recursive: true });
  };

  const times = new Map<string, { command: number; node: number }>();
  try {
    writeSubject(cwd, scale);
    execFileSync('git', ['init', '-q'], { cwd, env });
    for (const [line, timed] of SCRIPT.flatMap(([lines, timed]) => lines.map((line) => [line, timed] as const))) {
      copy(store, saved);
      const best = { command: Infinity, node: Infinity };
      for (const run of range(timed ? runs : 1)) {
        if (run) copy(saved, store);
        best.node = Math.min(best.node, time(['-e', '0']));
        best.command = Math.min(best.command, time([BIN, 'ponder', ...line.split(' ')]));
      }
      if (line.startsWith('abort')) copy(saved, store);
      if (timed) times.set(line.replace(/ --(?:why|file|churn|lens) .*/, ''), best);
    }
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
  return times;
}

export function benchPonder(_scratch: string, _rounds: number): void {
  const [small, large] = [measure(1, RUNS), measure(GROWTH, Math.ceil(RUNS / 2))];
  const rows = [...small].map(([name, { command, node }]) => {
    const grown = large.get(name) ?? { command: NaN, node: NaN };
    const ratio = command / node;
    const growth = grown.command / grown.node / ratio;
    const met = ratio <= MOST_TIMES_NODE && growth <= GROWTH;
    if (!met) process.exitCode = 1;
    return [name, command.toFixed(0), node.toFixed(0), ratio.toFixed(2), growth.toFixed(2), met ? '' : 'MISSED'];
  });
  console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}; best of ${RUNS}`);
  console.log(
    `Targets: ${MOST_TIMES_NODE} × node at ${UNITS} units and ${FINDINGS} findings; ${GROWTH} × that at ${GROWTH} × the size\n`,
  );
  console.log(table([['command', 'ms', 'node ms', '× node', `× at ${GROWTH} × size`, ''], ...rows]).join('\n'));
}
