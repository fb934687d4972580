import type { Context } from '../../base/context.ts';
import type { Project } from '../../git/project.ts';
import { gistOf } from '../../guards/overlap.ts';
import { guardsFromPreferences } from '../../guards/sources/preferences.ts';
import { guardsFromWrittenRules, type Outdated } from '../../guards/sources/written.ts';
import { backtestWaiting, type GuardClaim, stageGuards } from '../../guards/staging.ts';
import type { Session } from '../../history/session.ts';
import type { WrittenRule } from '../../instructions/rulebook.ts';
import { sameClaim } from '../../language/claims/compare.ts';
import { wordStartsOf } from '../../language/claims/word-starts.ts';
import { lettersOf } from '../../notes/compiled.ts';
import { readMemory } from '../../notes/memory.ts';
import type { Claim } from '../../notes/precedents.ts';
import type { Proposal } from '../../notes/proposals.ts';
import type { Staged } from '../../notes/staging.ts';

/** What the instruction files of the projects in hand amount to. */
export interface Written {
  claims: GuardClaim[];
  outdated: Outdated[];
  /** By project. */
  lines: Map<string, WrittenRule[]>;
  warnings: string[];
}

export async function readWritten(context: Context, projects: Project[]): Promise<Written> {
  const written: Written = { claims: [], outdated: [], lines: new Map(), warnings: [] };
  for (const project of projects) {
    if (written.lines.has(project.name)) continue;
    const { claims, outdated, book } = await guardsFromWrittenRules(context, project);
    written.claims.push(...claims);
    written.outdated.push(...outdated);
    written.warnings.push(...book.warnings);
    written.lines.set(project.name, book.rules);
  }
  return written;
}

/** Shorter words may stand in a line that says something else. */
const DISTINCTIVE_CHARACTERS = 30;

function isSaidIn(rules: WrittenRule[], body: string): boolean {
  const starts = wordStartsOf(body);
  const letters = body.length >= DISTINCTIVE_CHARACTERS ? lettersOf(body) : null;
  return rules.some(({ text }) => {
    // Comparing is slow, and a line with few of the words cannot say the same.
    const lower = text.toLowerCase();
    if (starts.filter((start) => lower.includes(start)).length * 3 < starts.length) return false;
    return (letters && lettersOf(text).includes(letters)) || sameClaim(text, body);
  });
}

/** Whether the instruction files already say it, in every project where the person did. */
export const isWrittenDown = ({ kind, body, evidence, rule }: Claim, { lines }: Written): boolean =>
  kind === 'preference' &&
  !rule &&
  evidence.length > 0 &&
  [...new Set(evidence.map(({ project }) => project))].every((project) => isSaidIn(lines.get(project) ?? [], body));

/** Whether a written line has a guard to the same effect, so that this one would only be its twin. */
export const isWrittenGuard = ({ rule, project }: GuardClaim, { claims }: Written): boolean =>
  claims.some((written) => written.project === project && gistOf(written.rule) === gistOf(rule));

interface Scope {
  /** Null for all. */
  project: string | null;
  /** Null leaves the backtests for later. */
  sessions: Session[] | null;
  maxProposals?: number;
}

/** Stages these guards and those of the preferences, in the room that the notes left, and the expiry of outdated ones. */
export async function dreamGuards(
  context: Context,
  { staged, waiting, store }: Staged,
  { project, sessions, maxProposals = Infinity }: Scope,
  others: Pick<Written, 'claims' | 'outdated'>,
): Promise<Proposal[]> {
  const room = maxProposals - staged.length - waiting.length;
  const spoken = await guardsFromPreferences(context, store, 'dream', project === null ? null : [project]);
  if (sessions) await backtestWaiting(context, sessions);
  const { proposals } = await readMemory(context);
  const guards = await stageGuards(
    context,
    [...others.claims, ...spoken.claims],
    { ...store, proposals },
    sessions,
    room,
  );
  const expiries: Proposal[] = [];
  for (const { note, why } of [...others.outdated, ...spoken.outdated]) {
    const { proposal, added } = await (await import('../notes/expire.ts')).proposeExpiry(context, note, why, 'dream');
    if (added) expiries.push(proposal);
  }
  return [...guards.staged, ...expiries];
}
