import type { Context } from '../../base/context.ts';
import { failed, messageOf, refused } from '../../base/errors.ts';
import { stepFromHere } from '../next.ts';
import { creationOf, TABLES, type Table } from '../oca/schema.ts';
import { callServer, missingTables } from '../oca/server.ts';
import { type OcaSettings, ocaSettings } from '../oca/settings.ts';
import type { Target } from '../store/catalogue.ts';

async function createMissing({ mode, dsn, address }: OcaSettings): Promise<Table[]> {
  if (mode === 'off') throw refused('oca_off', 'PONDER_OCA is off. Unset it, or set it to auto or on.');
  try {
    return await callServer(dsn, async (sql) => {
      const missing = await missingTables(sql);
      for (const table of missing) await sql.unsafe(creationOf(table));
      return missing;
    });
  } catch (error) {
    const remedy = 'PONDER_OCA_DSN must name a database that exists, as a user who may create tables in it.';
    throw failed('oca_failed', `The OCA at ${address} failed: ${messageOf(error)}. ${remedy}`);
  }
}

export async function run(input: Target & { dryRun: boolean }, context: Context) {
  const { dryRun } = input;
  const settings = ocaSettings(context.env);
  const next = stepFromHere(input, context);
  const created = dryRun ? [] : await createMissing(settings);
  const sql = TABLES.map(creationOf).join('\n\n');
  return { session: null, dsn: settings.address, dryRun, created, sql, warnings: settings.warnings, next };
}

export function render({ dsn, dryRun, created, sql }: Awaited<ReturnType<typeof run>>): string {
  if (dryRun) return sql;
  return created.length
    ? `Created ${created.join(', ')} in ${dsn}.`
    : `${dsn} has all the tables. Nothing was changed.`;
}
