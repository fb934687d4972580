import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '../base/context.ts';
import { decodeText } from '../base/encoding.ts';
import { readBytes } from '../base/files.ts';
import { findCheckout } from '../git/git.ts';
import { Repository } from '../git/repository.ts';
import { PATHS } from './ownership.ts';

const PAGE_BYTES = 4096;

/** Git deletes a file and writes it anew, so a reader may find it missing, empty, or cut at the end of a page. */
const mayBeCut = (bytes: Buffer | null): boolean => (bytes?.length ?? 0) % PAGE_BYTES === 0;

/** Git holds the index's lock for as long as it writes, and by then HEAD has the text that is coming. */
function beingWritten(root: string, env: Env): Buffer | null {
  const checkout = findCheckout(root);
  const repository = checkout && new Repository(checkout, env);
  if (!repository || !existsSync(join(repository.gitDir, 'index.lock'))) return null;
  const head = repository.commitOf('HEAD');
  return head ? repository.fileAt(head, PATHS.config) : null;
}

/** The text of a working tree's settings, even while a landing rewrites them. */
export function configTextAt(root: string, env: Env): string | null {
  const path = join(root, PATHS.config);
  let bytes = readBytes(path);
  // With no lock, Git may have finished since the first reading.
  if (mayBeCut(bytes)) bytes = beingWritten(root, env) ?? readBytes(path);
  return bytes && decodeText(bytes);
}
