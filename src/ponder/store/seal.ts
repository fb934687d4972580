import { checksumOf } from '../../base/checksum.ts';
import type { Audit } from './audit.ts';
import { LEDGER_FILE } from './ledger.ts';
import { COPY_FILE, passesIn, VIEWS } from './views.ts';

// A seal is the checksums of the ledger and of the files that repeat it, taken as a batch left them. While they all
// match, nothing has been edited or damaged, so those files need not be parsed and compared. Results still come from a
// replay of the ledger, and `verify` and `doctor` never look at the seal.

/** Of the files as they are now; undefined if one cannot be read. */
export function sealOf(audit: Audit): string | undefined {
  const copies = passesIn(audit).map((pass) => [`${pass}`, audit.passFile(COPY_FILE, pass)] as const);
  const files = [
    ['ledger', audit.file(LEDGER_FILE)],
    ...VIEWS.map((view) => [view, audit.file(`${view}.json`)]),
    ...copies,
  ];
  const parts: string[] = [];
  for (const [name, path] of files) {
    const sum = checksumOf(path as string);
    if (sum === null) return undefined;
    if (sum) parts.push(`${name}:${sum.toString(16)}`);
  }
  return parts.join(' ');
}

export const isSealed = (audit: Audit): boolean =>
  audit.session.seal !== undefined && audit.session.seal === sealOf(audit);
