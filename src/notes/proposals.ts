import { join } from 'node:path';
import * as v from 'valibot';
import { AppendLog } from '../base/append-log.ts';
import { failed, refused } from '../base/errors.ts';
import { shortHash } from '../base/hash.ts';
import { dataHome, type Place } from '../base/locations.ts';
import { brief, plural } from '../base/text.ts';
import { wordStartsOf } from '../language/claims/word-starts.ts';
import { isRule } from '../rules/fields.ts';
import type { Rule } from '../rules/rule.ts';

const SHORTEST_PREFIX = 4;
/** The base hash of a file that does not exist. */
export const ABSENT = 'absent';

const textOrNull = v.nullable(v.string());
/** Nothing that is read back, or imported, can name a file outside the notes' folders. */
export const TARGET = /^(?:memory\/global|memory\/projects\/(?!\.)[^/\\\0]+|reins\/memory)\/(?!\.)[^/\\\0]+\.md$/i;
const target = v.pipe(v.string(), v.regex(TARGET));
const RATE = { k: v.number(), n: v.number() };

const EVIDENCE = v.object({
  session: v.string(),
  project: v.string(),
  file: v.string(),
  line: v.number(),
  /** Milliseconds since 1970. */
  time: v.number(),
  quote: v.string(),
});

const EXAMPLE = v.object({
  ...EVIDENCE.entries,
  /** `refused`: the person, a hook or a permission rule stopped it at the time. */
  stance: v.picklist(['asked', 'approved', 'refused', 'unasked']),
  /** What the person asked or approved it with, unless that was a dialog. */
  words: v.optional(v.string()),
});

const BACKTEST = v.object({
  /** The attempts that the guard would have stopped. */
  matches: v.number(),
  /** The sessions with one, of those searched. */
  sessions: v.number(),
  searched: v.number(),
  /** The sessions with one that nothing refused. */
  wentAhead: v.number(),
  /** The attempts that the person had asked for or approved. */
  wanted: v.number(),
  examples: v.array(EXAMPLE),
});

const DECISION = v.object({
  at: v.string(),
  /** The agent under whose environment the command ran. */
  relayedBy: textOrNull,
  reason: v.optional(v.string()),
  /** What accepting wrote: where, the file's hash afterwards, and the revision that keeps what it replaced. */
  note: v.optional(
    v.object({
      target,
      root: textOrNull,
      project: textOrNull,
      hash: v.string(),
      revision: v.nullable(v.pipe(v.string(), v.regex(/^[\w-]+\.md$/))),
    }),
  ),
  /** How often a failure came up before its note was accepted. */
  baseline: v.optional(v.array(v.object({ client: textOrNull, model: textOrNull, ...RATE }))),
});

export const PROPOSAL = v.object({
  id: v.pipe(v.string(), v.regex(/^\w+$/)),
  kind: v.picklist(['preference', 'failure', 'guard', 'expiry']),
  action: v.picklist(['create', 'supersede', 'expire']),
  /** `withdrawn`: a later proposal took its place before anyone decided. */
  status: v.picklist(['pending', 'accepted', 'rejected', 'withdrawn']),
  targetPath: target,
  baseHash: v.string(),
  body: v.string(),
  /** The person's own, in place of `body`. It outlasts an undo. */
  wording: v.optional(v.string()),
  claimKey: v.string(),
  /** A hash of what the claim means, which outlives its words when they are forgotten. */
  meaning: v.string(),
  project: textOrNull,
  /** A checkout of the project. */
  root: textOrNull,
  source: v.picklist(['dream', 'agent', 'homework', 'efficacy', 'manual', 'import']),
  createdAt: v.string(),
  prevalence: v.object(RATE),
  evidence: v.array(EVIDENCE),
  /** How a failure is recognised: its error, the commands that met it, and whether the note has a remedy. */
  signature: v.optional(v.object({ key: v.string(), commands: v.array(v.string()), remedied: v.boolean() })),
  /** The note that it supersedes. */
  replaces: v.optional(v.object({ target, body: v.string() })),
  /** Why a note should expire. */
  why: v.optional(v.string()),
  rule: v.optional(v.custom<Rule>(isRule)),
  /** The line of an instruction file that a guard came from. `id` is that of its words. */
  written: v.optional(v.object({ file: v.string(), line: v.number(), id: v.string() })),
  backtest: v.optional(BACKTEST),
  /** The target of the preference or failure that a guard came from. */
  enforces: v.optional(target),
  /** A guard that left the queue when its preference was rejected. It can still be decided by its id. */
  shelved: v.optional(v.boolean()),
  decision: v.optional(DECISION),
});

export type Proposal = v.InferOutput<typeof PROPOSAL>;
export type Evidence = v.InferOutput<typeof EVIDENCE>;
export type Example = v.InferOutput<typeof EXAMPLE>;
export type Backtest = v.InferOutput<typeof BACKTEST>;
export type Decision = v.InferOutput<typeof DECISION>;
export type Signature = NonNullable<Proposal['signature']>;

/** A later entry replaces an earlier one with the same id. Use it through `withMemory`. */
export const proposalLog = (place: Place): AppendLog<Proposal> =>
  new AppendLog(join(dataHome(place), 'proposals.jsonl'), 1, (value): value is Proposal => v.is(PROPOSAL, value));

/** What is claimed, whatever the evidence, the counts, the time or the state of the target. */
export const claimKey = (targetPath: string, body: string): string => `${targetPath}::${shortHash(body, 16)}`;

export const hashOf = (text: string | null): string => (text === null ? ABSENT : shortHash(text, 64));

