import type { Context } from '../../base/context.ts';
import { plural } from '../../base/text.ts';
import { DeltaTaker } from '../input/deltas.ts';
import type { Entry } from '../input/entries.ts';
import { unverifiedIn } from '../input/findings.ts';
import { Intake } from '../input/intake.ts';
import { type Inputs, readEntries } from '../input/read.ts';
import type { LedgerRecord, Revision } from '../model.ts';
import { reply } from '../next.ts';
import { countFindings, coverageOf, liveFindings } from '../rules/coverage.ts';
import { countOps, deltaVoicesOf, voicesOf } from '../rules/metrics.ts';
import { requirePhase } from '../rules/phases.ts';
import type { State } from '../rules/state.ts';
import { voiceWarnings } from '../rules/verdict.ts';
import { type Audit, timeOf } from '../store/audit.ts';
import { findAudit, type Target } from '../store/catalogue.ts';
import { commitBatch } from '../store/commit.ts';
import { readDeliberation } from '../store/passes.ts';
import {
  coverageLine,
  describePhantom,
  findingsLine,
  opsLine,
  paragraphs,
  section,
  some,
  ungradedSection,
} from '../wording.ts';

const PROSE = ['title', 'detail', 'recommendation', 'evidence', 'quote'];

/** Added findings on the same unit and dimension as an older live one. */
function lookalikes(added: string[], state: State): string[] {
  const first = new Map<string, string>();
  const isAdded = new Set(added);
  return liveFindings(state).flatMap(({ id, unit, dimension }) => {
    const older = first.get(`${unit} ${dimension}`);
    if (!older) first.set(`${unit} ${dimension}`, id);
    return older && isAdded.has(id) ? `${id} (like ${older})` : [];
  });
}

/** What is legal, and often a mistake. */
function cautions(records: LedgerRecord[], added: string[], state: State): string[] {
  const duplicates = lookalikes(added, state);
  const reworded = records.flatMap((record) =>
    record.op === 'change' && Object.keys(record.set).every((name) => PROSE.includes(name)) ? record.target : [],
  );
  return [
    ...(duplicates.length ? [`Possible duplicates, on the same unit and dimension: ${some(duplicates)}.`] : []),
    ...(reworded.length
      ? [`A change is for grades, and these set only prose, which is an edit: ${some(reworded)}.`]
      : []),
    ...(added.length > 2 && added.length === records.length
      ? ['Every delta is an add: this pass questioned nothing that was there.']
      : []),
  ];
}

/** Applies the deltas to `state`, or throws all that is wrong with them. It writes nothing. */
export function takeDeltas(audit: Audit, state: State, intake: Intake): Revision[] {
  const taker = new DeltaTaker(audit, state, intake);
  return intake.take((delta, complain) => taker.take(delta, complain));
}

export function applyDeltas(audit: Audit, entries: Entry[], context: Context) {
  return audit.locked(() => {
    const intake = new Intake('delta', entries);
    const voiceNames = voicesOf(readDeliberation(audit));
    const { records, state } = commitBatch(audit, 'delta', timeOf(context), (state) =>
      takeDeltas(audit, state, intake),
    );
    const added = records.flatMap((record) => (record.op === 'add' ? record.target : []));
    const { unverified, warnings } = unverifiedIn(records, state);
    const deltaVoiceNames = deltaVoicesOf(records);
    const payload = {
      pass: audit.session.pass,
      unit: audit.noun,
      applied: records.length,
      byOp: countOps(records),
      added,
      unverified,
      phantomClaims: records.flatMap((record) =>
        record.op === 'unit-delete' && record.phantom ? `${record.target} - ${describePhantom(record)}` : [],
      ),
      voices: voiceNames.length,
      deltaVoices: deltaVoiceNames.length,
      deltaVoiceNames,
      findings: countFindings(state),
      ...coverageOf(state),
    };
    return reply(audit, context, payload, [
      ...intake.warnings,
      ...warnings,
      ...cautions(records, added, state),
      ...voiceWarnings(voiceNames),
    ]);
  });
}

export async function run(input: Target & Inputs, context: Context) {
  const audit = findAudit(input, context);
  requirePhase(audit.session, 'delta');
  return applyDeltas(audit, await readEntries(input, 'deltas', context), context);
}

export function render(result: Awaited<ReturnType<typeof run>>): string {
  const { applied, byOp, added, deltaVoices, deltaVoiceNames, findings, unit } = result;
  const summary = [
    `${plural(applied, 'delta')} applied${applied ? `: ${opsLine(byOp)}` : ''}`,
    ...(added.length ? [`added ${some(added)}`] : []),
    `delta voices ${deltaVoices}/4 - ${deltaVoiceNames.join(', ') || 'no perspective emitted a delta'}`,
    `findings ${findingsLine(findings)}`,
    `coverage ${coverageLine(result, unit)}`,
  ];
  return paragraphs(
    summary.join('\n'),
    section('Phantoms accepted:', result.phantomClaims),
    ungradedSection(result, unit),
  );
}
