import { padded, widthOf, wrap } from '../base/layout.ts';
import type { Style } from '../base/operation.ts';
import { brief, oneLine, plural } from '../base/text.ts';
import type { Inbox, Sections } from './inbox.ts';
import { ago, auditProgress, noteTrouble, support, taskStanding } from './wording.ts';

/** With the two lines of the next command and the shell's prompt, this fills a terminal of 24 lines. */
const LINES = 21;
const MOST_ROWS = 5;
const WIDEST_LABEL = 20;

type Paint = Style['dim'];

interface Row {
  label: string;
  paint: Paint;
  text: string;
  /** Left out where the line is too narrow. */
  aside: string;
}

interface Block {
  title: string;
  command: string;
  rows: Row[];
}

const TITLES: Record<keyof Sections, string> = {
  tasks: 'Tasks',
  guards: 'Guards not enforced',
  mistakes: 'Serious mistakes',
  proposals: 'Proposals waiting',
  notes: 'Notes not working',
  audits: 'Open audits',
  findings: 'Audit findings to fix',
};

function blocksOf(inbox: Inbox, style: Style, now: number): Block[] {
  const { red, yellow, green, cyan, dim } = style;
  const colourOf = (state: string): Style['red'] => (state === 'failed' ? red : dim);
  const sections: Record<keyof Sections, [command: string, rows: Row[]]> = {
    tasks: [
      'reins worktree list',
      inbox.tasks.map((task) => ({
        label: task.id,
        paint: task.waiting ? green : colourOf(task.state),
        text: taskStanding(task),
        aside: task.title === task.id ? '' : brief(task.title, 30),
      })),
    ],
    guards: [
      'reins doctor',
      inbox.guards.map(({ severity, file, problem }) => ({
        label: severity,
        paint: severity === 'error' ? red : yellow,
        text: problem,
        aside: file?.split('/').at(-1) ?? '',
      })),
    ],
    mistakes: [
      `reins homework --days ${inbox.days} --severity high`,
      inbox.mistakes.map(({ severity, title, count, lastSeen }) => ({
        label: severity,
        paint: severity === 'critical' ? red : yellow,
        text: title,
        aside: `${count > 1 ? `${count} times, ` : ''}${ago(Date.parse(lastSeen), now)}`,
      })),
    ],
    proposals: [
      'reins review',
      inbox.proposals.map((proposal) => ({
        label: proposal.kind,
        paint: cyan,
        text: proposal.description ?? proposal.body,
        aside: proposal.quote ? `“${brief(proposal.quote, Math.floor(style.width / 3))}”` : support(proposal),
      })),
    ],
    notes: [
      'reins efficacy',
      inbox.notes.map((note) => ({
        label: note.verdict === 'PERSISTING' ? 'persisting' : 'unreadable',
        paint: red,
        text: note.body || note.name,
        aside: noteTrouble(note),
      })),
    ],
    audits: [
      'reins ponder status',
      inbox.audits.map((audit) => ({
        label: audit.slug,
        paint: cyan,
        text: audit.subject,
        aside: auditProgress(audit),
      })),
    ],
    findings: [
      inbox.findings[0]?.command ?? '',
      inbox.findings.map(({ audit, id, severity, title }) => ({
        label: severity,
        paint: severity === 'must' ? red : yellow,
        text: title,
        aside: `${brief(audit, 24)} ${id}`,
      })),
    ],
  };
  return (Object.keys(TITLES) as (keyof Sections)[]).flatMap((name) => {
    const [command, rows] = sections[name];
    const unread = inbox.unread.find(({ section }) => section === name);
    if (!unread) return rows.length ? { title: TITLES[name], command, rows } : [];
    const title = `${name[0]?.toUpperCase()}${name.slice(1)}`;
    const text = unread.problem.replace(/\/\S+/g, style.path);
    return { title, command: 'reins doctor', rows: [{ label: 'unreadable', paint: red, text, aside: '' }] };
  });
}

/** One line of at most so many columns. */
function fit(text: string, columns: number): string {
  const line = oneLine(text.slice(0, 2000));
  if (widthOf(line) <= columns) return line;
  const letters = [...line].slice(0, columns);
  while (letters.length && widthOf(letters.join('')) >= columns) letters.pop();
  return `${letters.join('')}…`;
}

/** How many rows of each block fit in `spare` lines. They take one each in turn. */
function shares(blocks: Block[], spare: number): number[] {
  const counts = blocks.map(() => 1);
  let left = spare - blocks.length;
  for (let round = 2; round <= MOST_ROWS; round++)
    for (const [at, { rows }] of blocks.entries()) if (rows.length >= round && left-- > 0) counts[at] = round;
  return counts;
}

function blockText({ title, command, rows }: Block, count: number, column: number, style: Style): string {
  const { bold, dim, width } = style;
  const figure = count < rows.length ? ` (${count} of ${rows.length})` : '';
  const gap = width - widthOf(title + figure) - command.length;
  const lines = rows.slice(0, count).map(({ label, paint, text, aside }) => {
    const room = width - column - 4;
    const start = `  ${paint(padded(fit(label, column), column))}  `;
    const left = room - widthOf(aside) - 2;
    if (!aside || left < Math.min(30, widthOf(text))) return start + fit(text, room);
    return `${start}${padded(fit(text, left), left)}  ${dim(oneLine(aside))}`;
  });
  return [`${bold(title)}${figure}${gap >= 2 ? ' '.repeat(gap) + dim(command) : ''}`, ...lines].join('\n');
}

function whenEmpty({ sessions, repository, lesserMistakes, days }: Inbox): string {
  if (lesserMistakes)
    return `Nothing needs you. Your agents made ${plural(lesserMistakes, 'lesser mistake')} in the last ${plural(days, 'day')}.`;
  if (sessions?.total) return 'Nothing needs you: no serious mistake, and nothing waits for a decision.';
  return `Nothing needs you. No agent session was found for this ${repository ? 'project' : 'folder, which is not in a Git repository'}. reins reads what Claude Code, Codex, Gemini CLI, OpenCode, Copilot CLI and Cursor already keep, with no setup; "reins sessions --all-projects" lists all that it finds.`;
}

/** The inbox on one screen. */
export function screen(inbox: Inbox, style: Style, now: number): string {
  const { project, sessions, days } = inbox;
  const blocks = blocksOf(inbox, style, now);
  const activity = sessions?.total ? `  ${plural(sessions.recent, 'session')} in the last ${plural(days, 'day')}` : '';
  const heading =
    style.bold(fit(style.path(project), Math.max(20, style.width - activity.length))) +
    (activity && style.dim(activity));
  const footer = style.dim('"reins ui" opens this as a page. "reins --help" lists every command.');
  if (!blocks.length) return [heading, wrap(whenEmpty(inbox), style.width).join('\n'), footer].join('\n\n');

  // With many sections, rows are worth more than the blank lines between them.
  const spaced = blocks.length <= 4;
  const counts = shares(blocks, LINES - 4 - blocks.length - (spaced ? blocks.length - 1 : 0));
  const labels = blocks.flatMap(({ rows }, at) => rows.slice(0, counts[at]).map(({ label }) => widthOf(label)));
  const column = Math.min(WIDEST_LABEL, Math.max(...labels));
  const texts = blocks.map((block, at) => blockText(block, counts[at] ?? 1, column, style));
  return [heading, texts.join(spaced ? '\n\n' : '\n'), footer].join('\n\n');
}
