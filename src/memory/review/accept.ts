import { consent } from '../../base/consent.ts';
import type { Context } from '../../base/context.ts';
import { failed, refused } from '../../base/errors.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { plural } from '../../base/text.ts';
import { projectAt } from '../../git/project.ts';
import { contradicts } from '../../language/claims/compare.ts';
import { withMemory } from '../../notes/memory.ts';
import { allPrivateNotes, isLive, isShared, pathOf } from '../../notes/notes.ts';
import { ABSENT, findProposal, type Proposal } from '../../notes/proposals.ts';
import { describeRule, guardId, type Rule } from '../../rules/rule.ts';
import { type Acceptance, accepting } from './decide.ts';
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

interface Result extends Outcome {
  accepted: Accepted[];
}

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

/** Why no hook would run the guards just accepted, and the command that mends it. Another project's hooks are not known. */
export async function unenforced(
  context: Context,
  accepted: Accepted[],
): Promise<{ warnings: string[]; next?: string }> {
  const here = projectAt(context.cwd, context.env).name;
  const rules = accepted.flatMap(({ rule, project }) => (rule && [null, here].includes(project) ? rule : []));
  if (!rules.length) return { warnings: [] };
  const lapses = await (await import('../../guards/lapses.ts')).lapsesFor(context, rules, []);
  return {
    warnings: lapses.map(({ problem, fix }) => `${problem} ${fix}`),
    next: lapses.find(({ command }) => command)?.command ?? undefined,
  };
}

/** Accepts all of them or none. */
export async function acceptAll(
  context: Context,
  proposals: Proposal[],
  how: Acceptance,
): Promise<{ accepted: Accepted[]; warnings: string[] }> {
  const changes = await withMemory(context, (memory) => {
    const current = memory.proposals;
    const planned = proposals.map(({ id }) => {
      const proposal = findProposal(current, id);
      // In a list, one that changes an existing note stays where that note is, and does not hold up the others.
      const stays = proposals.length > 1 && (proposal.baseHash !== ABSENT || proposal.replaces);
      return accepting(memory, proposal, stays ? { tallies: how.tallies } : how, context);
    });
    if (new Set(planned.map(({ note }) => pathOf(context, note))).size < planned.length)
      throw refused('conflict', 'Two of these proposals change the same note. Accept one of them.');
    memory.commit(planned);
    return planned;
  });
  const accepted = changes.flatMap(({ note, record }) =>
    record
      ? {
          id: record.id,
          action: record.action,
          path: pathOf(context, note),
          shared: isShared(note.target),
          project: record.decision?.note?.project ?? null,
          rule: record.rule,
        }
      : [],
  );
  return { accepted, warnings: how.body === undefined ? clashes(context, proposals) : [] };
}

const HELP = 'reins review accept --help';

function checkUsage({ id: ids, all, guards, global, store }: Input): void {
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
  if (!proposals.length) return { accepted: [], warnings, next: 'reins dream' };
  if (how.body !== undefined && (proposals.length > 1 || proposals[0]?.action === 'expire'))
    throw failed('usage', '--body is the wording of one new note, so give one proposal for a note.', HELP);
  const preview = (all ? overviewOf : previewOf)(
    context,
    proposals.map((one) => ({ ...one, body: how.body ?? one.body })),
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
    return { accepted: [], warnings, next: null };
  const done = await acceptAll(context, proposals, { ...how, tallies: await talliesFor(context, proposals) });
  const hooks = await unenforced(context, done.accepted);
  const next =
    hooks.next ?? (done.accepted.some(({ shared }) => shared) ? 'reins refresh' : await nextInQueue(context));
  return { accepted: done.accepted, warnings: [...warnings, ...done.warnings, ...hooks.warnings], next };
}

const DONE = { create: 'wrote', supersede: 'wrote', expire: 'expired' };

export const acceptedLine = ({ id, action, path, rule }: Accepted, style: Pick<Style, 'path'>): string =>
  `Accepted ${id}: ${DONE[action]} ${style.path(path)}${rule ? `\nIn force from now on, as ${guardId(rule)}: ${describeRule(rule)}.` : ''}`;

export const render = ({ accepted }: Result, style: Style): string =>
  accepted.map((one) => acceptedLine(one, style)).join('\n') || 'Nothing changed.';
