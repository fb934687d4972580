import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { ROOT } from '../../support/sandbox.ts';
import type { Job } from './inside.ts';
import type { ModelRequest } from './model/server.ts';

const NAMESPACES = ['--net', '--pid', '--fork', '--kill-child', '--mount-proc'];
const HUNG_MS = 180_000;

// Bundled once, since compiling it for every run would cost more than some of the clients do.
const { output } = await build({ input: join(import.meta.dirname, 'inside.ts'), platform: 'node', write: false });
const INSIDE = [process.execPath, '--input-type=module', '--eval', output[0].code];

/** Runs a program with only the given environment, on a network that holds nothing but the scripted model. */
export function isolate(job: Job) {
  const user = process.getuid?.() === 0 ? [] : ['--map-root-user'];
  const inside = [...INSIDE, JSON.stringify(job)];
  const { status, stdout, stderr, error } = spawnSync('unshare', [...user, ...NAMESPACES, ...inside], {
    cwd: ROOT,
    env: { PATH: '/usr/sbin:/usr/bin:/sbin:/bin', TMPDIR: job.env.TMPDIR },
    encoding: 'utf8',
    timeout: HUNG_MS,
    killSignal: 'SIGKILL',
  });
  if (error) throw new Error(`${job.command[0]} could not be run under unshare: ${error.message}\n${stderr}`);
  if (!existsSync(join(job.reports, 'survivors')))
    throw new Error(`${job.command[0]} could not be isolated: ${stderr}`);
  const linesOf = (name: string) => readFileSync(join(job.reports, name), 'utf8').split('\n').filter(Boolean);
  const requests = linesOf('requests').map((line): ModelRequest => JSON.parse(line));
  return { status, stdout, stderr, requests, survivors: linesOf('survivors') };
}
