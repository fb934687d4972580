import { type Fields, fields, string } from '../../base/json.ts';
import { brief } from '../../base/text.ts';
import { DeltaTaker } from '../input/deltas.ts';
import { FindingTaker } from '../input/findings.ts';
import { type Complain, Intake } from '../input/intake.ts';
import type { Finding, FindingFields } from '../model.ts';
import type { State } from '../rules/state.ts';
import type { Audit } from '../store/audit.ts';
import { readLedger } from '../store/ledger.ts';
import { same, shown } from '../values.ts';
import type { Op, Voice } from '../vocabulary.ts';
import { VOICES } from '../vocabulary.ts';
import type { Page } from './excerpts.ts';
import type { Review } from './forms.ts';

// The engine takes a batch whole or not at all. These try a model's entries one by one, so that it gets a good batch.

export interface Sifted {
  accepted: Fields[];
  /** Why each of the others was left out. */
  refused: string[];
  /** The units that needed a finding and got none. */
  missed: string[];
}

/** Each voice has one op. None changes the inventory, so an unattended run cannot shrink it. */
const OWN_OP: Record<Voice, Op> = { skeptic: 'delete', builder: 'edit', dreamer: 'add', empath: 'change' };
const SETS = {
  edit: ['title', 'detail', 'recommendation', 'evidence', 'quote'],
  change: ['score', 'severity', 'confidence'],
};

function sift(entries: Fields[], take: (entry: Fields, complain: Complain) => boolean): Omit<Sifted, 'missed'> {
  const refused: string[] = [];
  const accepted = entries.filter((entry) => {
    const problems: string[] = [];
    const isNew = take(entry, (found) => problems.push(...[found].flat()));
    const name = string(entry.target) || string(fields(entry.finding ?? entry).title);
    if (problems.length) refused.push(`${shown(brief(name, 80))}: ${problems.join(' ')}`);
    return isNew && !problems.length;
  });
  return { accepted, refused };
}

const notOnPage = (page: Page, unit: unknown): string[] =>
  page.units.some(({ id }) => id === unit) ? [] : [`unit ${shown(unit)} is not in this batch.`];

const lacking = (wanted: string[], findings: unknown[]): string[] =>
  wanted.filter((id) => !findings.some((finding) => fields(finding).unit === id));

export function siftGrades(audit: Audit, state: State, page: Page, findings: Fields[]): Sifted {
  const taker = new FindingTaker(audit, state, new Intake('finding', []));
  const sifted = sift(
    findings.map(({ why, ...finding }) => finding),
    (finding, complain) => {
      const strays = notOnPage(page, finding.unit);
      complain(strays);
      return !strays.length && taker.add(finding, complain) !== null;
    },
  );
  return {
    ...sifted,
    missed: lacking(
      page.units.map(({ id }) => id),
      sifted.accepted,
    ),
  };
}

export function deltasOf(review: Review): Fields[] {
  return VOICES.flatMap((perspective) =>
    review[perspective].deltas.map(({ why, target, ...rest }) => {
      const op = OWN_OP[perspective];
      const heading = { op, perspective, why };
      if (op === 'add') return { ...heading, finding: rest };
      if (op !== 'edit' && op !== 'change') return { ...heading, target };
      const set = SETS[op].flatMap((name) =>
        rest[name] === null || rest[name] === undefined ? [] : [[name, rest[name]]],
      );
      return { ...heading, target, set: Object.fromEntries(set) };
    }),
  );
}

const identity = ({ unit, dimension, title }: Fields | FindingFields): string =>
  JSON.stringify([unit, dimension, string(title).trim().toLowerCase()]);

/** A delta that would change nothing is not movement, and counted as churn it would keep an audit from settling. */
function isIdle({ set }: Fields, target: Finding): boolean {
  if (target.status === 'retracted') return true;
  return set !== undefined && Object.entries(fields(set)).every(([name, value]) => same(fields(target)[name], value));
}

/** With a page, a delta may touch only that page's units. */
export function siftDeltas(audit: Audit, deltas: Fields[], page: Page | null): Sifted {
  const { state } = readLedger(audit);
  const wanted = page?.units.flatMap(({ id }) => (state.isGraded(id) ? [] : id)) ?? [];
  const known = new Set([...state.findings.values()].map(identity));
  const taker = new DeltaTaker(audit, state, new Intake('delta', []));
  const take = (delta: Fields, complain: Complain): void => {
    const problems: string[] = [];
    taker.take(delta, (found) => problems.push(...[found].flat()));
    complain(problems);
    if (delta.op === 'add' && !problems.length) known.add(identity(fields(delta.finding)));
  };
  const sifted = sift(deltas, (delta, complain) => {
    const target = state.findings.get(string(delta.target));
    const added = delta.op === 'add' ? fields(delta.finding) : undefined;
    const subject = target ?? added;
    const strays = page && subject ? notOnPage(page, subject.unit) : [];
    complain(strays);
    if (strays.length) return false;
    if (target && isIdle(delta, target)) return false;
    if (added && known.has(identity(added))) return false;
    take(delta, complain);
    return true;
  });
  return {
    ...sifted,
    missed: lacking(
      wanted,
      sifted.accepted.map(({ finding }) => finding),
    ),
  };
}
