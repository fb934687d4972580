import type { Change, EvidenceCheck, Finding, NewUnit, Removal, Revision, Unit } from '../model.ts';
import { shown } from '../values.ts';

const UNCHECKED: EvidenceCheck = { verified: false, problems: ['the evidence was never checked'], anchors: [] };

/** That the cited places exist verifies nothing. */
export const requiringQuote = (check: EvidenceCheck, quote: string | null): EvidenceCheck =>
  check.verified && quote === null ? { ...check, verified: false, problems: ['it quotes nothing'] } : check;

/** A path that a unit has had, and how it came by it. */
export interface CarriedPath {
  path: string | null;
  op: 'unit-seed' | 'unit-add' | 'unit-edit';
  pass: number;
}

/** The units and findings that a run of revisions produces. New input and replay both go through it. */
export class State {
  readonly units = new Map<string, Unit>();
  readonly findings = new Map<string, Finding>();
  readonly #findingsOn = new Map<string, number>();
  readonly #paths = new Map<string, CarriedPath[]>();

  /** Findings are never erased, so their number gives an id that was never used. */
  get nextId(): string {
    return `f-${String(this.findings.size + 1).padStart(4, '0')}`;
  }

  /** A retracted finding counts: somebody looked. */
  isGraded(unit: string): boolean {
    return (this.#findingsOn.get(unit) ?? 0) > 0;
  }

  pathsOf(unit: string): readonly CarriedPath[] {
    return this.#paths.get(unit) ?? [];
  }

  removalKind(unit: string, phantom: boolean): Removal['removalKind'] {
    if (phantom) return 'phantom';
    return this.isGraded(unit) ? 'appraised' : 'removed-ungraded';
  }

  /** Why a change cannot be applied now; null if it can. */
  objection(change: Change): string | null {
    switch (change.op) {
      case 'unit-seed':
        if (this.units.size) return 'the inventory was already seeded.';
        return new Set(change.units.map(({ id }) => id)).size < change.units.length ? 'a unit is listed twice.' : null;
      case 'add':
        if (change.target !== this.nextId) return `the next finding is ${this.nextId}, not ${shown(change.target)}.`;
        return this.cannotGrade(change.finding.unit);
      case 'edit':
      case 'change':
      case 'delete':
        return this.#cannotRevise(change.target, change.op === 'delete' ? null : change.set);
      case 'unit-add': {
        const known = this.units.get(change.target);
        return known && !known.removalKind ? `unit "${known.id}" is already in the inventory.` : null;
      }
      default:
        return this.#cannotAmend(change);
    }
  }

  /** A unit that was removed ungraded still counts against coverage, so it may still be graded. */
  cannotGrade(id: string): string | null {
    const unit = this.units.get(id);
    if (!unit) return `the finding targets unknown unit ${shown(id)}. A new unit needs a unit-add delta first.`;
    if (!unit.removalKind || unit.removalKind === 'removed-ungraded') return null;
    return `unit "${id}" was removed in pass ${unit.removedInPass}. Bring it back with unit-add before grading it.`;
  }

  #cannotRevise(id: string, set: { unit?: string } | null): string | null {
    const finding = this.findings.get(id);
    if (!finding) return `unknown finding ${shown(id)}.`;
    if (!set) return finding.status === 'retracted' ? `finding ${id} is already retracted.` : null;
    if (set.unit === undefined || set.unit === finding.unit) return null;
    // Otherwise one finding could excuse the removal of every unit in turn.
    if (this.units.get(finding.unit)?.removalKind) return `finding ${id} cannot leave a unit that has been removed.`;
    return this.cannotGrade(set.unit);
  }

  #cannotAmend(change: Extract<Change, { op: 'unit-edit' | 'unit-delete' }>): string | null {
    const unit = this.units.get(change.target);
    if (!unit) return `unknown unit ${shown(change.target)}. A new unit needs a unit-add delta first.`;
    const removed = `unit "${unit.id}" was removed in pass ${unit.removedInPass}`;
    if (change.op === 'unit-edit') return unit.removalKind ? `${removed}. Use unit-add to bring it back.` : null;
    const phantom = change.phantom === true;
    if (phantom && this.isGraded(unit.id)) return `unit "${unit.id}" carries a finding, so it cannot be a phantom.`;
    if (unit.removalKind && !(phantom && unit.removalKind === 'removed-ungraded')) return `${removed} already.`;
    const kind = this.removalKind(unit.id, phantom);
    return change.removalKind === kind ? null : `removing unit "${unit.id}" is "${kind}", whatever the record says.`;
  }

  /** Applies a revision to which there is no objection. */
  apply(revision: Revision): void {
    const { pass } = revision;
    switch (revision.op) {
      case 'unit-seed':
        for (const unit of revision.units) this.#enter(unit, revision.op, pass);
        break;
      case 'unit-add':
        this.#enter(revision.unit, revision.op, pass);
        break;
      case 'unit-edit': {
        const { target, set, fingerprint = null } = revision;
        const unit = this.units.get(target) as Unit;
        Object.assign(unit, set, { meta: { ...unit.meta, ...set.meta } });
        if (set.path === undefined) break;
        unit.fingerprint = fingerprint;
        this.#carry(target, { path: set.path, op: 'unit-edit', pass });
        break;
      }
      case 'unit-delete': {
        const { target, removalKind, phantomVerification, phantomPath = null } = revision;
        const phantom = removalKind === 'phantom' ? { phantomVerification, phantomPath } : {};
        Object.assign(this.units.get(target) as Unit, { removedInPass: pass, removalKind }, phantom);
        break;
      }
      default:
        this.#revise(revision);
    }
  }

  #enter({ id, label, path, kind, meta, fingerprint }: NewUnit, op: CarriedPath['op'], pass: number): void {
    this.units.set(id, { id, label, path, kind, meta, fingerprint, addedInPass: pass });
    this.#carry(id, { path, op, pass });
  }

  #carry(unit: string, path: CarriedPath): void {
    const paths = this.#paths.get(unit);
    if (paths) paths.push(path);
    else this.#paths.set(unit, [path]);
  }

  #count(unit: string, by: number): void {
    this.#findingsOn.set(unit, (this.#findingsOn.get(unit) ?? 0) + by);
  }

  #revise(revision: Extract<Revision, { op: 'add' | 'edit' | 'change' | 'delete' }>): void {
    const { op, target: id, pass, perspective, why } = revision;
    const entry = { pass, op, perspective, why };
    if (op === 'add') {
      const { finding, evidenceCheck = UNCHECKED } = revision;
      this.findings.set(id, {
        id,
        unit: finding.unit,
        title: finding.title,
        detail: finding.detail,
        dimension: finding.dimension,
        score: finding.score,
        severity: finding.severity,
        confidence: finding.confidence,
        effort: finding.effort,
        evidence: finding.evidence,
        quote: finding.quote,
        recommendation: finding.recommendation,
        status: 'open',
        createdInPass: pass,
        lastTouchedPass: pass,
        evidenceCheck: requiringQuote(evidenceCheck, finding.quote),
        history: [entry],
      });
      this.#count(finding.unit, 1);
      return;
    }
    const finding = this.findings.get(id) as Finding;
    this.#count(finding.unit, -1);
    if (op === 'delete') finding.status = 'retracted';
    else Object.assign(finding, revision.set, { evidenceCheck: revision.evidenceCheck ?? finding.evidenceCheck });
    finding.evidenceCheck = requiringQuote(finding.evidenceCheck, finding.quote);
    this.#count(finding.unit, 1);
    finding.lastTouchedPass = pass;
    finding.history.push(entry);
  }
}
