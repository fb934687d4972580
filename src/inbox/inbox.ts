import type { Context } from '../base/context.ts';
import { messageOf } from '../base/errors.ts';
import type { Outcome } from '../base/operation.ts';
import { redact } from '../base/redact.ts';
import { findCheckout } from '../git/git.ts';
import { projectAt } from '../git/project.ts';
import { withOneScan } from '../history/history.ts';
import { loadMistakes } from '../homework/index.ts';
import { type AuditSummary, loadAudits, type OpenFinding } from '../ponder/index.ts';
import { type GuardTrouble, guardTroubles } from './guards.ts';
import { isSerious, type MistakeSummary, summaryOf } from './mistakes.ts';
import { type FailingNote, failingNotes } from './notes.ts';
import { type Waiting, waitingProposals } from './proposals.ts';
import { type DeskTask, deskTasks } from './tasks.ts';

export interface Sections {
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
  if (waiting?.state === 'landing') return waiting.next;
  if (unread.length || guards.some(({ severity }) => severity === 'error')) return 'reins doctor';
  if (waiting) return waiting.next;
  if (proposals.length) return terminal ? 'reins review' : 'reins review list';
  if (guards[0]) return guards[0].command;
  if (mistakes.length) return `reins homework --days ${days} --severity high`;
  if (notes.length) return 'reins efficacy';
  if (audits[0]?.owes) return audits[0].owes.command;
  if (inbox.findings[0]) return inbox.findings[0].command;
  if (inbox.lesserMistakes) return `reins homework --days ${days}`;
  if (sessions?.total) return 'reins dream';
  return tasks.length ? 'reins status' : 'reins demo';
}

/** Reads each section by itself, so that one damaged store leaves the others in view. */
async function readSections(context: Context, days: number): Promise<Inbox> {
  const warnings: string[] = [];
  const unread: Inbox['unread'] = [];
  async function section<T extends { warnings: string[] }>(
    name: keyof Sections,
    read: () => Promise<T>,
  ): Promise<T | null> {
    try {
      const result = await read();
      warnings.push(...result.warnings);
      return result;
    } catch (error) {
      unread.push({ section: name, problem: redact(messageOf(error)) });
      return null;
    }
  }

  const past = await section('mistakes', async () =>
    (await loadMistakes()).retrospect(context, days, { forListing: true }),
  );
  const proposals = await section('proposals', () => waitingProposals(context));
  const notes = await section('notes', () => failingNotes(context));
  const guards = await section('guards', () => guardTroubles(context, past?.clients ?? []));
  const audits = await section('audits', async () => (await loadAudits()).listAudits(context));
  const findings = await section('findings', async () => (await loadAudits()).openFindings(context));
  const tasks = await section('tasks', () => deskTasks(context));
  const serious = past?.mistakes.filter(isSerious) ?? [];
  const inbox = {
    project: projectAt(context.cwd, context.env).name,
    repository: findCheckout(context.cwd) !== null,
    days,
    sessions: past?.sessions ?? null,
    mistakes: serious.map(summaryOf),
    lesserMistakes: (past?.mistakes.length ?? 0) - serious.length,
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

export const readInbox = (context: Context, days: number): Promise<Inbox> =>
  withOneScan(context, () => readSections(context, days));
