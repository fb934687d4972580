import type { Context } from '../base/context.ts';
import type { Database } from '../base/sqlite.ts';
import type { Address, Source } from '../clients/client.ts';
import type { Finder } from '../clients/finder.ts';
import { findInProfiles, rememberProfiles } from './profiles.ts';
import { ReaderPool } from './reader-pool.ts';
import { loadSources, removeSources, type SourceRow, sourceWriter } from './store.ts';
import { markTemplates } from './templates.ts';

export interface Refreshed {
  rows: SourceRow[];
  finders: Finder[];
  /** What this run had to read. */
  read: { sources: number; bytes: number };
}

const keyOf = ({ file, member }: Address): string => (member ? `${file}\0${member}` : file);

/** All in one transaction, which closing the database takes back if this throws. */
async function update(
  database: Database,
  stale: SourceRow[],
  rows: SourceRow[],
  unread: Source[],
  pool: ReaderPool,
): Promise<void> {
  database.exec('BEGIN IMMEDIATE');
  removeSources(database, stale);
  const write = sourceWriter(database);
  if (unread.length) await pool.read(unread, (reading) => rows.push(write(reading)));
  await (await import('./copies.ts')).linkCopies(database, rows);
  database.exec('COMMIT');
}

/** Brings the index up to date with the clients' stores. */
export async function refresh(context: Context, database: Database): Promise<Refreshed> {
  const indexed = new Map(loadSources(database).map((row) => [keyOf(row), row]));
  const current = new Set<SourceRow>();
  const unread = new Map<string, Source>();
  const pool = new ReaderPool(context);
  const onSource = (source: Source): void => {
    const row = indexed.get(keyOf(source));
    if (row?.stamp === source.stamp) current.add(row);
    else if (unread.size < unread.set(keyOf(source), source).size) pool.expect(source);
  };

  try {
    const found = findInProfiles(context, onSource);
    rememberProfiles(context, found);
    const finders = found.map(({ finder }) => finder);
    const rows = [...indexed.values()].filter((row) => current.has(row));
    const stale = [...indexed.values()].filter((row) => !current.has(row));
    const changed = [...unread.values()];
    if (stale.length || changed.length) await update(database, stale, rows, changed, pool);
    markTemplates(rows);
    const bytes = changed.reduce((sum, source) => sum + source.bytes, 0);
    return { rows, finders, read: { sources: changed.length, bytes } };
  } finally {
    pool.dismiss();
  }
}
