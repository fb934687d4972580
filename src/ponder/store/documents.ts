import { requireFormat } from '../../base/append-log.ts';
import { MIB, readText, writeAtomic } from '../../base/files.ts';
import { type Fields, isFields, number, tryParse } from '../../base/json.ts';
import { FORMAT } from '../vocabulary.ts';
import { storable } from './secrets.ts';

/** Above anything that a ledger within its own limit can produce. */
const LARGEST_FILE = 500 * MIB;

export const readStored = (path: string): string | null => readText(path, LARGEST_FILE);

export const writeStored = (path: string, text: string | Uint8Array, { derived = false } = {}): void =>
  writeAtomic(path, text, { shared: true, derived });

/** A stored JSON object; null if it is missing or does not parse. */
export function readDocument(path: string): Fields | null {
  const document = tryParse(readStored(path));
  if (!isFields(document)) return null;
  requireFormat(path, number(document.version), FORMAT);
  return document;
}

/** What is derived from the ledger has to repeat it exactly. */
export const writeDocument = (path: string, content: object, options?: { derived: boolean }): void =>
  writeStored(
    path,
    `${JSON.stringify({ version: FORMAT, ...(options?.derived ? content : storable(content)) }, null, 2)}\n`,
    options,
  );
