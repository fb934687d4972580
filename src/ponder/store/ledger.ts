import * as v from 'valibot';
import { requireFormat } from '../../base/append-log.ts';
import { type Fields, fields, isFields, items, number, tryParse } from '../../base/json.ts';
import type { LedgerRecord, Session, Source } from '../model.ts';
import { SATISFIES } from '../rules/phases.ts';
import { State } from '../rules/state.ts';
import { FINDING, FINDING_PATCH, patchProblems, problemsOf, UNIT, UNIT_PATCH } from '../schemas.ts';
import { FORMAT, VOICES, type Voice } from '../vocabulary.ts';
import type { Audit } from './audit.ts';
import { readStored } from './documents.ts';

export const LEDGER_FILE = 'ledger.jsonl';

export interface Ledger {
  /** The records that stand, and the text of each. */
  records: LedgerRecord[];
  lines: string[];
  /** Of the whole file, in characters. */
  size: number;
  state: State;
  problems: string[];
  /** The numbers of the lines that are not JSON. */
  skipped: number[];
  /** The lines of a last batch whose writer died. It never happened. */
  torn: string[];
  /** The last record of a whole batch for the phase that the session still owes: its writer died later. */
  unfinished: LedgerRecord | null;
}

const TEXTS = v.array(v.string());
const LINE = v.pipe(v.number(), v.integer(), v.minValue(1));
const ANCHOR = v.union([
  v.object({ path: v.string(), from: LINE, to: LINE }),
  v.object({ path: v.string(), from: v.null(), to: v.null() }),
]);
const EVIDENCE_CHECK = v.object({ verified: v.boolean(), problems: TEXTS, anchors: v.array(ANCHOR) });
const TERRITORY = v.optional(v.object({ folders: TEXTS, others: TEXTS, diff: v.optional(v.string()) }));

function payloadProblems(record: Fields): string[] {
  switch (record.op) {
    case 'unit-seed':
      if (!v.is(TERRITORY, record.territory)) return ['its territory is malformed.'];
      return Array.isArray(record.units)
        ? record.units.flatMap((unit) => problemsOf(fields(unit), UNIT))
        : ['it has no units.'];
    case 'unit-add':
      return record.target === fields(record.unit).id
        ? problemsOf(fields(record.unit), UNIT)
        : ['its target is not its unit.'];
    case 'unit-edit':
      return patchProblems(record.set, UNIT_PATCH, 'unit');
    case 'add':
      return problemsOf(fields(record.finding), FINDING);
    case 'edit':
    case 'change':
      return patchProblems(record.set, FINDING_PATCH, 'finding');
    case 'unit-delete':
      return v.is(TEXTS, record.pathsChecked ?? []) ? [] : ['its checked paths are malformed.'];
    case 'delete':
      return [];
    default:
      return ['its op is unknown.'];
  }
}

function shapeProblem(record: Fields): string | undefined {
  const { pass, at, why, perspective, evidenceCheck } = record;
  if (!Number.isInteger(pass) || typeof at !== 'string' || typeof why !== 'string')
    return 'it lacks a pass, a time or a why.';
  if (perspective !== null && !VOICES.includes(perspective as Voice)) return 'its perspective is unknown.';
  if (evidenceCheck !== undefined && !v.is(EVIDENCE_CHECK, evidenceCheck)) return 'its evidence check is malformed.';
  return payloadProblems(record)[0];
}

const owesBatch = ({ status, pass, phase }: Session, record: Fields): boolean =>
  status === 'open' && record.pass === pass && SATISFIES[record.source as Source] === phase;

interface Line {
  text: string;
  number: number;
  value: unknown;
}

const placeOf = (line: Line | undefined): readonly unknown[] => items(fields(line?.value).batch);

