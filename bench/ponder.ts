// Times every `reins ponder` command on an audit of 228 units and 760 findings.
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { type Command, cleanEnv, REINS, race, runOnce, show } from './measure.ts';

const UNITS = 228;
const FINDINGS = 760;
const DELTAS = 70;
const LINES = 160;
const MOST_TIMES_NODE = 15;

const sourceLine = (file: number, line: number): string =>
  `  const value${line} = compute(input.field${file}, ${line});`;
const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

function finding(index: number): object {
  const file = index % UNITS;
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

function writeSubject(folder: string): void {
  const write = (name: string, lines: string[]): void => writeFileSync(join(folder, name), `${lines.join('\n')}\n`);
  mkdirSync(join(folder, 'src'), { recursive: true });
  mkdirSync(join(folder, '.ponder'));
  for (const file of range(UNITS))
    write(
      `src/m${file}.ts`,
      range(LINES).map((line) => sourceLine(file, line + 1)),
    );
  write(
    'findings.jsonl',
    range(FINDINGS).map((index) => JSON.stringify(finding(index))),
  );
  for (const pass of [1, 2]) {
    const speech = {
      argument: `In pass ${pass}, the same fault recurs in every module that calls out.`,
      confidence: 0.8,
    };
    write(`voices-${pass}.json`, [
      JSON.stringify({ skeptic: speech, builder: speech, dreamer: speech, empath: speech }),
    ]);
    const deltas = range(DELTAS).map((index) => ({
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

/** A `step` is timed and moves the audit on, an `aside` is timed and undone, and `setup` is not timed. */
const SCRIPT: [role: 'step' | 'aside' | 'setup', ...lines: string[]][] = [
  ['step', 'start modules --lens code --strict-evidence'],
  ['setup', 'predict --churn 0.5 --claim first'],
  ['step', 'units --scan src', 'batches', 'grade --file findings.jsonl'],
  ['setup', 'deliberate --file voices-1.json', 'delta --file deltas-1.jsonl', 'judge', 'decide continue --why more'],
  ['step', 'predict --churn 0.1 --claim second', 'deliberate --file voices-2.json', 'delta --file deltas-2.jsonl'],
  ['aside', 'judge [no server]'],
  ['step', 'judge'],
  ['aside', 'abort --why undone'],
  ['step', 'decide stop --why the-benchmark-is-over'],
  ['aside', 'status', 'status [no server]', 'status --json', 'verify', 'verify --repair'],
  ['aside', 'report', 'report --format html', 'report --format sarif', 'apply --dry-run', 'apply --severity note'],
  ['aside', 'list', 'doctor', 'lens code', 'help', 'version'],
];

function replace(target: string, source: string): void {
  rmSync(target, { recursive: true, force: true });
  cpSync(source, target, { recursive: true });
}

/** A port at which no OCA listens, as at the default address on most machines. */
function freePort(): number {
  const server = createServer().listen(0);
  const { port } = server.address() as AddressInfo;
  server.close();
  return port;
}

/** Writes the subject, and gives commands that each start from the audit as it stood when they were asked for. */
function commandsIn(scratch: string): (line: string) => Command {
  const cwd = join(scratch, 'project');
  const [store, saved] = [join(cwd, '.ponder'), join(scratch, 'saved')];
  writeSubject(cwd);
  runOnce({ words: ['git', 'init', '-q'], cwd, env: cleanEnv(scratch) });
  const noServer = { PONDER_OCA: 'auto', PONDER_OCA_DSN: `postgres://localhost:${freePort()}/oneiro` };
  return (line) => {
    replace(saved, store);
    return {
      words: [process.execPath, REINS, 'ponder', ...line.replace(' [no server]', '').split(' ')],
      cwd,
      env: { ...cleanEnv(scratch), ...(line.endsWith('[no server]') ? noServer : {}) },
      prepare: () => replace(store, saved),
    };
  };
}

export function benchPonder(scratch: string, rounds: number): void {
  const commandFor = commandsIn(scratch);
  const node: Command = { words: [process.execPath, '-e', '0'], cwd: scratch, env: cleanEnv(scratch) };

  console.log(`\nponder at ${UNITS} units and ${FINDINGS} findings`);
  for (const [role, ...lines] of SCRIPT) {
    for (const line of lines) {
      const command = commandFor(line);
      if (role === 'setup') {
        runOnce(command);
        continue;
      }
      const times = race({ node, command }, rounds);
      const name = line.replace(/ --(?:why|file|churn|lens) .*/, '');
      show(name, times.command / times.node, '× node -e 0', MOST_TIMES_NODE);
      if (role === 'aside') command.prepare?.();
    }
  }
}
