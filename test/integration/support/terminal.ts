import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { BIN } from '../../support/sandbox.ts';

/** Runs a line of the shell in a pseudo-terminal, typing each answer once its prompt has appeared. */
export async function inTerminal(box, line: string, dialogue: [prompt: string, keys: string][] = [], cwd = box.repo) {
  const command = `/bin/stty cols 100 rows 40; ${line.replace('reins', `node ${BIN}`)}`;
  const env = { ...box.env, TERM: 'xterm', SHELL: '/bin/sh' };
  const child = spawn('/usr/bin/script', ['-qec', command, '/dev/null'], { cwd, env, timeout: 120_000 });
  let screen = '';
  let read = 0;
  child.stdout.on('data', (chunk) => {
    screen += chunk;
    const [prompt, keys] = dialogue[0] ?? [];
    if (!prompt || !screen.includes(prompt, read)) return;
    read = screen.length;
    dialogue.shift();
    child.stdin.write(keys);
  });
  const [status] = await once(child, 'close');
  return { status, screen };
}
