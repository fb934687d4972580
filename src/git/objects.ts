import type { Env } from '../base/context.ts';
import { type Checkout, runGit } from './git.ts';

const HEADER = /^[0-9a-f]+ (\w+) (\d+)$/;

export interface GitObject {
  type: string;
  content: Buffer;
}

/** Those of the named objects that the repository holds. It takes one run of Git, and a partial clone fetches nothing. */
export function objectsIn({ commonDir }: Checkout, names: Iterable<string>, env: Env): Map<string, GitObject> {
  const asked = [...new Set(names)].filter((name) => !/\p{Cc}|:\.\.?\//u.test(name));
  const objects = new Map<string, GitObject>();
  if (!asked.length) return objects;
  const offline = { ...env, GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '' };
  const args = ['--git-dir', commonDir, 'cat-file', '--batch', '--buffer'];
  const { stdout } = runGit(args, commonDir, offline, { input: `${asked.join('\n')}\n`, encoding: 'latin1' });
  const output = Buffer.from(stdout ?? '', 'latin1');
  let at = 0;
  for (const name of asked) {
    const end = output.indexOf('\n', at);
    if (end < 0) break;
    const [, type, size] = HEADER.exec(output.toString('latin1', at, end)) ?? [];
    at = end + 1;
    if (!type) continue;
    objects.set(name, { type, content: output.subarray(at, at + Number(size)) });
    at += Number(size) + 1;
  }
  return objects;
}
