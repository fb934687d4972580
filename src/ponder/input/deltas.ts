import * as v from 'valibot';
import { type Fields, fields, isFields, string } from '../../base/json.ts';
import { fingerprintOf } from '../evidence/follow-up.ts';
import { checkPhantom } from '../evidence/phantom.ts';
import type { Change, Revision, UnitFields } from '../model.ts';
import type { State } from '../rules/state.ts';
import { oneOf, patchProblems, problemsOf, UNIT_PATCH, WORDS } from '../schemas.ts';
import type { Audit } from '../store/audit.ts';
import { readView } from '../store/views.ts';
import { OPS, type Op, VOICES, type Voice } from '../vocabulary.ts';
import { FindingTaker } from './findings.ts';
import type { Complain, Intake } from './intake.ts';
import { takeUnit } from './units.ts';

const HEADING = { op: oneOf(OPS), perspective: oneOf(VOICES), why: WORDS };

/** What each op carries besides its heading. */
const CARRIES: Record<Op, string[]> = {
  add: ['finding'],
  edit: ['target', 'set'],
  change: ['target', 'set'],
  delete: ['target'],
  'unit-add': ['unit'],
  'unit-edit': ['target', 'set'],
  'unit-delete': ['target', 'phantom'],
};

/** Turns deltas as they were sent into revisions, and applies each so that the next sees it. */
export class DeltaTaker {
  readonly #audit: Audit;
  readonly #state: State;
  readonly #intake: Intake;
  readonly #findings: FindingTaker;
  #storedPaths: Map<unknown, string> | undefined;

  constructor(audit: Audit, state: State, intake: Intake) {
    this.#audit = audit;
    this.#state = state;
    this.#intake = intake;
    this.#findings = new FindingTaker(audit, state, intake);
  }

  take(delta: Fields, complain: Complain): Revision | null {
    complain(problemsOf(delta, HEADING));
    if (!v.is(HEADING.op, delta.op)) return null;
    const op = delta.op as Op;
    this.#intake.ignoreOthers(delta, [...Object.keys(HEADING), ...CARRIES[op]]);
    if (delta.phantom !== undefined && op !== 'unit-delete')
      complain(`"phantom" belongs on a unit-delete, not on ${op}.`);

    const change = this.#changeOf(op, delta, complain);
    const objection = change && this.#state.objection(change);
    if (objection) complain(objection);
    if (!change || objection) return null;
    // One that only lacks its reason is applied too, or each line that builds on it would be blamed as well.
    const { perspective, why } = delta as { perspective: Voice; why: string };
    const revision = { ...change, perspective, why, pass: this.#audit.session.pass };
    this.#state.apply(revision);
    return revision;
  }

  #changeOf(op: Op, delta: Fields, complain: Complain): Change | null {
    if (op === 'add' || op === 'unit-add') return this.#addition(op, delta, complain);
    const untargeted = problemsOf(delta, { target: WORDS });
    complain(untargeted);
    if (untargeted.length) return null;
    const target = delta.target as string;
    if (op === 'delete') return { op, target };
    if (op === 'unit-delete') return this.#removal(target, delta.phantom, complain);
    if (op === 'unit-edit') return this.#unitEdit(target, delta.set, complain);
    return this.#findings.revise(op, target, delta.set, complain);
  }

  #addition(op: 'add' | 'unit-add', delta: Fields, complain: Complain): Change | null {
    const name = op === 'add' ? 'finding' : 'unit';
    const body = delta[name];
    if (!isFields(body)) {
      complain(`${op} needs a whole "${name}" object.`);
      return null;
    }
    if (op === 'add') return this.#findings.add(body, complain);
    const setting = { noun: this.#audit.noun, sources: this.#findings.sources, intake: this.#intake };
    const unit = takeUnit(body, setting, complain);
    return unit && { op, target: unit.id, unit };
  }

  #unitEdit(target: string, given: unknown, complain: Complain): Change | null {
    const problems = patchProblems(given, UNIT_PATCH, 'unit');
    complain(problems);
    if (problems.length) return null;
    const set = given as Partial<UnitFields>;
    if (set.path === undefined) return { op: 'unit-edit', target, set };
    return { op: 'unit-edit', target, set, fingerprint: fingerprintOf(set.path, this.#findings.sources) };
  }

  #removal(target: string, phantom: unknown, complain: Complain): Change | null {
    if (phantom !== undefined && typeof phantom !== 'boolean') {
      complain('"phantom" must be true or false.');
      return null;
    }
    const change: Change = {
      op: 'unit-delete',
      target,
      removalKind: this.#state.removalKind(target, phantom === true),
      ...(phantom ? { phantom } : {}),
    };
    if (!phantom || this.#state.objection(change)) return change;

    const { project, session } = this.#audit;
    this.#storedPaths ??= new Map(
      readView(this.#audit, 'units')?.map((unit) => [fields(unit).id, string(fields(unit).path)]),
    );
    const root = { project, projectFrom: session.projectFrom };
    const claim = checkPhantom(target, this.#state.pathsOf(target), this.#storedPaths.get(target) ?? '', root);
    if (typeof claim !== 'string') return { ...change, ...claim };
    complain(claim);
    return null;
  }
}
