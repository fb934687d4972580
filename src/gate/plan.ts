import { matcher } from '../base/patterns.ts';
import type { Repository } from '../base/repository.ts';
import { configAt, type TaskConfig } from '../base/task-config.ts';
import type { Trunk } from '../base/trunk.ts';
import { type Check, type CheckChange, changesTo, checksOf, planChecks, sameChecks, unproved } from './checks.ts';
import type { Approval, Proof } from './proof.ts';

/** A commit, set against the trunk. */
export interface Candidate {
  repository: Repository;
  commit: string;
  trunk: Trunk;
  /** The commit's own settings. */
  config: TaskConfig;
}

export interface GatePlan {
  /** The merge base; null if the histories do not meet, as in a shallow clone. */
  base: string | null;
  checks: Check[];
  /** Neither side declares any check. */
  empty: boolean;
  changes: CheckChange[];
  /** The approvals that apply. */
  approved: Approval[];
  scopes: Proof['scopes'];
  /** The trunk's checks have changed since the branch left it. */
  outdated: boolean;
}

/** With `whole`, a commit that is already on the trunk counts as touching every scope, since it has no change to go by. */
export async function planGate(
  { repository, commit, trunk, config }: Candidate,
  approvals: Approval[],
  whole = false,
): Promise<GatePlan> {
  const base = repository.ask(['merge-base', trunk.commit, commit]);
  const paths = base && !(whole && base === commit) ? repository.changedPaths(base, commit) : null;
  const checksAt = async (at: string): Promise<Check[]> =>
    checksOf(await configAt(repository, at, trunk.name), 'trunk');
  // What the trunk has gained since it took a commit is not asked of that commit.
  const theirs = await checksAt(base === commit ? commit : trunk.commit);
  const own = checksOf(config);
  const changes = changesTo(theirs, own);
  const approved = approvals.filter(({ digest }) => changes.some((change) => change.digest === digest));
  const isBehind = base !== null && base !== trunk.commit && base !== commit;
  return {
    base,
    checks: planChecks(
      theirs,
      own,
      paths,
      approved.map(({ digest }) => digest),
    ),
    empty: !own.length && changes.length === approved.length,
    changes,
    approved,
    scopes: Object.entries(config.scopes).flatMap(([name, scope]) =>
      !paths || paths.some(matcher(scope.paths)) ? { name, preview: scope.preview ?? null } : [],
    ),
    outdated: isBehind && !sameChecks(theirs, await checksAt(base)),
  };
}

/** The checks that this trunk asks of the commit and that the Proof does not show to have passed. */
export async function missingFrom(proof: Proof, candidate: Candidate): Promise<Check[]> {
  return unproved((await planGate(candidate, proof.approved)).checks, proof.jobs);
}

export function sizeOf({ repository, commit, config }: Candidate, base: string): NonNullable<Proof['size']> {
  const isNeutral = matcher(Object.values(config.scopes).flatMap(({ neutral, paths }) => (neutral ? paths : [])));
  const size = { files: 0, insertions: 0, deletions: 0 };
  for (const entry of repository.list(['diff-tree', '-r', '-z', '--numstat', '--no-renames', base, commit])) {
    const [added, removed, ...path] = entry.split('\t');
    if (isNeutral(path.join('\t'))) continue;
    size.files++;
    size.insertions += Number(added) || 0;
    size.deletions += Number(removed) || 0;
  }
  return size;
}
