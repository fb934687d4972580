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

interface Timeline {
  /** The values that earlier passes gave to a field, in order. */
  earlier: unknown[];
  now: unknown;
}

/** Whether a value is one that an earlier pass had moved away from. */
function isRevert(value: unknown, { earlier, now }: Timeline): boolean {
  if (same(value, now) || same(value, earlier.at(-1))) return false;
  return earlier.some((old) => same(old, value));
}

/** The values that each field of each unit and finding has had. */
class Timelines {
  readonly #byField = new Map<string, Timeline>();

  #of(key: string, name: string): Timeline {
    const timeline = this.#byField.get(`${key} ${name}`) ?? { earlier: [], now: undefined };
    this.#byField.set(`${key} ${name}`, timeline);
    return timeline;
  }

  #valuesSetBy(record: LedgerRecord): { name: string; value: unknown; timeline: Timeline }[] {
    return settingsOf(record).flatMap(([key, values]) =>
      Object.entries(values).map(([name, given]) => {
        const timeline = this.#of(key, name);
        const isMerged = name === 'meta' && record.op === 'unit-edit';
        return { name, timeline, value: isMerged ? { ...fields(timeline.now), ...fields(given) } : given };
      }),
    );
  }

  /** Notes a record of an earlier pass. */
  remember(record: LedgerRecord): void {
    for (const { value, timeline } of this.#valuesSetBy(record)) {
      timeline.earlier.push(value);
      timeline.now = value;
    }
  }

  /** Notes a record of this pass, and describes the values that it reverts. */
  follow(record: LedgerRecord): string[] {
    const reverts: string[] = [];
    for (const { name, value, timeline } of this.#valuesSetBy(record)) {
      if (isRevert(value, timeline)) reverts.push(`${name} back to ${shown(value)}`);
      timeline.now = value;
    }
    return reverts;
  }
}

/** The findings that stood retracted when the pass began, by unit and dimension. */
function retractedGround(earlier: LedgerRecord[], state: State): Map<string, string> {
  const retracted = new Set<string>();
  for (const record of earlier) {
    if (record.op === 'delete') retracted.add(record.target);
    if (record.op !== 'edit' && record.op !== 'change') continue;
    if (record.set.status === 'retracted') retracted.add(record.target);
    else if (record.set.status) retracted.delete(record.target);
  }
  const findings = [...retracted].flatMap((id) => state.findings.get(id) ?? []);
  return new Map(findings.map(({ id, unit, dimension }) => [`${unit} ${dimension}`, id]));
}

/** The deltas of `pass` that undo earlier work, one entry for each. */
export function reversalsOf(records: LedgerRecord[], state: State, pass: number): Reversal[] {
  if (pass === 1) return [];
  const earlier = records.filter((record) => record.pass < pass);
  const deltas = records.flatMap((record) => (record.pass === pass && record.op !== 'unit-seed' ? record : []));
  const timelines = new Timelines();
  for (const record of earlier) timelines.remember(record);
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
    const reverts = timelines.follow(record);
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
