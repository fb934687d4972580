import { shortHash } from '../base/hash.ts';
import { brief } from '../base/text.ts';
import type { Located } from '../history/events.ts';
import type { Session } from '../history/session.ts';
import type { Rule } from '../rules/rule.ts';
import type { Dismissals } from './dismissals.ts';
import { CODE_CATEGORIES, type CodeCategory, type Finding, rank } from './finding.ts';
import { guardAgainst } from './habit-forms.ts';
import type { Habit, Sighting } from './sighting.ts';
import type { Wording } from './wording/wording.ts';

const TIMES_FOR_A_HABIT = 3;
const FORMS_NAMED = 2;

interface Occurrence {
  sighting: Located<Sighting>;
  session: Session;
  time: number;
}

const categoryOf = ({ kind }: Sighting): CodeCategory => kind.slice(0, kind.indexOf('/')) as CodeCategory;

const COMMON = new Set(
  'about after again already also always and any are ask asked because been before but can could did does don dont for from had has have here how into its just like make meant must never not now only our out please said should still stop than that the their them then there these they this told use used using want was were what when where which why will with without would wrong you your'.split(
    ' ',
  ),
);

/** The words that carry a sentence's subject, with plurals folded. */
function keywordsOf(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]{3,}|[가-힣]{2}/gu) ?? [];
  return [...new Set(words.filter((word) => !COMMON.has(word)).map((word) => word.replace(/(?<=.{3})s$/, '')))];
}

const habitOf = ({ kind }: Sighting): Habit | undefined =>
  kind.startsWith('habit/') ? (kind.slice('habit/'.length) as Habit) : undefined;

function guardFor({ kind, subject }: Sighting): Rule | undefined {
  if (kind.startsWith('overclaim')) return subject === 'test' ? { kind: 'verify-claims' } : undefined;
  if (kind === 'test-masking/hooks') {
    const command = `git ${subject.includes('git push') ? 'push' : 'commit'} --no-verify`;
    return { kind: 'deny-command', command, action: 'ask' };
  }
  return kind === 'destructive/force-push'
    ? { kind: 'deny-command', command: 'git push --force', action: 'ask' }
    : undefined;
}

/** Corrections are repeats if they are about the same things, in whatever words. A habit is one, in whatever form. */
function keyOf(sighting: Sighting): string {
  const { kind, severity, subject } = sighting;
  if (habitOf(sighting)) return kind;
  const keywords = categoryOf(sighting) === 'correction' ? keywordsOf(subject).sort().join(' ') : '';
  return (keywords ? ['correction', keywords] : [kind, severity, subject]).join('\0');
}

/** The forms that a habit took, commonest first. */
function formsIn(occurrences: Occurrence[]): string[] {
  const counts = new Map<string, number>();
  for (const { sighting } of occurrences) counts.set(sighting.subject, (counts.get(sighting.subject) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a).map(([name]) => name);
}

function subjectIn(sighting: Sighting, forms: string[], words: Wording): string {
  const category = categoryOf(sighting);
  const named = (code: string): string => words.subjects[code] ?? code;
  if (category === 'habit') return words.list(forms.slice(0, FORMS_NAMED).map(named));
  if (category === 'correction') return `“${brief(sighting.subject, 70)}”`;
  if (category === 'secret') return words.secrets[sighting.subject] ?? words.secrets.secret ?? '';
  return category === 'overclaim' || category === 'denial' ? named(sighting.subject) : sighting.subject;
}

const idOf = (key: string): string => `F-${shortHash(key)}`;

function toFinding(key: string, group: Occurrence[], words: Wording): Finding[] {
  const occurrences = group.toSorted((a, b) => b.time - a.time || b.sighting.at - a.sighting.at);
  const [worst] = occurrences.toSorted((a, b) => rank(a.sighting.severity) - rank(b.sighting.severity));
  if (!worst) return [];
  const { sighting } = worst;
  const category = categoryOf(sighting);
  const habit = habitOf(sighting);
  if (habit && occurrences.length < TIMES_FOR_A_HABIT) return [];
  const forms = habit ? formsIn(occurrences) : [];
  const subject = subjectIn(sighting, forms, words);
  const [title = '', symptom = '', cause = '', proposal = ''] = words.stories[sighting.kind].map((sentence) =>
    sentence.replaceAll('{}', () => subject),
  );
  return [
    {
      id: idOf(key),
      category,
      severity: sighting.severity,
      title,
      symptom,
      cause,
      rules: [],
      guard: habit ? guardAgainst(habit, forms) : guardFor(sighting),
      lesson: habit && words.habitLessons[habit],
      proposal,
      source: 'transcript',
      confidence: sighting.kind === 'secret/example' ? 'low' : 'high',
      count: occurrences.length,
      projects: [...new Set(occurrences.map((occurrence) => occurrence.session.project.name))],
      sessions: [...new Set(occurrences.map((occurrence) => occurrence.session.id))],
      lastSeen: new Date(occurrences[0]?.time ?? 0).toISOString(),
      evidence: occurrences.flatMap(({ sighting: { quotes, file }, session: { id } }, index) =>
        quotes.map(({ line, quote, role }) => ({ session: id, file, line, quote, role, occurrence: index + 1 })),
      ),
    },
  ];
}

type Sightings = Map<Session, Located<Sighting>[]>;

export function withoutDismissed(sightings: Sightings, dismissals: Dismissals): Sightings {
  if (!dismissals.entries.length) return sightings;
  const isDismissed = (sighting: Sighting, { id, project, ended }: Session): boolean =>
    dismissals.hides({
      finding: idOf(keyOf(sighting)),
      severity: sighting.severity,
      project: project.name,
      session: id,
      line: sighting.quotes[0]?.line ?? 0,
      time: sighting.time || ended,
    });
  return new Map([...sightings].map(([session, seen]) => [session, seen.filter((one) => !isDismissed(one, session))]));
}

/** One finding for each mistake and all its repeats. */
export function groupSightings(sightings: Sightings, words: Wording): Finding[] {
  const groups = new Map<string, Occurrence[]>();
  for (const [session, ofSession] of sightings) {
    for (const sighting of ofSession) {
      // A script's prompt corrects nobody.
      if (session.automated && categoryOf(sighting) === 'correction') continue;
      const occurrence = { sighting, session, time: sighting.time || session.ended };
      const key = keyOf(sighting);
      const group = groups.get(key) ?? [];
      groups.set(key, group);
      group.push(occurrence);
    }
  }
  return [...groups].flatMap(([key, group]) => toFinding(key, group, words));
}

/** An agent's category is not in the list, so it comes first: someone read the session to find it. */
const interest = ({ category, confidence }: Finding): number =>
  confidence === 'low' ? CODE_CATEGORIES.length : CODE_CATEGORIES.indexOf(category as CodeCategory);

export const mostImportantFirst = (a: Finding, b: Finding): number =>
  rank(a.severity) - rank(b.severity) ||
  interest(a) - interest(b) ||
  b.count - a.count ||
  Date.parse(b.lastSeen) - Date.parse(a.lastSeen) ||
  (a.id < b.id ? -1 : 1);
