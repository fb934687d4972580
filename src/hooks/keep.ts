import type { Context } from '../base/context.ts';
import { withLock } from '../base/lock.ts';
import type { Outcome } from '../base/operation.ts';
import { plural } from '../base/text.ts';
import { backtestWaiting } from '../guards/staging.ts';
import { withHistory } from '../history/history.ts';
import { keepingLock } from '../history/kept.ts';
import { loadMistakes } from '../homework/index.ts';
import { measureEfficacy } from '../memory/index.ts';

const EVERY_AGE = 100_000;

interface Result extends Outcome {
  /** Of this project, including those whose transcripts are gone. */
  sessions: number;
  findings: number;
}

/** Both reports record what they find as they go. */
async function keepAll(context: Context): Promise<Result> {
  const { mistakes, sessions, warnings } = await (await loadMistakes()).retrospect(context, EVERY_AGE, {
    forListing: true,
  });
  await backtestWaiting(context, await withHistory(context, (history) => history.sessions));
  const efficacy = await measureEfficacy(context, false);
  return {
    sessions: sessions.total,
    findings: mistakes.length,
    warnings: [...new Set([...warnings, ...efficacy.warnings])],
    next: mistakes.length ? 'reins homework --days 90' : null,
  };
}

export const run = (_: object, context: Context): Promise<Result> =>
  withLock(keepingLock(context), () => keepAll(context), { waitMs: 60_000 });

export const render = ({ sessions, findings }: Result): string =>
  `Kept ${plural(findings, 'finding')} and the counts of ${plural(sessions, 'session')}.`;
