import type { Context } from '../base/context.ts';
import type { FlaggedFile } from '../base/flagged.ts';
import { isWithin } from '../git/project.ts';
import { parseCitation } from './evidence/citation.ts';
import { Sources } from './evidence/sources.ts';
import type { Audit } from './store/audit.ts';
import { Catalogue, homeStore } from './store/catalogue.ts';
import { readLedger } from './store/ledger.ts';
import type { Severity } from './vocabulary.ts';

const WEIGHTS: Record<Severity, number> = { must: 1, should: 0.6, could: 0.3, note: 0 };

/** A finding concerns the files that it cites, or else its unit's. */
function flaggedBy(audit: Audit, onUnreadable: () => void): FlaggedFile[] {
  const { state, problems } = readLedger(audit);
  if (problems.length) {
    onUnreadable();
    return [];
  }
  const sources = new Sources(audit.project);
  const filesAmong = (places: string[]): string[] =>
    places.flatMap((place) => {
      const { path } = parseCitation(place);
      return (sources.get(path).kind === 'file' && sources.locate(path)) || [];
    });
  return [...state.findings.values()].flatMap(({ status, unit, evidence, title, severity }) => {
    if (status !== 'open' || severity === 'note') return [];
    const cited = filesAmong(evidence);
    const files = cited.length ? cited : filesAmong([state.units.get(unit)?.path ?? '.']);
    return [...new Set(files)].map((path) => ({ path, title, weight: WEIGHTS[severity] }));
  });
}

/** An aborted audit is left out: nobody finished arguing with its findings. So is one that cannot be read. */
export function flaggedFiles(context: Context, onUnreadable = (): void => {}): FlaggedFile[] {
  function orNone<T>(read: () => T[]): T[] {
    try {
      return read();
    } catch {
      onUnreadable();
      return [];
    }
  }
  const audits = orNone(() => {
    const catalogue = new Catalogue(context);
    // One in the home folder may be any project's.
    if (catalogue.all().unreadable.some(({ folder }) => !isWithin(folder, homeStore(context)))) onUnreadable();
    return catalogue.local();
  });
  return audits
    .filter(({ session }) => session.status !== 'aborted')
    .flatMap((audit) => orNone(() => flaggedBy(audit, onUnreadable)));
}
