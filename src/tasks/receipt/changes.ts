import { decodeText } from '../../base/encoding.ts';
import { MIB } from '../../base/files.ts';
import type { Repository } from '../../git/repository.ts';

/** The most that is asked of Git at once, and so the largest file that is read. */
const BATCH_BYTES = 64 * MIB;

/** A file in one commit. */
export interface Version {
  path: string;
  blob: string;
}

/** The paths differ for a rename. */
export interface Change {
  before: Version | null;
  after: Version | null;
}

export function changesBetween(repository: Repository, base: string, commit: string): Change[] {
  const words = repository.list(['diff-tree', '-r', '-z', '--raw', '-M', '--ignore-submodules=none', base, commit]);
  const changes: Change[] = [];
  for (let at = 0; at < words.length; ) {
    const [, , oldBlob = '', newBlob = '', status = ''] = (words[at++] ?? '').split(' ');
    const from = words[at++] ?? '';
    const to = status.startsWith('R') ? (words[at++] ?? '') : from;
    changes.push({
      before: status === 'A' ? null : { path: from, blob: oldBlob },
      after: status === 'D' ? null : { path: to, blob: newBlob },
    });
  }
  return changes;
}

export const pathsOf = ({ before, after }: Change): string[] => [
  ...new Set([before, after].flatMap((version) => version?.path ?? [])),
];

/**
 * The text of each blob, whatever attributes a branch gives its file. A binary file is empty. One that is too large, or
 * is no blob here, such as a submodule, is left out.
 */
export function textsOf(repository: Repository, versions: Version[]): Map<string, string> {
  const texts = new Map<string, string>();
  if (!versions.length) return texts;
  const input = [...new Set(versions.map(({ blob }) => `${blob}\n`))].join('');
  const sizes = repository.run(['cat-file', '--batch-check'], { input }).matchAll(/^(\w+) blob (\d+)$/gm);
  const batches: { bytes: number; blobs: [blob: string, size: number][] }[] = [];
  for (const [, blob = '', digits] of sizes) {
    const size = Number(digits);
    if (size > BATCH_BYTES) continue;
    const last = batches.at(-1);
    if (last && last.bytes + size <= BATCH_BYTES) {
      last.bytes += size;
      last.blobs.push([blob, size]);
    } else batches.push({ bytes: size, blobs: [[blob, size]] });
  }
  for (const { blobs } of batches) {
    const output = repository.run(['cat-file', '--batch'], {
      input: blobs.map(([blob]) => `${blob}\n`).join(''),
      encoding: 'latin1',
    });
    let at = 0;
    for (const [blob, size] of blobs) {
      at = output.indexOf('\n', at) + 1;
      const text = decodeText(Buffer.from(output.slice(at, at + size), 'latin1'));
      texts.set(blob, text.slice(0, 8000).includes('\0') ? '' : text);
      at += size + 1;
    }
  }
  return texts;
}
