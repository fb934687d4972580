import { existsSync } from 'node:fs';
import type { AppendLog } from '../base/append-log.ts';
import type { Context } from '../base/context.ts';
import { readMemory, withMemory } from './memory.ts';
import { GLOBAL_FOLDER } from './notes.ts';
import { claimKey, type Proposal, proposalLog } from './proposals.ts';
import { bookmarkLog, tallyLog } from './tallies.ts';

interface Trace {
  session: string;
  project: string;
}

/** Whether something that came from this session of this project is to be forgotten. */
export type Unwanted = (trace: Trace) => boolean;

export interface Traces {
  /** Every session that memory holds something of, whether or not its transcript is left. */
  sessions: Trace[];
  proposals: Proposal[];
}

export async function tracesInMemory(context: Context): Promise<Traces> {
  const { proposals } = await readMemory(context);
  const logged = [...tallyLog(context).read().entries, ...bookmarkLog(context).read().entries];
  return { sessions: [...proposals.flatMap(({ evidence }) => evidence), ...logged], proposals };
}

/** `final` is the proposal's present state, which decides the fate of all its entries in the log. */
function withoutTraces(entry: Proposal, final: Proposal, unwanted: Unwanted): Proposal | null {
  const evidence = entry.evidence.filter((item) => !unwanted(item));
  const orphaned = final.evidence.length > 0 && final.evidence.every(unwanted);
  if (!orphaned || final.status === 'accepted') {
    if (evidence.length === entry.evidence.length) return entry;
    const k = Math.min(entry.prevalence.k, new Set(evidence.map(({ session }) => session)).size);
    return { ...entry, evidence, prevalence: { ...entry.prevalence, k } };
  }
  if (final.status !== 'rejected' || entry.status !== 'rejected') return null;
  // The "no" outlives the words that it was said to: `meaning` is a hash.
  const targetPath = `${GLOBAL_FOLDER}/forgotten.md`;
  const decision = entry.decision && { ...entry.decision, reason: undefined };
  const blank = { body: '', evidence: [], signature: undefined, replaces: undefined };
  return { ...entry, ...blank, targetPath, claimKey: claimKey(targetPath, ''), decision };
}

async function eraseFrom<Entry extends Trace>(log: AppendLog<Entry>, unwanted: Unwanted): Promise<void> {
  if (existsSync(log.path)) await log.locked(() => log.erase(unwanted));
}

/** Erases quotes, counts and the proposals that rested on them alone. Accepted notes are the person's, and stay. */
export async function forgetInMemory(context: Context, unwanted: Unwanted): Promise<void> {
  await eraseFrom(tallyLog(context), unwanted);
  await eraseFrom(bookmarkLog(context), unwanted);
  const log = proposalLog(context);
  if (!existsSync(log.path)) return;
  await withMemory(context, ({ proposals }) => {
    const finals = new Map(proposals.map((proposal) => [proposal.id, proposal]));
    log.rewrite((entry) => withoutTraces(entry, finals.get(entry.id) ?? entry, unwanted));
  });
}
