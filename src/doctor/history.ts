import type { Context } from '../base/context.ts';
import { type Diagnosis, diagnosed } from '../base/diagnosis.ts';
import type { SkipReason } from '../clients/events.ts';
import { withHistory } from '../history/history.ts';
import { skipWarnings } from '../history/skipped.ts';

const NEWER = 'The client may be newer than this reins. Update reins.';

const FIXES: Record<SkipReason, string> = {
  unreadable: 'Check its permissions and that it is whole, or move it away.',
  'not-understood': NEWER,
  'unknown-record': NEWER,
  malformed: 'The rest of each session is read. Delete those lines to silence this.',
  'too-long': 'The rest of each session is read, so nothing needs doing.',
};

/** What could not be read of any project's transcripts. */
export async function unreadHistory(context: Context): Promise<Diagnosis[]> {
  const about = { check: 'history', severity: 'warning' } as const;
  try {
    const { skipped, warnings } = await withHistory(context, (history) => ({
      skipped: history.skipped(history.sessions),
      warnings: history.warnings,
    }));
    const unread = Object.entries(FIXES).flatMap(([reason, fix]) => {
      const found = skipped.filter((skip) => skip.reason === reason);
      return skipWarnings(found).map((problem) => ({
        ...about,
        file: found[0]?.file ?? null,
        problem: problem.replace('--json', '"reins sessions --all-projects --json"'),
        fix,
      }));
    });
    return [...warnings.map((warning) => ({ ...about, ...diagnosed(warning) })), ...unread];
  } catch (error) {
    return [{ ...about, severity: 'error', ...diagnosed(error) }];
  }
}
