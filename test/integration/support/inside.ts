// The first process of a new network and pid namespace: serves the model and runs one program against it.
// When it exits, the kernel ends whatever that program left running.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Script } from './model/script.ts';
import { serveModel } from './model/server.ts';

export interface Job {
  command: string[];
  cwd: string;
  env: Record<string, string>;
  script: Script;
  /** A folder for two files: the model's `requests`, and the `survivors` that outlived the program. */
  reports: string;
  /** Sent to the program once the model hangs. */
  signal?: NodeJS.Signals;
}

/** Each living process as `pid (name)`. */
function processes(): string[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        return /^(\d+ \(.*\)) [^ZX]/.exec(readFileSync(`/proc/${pid}/stat`, 'utf8'))?.[1] ?? [];
      } catch {
        return []; // It has just ended.
      }
    });
}

const { command, cwd, env, script, reports, signal }: Job = JSON.parse(process.argv[1]);
const log = join(reports, 'requests');
writeFileSync(log, '');
execFileSync('ip', ['link', 'set', 'lo', 'up']);
await serveModel({ script, log, onHang: () => signal && child.kill(signal) });

const [program, ...args] = command;
const child = spawn(program, args, { cwd, env, stdio: ['ignore', 'inherit', 'inherit'] });
const [status] = await once(child, 'exit');

// Pids only grow in a new namespace. A killed process takes a moment to go.
const survivors = () => processes().filter((entry) => Number.parseInt(entry, 10) > child.pid);
for (let tries = 0; tries < 100 && survivors().length; tries++) await pause(50);
writeFileSync(join(reports, 'survivors'), survivors().join('\n'));
process.exit(status ?? 1);
