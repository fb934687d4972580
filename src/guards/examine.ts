import type { Context } from '../base/context.ts';
import type { Diagnosis } from '../base/diagnosis.ts';
import { isSystemError, ReinsError } from '../base/errors.ts';
import type { ClientName } from '../clients/names.ts';
import { projectAt } from '../git/project.ts';
import { ruleFault } from '../rules/validity.ts';
import { lapsesFor } from './lapses.ts';
import { activeGuards, loadGuards } from './load.ts';

/** A client with a session in the project this recently is in use. */
const RECENT_DAYS = 14;

async function recentlyUsed(context: Context): Promise<ClientName[]> {
  const [{ withHistory }, { sessionsIn }] = await Promise.all([
    import('../history/history.ts'),
    import('../history/select.ts'),
  ]);
  try {
    const sessions = await withHistory(context, (history) => sessionsIn(history, { days: RECENT_DAYS }, context.now()));
    return sessions.flatMap(({ client, startedByReins }) => (startedByReins ? [] : client));
  } catch (error) {
    // Doctor has a check of its own for history that cannot be read.
    if (error instanceof ReinsError || isSystemError(error)) return [];
    throw error;
  }
}

export async function examine(context: Context, used?: ClientName[]): Promise<Diagnosis[]> {
  const loaded = loadGuards(context, projectAt(context.cwd, context.env), context.now());
  const guards = activeGuards(loaded);
  const slow = guards.flatMap(({ path, rule }) => [ruleFault(rule) ?? []].flat().map((fault) => ({ path, fault })));
  const broken = [...loaded.problems, ...slow].map(
    ({ path, fault }): Diagnosis => ({
      check: 'guards',
      severity: 'error',
      file: path,
      problem: `This guard cannot load: ${fault}.`,
      fix: 'Correct the note, or delete it.',
    }),
  );
  if (!guards.length) return broken;
  const rules = guards.map(({ rule }) => rule);
  const found = await lapsesFor(context, rules, used ?? (await recentlyUsed(context)));
  return [...broken, ...found.map((lapse): Diagnosis => ({ check: 'guards', severity: 'warning', ...lapse }))];
}
