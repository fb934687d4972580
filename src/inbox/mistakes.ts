import type { Context } from '../base/context.ts';
import { failed } from '../base/errors.ts';
import { projectAt } from '../git/project.ts';
import type { Finding } from '../homework/finding.ts';
import { loadDismissed, loadMistakes } from '../homework/index.ts';
import { LESSONS } from '../homework/lessons.ts';
import { readable } from '../language/sentences.ts';

export type Retrospect = Awaited<ReturnType<Awaited<ReturnType<typeof loadMistakes>>['retrospect']>>;
export type Mistake = Retrospect['mistakes'][number];

export interface MistakeSummary extends Pick<Mistake, 'id' | 'category' | 'severity' | 'title' | 'count' | 'lastSeen'> {
  clients: string[];
  /** The latest session in which it was made. */
  session: string | null;
}

export const lookBack = async (context: Context, days: number): Promise<Retrospect> =>
  (await loadMistakes()).retrospect(context, days);

export const isSerious = ({ severity }: Mistake): boolean => severity === 'critical' || severity === 'high';

export function summaryOf({ id, category, severity, title, count, lastSeen, occurrences }: Mistake): MistakeSummary {
  const clients = [...new Set(occurrences.flatMap(({ client }) => client ?? []))].sort();
  return { id, category, severity, title, count, lastSeen, clients, session: occurrences[0]?.session || null };
}

export const mistakeStamp = ({ severity, count, lastSeen }: Mistake): string => `${severity} ${count} ${lastSeen}`;

export interface MistakeDetail extends Omit<Mistake, 'occurrences'> {
  /** What could be proposed against it. */
  remedy: 'guard' | 'note' | null;
  occurrences: number;
  /** Which of them `occurrence` is, from 0. */
  at: number;
  occurrence: Mistake['occurrences'][number] | null;
}

function remedyFor({ guard, category, source, confidence }: Mistake): MistakeDetail['remedy'] {
  if (guard || (category === 'rule-violation' && source === 'transcript')) return 'guard';
  const hasLesson = source !== 'transcript' || category === 'correction' || category in LESSONS.en;
  return hasLesson && confidence === 'high' ? 'note' : null;
}

export function detailOf(mistake: Mistake, wanted: number): MistakeDetail {
  const { occurrences, rules } = mistake;
  const at = Math.min(wanted, occurrences.length - 1);
  return {
    ...mistake,
    rules: rules.map((rule) => ({ ...rule, text: readable(rule.text) })),
    remedy: remedyFor(mistake),
    occurrences: occurrences.length,
    at,
    occurrence: occurrences[at] ?? null,
  };
}

function findingOf({ occurrences, ...mistake }: Mistake, project: string): Finding {
  const evidence = occurrences.flatMap(({ session, evidence: quotes }, at) =>
    quotes.map((quote) => ({ ...quote, session, occurrence: at + 1 })),
  );
  return {
    ...mistake,
    evidence,
    projects: [project],
    sessions: [...new Set(occurrences.map(({ session }) => session))],
  };
}

/** What `homework --propose` stages, for one mistake. It gives the ids of what now waits, guards first. */
export async function proposeLesson(
  context: Context,
  days: number,
  id: string,
): Promise<{ waiting: string[]; warnings: string[] }> {
  const mistake = (await lookBack(context, days)).mistakes.find((one) => one.id === id);
  if (!mistake) throw failed('unknown_finding', 'That mistake is not among those of this period.');
  const finding = findingOf(mistake, projectAt(context.cwd, context.env).name);
  const { proposals, warnings } = await (await import('../homework/propose.ts')).proposeFindings(
    context,
    [finding],
    'en',
  );
  const guardsFirst = proposals.toSorted((a, b) => Number(b.kind === 'guard') - Number(a.kind === 'guard'));
  return { waiting: guardsFirst.map((one) => one.id), warnings };
}

export interface DismissedMistake extends Pick<Finding, 'id' | 'title'> {
  category: string;
  time: string;
  /** `SESSION:LINE`, if only one occurrence was dismissed. */
  at?: string;
  seen: string;
}

/** Newest first. */
export async function listDismissed(context: Context): Promise<{ dismissed: DismissedMistake[]; warnings: string[] }> {
  const { dismissed, warnings } = (await loadDismissed()).run({ allProjects: false }, context);
  const listed = dismissed.map(({ id, title, category, time, whole, occurrences: [first] }) => {
    const at = whole ? undefined : `${first?.session}:${first?.line}`;
    return { id, title, category, time, at, seen: time };
  });
  return { dismissed: listed, warnings };
}
