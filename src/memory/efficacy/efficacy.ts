import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import { indent, table } from '../../base/layout.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { brief, plural } from '../../base/text.ts';
import { stageGuards } from '../../guards/staging.ts';
import { Survey } from '../../history/window.ts';
import { readMemory } from '../../notes/memory.ts';
import { isExpired, type Note } from '../../notes/notes.ts';
import { acceptanceOf } from '../../notes/precedents.ts';
import type { Proposal } from '../../notes/proposals.ts';
import type { Store } from '../../notes/staging.ts';
import { describeRule } from '../../rules/rule.ts';
import { fitted, headingOf, listed, scopeName } from '../describe.ts';
import { groupBy } from '../dream/claims.ts';
import { reviewCommand } from '../dream/receipt.ts';
import { proposeExpiry } from '../notes/expire.ts';
import { notesInScope } from '../notes/find.ts';
import type { Tally } from '../tallies.ts';
import { type Counts, currentTallies } from './counts.ts';
import { type GuardScore, guardScores } from './guards.ts';
import {
  type GroupScore,
  groupScores,
  LEAST_SESSIONS,
  type Rate,
  type Score,
  scoreOf,
  total,
  within,
} from './verdict.ts';

/** A note may go once its failure has stayed away for this many sessions. */
const SESSIONS_FOR_EXPIRY = 15;

interface Input {
  allProjects: boolean;
  proposeExpiry?: 'mechanized' | 'environment-changed';
  check: boolean;
}

interface Scored extends Score {
  path: string;
  name: string;
  body: string;
  project: string | null;
  acceptedAt: string | null;
  groups: GroupScore[];
  expirable: boolean;
  advice: string;
}

export interface Efficacy {
  notes: Scored[];
  guards: GuardScore[];
  warnings: string[];
}

interface Result extends Outcome, Efficacy {
  /** The guards and the expiries that this run added. */
  proposals: Proposal[];
}

const NEVER: Rate = { k: 0, n: 0 };

function adviceOn({ verdict, after }: Score, note: Note, expirable: boolean): string {
  if (expirable && verdict === 'RESOLVED')
    return 'Keep it, since the note may be why it stopped. If the cause is gone, use --propose-expiry environment-changed.';
  return {
    UNPARSEABLE_NOTE: `No agent gets this note: ${note.fault}.`,
    SIGNATURE_UNVERIFIABLE: 'reins has no error line to know this failure by.',
    INSUFFICIENT_DATA: `It takes ${plural(LEAST_SESSIONS - after.n, 'more session')} to say anything.`,
    PERSISTING:
      after.k > 1
        ? 'The note is not enough. Remove the cause, or stop the command with a guard.'
        : 'It came back once. Check that the note says what to do, and that the agent gets it.',
    MECHANIZED: `A hook or a permission rule is stopping the command.${expirable ? ' The note can go: use --propose-expiry mechanized.' : ''}`,
    DORMANT: 'It has not come back, but at its old rate it might not have anyway.',
    RESOLVED: 'It has stopped.',
  }[verdict];
}

function scored(note: Note, accepted: Proposal | undefined, tallies: Tally[]): Scored {
  const { signature, decision } = accepted ?? {};
  const baseline = decision?.baseline ?? [];
  // Notes are delivered when a session starts, so one that was already running never had it.
  const later = within(tallies, note.project).filter(({ started }) => started > Date.parse(decision?.at ?? ''));
  const measurable = !note.fault && signature;
  const score: Score = measurable
    ? scoreOf(later, signature, total(baseline))
    : {
        verdict: note.fault ? 'UNPARSEABLE_NOTE' : 'SIGNATURE_UNVERIFIABLE',
        before: total(baseline),
        after: NEVER,
        blocked: 0,
      };
  const expirable = /RESOLVED|MECHANIZED/.test(score.verdict) && score.after.n >= SESSIONS_FOR_EXPIRY;
  const { path, name, body, project } = note;
  const groups = measurable ? groupScores(later, signature, baseline) : [];
  const advice = adviceOn(score, note, expirable);
  return { path, name, body, project, acceptedAt: decision?.at ?? null, ...score, groups, expirable, advice };
}

