import type { Context } from '../../base/context.ts';
import { ReinsError } from '../../base/errors.ts';
import type { Style } from '../../base/operation.ts';
import { takeDeliberation } from '../input/deliberation.ts';
import { entriesOf } from '../input/entries.ts';
import { Intake } from '../input/intake.ts';
import { type Inputs, readEntries } from '../input/read.ts';
import { type InputPhase, phasesOwed, takeWholePass, type WholePass } from '../input/whole-pass.ts';
import { type Reply, reply } from '../next.ts';
import { Bridge } from '../oca/bridge.ts';
import { requirePhase } from '../rules/phases.ts';
import { requireFreshArguments } from '../rules/repeats.ts';
import type { Audit } from '../store/audit.ts';
import { findAudit, type Target } from '../store/catalogue.ts';
import { reconciledLedger } from '../store/reconcile.ts';
import { paragraphs } from '../wording.ts';
import { decidePass, render as renderDecision } from './decide.ts';
import { recordDeliberation } from './deliberate.ts';
import { applyDeltas, render as renderDeltas, takeDeltas } from './delta.ts';
import { seedFindings } from './grade.ts';
import { judgePass, render as renderJudgement } from './judge.ts';
import { recordPrediction } from './predict.ts';
import { seedUnits } from './units.ts';

// A whole pass goes through the very functions of the single commands, and so through the same gates.

type Step = () => Promise<{ warnings: string[] }>;

/** The steps before the deltas. All that can be checked without writing is checked here. */
function preparedSteps(audit: Audit, given: WholePass, context: Context): Step[] {
  const owed = phasesOwed(audit.session);
  const stepFor = (phase: InputPhase): Step[] => {
    if (phase === 'predict') return [() => recordPrediction(audit, given, context)];
    if (phase === 'survey') return [() => seedUnits(audit, entriesOf(given.units, 'units'), {}, null, context)];
    if (phase === 'appraise') return [() => seedFindings(audit, entriesOf(given.findings, 'findings'), context)];
    if (phase !== 'deliberate') return [];
    const { deliberation, warnings } = takeDeliberation(entriesOf([given.deliberation].flat(), 'deliberation'));
    requireFreshArguments(audit, deliberation);
    return [async () => ({ warnings }), () => recordDeliberation(audit, deliberation, context)];
  };
  const steps = owed.flatMap(stepFor);
  // In pass 1 the deltas may be about findings that are not recorded yet.
  if (!owed.includes('appraise'))
    takeDeltas(audit, reconciledLedger(audit).state, new Intake('delta', entriesOf(given.deltas, 'deltas')));
  return steps;
}

async function runPass(audit: Audit, given: WholePass, context: Context) {
  const steps = preparedSteps(audit, given, context);
  const bridge = new Bridge(context);
  await bridge.ready(audit);
  const warnings: string[] = [];
  for (const step of steps) warnings.push(...(await step()).warnings);
  const revised = await applyDeltas(audit, entriesOf(given.deltas, 'deltas'), context);
  const judged = await judgePass(audit, bridge, context);
  const advised = judged.verdict === 'blocked' ? 'continue' : judged.verdict;
  const choice = { decision: given.decision ?? advised, why: given.why ?? `Followed the advice. ${judged.message}` };
  const decided = await decidePass(audit, choice, bridge, context);
  return { revised, judged, decided, warnings: [...warnings, ...revised.warnings, ...decided.warnings] };
}

/** What a step returned, without what only the whole reply should have. */
function payloadOf<Result extends Reply>(result: Result) {
  const { session: _, warnings: __, next: ___, ...payload } = result;
  return payload;
}

export async function run(input: Target & Inputs, context: Context) {
  const audit = findAudit(input, context);
  const { phase } = audit.session;
  if (!phasesOwed(audit.session).length) requirePhase(audit.session, 'delta');
  const { given, warnings } = takeWholePass(await readEntries(input, 'pass', context), audit.session);
  try {
    const done = await runPass(audit, given, context);
    const { pass, status } = done.decided;
    const steps = { delta: payloadOf(done.revised), judge: payloadOf(done.judged), decide: payloadOf(done.decided) };
    return reply(audit, context, { pass, status, ...steps }, [...new Set([...warnings, ...done.warnings])]);
  } catch (error) {
    if (error instanceof ReinsError && audit.session.phase !== phase)
      error.message += `\nThe steps before ${audit.session.phase} are recorded.`;
    throw error;
  }
}

export function render({ delta, judge, decide, ...whole }: Awaited<ReturnType<typeof run>>, style: Style): string {
  return paragraphs(
    // The judgement lists the ungraded units.
    renderDeltas({ ...whole, ...delta, ungraded: [] }),
    renderJudgement({ ...whole, ...judge }, style),
    renderDecision({ ...whole, ...decide }),
  );
}
