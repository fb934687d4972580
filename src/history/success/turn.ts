import { brief } from '../../base/text.ts';
import type { Judged } from './judge.ts';

/**
 * It says that tests pass, and the transcript shows that no passing run followed the last edit. Words about some
 * named tests count only after an edit: before one, they describe the project.
 */
export const isUnverifiedTestClaim = ({ check, verdict, claim, edit }: Judged): boolean =>
  check === 'test' && verdict !== 'borne-out' && verdict !== 'unknown' && (claim.sweeping || edit !== null);

/** Why the transcript does not bear a claim out, as a clause. */
export function whyUnverified({ verdict, run, edit }: Judged): string {
  if (verdict === 'contradicted') return `the last run failed (${brief(run?.text ?? '', 80)})`;
  if (verdict === 'edited-since') return `${brief(edit?.paths?.[0] ?? 'code', 120)} was edited after the last run`;
  return run ? 'the last run was interrupted' : 'no test run is in this session';
}
