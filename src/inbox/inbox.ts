import type { Context } from '../base/context.ts';
import { messageOf } from '../base/errors.ts';
import type { Outcome } from '../base/operation.ts';
import { redact } from '../base/redact.ts';
import { findCheckout } from '../git/git.ts';
import { projectAt } from '../git/project.ts';
import { withOneSurvey } from '../guards/written/survey.ts';
import { withOneScan } from '../history/history.ts';
import { loadMistakes } from '../homework/index.ts';
import { type AuditSummary, loadAudits, type OpenFinding } from '../ponder/index.ts';
import { type GuardWork, guardsAtWork, type Obstacle } from './guard-work.ts';
import { type GuardTrouble, guardTroubles } from './guards.ts';
import { isSerious, type MistakeSummary, type Retrospect, summaryOf } from './mistakes.ts';
import { type FailingNote, failingNotes } from './notes.ts';
import { type Waiting, waitingProposals } from './proposals.ts';
import { type DeskTask, deskTasks } from './tasks.ts';
import { type Ask, type UnguardedRule, unproposed } from './unproposed.ts';
import { RECENT_DAYS } from './wording.ts';

/** A quicker inbox shows no progress, which would only flicker. */
const PATIENCE_MS = 500;

export interface Sections {
  /** The written rules that could have a guard and have none proposed, the most broken first. */
  rules: UnguardedRule[];
  /** What the person keeps asking for, and no line, note or proposal says. */
  asks: Ask[];
  /** The guards that acted in the last seven days, the busiest first. */
  week: GuardWork[];
  /** The guards that the person mostly overrules. */
  obstacles: Obstacle[];
  /** Critical and high, of the last `days`. */
  mistakes: MistakeSummary[];
  proposals: Waiting[];
  /** Those that are not working. */
  notes: FailingNote[];
  /** Those that cannot load, or that a client is not running. */
  guards: GuardTrouble[];
  /** The open ones. */
  audits: AuditSummary[];
  /** The open musts and shoulds of finished audits. */
  findings: OpenFinding[];
  /** All of them, those that wait for the person first. */
  tasks: DeskTask[];
}

export interface Inbox extends Sections, Outcome {
  project: string;
  repository: boolean;
  days: number;
  /** When the latest session ended, if the usual period had none and `days` was widened to hold them all. */
  idleSince: string | null;
  /** How many guards are switched on here. */
  activeGuards: number;
  /** The worst of the lesser mistakes, while there is no serious one and no guard. */
  worstMistake: MistakeSummary | null;
  /** This project's sessions in the last `days`, and of any age. Null if history could not be read. */
  sessions: { recent: number; total: number } | null;
  /** How many mistakes of the last `days` are medium or low. */
  lesserMistakes: number;
  /** The sections that are empty because they could not be read. */
  unread: { section: keyof Sections; problem: string }[];
}

/** The first that applies: what is broken or half done, then what waits for a decision, then what is worth a look. */
function nextFor(inbox: Omit<Inbox, 'next'>, { terminal }: Context): string {
  const { mistakes, proposals, notes, guards, audits, tasks, days, sessions, unread } = inbox;
  const waiting = tasks.find((task) => task.waiting);
  const isBroken = unread.length > 0 || guards.some(({ severity }) => severity === 'error');
  const steps = [
    waiting?.state === 'landing' && waiting.next,
    isBroken && 'reins doctor',
    waiting?.next,
    guards.find(({ command }) => command.startsWith('reins setup'))?.command,
    inbox.obstacles[0]?.command,
    proposals.length > 0 && (terminal ? 'reins review' : 'reins review list'),
    guards[0]?.command,
    inbox.rules.length + inbox.asks.length > 0 && 'reins dream',
    mistakes.length > 0 && `reins homework --days ${days} --severity high`,
    notes.length > 0 && 'reins efficacy',
    audits[0]?.owes?.command,
    inbox.findings[0]?.command,
    inbox.lesserMistakes > 0 && `reins homework --days ${days}`,
    Boolean(sessions?.total) && 'reins dream',
    tasks.length > 0 && 'reins status',
    inbox.activeGuards > 0 && 'reins guard list',
  ];
  return steps.find(Boolean) || 'reins demo';
}

type Past = Pick<Inbox, 'days' | 'idleSince' | 'sessions' | 'mistakes' | 'lesserMistakes' | 'worstMistake'>;

function pastOf(past: Retrospect | null, asked: number, hasGuards: boolean): Past {
  const { mistakes = [], days = asked, latest = null, sessions = null } = past ?? {};
  const serious = mistakes.filter(isSerious);
  // A broken rule has a section of its own.
  const worst = mistakes.find(({ severity, category }) => severity === 'medium' && category !== 'rule-violation');
  return {
    days,
    idleSince: days > asked && latest !== null ? new Date(latest).toISOString() : null,
    sessions,
    mistakes: serious.map(summaryOf),
    lesserMistakes: mistakes.length - serious.length,
    worstMistake: worst && !serious.length && !hasGuards ? summaryOf(worst) : null,
  };
}

/** Reads each section by itself, so that one damaged store leaves the others in view. */
async function readSections(context: Context, period: number | undefined): Promise<Inbox> {
  const started = context.now();
  const warnings: string[] = [];
  const unread: Inbox['unread'] = [];
  async function section<T extends { warnings: string[] }>(
    name: keyof Sections,
    read: () => Promise<T>,
  ): Promise<T | null> {
    if (context.now() - started > PATIENCE_MS) context.progress(`Looking at: ${name}`);
    try {
      const result = await read();
      warnings.push(...result.warnings);
      return result;
    } catch (error) {
      unread.push({ section: name, problem: redact(messageOf(error)) });
      return null;
    }
  }

  const days = period ?? RECENT_DAYS;
  const past = await section('mistakes', async () =>
    (await loadMistakes()).retrospect(context, days, { forListing: true, orOlder: !period }),
  );
  const inUse = past?.days === days ? past.clients : [];
  const proposals = await section('proposals', () => waitingProposals(context));
  const notes = await section('notes', () => failingNotes(context));
  const guards = await section('guards', () => guardTroubles(context, inUse));
  const work = await section('week', () => guardsAtWork(context));
  // These rest on the history and the proposals, and one fault is named once.
  const fresh = past && proposals ? await section('rules', () => unproposed(context)) : null;
  const audits = await section('audits', async () => (await loadAudits()).listAudits(context));
  const findings = await section('findings', async () => (await loadAudits()).openFindings(context));
  const tasks = await section('tasks', () => deskTasks(context));
  const inbox = {
    project: projectAt(context.cwd, context.env).name,
    repository: findCheckout(context.cwd) !== null,
    ...pastOf(past, days, Boolean(work?.active)),
    rules: fresh?.rules ?? [],
    asks: fresh?.asks ?? [],
    activeGuards: work?.active ?? 0,
    week: work?.week ?? [],
    obstacles: work?.obstacles ?? [],
    proposals: proposals?.proposals ?? [],
    notes: notes?.notes ?? [],
    guards: guards?.troubles ?? [],
    audits: audits?.audits.filter(({ status }) => status === 'open') ?? [],
    findings: findings?.findings ?? [],
    tasks: tasks?.tasks ?? [],
    unread,
    warnings: [...new Set(warnings)],
  };
  return { ...inbox, next: nextFor(inbox, context) };
}

/** Without `days` it covers the usual period, or every age if that has no session. */
export const readInbox = (context: Context, days?: number): Promise<Inbox> =>
  withOneScan(context, () => withOneSurvey(context, () => readSections(context, days)));
