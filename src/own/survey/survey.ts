import { join, relative } from 'node:path';
import type { Context } from '../../base/context.ts';
import { isSystemError, messageOf, ReinsError } from '../../base/errors.ts';
import { readOptional } from '../../base/files.ts';
import type { FlaggedFile, FlaggedFiles } from '../../base/flagged.ts';
import { realPath } from '../../git/git.ts';
import { compareText } from '../ledger.ts';
import { agentEdits } from './agent-edits.ts';
import { type Change, changesOf, essenceOf } from './changes.ts';
import type { Commit } from './commits.ts';
import { importanceOf, readWritten } from './files.ts';
import type { Repository } from './repository.ts';

/** A file counts this many times more if an agent wrote all of it, and again for the gravest finding. */
const AGENT_WORTH = 2;
const FINDING_WORTH = 2;
const MOST_FINDINGS_WEIGHT = 1.5;

export type Flaggers = Record<'homework' | 'ponder', FlaggedFiles>;

export interface SurveyedFile {
  /** From the top of the working tree. */
  path: string;
  /** New lines that are still there, and how many of them an agent wrote. */
  lines: number;
  agentLines: number;
  /** Gravest first. */
  findings: { source: string; title: string }[];
}

export interface Survey {
  /** The most worth asking about first. */
  files: SurveyedFile[];
  leftOut: string[];
}

type Flag = FlaggedFile & { source: string };

/** The survey only orders the work, so a source that cannot be read must not stop a debrief. */
async function orWarn<T>(what: string, warnings: string[], read: () => Promise<T>): Promise<T | null> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof ReinsError || isSystemError(error))) throw error;
    warnings.push(`The survey goes without ${what}: ${messageOf(error)}`);
    return null;
  }
}

async function flagsByPath(
  context: Context,
  root: string,
  flaggers: Flaggers,
  warnings: string[],
): Promise<Map<string, Flag[]>> {
  const flags = new Map<string, Flag[]>();
  for (const [source, flagged] of Object.entries(flaggers)) {
    for (const flag of (await orWarn(`${source}'s findings`, warnings, () => flagged(context))) ?? []) {
      const path = relative(root, realPath(flag.path));
      const known = flags.get(path) ?? [];
      known.push({ ...flag, source });
      flags.set(path, known);
    }
  }
  return flags;
}

/** The oldest commit of a shallow clone seems to add every file. It is of use only when there is no other. */
function withoutGrafts({ commonDir }: Repository, commits: Commit[], warnings: string[]): Commit[] {
  const grafts = readOptional(join(commonDir, 'shallow')) ?? '';
  const whole = commits.filter(({ hash }) => !grafts.includes(hash));
  if (whole.length < commits.length) {
    const effect = whole.length ? 'the survey leaves that commit out' : 'every file counts as new';
    warnings.push(`This clone is shallow, and cannot show what its oldest commit changed, so ${effect}.`);
  }
  return whole.length ? whole : commits;
}

function countLines(
  text: string,
  { lines: added }: Change,
  edited: Set<string>[],
): { lines: number; agentLines: number } {
  const counts = { lines: 0, agentLines: 0 };
  const seen = new Map<string, number>();
  for (const essence of text.split('\n').map(essenceOf)) {
    const [line, times] = [added.get(essence), seen.get(essence) ?? 0];
    if (!line || times >= line.count) continue;
    seen.set(essence, times + 1);
    counts.lines++;
    if (line.byAgent || edited.some((written) => written.has(essence))) counts.agentLines++;
  }
  return counts;
}

/**
 * Who wrote it and what was found multiply its size and kind, so neither lifts a trivial change over a large one. Size
 * counts by its logarithm, so that one long file of fixtures does not bury everything else.
 */
function interest({ path, lines, agentLines }: SurveyedFile, edited: boolean, flags: Flag[]): number {
  const carried = Math.max(agentLines, Number(edited)) / lines;
  const doubt = flags.reduce((sum, { weight }) => sum + weight, 0);
  const worth = (1 + AGENT_WORTH * carried) * (1 + FINDING_WORTH * Math.min(doubt, MOST_FINDINGS_WEIGHT));
  return Math.log2(1 + lines) * importanceOf(path) * worth;
}

/** Orders the new work that still exists by how much of it an agent carried, and by what has been found wrong with it. */
export async function surveyOf(
  context: Context,
  repository: Repository,
  commits: Commit[],
  flaggers: Flaggers,
): Promise<{ survey: Survey; warnings: string[] }> {
  const warnings: string[] = [];
  const changes = commits.length
    ? changesOf(repository, withoutGrafts(repository, commits, warnings))
    : new Map<string, Change>();
  if (!changes) warnings.push('Git could not show what these commits changed. Choose fewer with --since.');
  const { texts, leftOut } = readWritten(repository, [...(changes?.keys() ?? [])].sort(compareText));
  if (!changes || !texts.size) return { survey: { files: [], leftOut }, warnings };

  const paths = new Set([...texts.keys()].flatMap((path) => [...(changes.get(path)?.paths ?? [])]));
  const edits = await orWarn("agents' edits", warnings, () => agentEdits(context, paths));
  warnings.push(...(edits?.warnings ?? []));
  const flagged = await flagsByPath(context, repository.root, flaggers, warnings);

  const weighed = [...changes].flatMap(([path, change]) => {
    const edited = [...change.paths].flatMap((former) => edits?.lines.get(former) ?? []);
    const flags = (flagged.get(path) ?? []).sort((a, b) => b.weight - a.weight);
    const findings = flags.map(({ source, title }) => ({ source, title }));
    const file = { path, ...countLines(texts.get(path) ?? '', change, edited), findings };
    return file.lines ? { file, interest: interest(file, edited.length > 0, flags) } : [];
  });
  weighed.sort((a, b) => b.interest - a.interest || compareText(a.file.path, b.file.path));
  return { survey: { files: weighed.map(({ file }) => file), leftOut }, warnings };
}
