import type { Context } from '../../base/context.ts';
import type { Project } from '../../git/project.ts';
import type { Session } from '../../history/session.ts';
import { type Rulebook, readRules, type WrittenRule } from '../../instructions/rulebook.ts';
import { readMemory } from '../../notes/memory.ts';
import { notesFor } from '../../notes/notes.ts';
import { checkId, guardId, type Rule } from '../../rules/rule.ts';
import { isWanted } from '../backtest/describe.ts';
import { type Match, replay, type Trial } from '../backtest/replay.ts';
import { type Guard, loadGuards } from '../load.ts';
import { covers } from '../overlap.ts';
import { writtenClaim } from '../sources/written.ts';
import { type Precedent, precedentOf } from '../staging.ts';
import { compileRulebook } from './compile.ts';
import { withKeptMatches } from './kept-breaches.ts';

/** A check for a written rule, and how far it has got. */
export interface KnownCheck {
  rule: Rule;
  line: WrittenRule;
  state: 'enforced' | 'disabled' | 'proposed' | 'rejected' | 'new';
  /** Of the guard, or else of the proposal. */
  id?: string;
}

export interface CheckedRules {
  book: Rulebook;
  checks: KnownCheck[];
}

function standingOf(rule: Rule, guards: Guard[], precedentFor: () => Precedent | null): Omit<KnownCheck, 'line'> {
  // The person may have chosen another action than the one that was compiled.
  const asChosen = (other: Rule): Rule => (checkId(other) === checkId(rule) ? other : rule);
  const covering = guards.filter((one) => covers(one.rule, rule));
  const guard = covering.find(({ state }) => state === 'active') ?? covering[0];
  if (guard)
    return { rule: asChosen(guard.rule), state: guard.state === 'active' ? 'enforced' : 'disabled', id: guard.id };
  const precedent = precedentFor();
  if (!precedent) return { rule, state: 'new' };
  // Its guard was accepted, and has been deleted or has expired since.
  if (precedent.fate === 'known') return { rule, state: 'rejected' };
  const { fate, proposal } = precedent;
  return {
    rule: asChosen(proposal.rule ?? rule),
    state: fate === 'waiting' ? 'proposed' : 'rejected',
    id: proposal.id,
  };
}

async function surveyRules(context: Context, project: Project): Promise<CheckedRules> {
  const book = await readRules(project.root, context);
  if (!project.root || !book.rules.length) return { book, checks: [] };
  const guards = loadGuards(context, project, context.now()).guards.filter(({ state }) => state !== 'expired');
  const store = { proposals: (await readMemory(context)).proposals, notes: notesFor(context, project) };
  const waiting = store.proposals.filter(
    (one) => one.status === 'pending' && (one.project ?? project.name) === project.name,
  );
  const handedIn = [...guards, ...waiting].flatMap(({ rule, written }) => {
    const line = written && book.rules.find(({ id }) => id === written.id);
    return rule && line ? { rule, line } : [];
  });
  // What the person has made of a line's guard stands in for what code would make of it.
  const compiled = compileRulebook(book, project.root).filter(
    ({ rule, line }) => !handedIn.some((one) => one.line === line && checkId(one.rule) === checkId(rule)),
  );
  const seen = new Set<string>();
  const checks = [...handedIn, ...compiled]
    .filter(({ rule, line }) => seen.size < seen.add(`${line.file}:${line.line} ${guardId(rule)}`).size)
    .map(({ rule, line }) => ({
      ...standingOf(rule, guards, () => precedentOf(writtenClaim(rule, line, project), store, context.now())),
      line,
    }));
  return { book, checks };
}

const sharedSurveys = new WeakMap<Context, Map<string, CheckedRules>>();

/** Lets `work`, which must change no rule and no proposal, compile each project's rules only once. */
export async function withOneSurvey<T>(context: Context, work: () => Promise<T>): Promise<T> {
  sharedSurveys.set(context, new Map());
  try {
    return await work();
  } finally {
    sharedSurveys.delete(context);
  }
}

/** A project's written rules, with the checks that code makes of them and those that an agent has handed in. */
export async function checkedRules(context: Context, project: Project): Promise<CheckedRules> {
  const shared = sharedSurveys.get(context);
  const key = `${project.name}\0${project.root}`;
  const checked = shared?.get(key) ?? (await surveyRules(context, project));
  shared?.set(key, checked);
  return checked;
}

/** What the person asked for or approved is no breach, and nor is what a guard has stopped. */
export const isBreach = (match: Match): boolean => !isWanted(match) && !match.guarded;

/** For each written rule that has a check, the calls in these sessions that went against it. */
export async function matchesByRule(
  context: Context,
  checks: KnownCheck[],
  all: Session[],
  searched: Session[],
): Promise<{ matches: Map<WrittenRule, Match[]>; warnings: string[] }> {
  const sessions = new Set(searched);
  const trials = new Map(checks.map(({ rule }): [string, Trial] => [checkId(rule), { rule, sessions, matches: [] }]));
  await replay(context, all, [...trials.values()]);
  const kept = await withKeptMatches(context, trials, all, searched);
  const matches = new Map<WrittenRule, Match[]>();
  for (const { rule, line } of checks) {
    const both = [...(matches.get(line) ?? []), ...(kept.matches.get(checkId(rule)) ?? [])];
    // One call that breaks a line in two ways broke it once.
    matches.set(line, [
      ...new Map(both.map((match) => [`${match.file}:${match.session}:${match.line}`, match])).values(),
    ]);
  }
  const faults = [...trials.values()].flatMap(({ fault }) => fault?.message ?? []);
  return { matches, warnings: [...faults, ...kept.warnings] };
}
