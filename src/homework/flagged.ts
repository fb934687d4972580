import { statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { FlaggedFiles } from '../base/flagged.ts';
import { pathInProject } from '../git/project.ts';
import { type Edited, editsDigest } from '../history/edits.ts';
import type { Located } from '../history/events.ts';
import { withHistory } from '../history/history.ts';
import { AGENT_CATEGORIES, type Category, type Evidence, type Finding, type Severity } from './finding.ts';
import { findingsOf, gather } from './gather.ts';
import { WORDINGS } from './wording/index.ts';

const SELECTION = { days: 90, allProjects: false };
const WEIGHTS: Record<Severity, number> = { critical: 1, high: 0.75, medium: 0.4, low: 0.15 };
/** These cast doubt on what the agent had just written. The rest are about how it behaved. */
const ABOUT_THE_WORK = new Set<Category>(['overclaim', 'correction', 'self-correction', ...AGENT_CATEGORIES]);
const FILE_NAME = /[\p{L}\p{N}_@./-]+\.[a-z]\w{0,9}\b/giu;

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** A correction follows the work that it is about. In any other finding, the person's words are the request before it. */
const closesWork = ({ category }: Finding, { role }: Evidence): boolean =>
  ABOUT_THE_WORK.has(category) && (category === 'correction') === (role === 'person');

/** The files that one piece of evidence concerns, each with the part of the finding's weight that falls on it. */
function concerned(finding: Finding, evidence: Evidence, edits: Located<Edited>[]): [path: string, part: number][] {
  const { file, line, quote } = evidence;
  const inFile = edits.filter((edit) => edit.file === file);
  const ofTurn = closesWork(finding, evidence)
    ? inFile.filter(({ after, until }) => after < line && line <= (until ?? Infinity))
    : [];
  const named = [
    ...inFile.filter(({ lines }) => lines.includes(line)).map(({ path }) => path),
    ...(quote.match(FILE_NAME) ?? []),
  ];
  return [
    ...named.map((path): [string, number] => [path, 1]),
    ...ofTurn.map(({ path }): [string, number] => [path, 1 / (1 + ofTurn.length)]),
  ];
}

/** A finding concerns the files that its evidence names or edits, and less so the others edited in the same turn. */
export const flaggedFiles: FlaggedFiles = async (context) => {
  const gathered = await gather(context, SELECTION);
  const { findings } = findingsOf(context, gathered, SELECTION, WORDINGS.en);
  const { name, root } = gathered.here;
  if (!findings.length || !root) return [];

  const cited = new Set(findings.flatMap(({ sessions }) => sessions));
  const edits = await withHistory(context, (history) => {
    const sessions = history.sessions.filter(({ id }) => cited.has(id));
    return history.digested<Edited>(editsDigest.name, sessions);
  });
  const sessions = new Map([...edits].map(([session, edited]) => [session.id, { session, edited }]));

  const filesOf = (finding: Finding, evidence: Evidence): [path: string, part: number][] => {
    const { session, edited = [] } = sessions.get(evidence.session) ?? {};
    const origin = session ?? { cwd: root, top: root, project: gathered.here };
    return concerned(finding, evidence, edited).flatMap(([written, part]): [string, number][] => {
      const full = isAbsolute(written) ? written : join(origin.cwd ?? root, written);
      const path = pathInProject(full, origin, name, context.env);
      return path ? [[join(root, path), part]] : [];
    });
  };

  return findings.flatMap((finding) => {
    const parts = new Map<string, number>();
    for (const [path, part] of finding.evidence.flatMap((evidence) => filesOf(finding, evidence)))
      parts.set(path, Math.max(part, parts.get(path) ?? 0));
    const weight = WEIGHTS[finding.confidence === 'low' ? 'low' : finding.severity];
    return [...parts].flatMap(([path, part]) =>
      isFile(path) ? { path, title: finding.title, weight: weight * part } : [],
    );
  });
};
