// Runs a command in a pseudo-terminal and types at it: node person.ts '{"command": "…", "turns": [[cue, keys], …]}'.
// Each turn's keys are typed once its cue has appeared. What the terminal showed is printed without its escapes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';

export type Turn = [cue: string, keys: string];

/** A prompt is drawn only once it is listening, and each draws this sign while it is the active one. */
const ACTIVE = '◆';

const { command, turns } = JSON.parse(process.argv[2]);
const child = spawn('script', ['-qec', `stty cols 100 rows 40; exec ${command}`, '/dev/null'], {
  stdio: ['pipe', 'pipe', 'inherit'],
});
const closed = once(child, 'close');
let screen = '';
child.stdout.setEncoding('utf8').on('data', (text) => {
  screen += text;
});

let seen = 0;
for (const [cue, keys] of turns) {
  const shows = () => screen.includes(cue, seen) && screen.includes(ACTIVE, screen.indexOf(cue, seen));
  while (!shows() && child.exitCode === null) await pause(25);
  if (child.exitCode !== null) break;
  seen = screen.length;
  child.stdin.write(keys);
}
const [status] = await closed;
process.stdout.write(stripVTControlCharacters(screen).replaceAll('\r', ''));
process.exitCode = status;