const isFailing = ({ verdict }: Pick<Score, 'verdict'>): boolean =>
  verdict === 'PERSISTING' || verdict === 'UNPARSEABLE_NOTE';

const failingFirst = <One extends Pick<Score, 'verdict'>>(scores: One[]): One[] =>
  scores.toSorted((a, b) => Number(isFailing(b)) - Number(isFailing(a)));

interface Candidate {
  note: Note;
  accepted: Proposal | undefined;
  score: Scored;
}

async function measure(
  context: Context,
  allProjects: boolean,
): Promise<{ efficacy: Efficacy; candidates: Candidate[]; counts: Counts; store: Store }> {
  const counts = await currentTallies(context);
  const { proposals, warnings } = await readMemory(context);
  const notes = notesInScope(context, proposals, allProjects);
  const failures = proposals.filter(({ kind }) => kind === 'failure');
  const candidates = notes.flatMap((note) => {
    const accepted = acceptanceOf(note, failures);
    return (accepted || note.kind === 'failure') && !isExpired(note, context.now())
      ? { note, accepted, score: scored(note, accepted, counts.tallies) }
      : [];
  });
  const guarded = await guardScores(context, notes, proposals, counts);
  const efficacy = {
    notes: failingFirst(candidates.map(({ score }) => score)),
    guards: failingFirst(guarded.guards),
    warnings: [...counts.warnings, ...warnings, ...guarded.warnings],
  };
  return { efficacy, candidates, counts, store: { proposals, notes } };
}

/** The verdicts alone. It stages nothing. */
export const measureEfficacy = async (context: Context, allProjects: boolean): Promise<Efficacy> =>
  (await measure(context, allProjects)).efficacy;

async function guardsFor(context: Context, candidates: Candidate[], counts: Counts, store: Store): Promise<Proposal[]> {
  const persisting = candidates.filter(({ score }) => score.verdict === 'PERSISTING');
  if (!persisting.length) return [];
  const { failureGuards } = await import('../dream/failure-guards.ts');
  const claims = failureGuards([...counts.observed.mishaps], new Survey(counts.sessions), store.proposals, context.env)
    .filter(({ enforces }) => persisting.some(({ accepted }) => accepted?.targetPath === enforces))
    .map((claim) => ({ ...claim, source: 'efficacy' as const }));
  return (await stageGuards(context, claims, store, counts.sessions)).staged;
}

export async function run(input: Input, context: Context): Promise<Result> {
  const { efficacy, candidates, counts, store } = await measure(context, input.allProjects);
  const { notes, guards } = efficacy;
  const proposals = await guardsFor(context, candidates, counts, store);
  // A hook can be the reason only where history shows one at work.
  const fitting = input.proposeExpiry === 'mechanized' ? 'MECHANIZED' : 'RESOLVED';
  const expiring = candidates.filter(
    ({ score }) => input.proposeExpiry && score.expirable && score.verdict === fitting,
  );
  for (const { note, score } of expiring) {
    const why = `${input.proposeExpiry}: not seen in ${plural(score.after.n, 'session')} since it was accepted.`;
    const { proposal, added } = await proposeExpiry(context, note, why, 'efficacy');
    if (added) proposals.push(proposal);
  }
  const failing = [...notes, ...guards].filter(isFailing);
  if (input.check && failing[0]) {
    const list = failing.map(({ verdict, name }) => `- ${verdict} ${name}`).join('\n');
    const next = `reins efficacy${input.allProjects ? ' --all-projects' : ''}`;
    throw failed('notes_not_working', `${plural(failing.length, 'note')} not working:\n${list}`, next).with({
      notes,
      guards,
      proposals,
    });
  }
  const look = failing[0] && ('rule' in failing[0] ? 'reins doctor' : `reins memory show ${failing[0].name}`);
  const next = proposals.length
    ? reviewCommand(input.allProjects)
    : (look ?? (notes.length + guards.length ? null : 'reins dream'));
  return { ...efficacy, proposals, next };
}

