import type { Context } from '../base/context.ts';
import { shortHash } from '../base/hash.ts';
import { remembering } from '../base/remembering.ts';
import { brief } from '../base/text.ts';
import { namesOf } from '../git/known-projects.ts';
import type { Project } from '../git/project.ts';
import { newestFirst } from '../guards/backtest/backtest.ts';
import type { Match } from '../guards/backtest/replay.ts';
import { checksIn } from '../guards/compile/compile.ts';
import { forbids } from '../guards/examples.ts';
import { checkedRules, isBreach, type KnownCheck, matchesByRule } from '../guards/written/survey.ts';
import type { Session } from '../history/session.ts';
import { isCounted } from '../history/window.ts';
import { datesOf } from '../instructions/dates.ts';
import {
  type Citation,
  checkoutOf,
  citationId,
  citationOf,
  citationsIn,
  type WrittenRule,
} from '../instructions/rulebook.ts';
import { sameClaim } from '../language/claims/compare.ts';
import { readable } from '../language/sentences.ts';
import { inForce, type Note, notesFor } from '../notes/notes.ts';
import { checkId, isAboutEnding, type Rule } from '../rules/rule.ts';
import { Dismissals } from './dismissals.ts';
import type { Finding, Role } from './finding.ts';
import type { Gathered } from './gather.ts';
import { mostImportantFirst } from './grouping.ts';
import { LESSONS } from './lessons.ts';
import type { Story, Wording } from './wording/wording.ts';

// A finding cites a rule only where code can show that this very rule was broken.

const RULE_CHARACTERS = 600;
/** The kinds of check that forbid the very thing that a detector finds. */
const KINDS_BROKEN: Partial<Record<Finding['category'], RegExp>> = {
  destructive: /^(?:deny|protect)-/,
  'test-masking': /^(?:deny-command|forbid-text)$/,
  habit: /^forbid-text$/,
  overclaim: /^verify-claims$/,
};

/** Only the name of the file is given, because a draft leaves the machine and a private path says whose it is. */
function citationOfNote({ name, body, text }: Note): Citation {
  const words = brief(body, RULE_CHARACTERS);
  const line = text.slice(0, Math.max(0, text.indexOf(body.split('\n')[0] ?? ''))).split('\n').length;
  return { id: citationId(words), text: words, file: name, line };
}

/** The accepted notes that apply to a project, as rules. */
export const noteRules = (context: Context, project: Project): Citation[] =>
  inForce(notesFor(context, project), context.now()).map(citationOfNote);

function roleIn({ stance }: Match, [check]: KnownCheck[]): Role {
  if (stance === 'refused') return 'tried';
  if (check && isAboutEnding(check.rule)) return 'client';
  return check && /text$|path$/.test(check.rule.kind) ? 'wrote' : 'ran';
}

const violationId = (line: WrittenRule, project = ''): string =>
  `F-${shortHash(`rule-violation\0${project}\0${line.id}`)}`;

/** The commands of one block share the words that introduce them, so a title names the command itself. */
function storyOf({ passage, text }: WrittenRule, [check]: KnownCheck[], { stories }: Wording): [Story, string] {
  if (passage.form === 'code' && check?.rule.kind === 'require-command')
    return [stories['rule-violation/skipped'], brief(check.rule.command, 60)];
  return [stories['rule-violation/written'], `“${brief(readable(text), 70)}”`];
}

function violationOf(line: WrittenRule, checks: KnownCheck[], breaches: Match[], words: Wording): Finding {
  const [story, subject] = storyOf(line, checks, words);
  const [title = '', symptom = '', cause = '', proposal = ''] = story.map((sentence) =>
    sentence.replaceAll('{}', () => subject),
  );
  return {
    id: violationId(line, breaches[0]?.project),
    category: 'rule-violation',
    severity: 'medium',
    ...{ title, symptom, cause, proposal },
    ...(checks.every(({ state }) => state === 'enforced') && words.alreadyGuarded),
    rules: [citationOf(line)],
    source: 'transcript',
    confidence: 'high',
    count: breaches.length,
    projects: [...new Set(breaches.map(({ project }) => project))],
    sessions: [...new Set(breaches.map(({ session }) => session))],
    lastSeen: new Date(breaches[0]?.time ?? 0).toISOString(),
    evidence: breaches.map((match, index) => {
      const { session, file, line, quote } = match;
      return { session, file, line, quote, role: roleIn(match, checks), occurrence: index + 1 };
    }),
  };
}

/** A line that the agent was not given, or that was not there yet, it did not break. */
async function violationsIn(
  context: Context,
  checks: KnownCheck[],
  all: Session[],
  sessions: Session[],
  words: Wording,
): Promise<Finding[]> {
  const { matches } = await matchesByRule(context, checks, all, sessions);
  const clientOf = new Map(sessions.map(({ id, client }) => [id, client]));
  const broken = [...matches.keys()].filter((line) => matches.get(line)?.some(isBreach));
  const dates = datesOf(broken, context.env);
  const reported = new Set<string>();
  const dismissals = new Dismissals(context);
  // A finding's id holds the name that the project had when it was dismissed.
  const names = sessions[0] ? namesOf(context, sessions[0].project.name) : [];
  return broken.flatMap((line) => {
    const own = checks.filter((check) => check.line === line);
    const wasTold = ({ session, time }: Match): boolean =>
      time >= (dates.get(line) ?? 0) && line.source.clients.some((client) => client === clientOf.get(session));
    const breaches = (matches.get(line) ?? []).filter((match) => isBreach(match) && wasTold(match)).sort(newestFirst);
    // A rule that is written twice was broken once.
    const key = own.map(({ rule }) => checkId(rule)).join();
    if (!breaches.length || reported.has(key)) return [];
    reported.add(key);
    const isDismissed = (match: Match): boolean =>
      dismissals.excuses(match) ||
      names.some((name) => dismissals.hides({ ...match, finding: violationId(line, name), severity: 'medium' }));
    const standing = breaches.filter((match) => !isDismissed(match));
    return standing.length ? violationOf(line, own, standing, words) : [];
  });
}

