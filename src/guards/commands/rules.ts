import { indent, wrap } from '../../base/layout.ts';
import type { Style } from '../../base/operation.ts';
import { brief, plural } from '../../base/text.ts';
import { CLIENTS } from '../../clients/registry.ts';
import { localTime } from '../../history/describe.ts';
import { readable } from '../../language/sentences.ts';
import { type ReportedRule, type RulesReport, reportRules } from '../written/report.ts';

const SHOWN = { inFull: 5, byLine: 12, evidence: 2, files: 4 };
const MARGIN = 3;

const STATES = {
  enforced: 'enforced',
  disabled: 'disabled',
  proposed: 'waiting for review',
  rejected: 'you rejected it',
  new: 'not enforced',
};

export const run = reportRules;

const placeOf = ({ file, line }: { file: string; line: number }): string => `${file}:${line}`;
const wordsOf = ({ text }: ReportedRule, limit: number): string => brief(readable(text), limit);
const day = (time: number | string): string => localTime(time).slice(0, 10);

function historyOf({ written, wanted, stopped, unreadBy, file }: ReportedRule): string {
  const sides =
    written && `${written.since} since the line was written on ${day(written.at)}, and ${written.before} before.`;
  return [
    sides,
    wanted && `You asked for or approved ${wanted} more.`,
    stopped && `A guard stopped ${stopped} more.`,
    unreadBy.length && `${unreadBy.map((client) => CLIENTS[client].label).join(' and ')} does not load ${file}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function evidenceLines({ evidence }: ReportedRule, most: number, style: Style): string[] {
  const room = style.width - MARGIN - 2;
  return evidence.slice(0, most).flatMap(({ session, line, time, quote, prompt, stance }) => {
    const where = `${day(time)} ${session.slice(0, 8)}:${line}${stance === 'refused' ? ', refused' : ''}`;
    const after = prompt ? ` after “${brief(prompt, Math.max(20, room - where.length - 9))}”` : '';
    return [style.dim(`- ${where}${after}`), `  ${brief(quote, room)}`];
  });
}

function inFull(rule: ReportedRule, number: number, repeats: ReportedRule[], most: number, style: Style): string {
  const width = style.width - MARGIN;
  const places = [rule, ...repeats].map(placeOf).join(', ');
  const count = `broken ${plural(rule.breaches, 'time')} in ${plural(rule.sessions, 'session')}`;
  const lines = [
    ...wrap(`“${wordsOf(rule, 240)}”`, width),
    ...rule.checks.flatMap(({ description, state }) => wrap(`Check: ${description} (${STATES[state]})`, width)),
    ...(historyOf(rule) ? wrap(historyOf(rule), width) : []),
    ...evidenceLines(rule, most, style),
  ];
  return `${number}. ${style.cyan(places)}  ${style.bold(count)}\n${indent(lines.join('\n'), MARGIN)}`;
}

function byLine(title: string, rules: ReportedRule[], most: number, style: Style): string {
  const lines = rules.slice(0, most).map((rule) => {
    const [check] = rule.checks;
    const count = rule.breaches ? `broken ${plural(rule.breaches, 'time')}: ` : '';
    const note = check && check.state !== 'new' ? ` (${STATES[check.state]})` : '';
    const room = Math.max(30, style.width - placeOf(rule).length - note.length - 4);
    const words = check
      ? brief(count + rule.checks.map(({ description }) => description).join('; '), room)
      : wordsOf(rule, room);
    return `  ${style.cyan(placeOf(rule))}  ${words}${style.dim(note)}`;
  });
  const more = rules.length > most ? [style.dim(`  And ${rules.length - most} more. Add --all to see them.`)] : [];
  return lines.length ? [style.bold(title), ...lines, ...more].join('\n') : '';
}

function summaryOf({ project, files, rules, searched, counts }: RulesReport, style: Style): string[] {
  const holders = rules.length ? files.filter((name) => rules.some(({ file }) => file === name)) : files;
  const named = holders.length > SHOWN.files ? plural(holders.length, 'instruction file') : holders.join(', ');
  const checks = `${counts.enforceable} of them ${counts.enforceable === 1 ? 'has' : 'have'} a check`;
  const tried = searched
    ? `In ${plural(searched, 'session')}, your agents broke ${counts.broken || 'none'} of those.`
    : 'There is no history to try them on.';
  const enforced = counts.enforced ? `, and ${counts.enforced} ${counts.enforced === 1 ? 'is' : 'are'} enforced` : '';
  const found = `${plural(counts.rules, 'rule')} in ${named}.`;
  return [
    `${style.bold('Rules')}: ${style.path(project)}`,
    ...wrap(counts.enforceable ? `${found} ${checks}${enforced}. ${tried}` : found, style.width),
  ];
}

export function render(report: RulesReport, style: Style, { all }: { all: boolean }): string {
  const { rules, counts, files, agent } = report;
  if (!files.length) return 'This project has no instruction file, such as CLAUDE.md or AGENTS.md.';
  const distinct = rules.filter(({ repeats }) => !repeats);
  const broken = distinct.filter(({ breaches }) => breaches);
  const detailed = all ? broken : broken.slice(0, SHOWN.inFull);
  const repeatsOf = (rule: ReportedRule): ReportedRule[] =>
    rules.filter(({ repeats }) => repeats && placeOf(repeats) === placeOf(rule));
  const most = all ? Infinity : SHOWN.byLine;
  const advice =
    `${plural(counts.unchecked, 'rule has', 'rules have')} no check${all ? '' : ' (--all lists them)'}. Your agent can write checks for those that a tool call can break: ` +
    `run "reins dream --agent ${agent ?? 'claude'}", or tell it to dream.`;
  return [
    summaryOf(report, style).join('\n'),
    ...detailed.map((rule, index) =>
      inFull(rule, index + 1, repeatsOf(rule), all ? SHOWN.inFull : SHOWN.evidence, style),
    ),
    byLine('Also broken', broken.slice(detailed.length), most, style),
    byLine(
      report.searched ? 'Not broken' : 'Checked',
      distinct.filter(({ enforceable, breaches }) => enforceable && !breaches),
      most,
      style,
    ),
    byLine('No check', all ? distinct.filter(({ enforceable }) => !enforceable) : [], most, style),
    counts.unchecked ? wrap(advice, style.width).join('\n') : '',
  ]
    .filter(Boolean)
    .join('\n\n');
}
