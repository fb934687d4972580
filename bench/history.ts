import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isFields } from '../src/base/json.ts';
import { makeCorpus } from './corpus/corpus.ts';
import { type Command, cleanEnv, peakMemory, REINS, race, runOnce, show } from './measure.ts';

const CCUSAGE = 'ccusage@20.0.24';
const RG = '× rg -c';
const NODE = '× node -e 0';

type Commands = Record<'first' | 'again' | 'rg' | 'ccusage' | 'node' | 'version', Command>;

function commandsFor(scratch: string, home: string, days: number): Commands {
  const state = join(scratch, 'state');
  const env = { ...cleanEnv(home), XDG_CACHE_HOME: state, REINS_HOME: join(state, 'data') };
  const command = (...words: string[]): Command => ({ words, cwd: scratch, env });
  const again = command(process.execPath, REINS, 'homework', '--all-projects', '--days', `${days}`, '--dry-run');
  return {
    first: { ...again, prepare: () => rmSync(state, { recursive: true, force: true }) },
    again,
    rg: command('rg', '-c', '--hidden', 'tool_result', home),
    ccusage: command(join(scratch, 'peer/node_modules/.bin/ccusage'), 'daily', '--offline'),
    node: command(process.execPath, '-e', '0'),
    version: command(process.execPath, REINS, '--version'),
  };
}

function reversed(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(reversed);
  if (!isFields(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .map(([key, item]) => [key, reversed(item)])
      .reverse(),
  );
}

function reverseKeys(home: string): void {
  for (const name of readdirSync(home, { recursive: true, encoding: 'utf8' })) {
    if (!name.endsWith('.jsonl')) continue;
    const text = readFileSync(join(home, name), 'utf8');
    const rewrite = (line: string): string => JSON.stringify(reversed(JSON.parse(line)));
    writeFileSync(join(home, name), text.replace(/^\{[^\n]*\}(?=\n)/gm, rewrite));
  }
}

function generated(scratch: string, name: string, mb: number): string {
  const home = join(scratch, name);
  makeCorpus(home, { mb });
  return home;
}

const megabytesUnder = (home: string): number =>
  readdirSync(home, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.jsonl'))
    .reduce((sum, name) => sum + statSync(join(home, name)).size / 1e6, 0);

function firstRun(commands: Commands, rounds: number, target?: number): void {
  const { first, rg, ccusage } = commands;
  const ms = race({ first, rg, ccusage }, rounds);
  show('rg -c', ms.rg, 'ms');
  show('First run', ms.first / ms.rg, RG, target);
  show(`${CCUSAGE} daily --offline`, ms.ccusage / ms.rg, RG);
}

/** Reading history: on generated transcripts, or on those under `realHome`, which is only read. */
export function benchHistory(scratch: string, rounds: number, realHome?: string): void {
  mkdirSync(join(scratch, 'peer'));
  const install = ['npm', 'install', '--prefix', join(scratch, 'peer'), '--no-audit', '--no-fund', CCUSAGE];
  runOnce({ words: install, cwd: scratch, env: process.env as Record<string, string> });

  if (realHome) {
    console.log(`History under ${realHome}`);
    const real = commandsFor(scratch, realHome, 36_500);
    firstRun(real, rounds);
    const alike = commandsFor(scratch, generated(scratch, 'alike', Math.ceil(megabytesUnder(realHome))), 36_500);
    const first = race({ real: real.first, alike: alike.first }, rounds);
    show('First run', first.real, 'ms');
    show('First run', first.real / first.alike, '× that on generated history of the same size');
    const ms = race({ again: real.again, node: real.node }, rounds);
    show('Second run', ms.again / ms.node, NODE);
    show('Peak memory', peakMemory(real.first), 'MiB');
    return;
  }

  console.log('History, 1 GB generated');
  const large = commandsFor(scratch, generated(scratch, 'large', 1000), 90);
  firstRun(large, rounds, 10);
  const ms = race({ again: large.again, version: large.version, node: large.node }, rounds * 3);
  show('node -e 0', ms.node, 'ms');
  show('Second run, nothing changed', ms.again / ms.node, NODE, 10);
  show('reins --version', ms.version / ms.node, NODE, 1.6);

  const small = commandsFor(scratch, generated(scratch, 'small', 100), 90);
  const peak = peakMemory(large.first);
  show('Peak memory', peak, 'MiB', 250);
  show('Peak memory', peak / peakMemory(small.first), '× that at 100 MB', 1.5);

  const turned = generated(scratch, 'reversed', 100);
  reverseKeys(turned);
  const order = race({ usual: small.first, reversed: commandsFor(scratch, turned, 90).first }, rounds);
  show('First run, every key order reversed (100 MB)', order.reversed / order.usual, '× the usual order');
}