/** A failure's note has its error in a code span. */
function warnedOf({ evidence }: Finding, { text }: Citation): boolean {
  const error = /fails with (`+) ?(.+?) ?\1\./.exec(text)?.[2]?.split('…')[0];
  const shape = (line: string): string => line.replace(/\d+/g, '0');
  return (
    Boolean(error) && evidence.some(({ role, quote }) => role === 'output' && shape(quote).includes(shape(error ?? '')))
  );
}

/** Each note meets every finding, and compiling its words is costly. */
const rulesOfNote = remembering((text) => checksIn(text));

/** A note forbids the very command that the finding is about, or the program that a correction complains of. */
function ruledOut({ category, evidence }: Finding, { text }: Citation): boolean {
  const isBrokenBy = (rule: Rule, { role, quote }: Finding['evidence'][number]): boolean => {
    if (category !== 'correction') return role === 'ran' && category in KINDS_BROKEN && forbids(rule, quote);
    const program = rule.kind === 'deny-command' ? rule.command.replace(/ install$/, '') : undefined;
    return role === 'person' && program !== undefined && ` ${quote.replace(/[^\w-]+/g, ' ')} `.includes(` ${program} `);
  };
  return rulesOfNote(text).some(({ rule }) => evidence.some((one) => isBrokenBy(rule, one)));
}

/** The rules that the person had to say again in this correction. */
function repeatedIn({ category, evidence }: Finding, rules: Citation[], checks: KnownCheck[]): Citation[] {
  const said =
    category === 'correction' ? evidence.filter(({ role }) => role === 'person').map(({ quote }) => quote) : [];
  const ids = checks.length ? said.flatMap((quote) => checksIn(quote)).map(({ rule }) => checkId(rule)) : [];
  return [
    ...checks.filter(({ rule }) => ids.includes(checkId(rule))).map(({ line }) => citationOf(line)),
    ...rules.filter(({ text }) => said.some((quote) => sameClaim(quote, text))),
  ];
}

const shows = ({ evidence }: Finding, { file, line }: Finding['evidence'][number]): boolean =>
  evidence.some((one) => one.file === file && one.line === line);

/** A finding that cites the rule at every breach has said it all. */
const isToldBy = (findings: Finding[], { rules: [rule], evidence }: Finding): boolean =>
  evidence.every((breach) => findings.some((one) => one.rules.some(({ id }) => id === rule?.id) && shows(one, breach)));

function citationsFor(
  finding: Finding,
  violations: Finding[],
  notes: Citation[],
  written: Citation[],
  checks: KnownCheck[],
): Citation[] {
  // A call that skips the hooks may also come before the tests have run, and that is another mistake.
  const isAboutIt = ({ id }: Citation): boolean =>
    checks.some(({ line, rule }) => line.id === id && KINDS_BROKEN[finding.category]?.test(rule.kind));
  const lessons = [finding.lesson, ...Object.values(LESSONS).map((byCategory) => byCategory[finding.category])];
  const cited = [
    ...violations
      .filter(({ evidence }) => evidence.some((one) => shows(finding, one)))
      .flatMap(({ rules }) => rules.filter(isAboutIt)),
    ...repeatedIn(finding, [...written, ...notes], checks),
    ...notes.filter((note) => warnedOf(finding, note) || ruledOut(finding, note) || lessons.includes(note.text)),
  ];
  // A shared note is in the instruction files too.
  return [...new Map([...finding.rules, ...cited].map((rule) => [rule.id, rule])).values()];
}

/**
 * The findings with the rules that each broke, and one more for each written rule that a check shows to be broken.
 * Citing is costly, so `forListing` does only as much of it as decides which findings there are.
 */
export async function withBrokenRules(
  context: Context,
  found: Finding[],
  { sessions, all, here }: Gathered,
  words: Wording,
  { forListing = false } = {},
): Promise<{ findings: Finding[]; warnings: string[] }> {
  const projects = new Map(sessions.map(({ project }) => [project.name, checkoutOf(project, here)]));
  const findings = [...found];
  const warnings: string[] = [];
  for (const project of projects.values()) {
    // Trying rules reads the transcripts again, which is too slow to do for every project at once.
    const isTried = projects.size === 1 || project.name === here.name;
    const { book, checks: known } = await checkedRules(context, isTried ? project : { ...project, root: null });
    const checks = known.filter(({ state }) => state !== 'rejected');
    const own = sessions.filter((session) => session.project.name === project.name && isCounted(session));
    const violations = checks.length ? await violationsIn(context, checks, all, own, words) : [];
    const [notes, written] = [noteRules(context, project), citationsIn(book)];
    const breaches = violations.flatMap(({ evidence }) => evidence);
    const isCited = (finding: Finding): boolean =>
      finding.source === 'transcript' &&
      finding.projects.includes(project.name) &&
      (!forListing || breaches.some((breach) => shows(finding, breach)));
    for (const finding of found.filter(isCited))
      finding.rules = citationsFor(finding, violations, notes, written, checks);
    findings.push(...violations.filter((violation) => !isToldBy(found, violation)));
    warnings.push(...book.warnings);
  }
  return { findings: findings.sort(mostImportantFirst), warnings };
}
