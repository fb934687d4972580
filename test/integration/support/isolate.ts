import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../support/sandbox.ts';
import type { Job } from './inside.ts';
import type { ModelRequest } from './model/server.ts';

const NAMESPACES = ['--net', '--pid', '--fork', '--kill-child', '--mount-proc'];
const HUNG_MS = 180_000;

/** Runs a program with only the given environment, on a network that holds nothing but the scripted model. */
export function isolate(job: Job) {
  const user = process.getuid?.() === 0 ? [] : ['--map-root-user'];
  const inside = [process.execPath, '--import', 'tsx', join(import.meta.dirname, 'inside.ts'), JSON.stringify(job)];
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
