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

/** What an import would add. What is here wins, and every disagreement is named. */
export function planImport(memory: Memory, archive: Archive, overwrite: boolean, context: Context): ImportPlan {
  const plan: ImportPlan = { changes: [], records: [], unchanged: 0, conflicts: [] };
  const notes = allPrivateNotes(context);
  const own = memory.proposals;
  const precedents = new Precedents(own, notes, context.now());
  const conflict = (target: string, reason: Conflict['reason'], overwritten = false): void =>
    void plan.conflicts.push({ path: pathOf(context, { target, root: null }), reason, overwritten });
  const kept = new Set<string>();

  for (const { target, text } of new Map(archive.notes.map((note) => [note.target, note])).values()) {
    const note = { target, root: null };
    const [before, project, parts] = [memory.textAt(note), projectOf(target), parseNote(text)];
    const { body, fields } = parts;
    const guard = guardIn(parts);
    const record = archive.proposals.findLast(({ decision }) => decision?.note?.target === target) ?? null;
    const claim: Claim = { kind: 'preference', source: 'import', body, evidence: [], signature: record?.signature };
    const opposite = before === null && !fields.expires && precedents.contradicted(claim, project);
    const here = before === null ? null : parseNote(before);
    const same = here
      ? here.body === body && here.fields.expires === fields.expires && guardIn(here) === guard
      : notes.some(
          (other) => other.project === project && guardIn(other) === guard && (guard || sameClaim(other.body, body)),
        );
    const rejected = (): unknown =>
      guard
        ? own.find((one) => one.status === 'rejected' && one.meaning === guard && [null, project].includes(one.project))
        : precedents.rejected(claim, meaningOf(claim), [project]);
    if (same) plan.unchanged++;
    else if (here) conflict(target, 'differs', overwrite);
    else if (rejected()) conflict(target, 'rejected');
    else if (opposite) conflict(opposite.target, 'contradicts');
    else plan.changes.push({ note, before, after: text, record });
    if (!same && here && overwrite) plan.changes.push({ note, before, after: text, record });
    // Its records stay behind with it, except where a crash left the note without them.
    if (!plan.changes.some((change) => change.note === note) && !(same && here)) kept.add(target);
  }

  const carried = new Set(plan.changes.map(({ record }) => record));
  // gotcontext-memory stages the same failure again on every run, so rejections go first and repeats are dropped.
  const rest = archive.proposals
    .filter((one) => !carried.has(one))
    .sort((a, b) => Number(!a.decision) - Number(!b.decision));
  for (const proposal of rest) {
    const { id, status, targetPath, project, decision, kind } = proposal;
    if (decision?.note && kept.has(decision.note.target)) continue;
    const twins = [...own, ...plan.records, ...archive.proposals.filter((one) => carried.has(one))].filter(
      (one) =>
        one.id === id ||
        (one.status !== 'withdrawn' &&
          one.kind === kind &&
          one.project === project &&
          (kind === 'guard' ? one.meaning === proposal.meaning : one.body !== '' && isAbout(proposal, one))),
    );
    const decided = twins.find((one) => one.decision && own.includes(one));
    if (decided && decision && decided.status !== status)
      conflict(decided.decision?.note?.target ?? targetPath, 'decided');
    else if (
      decision ? twins.some((one) => one.id === id && one.decision) || (decided && status === 'rejected') : twins.length
    )
      plan.unchanged += Number(status !== 'accepted');
    else {
      const outdated = twins.filter((one) => one.status === 'pending' && one.id !== id);
      plan.records.push(localised(proposal), ...outdated.map((one): Proposal => ({ ...one, status: 'withdrawn' })));
    }
  }
  return plan;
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
