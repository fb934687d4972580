import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { BIN } from '../../../support/sandbox.ts';

export const DAY = 86_400_000;

/** Looks again until `check` stops throwing. The limit is only there to end a test that has failed. */
export const eventually = (check) => vi.waitFor(check, { timeout: 50_000, interval: 20 });

export const stateIn = (shop, ...names) => join(shop.repo, '.git/reins', ...names);

export const namesIn = (shop, folder) => (existsSync(stateIn(shop, folder)) ? readdirSync(stateIn(shop, folder)) : []);

export const entriesOf = (shop) =>
  namesIn(shop, 'logbook').flatMap((name) =>
    shop
      .read(stateIn(shop, 'logbook', name))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  );

/** A command for a job that stands still until the test calls `open`. */
export const PAUSE = 'read _ < "$HOME/pause"';

export function pauseIn(shop) {
  const path = join(shop.home, 'pause');
  execFileSync('mkfifo', [path]);
  return { open: () => writeFile(path, '\n') };
}

/** The built program, running. `ended` gives its exit code or signal. */
export function launch(shop, args, cwd = shop.repo) {
  const child = spawn(process.execPath, [BIN, ...args], { cwd, env: shop.env, stdio: ['pipe', 'ignore', 'ignore'] });
  const ended = once(child, 'exit').then(([code, signal]) => code ?? signal);
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await ended;
  });
  return { child, ended };
}
