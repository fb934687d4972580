import { padded, widthOf, wrap } from '../base/layout.ts';
import type { Style } from '../base/operation.ts';
import { brief, oneLine, plural } from '../base/text.ts';
import type { Inbox, Sections } from './inbox.ts';
import {
  ago,
  auditProgress,
  breachSpread,
  coverage,
  noteTrouble,
  noteWords,
  overruling,
  placeOf,
  quietWeek,
  rulesToShow,
  ruleWords,
  support,
  taskStanding,
  workDone,
} from './wording.ts';

/** With the two lines of the next command and the shell's prompt, this fills a terminal of 24 lines. */
const LINES = 21;
const MOST_ROWS = 5;
const WIDEST_LABEL = 20;
/** Each takes two lines at least, and the heading and the footer take five. */
const MOST_BLOCKS = 8;

type Paint = Style['dim'];

interface Row {
  label: string;
  paint: Paint;
  text: string;
  /** Left out where the line is too narrow. */
  aside: string;
}

interface Block {
  name: keyof Sections;
  title: string;
  command: string;
  rows: Row[];
}

const TITLES: Record<keyof Sections, string> = {
  tasks: 'Tasks',
  guards: 'Guards not enforced',
  obstacles: 'Guards in the way',
  week: 'Guards this week',
  rules: 'Rules broken most',
  asks: 'You keep asking for',
  mistakes: 'Serious mistakes',
  proposals: 'Proposals waiting',
  notes: 'Notes not working',
  audits: 'Open audits',
  findings: 'Audit findings to fix',
};

/** These make way, in this order, where the screen has no room for every section. */
const LEAST_PRESSING: (keyof Sections)[] = ['week', 'asks', 'rules'];

function blocksOf(inbox: Inbox, style: Style, now: number): Block[] {
  const { red, yellow, green, cyan, dim } = style;
  const colourOf = (state: string): Style['red'] => (state === 'failed' ? red : dim);
  const { worstMistake } = inbox;
  const written = rulesToShow(inbox);
  const titles = { ...TITLES, rules: written.title, ...(worstMistake && { mistakes: 'Worst mistake' }) };
  const sections: Record<keyof Sections, [command: string, rows: Row[]]> = {
    obstacles: [
      inbox.obstacles[0]?.command ?? '',
      inbox.obstacles.map((guard) => ({
        label: guard.id,
        paint: yellow,
        text: guard.description,
        aside: overruling(guard),
      })),
    ],
    week: [
      'reins guard list',
      inbox.week.map((guard) => ({
        label: workDone(guard),
        paint: green,
        text: guard.description,
        aside: ago(Date.parse(guard.last), now),
      })),
    ],
    rules: [
      'reins rules',
      written.rules.map((rule) => ({
        label: rule.breaches ? plural(rule.breaches, 'time') : placeOf(rule),
        paint: rule.breaches ? yellow : cyan,
        text: ruleWords(rule, written.rules),
        aside: breachSpread(rule),
      })),
    ],
    asks: [
      'reins dream',
      inbox.asks.map(({ request, sessions }) => ({
        label: plural(sessions, 'session'),
        paint: cyan,
        text: request,
        aside: '',
      })),
    ],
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
      `reins homework --days ${inbox.days}${worstMistake ? '' : ' --severity high'}`,
      (worstMistake ? [worstMistake] : inbox.mistakes).map(({ severity, title, count, lastSeen }) => ({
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
        text: noteWords(note),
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
    if (!unread) return rows.length ? { name, title: titles[name], command, rows } : [];
    const title = `${name[0]?.toUpperCase()}${name.slice(1)}`;
    const text = unread.problem.replace(/\/\S+/g, style.path);
    return { name, title, command: 'reins doctor', rows: [{ label: 'unreadable', paint: red, text, aside: '' }] };
  });
}

/** One line of at most so many columns. */
export function fit(text: string, columns: number): string {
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

const OUTSIDE =
  'This folder is not in a Git repository, and no agent has worked in it. Run "reins" inside a project: it shows which of your written rules your agents break, and offers to enforce them.';

const NO_START =
  'No agent has worked here yet, and no written rule gives a guard. Put a line such as "Never force-push." or "Run `npm test` before you commit." in AGENTS.md or CLAUDE.md, and run "reins" again.';

function whenEmpty(inbox: Inbox): string {
  const { sessions, repository, lesserMistakes, days, activeGuards } = inbox;
  if (lesserMistakes)
    return `Nothing needs you. Your agents made ${plural(lesserMistakes, 'lesser mistake')} in the last ${plural(days, 'day')}.`;
  if (sessions?.total || activeGuards)
    return 'Nothing needs you: no serious mistake, and nothing waits for a decision.';
  return `${repository ? NO_START : OUTSIDE} "reins sessions --all-projects" lists the sessions that it finds elsewhere.`;
}

function fitting(blocks: Block[]): Block[] {
  const spare = LEAST_PRESSING.filter((name) => blocks.some((block) => block.name === name));
  const dropped = spare.slice(0, Math.max(0, blocks.length - MOST_BLOCKS));
  return blocks.filter(({ name }) => !dropped.includes(name));
}

/** The project, and which sessions are covered: on one line if they fit. */
function headingOf(inbox: Inbox, { bold, dim, path, width }: Style, now: number): string[] {
  const name = fit(path(inbox.project), width);
  const covered = fit(coverage(inbox, now), width);
  if (!covered) return [bold(name)];
  return widthOf(`${name}  ${covered}`) <= width ? [`${bold(name)}  ${dim(covered)}`] : [bold(name), dim(covered)];
}

/** The inbox on one screen. */
export function screen(inbox: Inbox, style: Style, now: number): string {
  const blocks = fitting(blocksOf(inbox, style, now));
  const heading = headingOf(inbox, style, now);
  const pointers = style.dim('"reins ui" opens this as a page. "reins --help" lists the commands.');
  const footer = [quietWeek(inbox), pointers].filter(Boolean);
  const framed = (body: string): string => [heading.join('\n'), body, footer.join('\n')].join('\n\n');
  if (!blocks.length) return framed(wrap(whenEmpty(inbox), style.width).join('\n'));

  // With many sections, rows are worth more than the blank lines between them.
  const spaced = blocks.length <= 4;
  const frame = heading.length + footer.length + 2;
  const counts = shares(blocks, LINES - frame - blocks.length - (spaced ? blocks.length - 1 : 0));
  const labels = blocks.flatMap(({ rows }, at) => rows.slice(0, counts[at]).map(({ label }) => widthOf(label)));
  const column = Math.min(WIDEST_LABEL, Math.max(...labels));
  const texts = blocks.map((block, at) => blockText(block, counts[at] ?? 1, column, style));
  return framed(texts.join(spaced ? '\n\n' : '\n'));
}