/** Takes off the end what an append that was cut short left there: part of a line, part of a batch, or both. */
function takeTorn(lines: Line[], endsInNewline: boolean, session: Session): Line[] {
  let start = lines.length;
  const last = lines.at(-1);
  // After a power cut, the end of a file may be zeros.
  if (last && last.value === undefined && !endsInNewline && ['{', '\0'].includes(last.text[0] ?? '')) start--;
  const [index = 0, size = 0] = placeOf(lines[start - 1]).map(number);
  const batch = lines.slice(Math.max(0, start - index), start);
  const isBeginning = batch.every((line, at) => placeOf(line)[0] === at + 1 && owesBatch(session, fields(line.value)));
  return lines.splice(index < size && batch.length === index && isBeginning ? start - index : start);
}

/** Follows the batches of a ledger, to notice a record that is lost, repeated or out of place. */
class Sequence {
  readonly #lastPass: number;
  readonly #seen = new Set<string>();
  #pass = 1;
  /** The last record, if its batch has more. */
  #open: LedgerRecord | null = null;
  #expected = 1;

  constructor(lastPass: number) {
    this.#lastPass = lastPass;
  }

  get isWithinBatch(): boolean {
    return this.#open !== null;
  }

  #begins({ pass, source, batch }: LedgerRecord): boolean {
    if (!batch) return true;
    const name = `${source} in pass ${pass}`;
    const isNew = !this.#seen.has(name);
    this.#seen.add(name);
    return isNew;
  }

  problem(record: LedgerRecord): string | null {
    const { pass, source, batch } = record;
    if (pass < this.#pass) return `pass ${pass} comes after pass ${this.#pass}.`;
    if (pass > this.#lastPass) return `the session has not reached pass ${pass}.`;
    this.#pass = pass;
    const index = typeof batch?.[0] === 'number' ? batch[0] : 1;
    const size = typeof batch?.[1] === 'number' ? batch[1] : 1;
    const open = this.#open;
    const continues = open !== null && batch !== undefined && open.source === source && open.pass === pass;
    const fits = continues ? index === this.#expected : this.#begins(record) && index === 1 && !open;
    this.#open = index < size ? record : null;
    this.#expected = index + 1;
    return fits ? null : 'a record before it is missing, or it is repeated or out of order.';
  }
}

/** Replays the ledger from its first line. A record that cannot stand is named in `problems` and left out. */
export function readLedger(audit: Audit): Ledger {
  const path = audit.file(LEDGER_FILE);
  const content = readStored(path) ?? '';
  const lines: Line[] = [];
  content.split('\n').forEach((text, index) => {
    const value = tryParse(text);
    if (value !== undefined || text.trim()) lines.push({ text, number: index + 1, value });
    requireFormat(path, number(fields(value).v), FORMAT);
  });
  const torn = takeTorn(lines, content.endsWith('\n'), audit.session).map(({ text }) => text);

  const ledger: Ledger = {
    records: [],
    lines: [],
    size: content.length,
    state: new State(),
    problems: [],
    skipped: [],
    torn,
    unfinished: null,
  };
  const sequence = new Sequence(audit.session.pass);
  const { session } = audit;
  const { state } = ledger;
  lines.forEach(({ text, number, value }) => {
    if (!isFields(value)) {
      ledger.skipped.push(number);
      ledger.problems.push(`${LEDGER_FILE} line ${number} is not a JSON object.`);
      return;
    }
    const record = value as unknown as LedgerRecord;
    const problem = shapeProblem(value) ?? sequence.problem(record) ?? state.objection(record);
    if (problem) {
      ledger.problems.push(`${LEDGER_FILE} line ${number}: ${problem}`);
      return;
    }
    state.apply(record);
    ledger.records.push(record);
    ledger.lines.push(text);
    if (owesBatch(session, value)) ledger.unfinished = record;
  });
  if (sequence.isWithinBatch) ledger.problems.push(`${LEDGER_FILE} ends within a batch that was once whole.`);
  return ledger;
}

export const isInterrupted = ({ torn, unfinished }: Ledger): boolean => torn.length > 0 || unfinished !== null;
