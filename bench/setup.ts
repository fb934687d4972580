import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Command, cleanEnv, REINS, race, runOnce, show } from './measure.ts';

const NOTES = 20;
/** In multiples of `node -e 0`. */
const BUDGET = 15;

/** A project that is set up for all six agents, with private and shared notes. */
const PROMPT = 'The total is wrong when the cart is empty. Find out why, and add a test.';
const PROMPT_BUDGET = 2.5;

export function benchSetup(scratch: string, rounds: number): void {
  const [home, cwd] = [join(scratch, 'home'), join(scratch, 'shop')];
  const env = cleanEnv(home);
  const command = (...words: string[]): Command => ({ words, cwd, env });
  const reins = (...args: string[]): Command => command(process.execPath, REINS, ...args);
  // A hook's input comes from a file here. The shell that opens it is in the baseline too.
  const fed = ({ words }: Command): Command => command('sh', '-c', 'exec "$@" <../event.json', 'sh', ...words);

  for (const folder of [join(home, '.local/share/reins/memory/global'), join(cwd, 'reins/memory')]) {
    mkdirSync(folder, { recursive: true });
    for (let note = 0; note < NOTES; note++)
      writeFileSync(join(folder, `note-${note}.md`), `---\nformat: 1\n---\n\nRun check ${note} before you commit.\n`);
  }
  writeFileSync(
    join(scratch, 'event.json'),
    JSON.stringify({ session_id: 'bench', cwd, source: 'startup', prompt: PROMPT }),
  );
  writeFileSync(join(cwd, 'AGENTS.md'), '- Keep functions short.\n'.repeat(200));
  runOnce(command('git', 'init', '-q'));
  const setup = runOnce(reins('setup', '--agents', 'claude,codex,gemini,opencode,copilot,cursor', '--yes'));

  const [bare, hook] = [fed(command(process.execPath, '-e', '0')), fed(reins('hook', 'claude', 'SessionStart'))];
  const requireOutput = (run: Command, text: string): void => {
    if (!runOnce(run).stdout.includes(text)) throw new Error(`${run.words.join(' ')} did not print "${text}"`);
  };
  requireOutput(hook, `Run check ${NOTES - 1}`);
  requireOutput(reins('refresh'), 'up to date');
  const idle = race(
    { bare, hook, prompt: fed(reins('hook', 'claude', 'UserPromptSubmit')), refresh: fed(reins('refresh')) },
    rounds,
  );

  runOnce(reins('ponder', 'start', 'The checkout', '--lens', 'code'));
  requireOutput(hook, 'reins ponder');
  const audited = race({ bare, hook }, rounds);

  console.log(`setup: six agents, ${NOTES} private and ${NOTES} shared notes`);
  show('node -e 0', idle.bare, 'ms');
  show('session-start hook', idle.hook / idle.bare, '× node -e 0', BUDGET);
  show('session-start hook with an open audit', audited.hook / audited.bare, '× node -e 0', BUDGET);
  show('prompt hook', idle.prompt / idle.bare, '× node -e 0', PROMPT_BUDGET);
  show('idle refresh', idle.refresh / idle.bare, '× node -e 0', BUDGET);
  show('first setup, one run', setup.ms / idle.bare, '× node -e 0', BUDGET);
}
