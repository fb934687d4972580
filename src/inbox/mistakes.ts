import type { Context } from '../base/context.ts';
import { loadMistakes } from '../homework/index.ts';

export type Retrospect = Awaited<ReturnType<Awaited<ReturnType<typeof loadMistakes>>['retrospect']>>;
export type Mistake = Retrospect['mistakes'][number];

export interface MistakeSummary extends Pick<Mistake, 'id' | 'category' | 'severity' | 'title' | 'count' | 'lastSeen'> {
  clients: string[];
  /** The latest session in which it was made. */
  session: string | null;
}

export const lookBack = async (context: Context, days: number): Promise<Retrospect> =>
  (await loadMistakes()).retrospect(context, days);

export const isSerious = ({ severity }: Mistake): boolean => severity === 'critical' || severity === 'high';

export function summaryOf({ id, category, severity, title, count, lastSeen, occurrences }: Mistake): MistakeSummary {
  const clients = [...new Set(occurrences.flatMap(({ client }) => client ?? []))].sort();
  return { id, category, severity, title, count, lastSeen, clients, session: occurrences[0]?.session || null };
}
