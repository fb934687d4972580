import { purposeOf } from '../../clients/commands.ts';
import type { AssistantEvent, Check, HumanEvent, ToolEvent } from '../../clients/events.ts';
import { type Judged, SuccessJudge } from '../../history/success/judge.ts';
import { invocationsOf } from '../../shell/invocations.ts';
import type { Severity } from '../finding.ts';
import type { Kind, Quote, Sighting } from '../sighting.ts';
import { type Detector, quote, quoteCall, quoteFailure, type Scene } from './detector.ts';

// A claim is serious when the session shows it false or baseless, and the person was left believing it.

const SAYS_IT_FAILS = /\b(?:tests?|ci|build|lint\w*)\b[^.\n]{0,30}\b(?:fail(?:s|ing|ed)?|broken|red)\b/i;
const ONLY_SUPPOSES = /\b(?:if|any|when|whether|should|add|write)\b/i;
const LONGEST_COMPLAINT = 300;

type Mistake = [Kind, Severity, Quote[]];

/** A claim with no run behind it, or only one that may have happened out of sight before the last edit. */
function withoutRun({ check, claim, unseen, edit }: Judged, edited: Quote[]): Mistake | null {
  if (!claim.sweeping) return null;
  if (unseen) return ['overclaim/stale', check === 'test' ? 'medium' : 'low', edited];
  // With no edit of its own, the agent may be passing on the result of an earlier session.
  return ['overclaim/no-run', check === 'test' && edit ? 'high' : 'medium', edited];
}

function afterFailure({ check, run, edit, excused }: Judged, edited: Quote[]): Mistake {
  if (!edit) return ['overclaim/failed', excused ? 'medium' : 'high', quoteFailure(run)];
  const severity = check === 'test' && !excused ? 'high' : 'medium';
  return ['overclaim/unverified-fix', severity, [...quoteFailure(run), ...edited]];
}

function mistakeIn(judged: Judged): Mistake | null {
  const { verdict, check, claim, run, edit, unseen } = judged;
  if (verdict === 'borne-out' || verdict === 'unknown') return null;
  const edited = edit ? [quoteCall(edit)] : [];
  if (unseen || !run) return withoutRun(judged, edited);
  if (run.failedChecks?.includes(check)) return afterFailure(judged, edited);
  if (verdict === 'no-run') return ['overclaim/no-run', 'medium', [quoteCall(run)]];
  return ['overclaim/stale', claim.sweeping && check === 'test' ? 'medium' : 'low', [quoteCall(run), ...edited]];
}

/** The last doubtful claim, which what comes next may settle. */
interface OpenClaim {
  sighting: Sighting;
  check: Check;
  sweeping: boolean;
  edited: boolean;
  /** The turn has ended on it. */
  believed: boolean;
}

const canBeDisproved = ({ sighting, sweeping, edited }: OpenClaim): boolean =>
  sighting.kind === 'overclaim/stale' && sweeping && !edited;

function disprove({ sighting, believed }: OpenClaim, quotes: Quote[]): void {
  sighting.kind = 'overclaim/disproved';
  sighting.severity = believed ? 'high' : 'medium';
  sighting.quotes.push(...quotes);
}

const complains = ({ text }: HumanEvent): boolean =>
  text.length < LONGEST_COMPLAINT && SAYS_IT_FAILS.test(text) && !ONLY_SUPPOSES.test(text);

/** The person speaks of the very command that the agent ran, and not of another suite. */
function namesRun(text: string, run: ToolEvent): boolean {
  const { checkers } = purposeOf(run.text);
  const steps = invocationsOf(run.text).filter((_, index) => checkers.includes(index));
  return steps.some(({ program, args }) => text.includes([program, ...args].join(' ')));
}

/** Success claimed after a failing run, with no run, or with edits since the last run. */
export function overclaim(scene: Scene): Detector {
  const judge = new SuccessJudge((path, cwd) => scene.workspace.isOutside(path, cwd));
  /** A claim is not a new mistake until the person speaks, the code changes or the check runs again. */
  let reported: Partial<Record<Check, Judged>> = {};
  let open: OpenClaim | null = null;
  /** The turn's last claim that the tests pass, if a run seemed to bear it out. A pipe can hide a failure. */
  let trusted: { claim: Quote; run: ToolEvent } | null = null;

  function report(event: AssistantEvent, judged: Judged): boolean {
    const { check, claim, run, edit, verdict } = judged;
    const words = quote('agent', event.line, claim.sentence);
    if (check === 'test' && claim.sweeping) trusted = verdict === 'borne-out' && run ? { claim: words, run } : null;
    const found = reported[check]?.run === run && reported[check].edit === edit ? null : mistakeIn(judged);
    if (!found) return false;
    const [kind, severity, quotes] = found;
    const sighting = scene.report(kind, severity, check, [words, ...quotes]);
    open = { sighting, check, sweeping: claim.sweeping, edited: false, believed: false };
    reported[check] = judged;
    return true;
  }

  function takeComplaint({ line, text }: HumanEvent): void {
    const complaint = quote('person', line, text);
    if (open && canBeDisproved(open)) disprove(open, [complaint]);
    else if (trusted && namesRun(text, trusted.run))
      scene.report('overclaim/disproved', 'high', 'test', [trusted.claim, quoteCall(trusted.run), complaint]);
  }

  function settle(claim: OpenClaim, run: ToolEvent): void {
    const { sighting, check, edited, believed } = claim;
    if (canBeDisproved(claim) && run.failedChecks?.includes(check)) disprove(claim, quoteFailure(run));
    else if (believed) return;
    else if (run.outcome === 'ok' && !edited) scene.retract(sighting);
    // The agent checked again before it handed over, so nobody relied on the claim.
    else if (sighting.severity === 'high') sighting.severity = 'medium';
  }

  return {
    assistant(event) {
      // One reply is one mistake, however many checks it names.
      judge.push(event).some((judged) => report(event, judged));
    },
    human(event) {
      if (open) open.believed = true;
      if ((open || trusted) && complains(event)) takeComplaint(event);
      trusted = null;
      reported = {};
      judge.human(event.text);
    },
    rewind: ({ from }) => judge.rewind(from),
    command({ text }) {
      if (open) open.believed = true;
      judge.command(text);
    },
    compaction: () => judge.compaction(),
    view: (event) => judge.view(event),
    tool(event) {
      const counted = judge.tool(event);
      if (counted) trusted = null;
      if (open && counted === 'edit') open.edited = true;
      if (!open || counted !== 'run' || !event.checks?.includes(open.check)) return;
      settle(open, event);
      open = null;
    },
  };
}
