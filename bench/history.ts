import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { makeCorpus } from './corpus/corpus.ts';
import { type Command, cleanEnv, peakMemory, REINS, race, runOnce, show } from './measure.ts';

const CCUSAGE = 'ccusage@20.0.24';
const GENERATED_MB = 1000;
const BUDGETS = { first: 3.5, again: 0.3, mebibytes: 250 };

/** Reading history: on generated transcripts, or on those under `realHome`, which is only read. */
export function benchHistory(scratch: string, rounds: number, realHome?: string): void {
  const [peer, state] = [join(scratch, 'peer'), join(scratch, 'state')];
  mkdirSync(peer);
  const install = ['npm', 'install', '--prefix', peer, '--no-audit', '--no-fund', CCUSAGE];
  runOnce({ words: install, cwd: scratch, env: process.env as Record<string, string> });
  const home = realHome ?? join(scratch, 'home');
  if (!realHome) makeCorpus(home, { mb: GENERATED_MB });

  const env = { ...cleanEnv(home), XDG_CACHE_HOME: state, REINS_HOME: join(state, 'data') };
  const command = (...words: string[]): Command => ({ words, cwd: scratch, env });
  const again = command(process.execPath, REINS, 'homework', '--all-projects', '--days', '36500', '--dry-run');
  const first = { ...again, prepare: () => rmSync(state, { recursive: true, force: true }) };
  const ccusage = command(join(peer, 'node_modules/.bin/ccusage'), 'daily', '--offline');
  const ms = race({ first, again, ccusage }, rounds);

  console.log(realHome ? `History under ${realHome}` : `History, ${GENERATED_MB} MB generated`);
  show(`${CCUSAGE} daily --offline`, ms.ccusage, 'ms');
  show('First scan', ms.first / ms.ccusage, '× ccusage', BUDGETS.first);
  show('Second scan', ms.again / ms.ccusage, '× ccusage', BUDGETS.again);
  show('Peak memory', peakMemory(first), 'MiB', BUDGETS.mebibytes);
}
