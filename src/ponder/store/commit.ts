import { failed, type ReinsError, refused } from '../../base/errors.ts';
import { appendLines, linesBytes, MIB } from '../../base/files.ts';
import { fields, string } from '../../base/json.ts';
import type { LedgerRecord, Revision, Source } from '../model.ts';
import { tallyOf } from '../rules/coverage.ts';
import { phaseAfter, requirePhase } from '../rules/phases.ts';
import { State } from '../rules/state.ts';
import { FORMAT } from '../vocabulary.ts';
import type { Audit } from './audit.ts';
import { writeStored } from './documents.ts';
import { isInterrupted, LEDGER_FILE, type Ledger, readLedger } from './ledger.ts';
import { storable } from './secrets.ts';
import { COPY_FILE, readCopy, readView, type View, writeView } from './views.ts';

const LARGEST_LEDGER = 100 * MIB;

/** Moves the session past the phase that a batch satisfied. This is the last write of a batch. */
export function acknowledge(audit: Audit, state: State, at: string): void {
  audit.save({ phase: phaseAfter(audit.session), tally: tallyOf(state) }, at);
}

/** The same after an audit has closed. Its time stays, because that decides which audit is the project's latest. */
export const recount = (audit: Audit, state: State): void =>
  audit.save({ tally: tallyOf(state) }, audit.session.updatedAt);

const interrupted = ({ slug }: Audit, { unfinished }: Ledger): ReinsError =>
  refused(
    'needs_repair',
    unfinished
      ? `An interrupted "ponder ${unfinished.source}" already wrote its whole batch to the ledger of ${slug}. Repair finishes it; do not send it again.`
      : `An interrupted command left half a batch in the ledger of ${slug}. Repair drops it; then send the batch again.`,
  );

/**
 * A state file's entries once `ids` are brought up to date. The others stay as they are found, so that writing a
 * batch neither hides nor destroys an edit that reconciliation would report.
 */
function updatedView(audit: Audit, view: View, state: State, ids: Set<string>): unknown[] {
  const stored = readView(audit, view);
  if (!stored) throw refused('needs_repair', `${audit.file(`${view}.json`)} cannot be read. Nothing was applied.`);
  const absent = new Set(ids);
  const entries = stored.map((entry) => {
    const id = string(fields(entry).id);
    return absent.delete(id) ? state[view].get(id) : entry;
  });
  return [...entries, ...[...absent].map((id) => state[view].get(id))];
}

function touched(revisions: Revision[]): [View, Set<string>][] {
  const ids = { units: new Set<string>(), findings: new Set<string>() };
  for (const revision of revisions) {
    if (revision.op === 'unit-seed') for (const id of revision.ids) ids.units.add(id);
    else ids[revision.op.startsWith('unit-') ? 'units' : 'findings'].add(revision.target);
  }
  return (Object.entries(ids) as [View, Set<string>][]).filter(([, { size }]) => size);
}

/** Appends to the ledger, and then brings up to date the files that repeat it. Returns the state that results. */
function write(audit: Audit, ledger: Ledger, records: LedgerRecord[]): State {
  // The state that a plan was tried on still holds the secrets.
  const state = new State();
  for (const record of [...ledger.records, ...records]) state.apply(record);
  const lines = records.map((record) => JSON.stringify(record));
  const batch = linesBytes(lines);
  if (ledger.size + batch.length > LARGEST_LEDGER)
    throw failed('too_large', `The ledger would pass its limit of ${LARGEST_LEDGER / MIB} MiB. Split the subject.`);
  const views = touched(records).map(([view, ids]) => [view, updatedView(audit, view, state, ids)] as const);
  const copy = readCopy(audit, ledger, audit.session.pass);

  if (batch.length) appendLines(audit.file(LEDGER_FILE), lines, { shared: true });
  for (const [view, entries] of views) writeView(audit, view, entries);
  writeStored(
    audit.passFile(COPY_FILE),
    Buffer.concat([linesBytes(copy.conflicts ? copy.held : copy.expected), batch]),
  );
  return state;
}

/**
 * Writes one batch, wholly or not at all. `plan` applies its revisions to the state that it is given and returns
 * them, or throws. The batch exists from the moment its last line is in the ledger: all that is written after that
 * can be derived from the ledger. Call it with the lock held.
 */
export function commitBatch(
  audit: Audit,
  source: Source,
  at: string,
  plan: (state: State) => Revision[],
): { records: LedgerRecord[]; state: State } {
  requirePhase(audit.session, source);
  const ledger = readLedger(audit);
  const { problems } = ledger;
  if (problems.length)
    throw refused('unreconciled', `Nothing was applied, because the ledger is damaged. ${problems[0]}`);
  if (isInterrupted(ledger)) throw interrupted(audit, ledger);

  const revisions = storable(plan(ledger.state));
  const records = revisions.map(
    (revision, index): LedgerRecord => ({ ...revision, at, source, batch: [index + 1, revisions.length], v: FORMAT }),
  );
  const state = write(audit, ledger, records);
  acknowledge(audit, state, at);
  return { records, state };
}

/** Each of these records stands by itself, and moves no phase on. Call it with the lock held, on a reconciled ledger. */
export function commitAfterClosing(audit: Audit, ledger: Ledger, revisions: Revision[], at: string): State {
  const records = storable(revisions).map(
    (revision): LedgerRecord => ({ ...revision, at, source: 'resolve', v: FORMAT }),
  );
  const state = write(audit, ledger, records);
  recount(audit, state);
  return state;
}
