import { indent, wrap } from '../../base/layout.ts';
import { plural } from '../../base/text.ts';
import type { Guard } from '../../guards/load.ts';
import { readable } from '../../language/sentences.ts';
import { type Proposal, wordingOf } from '../../notes/proposals.ts';
import { describeRule, isAboutEnding } from '../../rules/rule.ts';
import { fit } from '../screen.ts';
import { effectOf, placeOf } from '../wording.ts';

const MOST_LISTED = 6;

const paragraph = (text: string, width: number): string => wrap(text, width).join('\n');

/** Lines under one mark, such as a number. */
const item = (mark: string, lines: string[], width: number): string =>
  mark + indent(lines.map((line) => paragraph(line, width - mark.length)).join('\n'), mark.length).trimStart();

const reach = ({ project }: Proposal): string[] => (project === null ? ['for all your projects'] : []);

function guardLine(guard: Proposal): string {
  const { rule, backtest } = guard;
  const unit = rule && isAboutEnding(rule) ? 'turn' : 'call';
  const facts = [
    ...(backtest?.matches ? [`would have ${effectOf(rule)} ${plural(backtest.matches, unit)}`] : []),
    ...(backtest?.wanted && !rule?.action ? [`you wanted ${backtest.wanted}`] : []),
    ...reach(guard),
  ];
  return `Guard: ${rule && describeRule(rule)}${facts.length ? ` (${facts.join('; ')})` : ''}`;
}

/** The words that a guard comes from, on one line. */
function sourceLine(guard: Proposal, width: number): string {
  const source = guard.written ? placeOf(guard.written) : 'From your history';
  return fit(`${source}: ${readable(wordingOf(guard))}`, width);
}

export function guardsText(byRule: Proposal[][], width: number): string {
  const lead = 'A guard checks what your agent is about to do, and tells it why not.';
  const items = byRule.map((guards, at) => {
    const sources = guards.slice(0, 1).map((guard) => sourceLine(guard, width - 3));
    return item(`${at + 1}. `, [...sources, ...guards.map(guardLine)], width);
  });
  return [paragraph(lead, width), items.join('\n')].join('\n\n');
}

export function notesText(notes: Proposal[], width: number): string {
  const lead = 'A note tells your agent, when a session starts, what you keep asking for.';
  const items = notes.map((note, at) => {
    const facts = [`asked in ${plural(note.prevalence.k, 'session')}`, ...reach(note)];
    return item(`${at + 1}. `, [`${wordingOf(note)} (${facts.join(', ')})`], width);
  });
  return [paragraph(lead, width), items.join('\n')].join('\n\n');
}

export interface Standing {
  guards: Guard[];
  /** How many notes the person accepted just now. */
  notes: number;
  /** The agents that have hooks, and those of them that will run the hooks as things are. */
  hooked: string[];
  running: string[];
  /** What the person has still to do. */
  left: string[];
}

function guardsLead({ guards, running }: Standing): string {
  if (!guards.length) return 'No guard is on.';
  return running.length ? `Now enforced in ${running.join(', ')}:` : 'Accepted, but not enforced yet:';
}

/** What is enforced, and what the person has still to do. */
export function closingText(standing: Standing, width: number): string {
  const { guards, notes, hooked, left } = standing;
  const listed = guards
    .slice(0, MOST_LISTED)
    .map(({ id, rule }) => `  ${id}  ${fit(describeRule(rule), width - id.length - 4)}`);
  const more = guards.length > MOST_LISTED ? [`  and ${guards.length - MOST_LISTED} more`] : [];
  const added = notes === 1 ? 'note' : plural(notes, 'note');
  const told = notes && hooked.length ? [`Each session also starts with the ${added} that you added.`] : [];
  const tips =
    '"reins" will show what the guards stop. "reins guard allow" lets one blocked call through, and "reins guard disable ID" switches a guard off.';
  return [
    [paragraph(guardsLead(standing), width), ...listed, ...more, ...told].join('\n'),
    left.length && ['Left for you', ...left.map((step) => item('  - ', [step], width))].join('\n'),
    guards.length && hooked.length && paragraph(tips, width),
  ]
    .filter(Boolean)
    .join('\n\n');
}
