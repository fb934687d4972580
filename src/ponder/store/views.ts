import { existsSync } from 'node:fs';
import { listFolder } from '../../base/files.ts';
import { type Fields, fields, string, tryParse } from '../../base/json.ts';
import type { State } from '../rules/state.ts';
import { FINDING_PATCH, UNIT_PATCH } from '../schemas.ts';
import { same, shown } from '../values.ts';
import { type Audit, passName } from './audit.ts';
import { readDocument, readStored, writeDocument } from './documents.ts';
import type { Ledger } from './ledger.ts';

// The files that only repeat what the ledger says: the two state files, and each pass's copy of its records.

export const VIEWS = ['units', 'findings'] as const;
export type View = (typeof VIEWS)[number];

const RECONCILED: Record<View, string[]> = {
  units: [
    ...Object.keys(UNIT_PATCH),
    'addedInPass',
    'removedInPass',
    'removalKind',
    'phantomVerification',
    'phantomPath',
  ],
  findings: [...Object.keys(FINDING_PATCH), 'createdInPass'],
};

export interface Divergence {
  file: string;
  id: string | null;
  field: string | null;
  /** Whether the ledger holds all that is needed to put it right. */
  repairable: boolean;
  message: string;
}

/** A state file's entries; null if it is missing or unreadable. */
export function readView(audit: Audit, view: View): unknown[] | null {
  const entries = readDocument(audit.file(`${view}.json`))?.[view];
  return Array.isArray(entries) ? entries : null;
}

export function writeView(audit: Audit, view: View, entries: Iterable<unknown>): void {
  const heading = view === 'units' ? { lens: audit.session.lens } : {};
  writeDocument(audit.file(`${view}.json`), { ...heading, [view]: [...entries] }, { derived: true });
}

function differingFields(view: View, stored: Fields, derived: Fields): { field: string; what: string }[] {
  return RECONCILED[view]
    .filter((field) => !same(derived[field], stored[field]))
    .map((field) => ({
      field,
      what: `${stored.id} has ${field} ${shown(stored[field])}, and the ledger gives ${shown(derived[field])}`,
    }));
}

export function compareView(audit: Audit, view: View, entries: unknown[] | null, state: State): Divergence[] {
  const file = `${view}.json`;
  const repairable = (id: string | null, what: string, field: string | null = null): Divergence => ({
    file,
    id,
    field,
    repairable: true,
    message: `${file}: ${what}.`,
  });
  const unrepairable = (id: string | null, what: string): Divergence => ({
    ...repairable(id, what),
    repairable: false,
  });
  if (!entries)
    return [repairable(null, existsSync(audit.file(file)) ? `it is not a JSON list of ${view}` : 'it is missing')];

  const seen = new Set<string>();
  const divergences = entries.map(fields).flatMap((stored, index) => {
    const id = string(stored.id);
    if (!id) return unrepairable(null, `entry ${index + 1} has no id`);
    if (seen.has(id)) return unrepairable(id, `${shown(id)} is there more than once`);
    seen.add(id);
    const derived = state[view].get(id);
    if (!derived) return unrepairable(id, `no ledger record created ${shown(id)}`);
    return differingFields(view, stored, fields(derived)).map(({ field, what }) => repairable(id, what, field));
  });
  const absent = [...state[view].keys()].filter((id) => !seen.has(id));
  return [...divergences, ...absent.map((id) => repairable(id, `${id} is in the ledger and not here`))];
}

export const COPY_FILE = 'deltas.jsonl';

/** The passes that have a folder, in order. */
export const passesIn = (audit: Audit): number[] =>
  listFolder(audit.file('passes'))
    .flatMap(({ name }) => (/^\d{2,}$/.test(name) ? Number(name) : []))
    .sort((a, b) => a - b);

export interface Copy {
  pass: number;
  file: string;
  /** What the file holds, and what the ledger holds for its pass. */
  held: string[];
  expected: string[];
  /** How many of the ledger's records it has, in order from the first. */
  agreed: number;
  /** It holds something else after those, so it is not merely behind. */
  conflicts: boolean;
}

export function readCopy(audit: Audit, { records, lines }: Pick<Ledger, 'records' | 'lines'>, pass: number): Copy {
  const text = readStored(audit.passFile(COPY_FILE, pass)) ?? '';
  const held = text.split('\n').filter((line) => line.trim());
  const expected = lines.filter((_, index) => records[index]?.pass === pass);
  const agrees = (line: string | undefined, own: string | undefined): boolean =>
    line !== undefined && own !== undefined && (line === own || same(tryParse(own), tryParse(line)));
  let agreed = 0;
  while (agrees(held[agreed], expected[agreed])) agreed++;
  const isCutShort = agreed === held.length - 1 && expected[agreed]?.startsWith(held[agreed] as string);
  const file = `passes/${passName(pass)}/${COPY_FILE}`;
  return { pass, file, held, expected, agreed, conflicts: agreed < held.length && !isCutShort };
}
