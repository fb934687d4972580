import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import { indent, table } from '../../base/layout.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { brief, plural } from '../../base/text.ts';
import { readMemory } from '../../records/memory.ts';
import { isExpired, type Note } from '../../records/notes.ts';
import type { Proposal } from '../../records/proposals.ts';
import type { Tally } from '../../records/tallies.ts';
import { fitted, scopeName } from '../describe.ts';
import { proposeExpiry } from '../notes/expire.ts';
import { notesInScope } from '../notes/find.ts';
import { currentTallies } from './counts.ts';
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

interface Result extends Outcome {
  notes: Scored[];
  /** The proposals of expiry that this run added. */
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
        ? 'The note is not enough. Remove the cause, or stop the command with a hook.'
        : 'It came back once. Check that the note says what to do, and that the agent gets it.',
    MECHANIZED: `A hook or a permission rule is stopping the command.${expirable ? ' The note can go: use --propose-expiry mechanized.' : ''}`,
    DORMANT: 'It has not come back, but at its old rate it might not have anyway.',
    RESOLVED: 'It has stopped.',
  }[verdict];
}

/** The latest acceptance that wrote this note, which may since have been renamed. */
const acceptanceOf = (note: Note, proposals: Proposal[]): Proposal | undefined =>
  proposals.findLast(
    ({ id, kind, decision }) =>
      kind === 'failure' &&
      decision?.note &&
      (id === note.fields.proposal || (decision.note.target === note.target && decision.note.project === note.project)),
  );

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

const isFailing = ({ verdict }: Score): boolean => verdict === 'PERSISTING' || verdict === 'UNPARSEABLE_NOTE';

export async function run(input: Input, context: Context): Promise<Result> {
  const { tallies, warnings } = await currentTallies(context);
  const stored = await readMemory(context);
  const candidates = notesInScope(context, stored.proposals, input.allProjects).flatMap((note) => {
    const accepted = acceptanceOf(note, stored.proposals);
    return (accepted || note.kind === 'failure') && !isExpired(note, context.now())
      ? { note, score: scored(note, accepted, tallies) }
      : [];
  });
  const notes = candidates.map(({ score }) => score).sort((a, b) => Number(isFailing(b)) - Number(isFailing(a)));

  const proposals: Proposal[] = [];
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
  const failing = notes.filter(isFailing);
  if (input.check && failing[0]) {
    const list = failing.map(({ verdict, name }) => `- ${verdict} ${name}`).join('\n');
    const next = `reins efficacy${input.allProjects ? ' --all-projects' : ''}`;
    throw failed('notes_not_working', `${plural(failing.length, 'note')} not working:\n${list}`, next).with({
      notes,
      proposals,
    });
  }
  const look = failing[0] ? `reins memory show ${failing[0].name}` : notes.length ? null : 'reins dream';
  return {
    notes,
    proposals,
    warnings: [...warnings, ...stored.warnings],
    next: proposals.length ? 'reins review' : look,
  };
}

const rate = ({ k, n }: Rate): string => (n ? `${k} of ${n} (${Math.round((100 * k) / n)}%)` : 'no sessions');

const cells = ({ before, after, blocked }: Score): string[] => [
  `before ${rate(before)}`,
  `after ${rate(after)}`,
  blocked ? `blocked ${plural(blocked, 'time')}` : '',
];

function described(note: Scored, style: Style): string {
  const paint = isFailing(note) ? style.red : /RESOLVED|MECHANIZED/.test(note.verdict) ? style.green : style.yellow;
  const rows = note.groups.map((group) => [
    group.model ? `  ${group.model}` : group.client,
    ...cells(group),
    group.verdict,
  ]);
  const body = [
    fitted(brief(note.body, 320), style.width - 2),
    ...(/^(?:UNPARSEABLE|SIGNATURE)/.test(note.verdict) ? [] : table([['all sessions', ...cells(note)], ...rows])),
    style.dim(fitted(note.advice, style.width - 2)),
  ];
  return `${paint(note.verdict)} ${note.name} ${style.dim(`(${scopeName(note.project, style)})`)}\n${indent(body.join('\n'), 2)}`;
}

export function render({ notes, proposals }: Result, style: Style, input: Input): string {
  if (!notes.length) return 'There is no accepted failure note to judge.';
  const proposed = input.proposeExpiry
    ? [
        `Proposed the expiry of ${plural(proposals.length, 'note')}.${proposals.length ? '' : ` That takes a fitting verdict over ${SESSIONS_FOR_EXPIRY} sessions.`}`,
      ]
    : [];
  return [...notes.map((note) => described(note, style)), ...proposed].join('\n\n');
}