export function newProposal(draft: Omit<Proposal, 'id' | 'claimKey' | 'status' | 'createdAt'>, now: number): Proposal {
  const key = claimKey(draft.targetPath, draft.body);
  const id = shortHash([draft.action, key, draft.baseHash, draft.project].join('\0'), 10);
  return { id, status: 'pending', ...draft, claimKey: key, createdAt: new Date(now).toISOString() };
}

/** The words that its note has, or will have. */
export const wordingOf = ({ wording, body }: Pick<Proposal, 'wording' | 'body'>): string => wording ?? body;

/** A longer quote has more words in common by chance. */
const QUOTE_PADDING = 60;

/** Its evidence, newest first. For a preference, the quote most like its words and like the other quotes comes before those. */
export function bestQuoteFirst({ kind, body, evidence }: Proposal): Evidence[] {
  if (kind !== 'preference') return evidence;
  const quotes = evidence.map(({ quote }) => ({ roots: [...new Set(wordStartsOf(quote))], length: quote.length }));
  const uses = new Map<string, number>();
  for (const root of quotes.flatMap(({ roots }) => roots)) uses.set(root, (uses.get(root) ?? 0) + 1);
  const wanted = new Set(wordStartsOf(body));
  const scores = quotes.map(({ roots, length }) => {
    const shared = roots.filter((root) => wanted.has(root));
    return shared.reduce((sum, root) => sum + (uses.get(root) ?? 0), 0) / (length + QUOTE_PADDING);
  });
  const best = scores.indexOf(Math.max(...scores));
  return [...evidence.filter((_, at) => at === best), ...evidence.filter((_, at) => at !== best)];
}

/** The words that it rests on, unless its text already has them. */
export function quoteOf(proposal: Proposal): string | undefined {
  const quote = bestQuoteFirst(proposal)[0]?.quote;
  return quote && !wordingOf(proposal).includes(quote) ? brief(quote, 200) : undefined;
}

/** Where an acceptance settled the matter. One that was narrowed to a project is not asked about again for the rest. */
export const settledFor = ({ project, decision }: Proposal): string | null =>
  project === null ? null : (decision?.note ?? { project }).project;

/** Names all that a person decides by. More evidence for the same words does not change it. */
export const stampOf = (proposal: Proposal): string =>
  shortHash(
    JSON.stringify([proposal.id, proposal.status, proposal.decision?.at, wordingOf(proposal), proposal.rule]),
    16,
  );

/** Refuses a decision on a proposal that is no longer as the person saw it. */
export function requireAsSeen(now: Proposal, stamp: string): void {
  if (stampOf(now) === stamp) return;
  const state = now.status === 'pending' ? 'waiting' : now.status;
  const message = `Proposal ${now.id} has changed since you saw it, and is now ${state}. Nothing was done.`;
  throw refused('changed_meanwhile', message, `reins review show ${now.id}`);
}

const compare = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

/** How often it was said or went wrong; for a written rule, how often it was broken. */
const weightOf = ({ evidence, written, backtest }: Proposal): number =>
  written && backtest ? backtest.matches - backtest.wanted : evidence.length;

/** A guard comes straight after the note that it enforces. */
export const strongestFirst = (a: Proposal, b: Proposal): number =>
  weightOf(b) - weightOf(a) ||
  compare(a.enforces ?? a.targetPath, b.enforces ?? b.targetPath) ||
  Number(a.kind === 'guard') - Number(b.kind === 'guard') ||
  compare(a.id, b.id);

/** Whether the first is a guard that was drawn from the second's words. */
export const isGuardOf = (guard: Proposal, { kind, targetPath, body }: Proposal): boolean =>
  kind === 'preference' && guard.enforces === targetPath && guard.body === body;

/** Everything of a session that a proposal quotes. */
export const quotesIn = ({ evidence, backtest }: Proposal): Evidence[] => [...evidence, ...(backtest?.examples ?? [])];

/** The proposals of the guard with this id. Those that were withdrawn or rejected count only if there is no other. */
function ofGuard(proposals: Proposal[], id: string): Proposal[] {
  if (id.length < SHORTEST_PREFIX + 'G-'.length) return [];
  const all = proposals.filter(({ kind, meaning }) => kind === 'guard' && meaning.startsWith(id));
  const live = all.filter(({ status }) => status === 'pending' || status === 'accepted');
  return live.length ? live : all.slice(-1);
}

function proposalsCalled(proposals: Proposal[], id: string): Proposal[] {
  const exact = proposals.find((proposal) => proposal.id === id);
  if (exact) return [exact];
  if (id.startsWith('G-')) return ofGuard(proposals, id);
  return id.length < SHORTEST_PREFIX ? [] : proposals.filter((proposal) => proposal.id.startsWith(id));
}

/** The proposal with this id or this guard's, or the only one whose id starts so, in any project. */
export function findProposal(proposals: Proposal[], id: string): Proposal {
  const matches = proposalsCalled(proposals, id);
  const [match] = matches;
  const list = 'reins review list --all-projects';
  if (!match) throw failed('unknown_proposal', `No proposal has the id "${brief(id, 60)}".`, list);
  if (matches.length === 1) return match;
  throw failed(
    'ambiguous_proposal',
    `"${id}" fits ${plural(matches.length, 'proposal')}: ${brief(matches.map((one) => one.id).join(', '), 200)}.`,
    list,
  );
}

/** Whether two failure keys, each `program:error`, are the same failure. An empty program stands for any. */
export function sameFailure(a: string, b: string): boolean {
  return a === b || (a.startsWith(':') && b.endsWith(a)) || (b.startsWith(':') && a.endsWith(b));
}