const rate = ({ k, n }: Rate): string => (n ? `${k} of ${n} (${Math.round((100 * k) / n)}%)` : 'no sessions');

const cells = ({ before, after, blocked }: Score): string[] => [
  `before ${rate(before)}`,
  `after ${rate(after)}`,
  blocked ? `blocked ${plural(blocked, 'time')}` : '',
];

function colourOf(score: Pick<Score, 'verdict'>, style: Style): Style['red'] {
  if (isFailing(score)) return style.red;
  return /RESOLVED|MECHANIZED/.test(score.verdict) ? style.green : style.yellow;
}

function entry(score: Scored | GuardScore, title: string, lines: string[], style: Style): string {
  const { verdict, body, advice, project } = score;
  const paint = colourOf(score, style);
  const details = [fitted(brief(body, 320), style.width - 2), ...lines, style.dim(fitted(advice, style.width - 2))];
  const heading = headingOf({ label: `${verdict} `, paint, title, aside: scopeName(project, style) }, style);
  return `${heading}\n${indent(details.join('\n'), 2)}`;
}

function describedGuard(guard: GuardScore, style: Style): string {
  const { id, rule, before, after, blocks } = guard;
  const counts = `before ${rate(before)}  after ${rate(after)}  blocked ${plural(blocks, 'time')}`;
  return entry(guard, `guard ${id}: ${describeRule(rule)}`, [counts], style);
}

/** Nothing has happened to it, so there is nothing to weigh or to do. */
const isIdle = ({ verdict }: GuardScore): boolean => verdict === 'DORMANT' || verdict === 'INSUFFICIENT_DATA';

/** A line for each guard, and once what holds for them all. */
function describedTogether(guards: GuardScore[], style: Style): string {
  const [first] = guards;
  if (!first) return '';
  const { verdict, project, advice } = first;
  const title = plural(guards.length, 'guard');
  const heading = headingOf(
    { label: `${verdict} `, paint: style.yellow, title, aside: scopeName(project, style) },
    style,
  );
  const lines = guards.map(({ id, rule }) => `${id}  ${brief(describeRule(rule), style.width - id.length - 4)}`);
  return `${heading}\n${indent([...lines, style.dim(fitted(advice, style.width - 2))].join('\n'), 2)}`;
}

function described(note: Scored, style: Style): string {
  const rows = note.groups.map((group) => [
    group.model ? `  ${group.model}` : group.client,
    ...cells(group),
    group.verdict,
  ]);
  const unscored = /^(?:UNPARSEABLE|SIGNATURE)/.test(note.verdict);
  return entry(note, note.name, unscored ? [] : table([['all sessions', ...cells(note)], ...rows]), style);
}

export function render({ notes, guards, proposals }: Result, style: Style, input: Input): string {
  if (!notes.length && !guards.length) return 'There is no accepted failure note or guard to judge.';
  const expiries = proposals.filter(({ kind }) => kind === 'expiry').length;
  const staged = proposals.filter(({ kind }) => kind === 'guard').map((guard) => listed(guard, style));
  const idle = groupBy(guards.filter(isIdle), ({ project, advice }) => `${project}\n${advice}`);
  return [
    ...notes.map((note) => described(note, style)),
    ...guards.filter((guard) => !isIdle(guard)).map((guard) => describedGuard(guard, style)),
    ...idle.map((alike) => describedTogether(alike, style)),
    staged.length && ['Staged for review, since a note was not enough:', ...staged].join('\n'),
    input.proposeExpiry &&
      `Proposed the expiry of ${plural(expiries, 'note')}.${expiries ? '' : ` That takes a fitting verdict over ${SESSIONS_FOR_EXPIRY} sessions.`}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
