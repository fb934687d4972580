import { type Fields, fields } from '../../base/json.ts';
import type { LedgerRecord, UnitFields } from '../model.ts';
import { same, shown } from '../values.ts';
import type { State } from './state.ts';

const RECENT_PASSES = 2;

export interface Reversal {
  op: string;
  target: string;
  kind: 'field-revert' | 're-add' | 'killed-add';
  note: string;
}

/** Units and findings may share an id. */
const keyOf = (op: string, target: string): string => (op.startsWith('unit-') ? `unit ${target}` : target);

const unitFields = ({ label, path, kind, meta }: UnitFields): Fields => ({ label, path, kind, meta });

/** The values that a record gives to fields, for each thing that it touches. */
function settingsOf(record: LedgerRecord): [key: string, values: Fields][] {
  if (record.op === 'unit-seed') return record.units.map((unit) => [keyOf(record.op, unit.id), unitFields(unit)]);
  const key = keyOf(record.op, record.target);
  if (record.op === 'add') return [[key, { ...record.finding, status: 'open' }]];
  if (record.op === 'delete') return [[key, { status: 'retracted' }]];
  if (record.op === 'unit-add') return [[key, unitFields(record.unit)]];
  return record.op === 'unit-delete' ? [] : [[key, record.set]];
}

/** The values that the fields of some targets have had. */
class Timelines {
  readonly #watched: Map<string, Map<string, { earlier: unknown[]; now: unknown }>>;

  constructor(keys: string[]) {
    this.#watched = new Map(keys.map((key) => [key, new Map()]));
  }

  /** Notes a record's values. Describes those that bring back what an earlier pass had moved away from. */
  follow(record: LedgerRecord, isEarlier: boolean): string[] {
    const reverts: string[] = [];
    if (record.op !== 'unit-seed' && !this.#watched.has(keyOf(record.op, record.target))) return reverts;
    for (const [key, values] of settingsOf(record)) {
      const timelines = this.#watched.get(key);
      if (!timelines) continue;
      for (const [name, given] of Object.entries(values)) {
        const { earlier = [], now } = timelines.get(name) ?? {};
        const value = name === 'meta' && record.op === 'unit-edit' ? { ...fields(now), ...fields(given) } : given;
        if (isEarlier) earlier.push(value);
        else if (!same(value, now) && !same(value, earlier.at(-1)) && earlier.some((old) => same(old, value)))
          reverts.push(`${name} back to ${shown(value)}`);
        timelines.set(name, { earlier, now: value });
      }
    }
    return reverts;
  }
}

/** The findings that stood retracted when the pass began, by unit and dimension. */
function retractedGround(earlier: LedgerRecord[], state: State): Map<string, string> {
  const retracted = new Set<string>();
  for (const record of earlier) {
    if (record.op === 'delete') retracted.add(record.target);
    else if ((record.op === 'edit' || record.op === 'change') && record.set.status)
      retracted[record.set.status === 'retracted' ? 'add' : 'delete'](record.target);
  }
  const findings = [...retracted].flatMap((id) => state.findings.get(id) ?? []);
  return new Map(findings.map(({ id, unit, dimension }) => [`${unit} ${dimension}`, id]));
}

/** The deltas of `pass` that undo earlier work, one entry for each. */
export function reversalsOf(records: LedgerRecord[], state: State, pass: number): Reversal[] {
  if (pass === 1) return [];
  const earlier = records.filter((record) => record.pass < pass);
  const deltas = records.flatMap((record) => (record.pass === pass && record.op !== 'unit-seed' ? record : []));
  const timelines = new Timelines(deltas.map(({ op, target }) => keyOf(op, target)));
  for (const record of earlier) timelines.follow(record, true);
  const retracted = retractedGround(earlier, state);
  // A grade is not an argued addition, so deleting one is the Skeptic at work.
  const recentlyAdded = new Map(
    earlier.flatMap((record) =>
      record.op === 'add' && record.source !== 'grade' && pass - record.pass <= RECENT_PASSES
        ? [[record.target, record.pass] as const]
        : [],
    ),
  );

  return deltas.flatMap((record): Reversal | [] => {
    const { op, target } = record;
    const reverts = timelines.follow(record, false);
    if (record.op === 'add') {
      const like = retracted.get(`${record.finding.unit} ${record.finding.dimension}`);
      const note = `${target} has the unit and dimension of ${like}, which an earlier pass retracted`;
      return like ? { op, target, kind: 're-add', note } : [];
    }
    const retracts = op === 'delete' || ('set' in record && fields(record.set).status === 'retracted');
    if (retracts && recentlyAdded.has(target))
      return { op, target, kind: 'killed-add', note: `${target} was added in pass ${recentlyAdded.get(target)}` };
    if (op === 'unit-add' || !reverts.length) return [];
    return { op, target, kind: 'field-revert', note: `${target} has its ${reverts.join(', and its ')}` };
  });
}
