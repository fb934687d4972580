import { consent } from '../../base/consent.ts';
import type { Context } from '../../base/context.ts';
import { failed, refused } from '../../base/errors.ts';
import { wrap } from '../../base/layout.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { plural } from '../../base/text.ts';
import { contradicts } from '../../language/claims/compare.ts';
import { withMemory } from '../../notes/memory.ts';
import { allPrivateNotes, isLive, isShared, pathOf } from '../../notes/notes.ts';
import { ABSENT, findProposal, type Proposal, requireAsSeen, stampOf } from '../../notes/proposals.ts';
import { describeRule, guardId, type Rule } from '../../rules/rule.ts';
import { type Aftermath, aftermathOf } from './aftermath.ts';
import { type Acceptance, accepting, requirePending } from './decide.ts';
import { chosen, nextInQueue, overviewOf, previewOf, queueOf } from './queue.ts';

interface Input extends Omit<Acceptance, 'tallies'> {
  id: string[];
  all: boolean;
  guards: boolean;
  yes: boolean;
}

export interface Accepted {
  id: string;
  action: Proposal['action'];
  /** The note's file. */
  path: string;
  shared: boolean;
  /** Null for every project. */
  project: string | null;
  /** What is now enforced, if it is a guard. */
  rule?: Rule;
}

interface Done extends Pick<Aftermath, 'remarks'> {
  accepted: Accepted[];
  /** Nothing keeps the guards among them from running. */
  enforced: boolean;
}

type Result = Done & Outcome;

const NOTHING: Done = { accepted: [], remarks: [], enforced: false };

/** Two opposites can wait in the queue together, and nothing stops a person from accepting both. */
function clashes(context: Context, records: Proposal[]): string[] {
  const notes = allPrivateNotes(context).filter((note) => note.kind !== 'failure' && isLive(note, context.now()));
  return records.flatMap(({ id, kind, body, project }) => {
    if (kind !== 'preference' && kind !== 'guard') return [];
    return notes
      .filter((note) => note.project === project && contradicts(note.body, body))
      .map(
        (note) =>
          `Proposal ${id} contradicts the ${note.kind === 'guard' ? 'guard' : 'note'} "${note.body}" Retire that with: reins memory expire ${note.name}`,
      );
  });
}

/** The counts are brought up to date only when a failure's rate is about to be fixed. */
export async function talliesFor(context: Context, proposals: Proposal[]): Promise<Acceptance['tallies']> {
  if (!proposals.some(({ signature }) => signature)) return [];
  return (await (await import('../efficacy/counts.ts')).currentTallies(context)).tallies;
}

/** Accepts all of them or none, and only as they were shown. */
export async function acceptAll(
  context: Context,
  proposals: Proposal[],
  how: Acceptance,
): Promise<{ accepted: Accepted[]; warnings: string[] } & Aftermath> {
  const changes = await withMemory(context, (memory) => {
    const current = memory.proposals;
    const planned = proposals.map((seen) => {
      const proposal = findProposal(current, seen.id);
      requirePending(proposal);
      requireAsSeen(proposal, stampOf(seen));
      // In a list, one that changes an existing note stays where that note is, and does not hold up the others.
      const stays = proposals.length > 1 && (proposal.baseHash !== ABSENT || proposal.replaces);
      return accepting(memory, proposal, stays ? { tallies: how.tallies } : how, context);
    });
    if (new Set(planned.map(({ note }) => pathOf(context, note))).size < planned.length)
      throw refused('conflict', 'Two of these proposals change the same note. Accept one of them.');
    memory.commit(planned);
    return planned;
  });
  const written = changes.flatMap(({ record }) =>
    record?.decision?.note ? { record, note: record.decision.note } : [],
  );
  const accepted = written.map(({ record: { id, action, rule }, note }) => ({
    id,
    action,
    path: pathOf(context, note),
    shared: isShared(note.target),
    project: note.project,
    rule,
  }));
  const touched = written.map(({ record: { action, body, rule }, note }) =>
    action === 'expire' ? { note, removed: body } : { note, rule },
  );
  const warnings = how.body === undefined ? clashes(context, proposals) : [];
  return { accepted, warnings, ...(await aftermathOf(context, touched)) };
}

const HELP = 'reins review accept --help';

function checkUsage({ id: ids, all, guards, global, thisProject, store }: Input): void {
  if (global && thisProject)
    throw failed('usage', '--global is for every project and --this-project for one, so choose.', HELP);
  if (global && store === 'project')
    throw failed('usage', '--global is for every project and --store project for one, so choose.', HELP);
  if (all === ids.length > 0 || (guards && !all))
    throw failed('usage', 'Give the ids of the proposals, or --all.', HELP);
}

export async function run(input: Input, context: Context): Promise<Result> {
  checkUsage(input);
  const { id: ids, all, guards, yes, ...how } = input;
  const queue = all ? await queueOf(context, false) : await chosen(context, ids);
  const proposals = queue.proposals.filter(
    ({ kind, targetPath }) => !guards || kind === 'guard' || /\/guard-[^/]*$/.test(targetPath),
  );
  const { warnings } = queue;
  if (!proposals.length) return { ...NOTHING, warnings, next: 'reins dream' };
  if (how.body !== undefined && (proposals.length > 1 || proposals[0]?.action === 'expire'))
    throw failed('usage', '--body is the wording of one new note, so give one proposal for a note.', HELP);
  const preview = (all ? overviewOf : previewOf)(
    context,
    proposals.map((one) => ({ ...one, wording: how.body ?? one.wording })),
  );
  const question = `Accept ${plural(proposals.length, 'proposal')}?`;
  if (
    !(await consent(context, {
      yes,
      preview,
      question,
      next: all ? 'reins review list' : `reins review show ${proposals[0]?.id}`,
    }))
  )
    return { ...NOTHING, warnings, next: null };
  const done = await acceptAll(context, proposals, { ...how, tallies: await talliesFor(context, proposals) });
  return {
    accepted: done.accepted,
    remarks: done.remarks,
    enforced: !done.lapses.length,
    warnings: [...warnings, ...done.warnings, ...done.lapses],
    next: done.next ?? (await nextInQueue(context)),
  };
}

const DONE = { create: 'wrote', supersede: 'wrote', expire: 'expired' };

export function acceptedText({ accepted, remarks, enforced }: Done, style: Pick<Style, 'path' | 'width'>): string {
  const when = enforced ? 'from now on' : 'wherever a hook runs';
  const lines = accepted.flatMap(({ id, action, path, rule }) => [
    `Accepted ${id}: ${DONE[action]} ${style.path(path)}`,
    ...(rule ? wrap(`In force ${when}, as ${guardId(rule)}: ${describeRule(rule)}.`, style.width) : []),
  ]);
  return [...lines, ...remarks.flatMap((remark) => wrap(remark, style.width))].join('\n');
}

export const render = (result: Result, style: Style): string => acceptedText(result, style) || 'Nothing changed.';
