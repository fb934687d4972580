import type { Context } from '../../base/context.ts';
import type { Outcome } from '../../base/operation.ts';
import type { ClientName } from '../../clients/names.ts';
import { withHistory } from '../../history/history.ts';
import { DAY_MS, sessionsIn } from '../../history/select.ts';
import { isCounted } from '../../history/window.ts';
import { datesOf } from '../../instructions/dates.ts';
import { type Citation, citationOf, type WrittenRule } from '../../instructions/rulebook.ts';
import { describeRule } from '../../rules/rule.ts';
import { newestFirst, sessionsOf } from '../backtest/backtest.ts';
import { isWanted } from '../backtest/describe.ts';
import type { Match } from '../backtest/replay.ts';
import { examine } from '../examine.ts';
import { covers } from '../overlap.ts';
import { goneButTried } from './kept-breaches.ts';
import { checkedRules, isBreach, type KnownCheck, matchesByRule } from './survey.ts';
import { uncheckedRules } from './unchecked.ts';

const MOST_EVIDENCE = 20;

type Place = Pick<Citation, 'file' | 'line'>;

export interface ReportedRule extends Citation {
  /** reins has a check for it. */
  enforceable: boolean;
  checks: (Omit<KnownCheck, 'line'> & { description: string })[];
  breaches: number;
  sessions: number;
  /** When the line got its present words, and the breaches on either side of that. Null if Git cannot tell. */
  written: { at: string; before: number; since: number } | null;
  /** The calls that are no breaches, because the person wanted them or a guard stopped them. */
  wanted: number;
  stopped: number;
  /** The latest breaches. */
  evidence: Pick<Match, 'session' | 'file' | 'line' | 'time' | 'quote' | 'stance' | 'prompt'>[];
  /** An earlier line that has all its checks. */
  repeats: Place | null;
  /** The clients that broke it and do not load its file. */
  unreadBy: ClientName[];
}

export interface RulesReport extends Outcome {
  project: string;
  /** The instruction files that were read. */
  files: string[];
  searched: number;
  /** Most broken first, and those with no check last. */
  rules: ReportedRule[];
  /** A rule that is written twice counts once. */
  counts: { rules: number; enforceable: number; broken: number; enforced: number; unchecked: number };
  /** The client that the person uses most here, of those that reins can ask. */
  agent: ClientName | null;
}

function reported(
  line: WrittenRule,
  checks: KnownCheck[],
  matches: Match[],
  date: number | undefined,
  clientOf: Map<string, ClientName>,
): ReportedRule {
  const own = checks.filter((check) => check.line === line);
  const breaches = matches.filter(isBreach).sort(newestFirst);
  const since = breaches.filter(({ time }) => time >= (date ?? 0)).length;
  const hasAll = (other: WrittenRule): boolean =>
    own.every(({ rule }) => checks.some((check) => check.line === other && covers(check.rule, rule)));
  const first = own.length ? checks.find((check) => hasAll(check.line))?.line : line;
  const clients = new Set(breaches.flatMap(({ session }) => clientOf.get(session) ?? []));
  return {
    ...citationOf(line),
    enforceable: own.length > 0,
    checks: own.map(({ rule, state, id }) => ({ rule, description: describeRule(rule), state, id })),
    breaches: breaches.length,
    sessions: sessionsOf(breaches),
    written: date === undefined ? null : { at: new Date(date).toISOString(), before: breaches.length - since, since },
    wanted: matches.filter(isWanted).length,
    stopped: matches.filter(({ guarded }) => guarded).length,
    evidence: breaches.slice(0, MOST_EVIDENCE).map(({ session, file, line, time, quote, stance, prompt }) => ({
      session,
      file,
      line,
      time,
      quote,
      stance,
      prompt,
    })),
    repeats: first && first !== line ? { file: first.file, line: first.line } : null,
    unreadBy: [...clients].filter((client) => !line.source.clients.includes(client)),
  };
}

function countsOf(rules: ReportedRule[]): RulesReport['counts'] {
  const distinct = rules.filter(({ repeats }) => !repeats);
  const checked = distinct.filter(({ enforceable }) => enforceable);
  return {
    rules: distinct.length,
    enforceable: checked.length,
    broken: checked.filter(({ breaches }) => breaches).length,
    enforced: checked.filter(({ checks }) => checks.every(({ state }) => state === 'enforced')).length,
    unchecked: distinct.length - checked.length,
  };
}

async function nextFor(
  context: Context,
  checks: KnownCheck[],
  agent: ClientName | null,
  unchecked: number,
): Promise<string | null> {
  const having = (state: KnownCheck['state']): boolean => checks.some((check) => check.state === state);
  if (having('new')) return 'reins dream';
  if (having('proposed')) return 'reins review';
  const lapse = having('enforced') ? (await examine(context, [])).find(({ command }) => command)?.command : null;
  return lapse ?? (unchecked && agent ? `reins dream --agent ${agent}` : null);
}

/** The project's written rules, and how often its agents broke each. */
export async function reportRules({ days }: { days?: number }, context: Context): Promise<RulesReport> {
  const now = context.now();
  const { all, here, warnings } = await withHistory(context, ({ sessions, here, warnings }) => ({
    all: sessions,
    here,
    warnings,
  }));
  const sessions = [...all, ...(await goneButTried(context, all))];
  const searched = sessionsIn({ sessions, here }, { days }, now).filter(isCounted);
  const { book, checks: found } = await checkedRules(context, here);
  const checks = found.toSorted((a, b) => book.rules.indexOf(a.line) - book.rules.indexOf(b.line));
  const tried = await matchesByRule(context, checks, all, searched);
  const dates = datesOf([...tried.matches.keys()], context.env);
  const clientOf = new Map(searched.map(({ id, client }) => [id, client]));
  const isRecent = ({ time }: Match): boolean => !days || time >= now - days * DAY_MS;
  const rules = [...tried.matches.keys(), ...uncheckedRules(book, checks)]
    .map((line) => reported(line, checks, tried.matches.get(line)?.filter(isRecent) ?? [], dates.get(line), clientOf))
    .sort((a, b) => b.breaches - a.breaches || Number(b.enforceable) - Number(a.enforceable));
  const counts = countsOf(rules);
  const agent = searched.find(({ client }) => client !== 'cursor')?.client ?? null;
  return {
    project: here.name,
    files: book.files.map(({ name }) => name),
    searched: searched.length,
    rules,
    counts,
    agent,
    warnings: [...warnings, ...book.warnings, ...tried.warnings],
    next: await nextFor(context, checks, agent, counts.unchecked),
  };
}
