import { brief } from '../../base/text.ts';
import type { SessionEvent } from '../../clients/events.ts';
import { type Judged, SuccessJudge } from './judge.ts';

/**
 * It says that tests pass, and the transcript shows that no passing run followed the last edit. Words about some
 * named tests count only after an edit: before one, they describe the project.
 */
export const isUnverifiedTestClaim = ({ check, verdict, claim, edit }: Judged): boolean =>
  check === 'test' && verdict !== 'borne-out' && verdict !== 'unknown' && (claim.sweeping || edit !== null);

/**
 * The unverified claim that tests pass, if a turn that ends after these events makes one. `message` is its last
 * message, which a client may not have written to the transcript yet; without it, the replies that end the events count.
 */
export function unverifiedTestClaim(events: Iterable<SessionEvent>, message?: string): Judged | null {
  const judge = new SuccessJudge();
  let closing: string[] = [];
  for (const event of events) {
    if (event.kind !== 'assistant') {
      judge.push(event);
      if (event.kind !== 'compaction') closing = [];
    } else if (!event.subagent) closing.push(event.text);
  }
  return (message ? [message] : closing).flatMap((text) => judge.judge(text)).find(isUnverifiedTestClaim) ?? null;
}

/** Why the transcript does not bear a claim out, as a clause. */
export function whyUnverified({ verdict, run, edit }: Judged): string {
  if (verdict === 'contradicted') return `the last run failed (${brief(run?.text ?? '', 80)})`;
  if (verdict === 'edited-since') return `${brief(edit?.paths?.[0] ?? 'code', 120)} was edited after the last run`;
  return run ? 'the last run was interrupted' : 'no test run is in this session';
}
