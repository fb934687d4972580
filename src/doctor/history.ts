import type { Context } from '../base/context.ts';
import { type Diagnosis, diagnosed } from '../base/diagnosis.ts';
import type { SkipReason } from '../clients/events.ts';
import { withHistory } from '../history/history.ts';
import { skipWarnings } from '../history/skipped.ts';

const NEWER = 'The client may be newer than this reins. Update reins.';
const REST_IS_READ = 'The rest of each session is read, so nothing needs doing.';

/** None changes a client's file: a database of sessions may hold the person's logins too. */
const FIXES: Record<SkipReason, string> = {
  unreadable:
    "Check that you may read it, and update reins if the client is newer. The file is the client's, so leave it as it is.",
  'not-understood': NEWER,
  'unknown-record': NEWER,
  malformed: REST_IS_READ,
  'too-long': REST_IS_READ,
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
