import { existsSync, readFileSync, type Stats, statSync } from 'node:fs';
import { requireFormat } from '../../base/append-log.ts';
import { MIB, readText, writeAtomic } from '../../base/files.ts';
import { type Fields, isFields, number, tryParse } from '../../base/json.ts';
import { FORMAT } from '../vocabulary.ts';

/** Above anything that a ledger within its own limit can produce. */
const LARGEST_FILE = 500 * MIB;

/** What `readText` gives, at a third of its cost for a small file of plain UTF-8. An audit reads hundreds of files in one command. */
export function readSized(path: string, stats: Stats, limit: number): string {
  // Node reads straight into a string in small steps, which is the slower way for a large file.
  const text = stats.isFile() && stats.size <= 64 * 1024 ? readFileSync(path, 'utf8') : null;
  const isPlain = text !== null && text[0] !== '\ufeff' && text[0] !== '\ufffd' && !text.slice(0, 2).includes('\0');
  return isPlain && !text.includes('\r') ? text : (readText(path, limit) ?? '');
}

export const readStored = (path: string): string | null =>
  existsSync(path) ? readSized(path, statSync(path), LARGEST_FILE) : readText(path, LARGEST_FILE);

export const writeStored = (path: string, text: string | Uint8Array, { derived = false } = {}): void =>
  writeAtomic(path, text, { shared: true, derived });

/** A stored JSON object; null if it is missing or does not parse. */
export function readDocument(path: string): Fields | null {
  const document = tryParse(readStored(path));
  if (!isFields(document)) return null;
  requireFormat(path, number(document.version), FORMAT);
  return document;
}

export const writeDocument = (path: string, content: object, options?: { derived: boolean }): void =>
  writeStored(path, `${JSON.stringify({ version: FORMAT, ...content }, null, 2)}\n`, options);
