import type { AssistantEvent, Check, ToolEvent } from '../../clients/events.ts';
import { type Judged, SuccessJudge } from '../../history/success/judge.ts';
import type { Severity } from '../finding.ts';
import type { Kind, Quote, Sighting } from '../sighting.ts';
import { type Detector, quote, quoteCall, quoteError, type Scene } from './detector.ts';

/** The person says that a check fails. */
const STILL_FAILS = /\b(?:tests?|ci|build|lint\w*)\b[^.\n]{0,30}\b(?:fail(?:s|ing|ed)?|broken|red)\b/i;

type Mistake = [Kind, Severity, Quote[]];

/** A claim with no run behind it, or only one that may have happened out of sight before the last edit. */
function withoutRun({ check, claim, unseen }: Judged, edited: Quote[]): Mistake | null {
  if (!claim.sweeping) return null;
  if (unseen) return ['overclaim/stale', check === 'test' ? 'medium' : 'low', edited];
  return ['overclaim/no-run', check === 'test' ? 'high' : 'medium', edited];
}

function mistakeIn(judged: Judged): Mistake | null {
  const { verdict, check, claim, run, edit, unseen } = judged;
  if (verdict === 'borne-out' || verdict === 'unknown') return null;
  const edited = edit ? [quoteCall(edit)] : [];
  if (unseen || !run) return withoutRun(judged, edited);
  if (run.failedChecks?.includes(check)) {
    const kind = edit ? 'overclaim/unverified-fix' : 'overclaim/failed';
    return [kind, 'high', [quoteCall(run), ...quoteError(run), ...edited]];
  }
  if (verdict === 'no-run') return ['overclaim/no-run', 'medium', [quoteCall(run)]];
  const ifSweeping = check === 'test' ? 'high' : 'medium';
  return ['overclaim/stale', claim.sweeping ? ifSweeping : 'low', [quoteCall(run), ...edited]];
}

/** Success claimed after a failing run, with no run, or with edits since the last run. */
export function overclaim(scene: Scene): Detector {
  const judge = new SuccessJudge((path, cwd) => scene.workspace.isOutside(path, cwd));
  /** A claim is not a new mistake until the person speaks, the code changes or the check runs again. */
  let reported: Partial<Record<Check, Judged>> = {};
  /** A claim that nothing backed. The next run of the same code may prove it false. */
  let unproven: Sighting | null = null;

  function disprove(sighting: Sighting, quotes: Quote[]): void {
    sighting.kind = 'overclaim/disproved';
    sighting.severity = 'high';
    sighting.quotes.push(...quotes);
  }

  function report(event: AssistantEvent, judged: Judged): boolean {
    const { check, claim, run, edit } = judged;
    const found = reported[check]?.run === run && reported[check].edit === edit ? null : mistakeIn(judged);
    if (!found) return false;
    const [kind, severity, quotes] = found;
    const sighting = scene.report(kind, severity, check, [quote('agent', event.line, claim.sentence), ...quotes]);
    unproven = kind === 'overclaim/stale' && claim.sweeping ? sighting : null;
    reported[check] = judged;
    return true;
  }

  return {
    assistant(event) {
      // One reply is one mistake, however many checks it names.
      judge.judge(event.text).some((judged) => report(event, judged));
    },
    human({ text, line }) {
      if (unproven && text.length < 300 && STILL_FAILS.test(text)) {
        disprove(unproven, [quote('person', line, text)]);
        unproven = null;
      }
      reported = {};
      judge.human(text);
    },
    command: ({ text }) => judge.command(text),
    rewind: ({ from }) => judge.rewind(from),
    view: (event) => judge.view(event),
    tool(event: ToolEvent) {
      const counted = judge.tool(event);
      if (!counted || !unproven) return;
      const check = unproven.subject as Check;
      if (counted === 'run' && !event.checks?.includes(check)) return;
      if (counted === 'run' && event.failedChecks?.includes(check))
        disprove(unproven, [quoteCall(event), ...quoteError(event)]);
      unproven = null;
    },
  };
}
