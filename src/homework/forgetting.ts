import { existsSync } from 'node:fs';
import type { AppendLog } from '../base/append-log.ts';
import type { Context } from '../base/context.ts';
import { isWanted } from '../guards/backtest/describe.ts';
import { forgetMatches } from '../guards/backtest/kept.ts';
import { blockLog } from '../guards/blocks.ts';
import { forgetHeld } from '../guards/held.ts';
import { BREACHES } from '../guards/written/kept-breaches.ts';
import { keptLog } from '../history/kept.ts';
import { bookmarkLog, tallyLog } from '../memory/tallies.ts';
import { readMemory, withMemory } from '../notes/memory.ts';
import { GLOBAL_FOLDER } from '../notes/notes.ts';
import { type Backtest, claimKey, type Proposal, proposalLog, quotesIn } from '../notes/proposals.ts';
import { dismissalLog } from './dismissals.ts';
import { SIGHTINGS } from './kept-sightings.ts';
import { mistakeCountLog } from './mistake-counts.ts';

interface Trace {
  session: string;
  project: string;
  /** The session that started this subagent. */
  parent?: string | null;
}

/** Whether something that came from this session of this project is to be forgotten. */
export type Unwanted = (trace: Trace) => boolean;

export interface Traces {
  /** Every session that memory holds something of, whether or not its transcript is left. */
  sessions: Trace[];
  proposals: Proposal[];
}

/** The logs whose every line is about one session. */
const countsOf = (context: Context): AppendLog<Trace>[] =>
  [
    ...[tallyLog, bookmarkLog, mistakeCountLog, blockLog, dismissalLog].map((log) => log(context)),
    keptLog(context, SIGHTINGS),
    keptLog(context, BREACHES),
  ] as AppendLog<Trace>[];

export async function tracesInMemory(context: Context): Promise<Traces> {
  const { proposals } = await readMemory(context);
  const logged = countsOf(context).flatMap((log) => log.read().entries);
  return { sessions: [...proposals.flatMap(quotesIn), ...logged], proposals };
}

/** The counts go down by as much as the examples show. */
function withoutExamples(backtest: Backtest, unwanted: Unwanted): Backtest {
  const gone = backtest.examples.filter(unwanted);
  const sessionsOf = (examples: Trace[]): number => new Set(examples.map(({ session }) => session)).size;
  return {
    matches: backtest.matches - gone.length,
    sessions: backtest.sessions - sessionsOf(gone),
    searched: backtest.searched - sessionsOf(gone),
    wentAhead: backtest.wentAhead - sessionsOf(gone.filter(({ stance }) => stance !== 'refused')),
    wanted: backtest.wanted - gone.filter(isWanted).length,
    examples: backtest.examples.filter((example) => !unwanted(example)),
  };
}

/** `final` is the proposal's present state, which decides the fate of all its entries in the log. */
function withoutTraces(entry: Proposal, final: Proposal, unwanted: Unwanted): Proposal | null {
  const evidence = entry.evidence.filter((item) => !unwanted(item));
  const orphaned = final.evidence.length > 0 && final.evidence.every(unwanted);
  if (!orphaned || final.status === 'accepted') {
    if (!quotesIn(entry).some(unwanted)) return entry;
    const k = Math.min(entry.prevalence.k, new Set(evidence.map(({ session }) => session)).size);
    const backtest = entry.backtest && withoutExamples(entry.backtest, unwanted);
    return { ...entry, evidence, backtest, prevalence: { ...entry.prevalence, k } };
  }
  if (final.status !== 'rejected' || entry.status !== 'rejected') return null;
  // The "no" outlives the words that it was said to: `meaning` is a hash.
  const targetPath = `${GLOBAL_FOLDER}/forgotten.md`;
  const decision = entry.decision && { ...entry.decision, reason: undefined };
  const blank = {
    body: '',
    wording: undefined,
    evidence: [],
    signature: undefined,
    replaces: undefined,
    rule: undefined,
    backtest: undefined,
    enforces: undefined,
  };
  return { ...entry, ...blank, targetPath, claimKey: claimKey(targetPath, ''), decision };
}

async function eraseFrom(log: AppendLog<Trace>, unwanted: Unwanted): Promise<void> {
  if (existsSync(log.path)) await log.locked(() => log.erase(unwanted));
}

/** Erases quotes, counts and the proposals that rested on them alone. Accepted notes are the person's, and stay. */
export async function forgetInMemory(context: Context, unwanted: Unwanted): Promise<void> {
  for (const counts of countsOf(context)) await eraseFrom(counts, unwanted);
  forgetMatches(context);
  forgetHeld(context);
  const log = proposalLog(context);
  if (!existsSync(log.path)) return;
  await withMemory(context, ({ proposals }) => {
    const finals = new Map(proposals.map((proposal) => [proposal.id, proposal]));
    log.rewrite((entry) => withoutTraces(entry, finals.get(entry.id) ?? entry, unwanted));
  });
}
