import { matcher } from '../../base/patterns.ts';
import { configAt, type TaskConfig } from '../config.ts';
import type { Candidate } from './attempt.ts';
import { type Check, type CheckChange, changesTo, checksOf, planChecks, sameChecks } from './checks.ts';
import type { Approval, Proof } from './proof.ts';
import { scriptChanges } from './scripts.ts';
import { sameStandards, standardsOf } from './standards/definition.ts';

/** The settings that a commit is judged by. */
export interface Rules {
  /** The merge base; null if the histories do not meet, as in a shallow clone. */
  base: string | null;
  /** The trunk's. */
  theirs: TaskConfig;
  /** The trunk's when the branch left it. The same object as `theirs`, unless the trunk has moved since. */
  inherited: TaskConfig;
}

export interface GatePlan extends Rules {
  checks: Check[];
  /** Neither side declares anything to prove. */
  empty: boolean;
  changes: CheckChange[];
  /** The changes to what the checks run that nobody approved. The trunk's version of those cannot be run instead. */
  unapproved: CheckChange[];
  /** The approvals that apply. */
  approved: Approval[];
  scopes: Proof['scopes'];
  /** The trunk's checks or standards have changed since the branch left it. */
  outdated: boolean;
}

/** Whether these settings give done anything to do. */
export const hasGate = (config: TaskConfig): boolean =>
  checksOf(config).length + Object.keys({ ...config.standards, ...config.checkpoints }).length > 0;

export async function rulesFor({ repository, commit, trunk }: Candidate): Promise<Rules> {
  const base = repository.ask(['merge-base', trunk.commit, commit]);
  // What the trunk has gained since it took a commit is not asked of that commit.
  const theirs = await configAt(repository, base === commit ? commit : trunk.commit, trunk.name);
  const isBehind = base !== null && base !== trunk.commit && base !== commit;
  return { base, theirs, inherited: isBehind ? await configAt(repository, base, trunk.name) : theirs };
}

/** With `whole`, a commit that is already on the trunk counts as touching every scope, since it has no change to go by. */
export async function planGate(candidate: Candidate, approvals: Approval[], whole = false): Promise<GatePlan> {
  const { repository, commit, config } = candidate;
  const rules = await rulesFor(candidate);
  const { base, theirs, inherited } = rules;
  const paths = base && !(whole && base === commit) ? repository.changedPaths(base, commit) : null;
  const [trunks, own] = [checksOf(theirs, 'trunk'), checksOf(config)];
  const commands = [...trunks, ...standardsOf(theirs)].flatMap(({ run }) => run);
  const scripts = base && base !== commit ? scriptChanges(repository, base, commit, commands) : [];
  const changes = [...changesTo(trunks, own), ...scripts];
  const approved = approvals.filter(({ digest }) => changes.some((change) => change.digest === digest));
  return {
    ...rules,
    checks: planChecks(
      trunks,
      own,
      paths,
      approved.map(({ digest }) => digest),
    ),
    empty: !hasGate(config) && changes.length === approved.length,
    changes,
    unapproved: scripts.filter(({ digest }) => !approved.some((given) => given.digest === digest)),
    approved,
    scopes: Object.entries(config.scopes).flatMap(([name, scope]) =>
      !paths || paths.some(matcher(scope.paths)) ? { name, preview: scope.preview ?? null } : [],
    ),
    outdated: !sameChecks(trunks, checksOf(inherited)) || !sameStandards(standardsOf(theirs), standardsOf(inherited)),
  };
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
