import postgres from 'postgres';
import { codeOf, messageOf } from '../../base/errors.ts';
import { brief } from '../../base/text.ts';
import { TABLES, type Table } from './schema.ts';
import { isPostgresUrl } from './settings.ts';

const TIMEOUT_MS = 5000;

export type Sql = postgres.TransactionSql;

export async function missingTables(sql: Sql): Promise<Table[]> {
  const rows = await sql`SELECT name FROM unnest(${TABLES}::text[]) AS name WHERE to_regclass(name) IS NULL`;
  return rows.map(({ name }) => name);
}

/**
 * Runs `work` as one transaction on a connection of its own, within one time limit. Nothing stays open afterwards,
 * however the server behaves. The message of what it throws is part of a sentence.
 */
export async function callServer<T>(dsn: string, work: (sql: Sql) => Promise<T>): Promise<T> {
  if (!isPostgresUrl(dsn)) throw new Error('it is not a URL such as postgres://localhost/oneiro');
  let pool: postgres.Sql | undefined;
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<never>((_, reject) => {
    timer = setTimeout(reject, TIMEOUT_MS, new Error(`no answer within ${TIMEOUT_MS / 1000} s`));
  });
  try {
    // Unprepared statements also work behind a connection pooler.
    pool = postgres(dsn, { max: 1, prepare: false, unref_sockets: true, onnotice: () => {} });
    const transaction = pool.begin(async (sql) => {
      // Otherwise a statement that waits for a lock would hold a server process long after we have left.
      await sql`SELECT set_config('statement_timeout', ${String(TIMEOUT_MS)}, true)`;
      return { result: await work(sql) };
    });
    return (await Promise.race([transaction, deadline])).result;
  } catch (error) {
    throw new Error(brief(messageOf(error) || codeOf(error) || 'the call failed', 300));
  } finally {
    clearTimeout(timer);
    await pool?.end({ timeout: 0 });
  }
}
