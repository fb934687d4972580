import { posix } from 'node:path';
import type { Context } from '../../base/context.ts';
import { ruleOf } from '../../guards/staging.ts';
import { sameClaim } from '../../language/claims/compare.ts';
import { parseNote } from '../../notes/format.ts';
import type { Change, Memory } from '../../notes/memory.ts';
import { allPrivateNotes, GLOBAL_FOLDER, isShared, type Note, pathOf, projectOfFolder } from '../../notes/notes.ts';
import { type Claim, isAbout, Precedents } from '../../notes/precedents.ts';
import type { Proposal } from '../../notes/proposals.ts';
import { meaningOf } from '../../notes/staging.ts';
import { guardId } from '../../rules/rule.ts';
import type { Archive } from './archive.ts';

export interface Conflict {
  path: string;
  /** The file has other text; the claim was rejected here; a note here says the opposite; a decision here differs. */
  reason: 'differs' | 'rejected' | 'contradicts' | 'decided';
  overwritten: boolean;
}

export interface ImportPlan {
  changes: Change[];
  /** The proposals that come with no note. */
  records: Proposal[];
  unchanged: number;
  conflicts: Conflict[];
}

const projectOf = (target: string): string | null =>
  posix.dirname(target) === GLOBAL_FOLDER ? null : projectOfFolder(posix.basename(posix.dirname(target)));

/** A guard is known by its rule, whatever its reason. Undefined for a plain note. */
function guardIn(note: Pick<Note, 'fields' | 'fault'>): string | undefined {
  const rule = ruleOf(note);
  return rule && guardId(rule);
}

type Parsed = ReturnType<typeof parseNote>;

const saysTheSame = (a: Parsed, b: Parsed): boolean =>
  a.body === b.body && a.fields.expires === b.fields.expires && guardIn(a) === guardIn(b);

function isTwin(one: Proposal, imported: Proposal): boolean {
  if (one.id === imported.id) return true;
  if (one.status === 'withdrawn' || one.kind !== imported.kind || one.project !== imported.project) return false;
  return one.kind === 'guard' ? one.meaning === imported.meaning : one.body !== '' && isAbout(imported, one);
}

class Planner {
  readonly plan: ImportPlan = { changes: [], records: [], unchanged: 0, conflicts: [] };
  readonly #memory: Memory;
  readonly #context: Context;
  readonly #own: Proposal[];
  readonly #notes: Note[];
  readonly #precedents: Precedents;

  constructor(memory: Memory, context: Context) {
    this.#memory = memory;
    this.#context = context;
    this.#own = memory.proposals;
    this.#notes = allPrivateNotes(context);
    this.#precedents = new Precedents(this.#own, this.#notes, context.now());
  }

  /** Returns whether the note's records are to come too: if it is written, or a crash left it here without them. */
  addNote(target: string, text: string, record: Proposal | null, overwrite: boolean): boolean {
    const note = { target, root: null };
    const before = this.#memory.textAt(note);
    const imported = parseNote(text);
    if (before !== null && saysTheSame(parseNote(before), imported)) {
      this.plan.unchanged++;
      return true;
    }
    if (before !== null) this.#conflict(target, 'differs', overwrite);
    const isWritten = before === null ? this.#admit(target, imported, record) : overwrite;
    if (isWritten) this.plan.changes.push({ note, before, after: text, record });
    return isWritten;
  }

  /** `carried` are the records that come with a note. */
  addProposal(proposal: Proposal, carried: Proposal[]): void {
    const { id, status, targetPath, decision } = proposal;
    const twins = [...this.#own, ...this.plan.records, ...carried].filter((one) => isTwin(one, proposal));
    const decided = twins.find((one) => one.decision && this.#own.includes(one));
    const isKnown = decision
      ? twins.some((one) => one.id === id && one.decision) || (decided && status === 'rejected')
      : twins.length > 0;
    if (decided && decision && decided.status !== status)
      this.#conflict(decided.decision?.note?.target ?? targetPath, 'decided');
    else if (isKnown) this.plan.unchanged += Number(status !== 'accepted');
    else {
      const outdated = twins.filter((one) => one.status === 'pending' && one.id !== id);
      this.plan.records.push(
        localised(proposal),
        ...outdated.map((one): Proposal => ({ ...one, status: 'withdrawn' })),
      );
    }
  }

  /** Whether a note with no file here may be written. If not, the plan says why. */
  #admit(target: string, imported: Parsed, record: Proposal | null): boolean {
    const { body, fields } = imported;
    const project = projectOf(target);
    const guard = guardIn(imported);
    const claim: Claim = { kind: 'preference', source: 'import', body, evidence: [], signature: record?.signature };
    const isSame = (other: Note): boolean =>
      other.project === project && guardIn(other) === guard && (guard !== undefined || sameClaim(other.body, body));
    const opposite = !fields.expires && this.#precedents.contradicted(claim, project);
    if (this.#notes.some(isSame)) this.plan.unchanged++;
    else if (this.#wasRejected(claim, guard, project)) this.#conflict(target, 'rejected');
    else if (opposite) this.#conflict(opposite.target, 'contradicts');
    else return true;
    return false;
  }

  #wasRejected(claim: Claim, guard: string | undefined, project: string | null): boolean {
    if (!guard) return Boolean(this.#precedents.rejected(claim, meaningOf(claim), [project]));
    return this.#own.some(
      (one) => one.status === 'rejected' && one.meaning === guard && [null, project].includes(one.project),
    );
  }

  #conflict(target: string, reason: Conflict['reason'], overwritten = false): void {
    this.plan.conflicts.push({ path: pathOf(this.#context, { target, root: null }), reason, overwritten });
  }
}

/** What an import would add. What is here wins, and every disagreement is named. */
export function planImport(memory: Memory, archive: Archive, overwrite: boolean, context: Context): ImportPlan {
  const planner = new Planner(memory, context);
  const leftBehind = new Set<string>();
  for (const { target, text } of new Map(archive.notes.map((note) => [note.target, note])).values()) {
    const record = archive.proposals.findLast(({ decision }) => decision?.note?.target === target) ?? null;
    if (!planner.addNote(target, text, record, overwrite)) leftBehind.add(target);
  }

  const withNote = new Set(planner.plan.changes.map(({ record }) => record));
  const carried = archive.proposals.filter((one) => withNote.has(one));
  // gotcontext-memory stages the same failure again on every run, so rejections go first and repeats are dropped.
  const rest = archive.proposals
    .filter((one) => !withNote.has(one) && !(one.decision?.note && leftBehind.has(one.decision.note.target)))
    .sort((a, b) => Number(!a.decision) - Number(!b.decision));
  for (const proposal of rest) planner.addProposal(proposal, carried);
  return planner.plan;
}

/** A path on another machine must not decide where this one writes. */
function localised(proposal: Proposal): Proposal {
  const { decision } = proposal;
  const shared = decision?.note && isShared(decision.note.target);
  return {
    ...proposal,
    root: null,
    decision: shared ? { ...decision, note: decision.note && { ...decision.note, root: null } } : decision,
  };
}
