import { relative } from 'node:path';
import type { Context } from '../../base/context.ts';
import { isSystemError } from '../../base/errors.ts';
import { shortHash } from '../../base/hash.ts';
import type { Finding, Unit } from '../model.ts';
import { liveFindings } from '../rules/coverage.ts';
import type { State } from '../rules/state.ts';
import type { Audit } from '../store/audit.ts';
import { Catalogue } from '../store/catalogue.ts';
import { reconciledLedger } from '../store/reconcile.ts';
import { standingOf } from './ageing.ts';
import { fileOf } from './citation.ts';
import { filesBelow, omittedFiles } from './scope.ts';
import { Sources } from './sources.ts';
import { filesOf, guessedTerritory } from './territory.ts';

const MOST_FILES = 2000;

const contentHash = (path: string, sources: Sources): string | null => {
  const { text } = sources.get(path);
  return text === undefined ? null : shortHash(text, 16);
};

/** A hash of the file or folder that a unit stands for; null if there is none, or it is too large to read. */
export function fingerprintOf(unitPath: string | null, sources: Sources): string | null {
  if (unitPath === null) return null;
  const path = sources.get(unitPath).kind === 'missing' ? fileOf(unitPath) : unitPath;
  if (sources.get(path).kind !== 'folder') return contentHash(path, sources);
  try {
    const files = filesBelow(sources.locate(path) as string, MOST_FILES).map((file) => relative(sources.root, file));
    if (files.length > MOST_FILES) return null;
    return shortHash(files.map((file) => `${file}\0${contentHash(file, sources)}`).join('\n'), 16);
  } catch (error) {
    if (isSystemError(error)) return null;
    throw error;
  }
}

export interface Changes {
  /** Units whose own path has changed, or the code that one of their findings cites, and those never graded. */
  changed: Unit[];
  /** New and renamed files, which no unit covers. */
  added: string[];
  /** Units whose path no longer exists, which leaves nothing to grade. */
  gone: Unit[];
  /** Units of which nothing was remembered, so that no change can be seen. */
  untracked: Unit[];
  /** The id of every earlier unit. */
  ids: Set<string>;
  /** The open findings on the changed units. */
  earlierFindings: Finding[];
}

/** A follow-up holds only some units. The others stand as the audit before it left them. */
export function changesSince(audit: Audit, context: Context): Changes {
  const sources = new Sources(audit.project);
  const catalogue = new Catalogue(context, audit.project);
  const [audits, units] = [new Set<string>(), new Set<string>()];
  const all: Changes = { changed: [], added: [], gone: [], untracked: [], ids: units, earlierFindings: [] };
  const covered: string[][] = [];
  const present: string[][] = [];
  for (let one: Audit | undefined = audit; one && !audits.has(one.slug); ) {
    const { state, records } = reconciledLedger(one);
    const paths = [...state.units.values()].flatMap(
      ({ path, removalKind }) => (removalKind !== 'phantom' && path) || [],
    );
    const seed = records.find((record) => record.op === 'unit-seed');
    const territory = seed?.territory ?? guessedTerritory(paths, audit.project, context.env);
    covered.push(paths);
    present.push(filesOf(territory, audit.project, context.env));
    const changes = changesIn(state, sources);
    for (const kind of ['changed', 'gone', 'untracked'] as const)
      all[kind].push(...changes[kind].filter(({ id }) => !units.has(id)));
    all.earlierFindings.push(...changes.earlierFindings.filter(({ unit }) => !units.has(unit)));
    for (const id of state.units.keys()) units.add(id);
    audits.add(one.slug);
    const follows: string | null = one.session.follows;
    one = follows && catalogue.folderOf(follows) ? catalogue.find(follows) : undefined;
  }
  all.added = omittedFiles([...new Set(present.flat())], covered.flat(), audit.project).sort();
  return all;
}

function changesIn(state: State, sources: Sources): Omit<Changes, 'added' | 'ids'> {
  const findings = liveFindings(state);
  const aged = new Set(standingOf(findings, sources).changed.map(({ unit }) => unit));
  const anchored = new Set(findings.flatMap(({ unit, evidenceCheck }) => (evidenceCheck.anchors.length ? unit : [])));
  const changes: Omit<Changes, 'added' | 'ids'> = { changed: [], gone: [], untracked: [], earlierFindings: [] };
  for (const unit of state.units.values()) {
    const isOwed = !state.isGraded(unit.id) && unit.removalKind !== 'phantom';
    if (unit.removalKind && !isOwed) continue;
    const now = fingerprintOf(unit.path, sources);
    if (unit.path && unit.fingerprint && !now && sources.get(unit.path).kind === 'missing') changes.gone.push(unit);
    else if (isOwed || now !== unit.fingerprint || aged.has(unit.id)) changes.changed.push(unit);
    else if (!now && !anchored.has(unit.id)) changes.untracked.push(unit);
  }
  const ids = new Set(changes.changed.map(({ id }) => id));
  changes.earlierFindings = findings.filter(({ unit, status }) => status === 'open' && ids.has(unit));
  return changes;
}
