import { randomBytes } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Context, Env } from '../../../base/context.ts';
import { tempFolder } from '../../../base/locations.ts';
import { type RunResult, run } from '../../../base/process.ts';
import { redact } from '../../../base/redact.ts';
import { brief } from '../../../base/text.ts';
import type { Repository } from '../../../git/repository.ts';
import type { Change, ChangedFile } from './change.ts';

const SECONDS = 10;
const OUTPUT_KIB = 256;
const FIRES = 0;
const PASSES = 10;

export interface Verdict {
  /** None if the checkpoint does not apply. */
  files: ChangedFile[];
  /** Why the command gave no verdict, worded to follow its name. */
  fault: string | null;
}

function faultOf({ ended, exitCode, stdout, stderr }: RunResult): string | null {
  if (ended === 'overflow' || Buffer.byteLength(stdout + stderr) > OUTPUT_KIB * 1024)
    return `printed more than ${OUTPUT_KIB} KiB`;
  if (ended === 'timeout') return `was stopped after ${SECONDS} s`;
  if (exitCode === FIRES || exitCode === PASSES) return null;
  const said = brief(redact(stderr.trim().split('\n').at(-1) ?? ''), 200);
  const how = exitCode === null ? 'was killed' : `exited with ${exitCode}, not ${FIRES} or ${PASSES}`;
  return said ? `${how} (${said})` : how;
}

interface Hearing {
  repository: Repository;
  env: Env;
  change: Change;
  name: string;
  command: string;
  /** What the filters left. */
  files: ChangedFile[];
}

/** Lets a checkpoint's `when` command decide. */
export async function hear(context: Context, hearing: Hearing): Promise<Verdict> {
  const { repository, env, change, name, command, files } = hearing;
  const input = join(tempFolder(context), `reins-checkpoint-input-${randomBytes(6).toString('hex')}.json`);
  const facts = {
    v: 1,
    checkpoint: name,
    base: change.base,
    commit: change.commit,
    files: files.map(({ path, kind, binary, insertions, deletions }) => ({
      path,
      kind,
      binary,
      insertions,
      deletions,
    })),
  };
  writeFileSync(input, `${JSON.stringify(facts)}\n`, { flag: 'wx', mode: 0o600 });
  const result = await run('/bin/sh', ['-c', command], {
    cwd: repository.root,
    env: { ...env, PWD: repository.root, REINS_CHECKPOINT_INPUT: input },
    timeoutMs: SECONDS * 1000,
  }).finally(() => rmSync(input, { force: true }));
  const fault = faultOf(result);
  if (fault) return { files, fault };
  if (result.exitCode === PASSES) return { files: [], fault };
  const named = new Set([...result.stdout.matchAll(/^REINS_MATCH (?:\.\/)?(.+)$/gm)].map(([, path]) => path));
  const narrowed = files.filter(({ path }) => named.has(path));
  return { files: narrowed.length ? narrowed : files, fault };
}
