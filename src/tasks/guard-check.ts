import type { Context } from '../base/context.ts';
import { failed, ReinsError } from '../base/errors.ts';
import { shortHash } from '../base/hash.ts';
import { matcher } from '../base/patterns.ts';
import { redact } from '../base/redact.ts';
import { brief, oneLine, plural } from '../base/text.ts';
import type { Repository } from '../git/repository.ts';
import { pathLines } from '../git/status.ts';
import { activeGuards, type Guard } from '../guards/load.ts';
import { Attempt, idleIn } from '../rules/attempt.ts';
import { breachesOf, describeRule, type Rule } from '../rules/rule.ts';
import { siteAt } from '../rules/site.ts';
import { type FileChange, newLines } from '../shell/file-change.ts';
import { approvalsOn, type Proof } from './gate/proof.ts';
import type { Receipt } from './gate/receipt.ts';
import { type Change, changesBetween, pathsOf, textsOf } from './receipt/changes.ts';
import { sharedGuardsAt } from './receipt/shared-guards.ts';
import type { Subject } from './subject.ts';
import type { Trunk } from './trunk.ts';

const LINES_A_FILE = 20;
const GUARDS_SHOWN = 10;
const TOP = '/project';

/** A commit, set against the trunk whose guards it must keep. */
interface Judged {
  repository: Repository;
  commit: string;
  trunk: Trunk;
}

interface Place {
  path: string;
  /** Null for a protected path. */
  line: number | null;
  /** Null if the file is gone. */
  blob: string | null;
}

/** What one guard of the trunk's has against a commit. */
interface Objection {
  /** The guard's file. */
  guard: string;
  /** The rule and its reason; or else, with no places, why it cannot be checked. */
  rule: string | null;
  reason: string;
  places: Place[];
  /** Names the rule and the content, so that an approval covers this change and no later one. */
  digest: string;
}

/** A branch's changes, as if one call made them all. Their paths are from the top of the project. */
function attemptOf(changes: FileChange[], existing = new Set<string>()): Attempt {
  const placed = changes.map((change) => ({ ...change, path: `${TOP}/${change.path}` }));
  return new Attempt(
    { ...idleIn(TOP), changes: placed },
    { ...siteAt([TOP]), isCommitted: (name) => existing.has(name) },
  );
}

function protectedPlaces(rule: Rule, changes: Change[]): Place[] {
  const blobs = new Map(changes.flatMap(({ after }) => (after ? [[after.path, after.blob] as const] : [])));
  const attempts = changes
    .flatMap(pathsOf)
    .map((path) => (blobs.has(path) ? { kind: 'edit' as const, path, added: '' } : { kind: 'delete' as const, path }));
  const existing = new Set(changes.flatMap(({ before }) => before?.path ?? []));
  return breachesOf(rule, attemptOf(attempts, existing)).flatMap(({ path }) =>
    path ? { path, line: null, blob: blobs.get(path) ?? null } : [],
  );
}

function forbiddenLines(rule: Rule, path: string, before: string[], after: string[]): number[] {
  const lines: number[] = [];
  let added = newLines(before, after).split('\n');
  while (lines.length < LINES_A_FILE) {
    const [breach] = breachesOf(rule, attemptOf([{ kind: 'edit', path, added: added.join('\n') }]));
    if (!breach) break;
    const at = added.findIndex((line) => line.includes(breach.subject));
    lines.push(after.indexOf(added[at] ?? '', lines.at(-1)) + 1);
    if (at < 0) break;
    added = added.slice(at + 1);
  }
  return lines;
}

function forbiddenPlaces(
  repository: Repository,
  rule: Rule & { paths: string[] },
  changes: Change[],
  read: Map<string, string>,
): Place[] {
  const covers = rule.paths.length ? matcher(rule.paths) : (): boolean => true;
  // What a rename brings under the guard is new there.
  const covered = changes.flatMap(({ before, after }) =>
    after && covers(after.path) ? { before: before && covers(before.path) ? before : null, after } : [],
  );
  const unread = covered
    .flatMap(({ before, after }) => (before ? [before, after] : after))
    .filter(({ blob }) => !read.has(blob));
  for (const [blob, text] of textsOf(repository, unread)) read.set(blob, text);
  const linesOf = (blob = ''): string[] => read.get(blob)?.split('\n') ?? [];
  return covered.flatMap(({ before, after }) =>
    forbiddenLines(rule, after.path, linesOf(before?.blob), linesOf(after.blob)).map((line) => ({ ...after, line })),
  );
}

const unchecked = (guard: string, reason: string): Objection => ({
  guard,
  rule: null,
  reason,
  places: [],
  digest: shortHash(`${guard}\n${reason}`, 32),
});

function objectionsTo({ repository, commit, trunk }: Judged, now: number): Objection[] {
  const theirs = sharedGuardsAt(repository, trunk.commit, now);
  if (!theirs.guards.length && !theirs.problems.length) return [];
  // Where the histories do not meet, as in a shallow clone, every difference counts.
  const base = repository.ask(['merge-base', trunk.commit, commit]) ?? trunk.commit;
  if (base === commit) return [];
  // A branch may mend a guard that cannot load, and is then held to it.
  const mended = theirs.problems.length
    ? activeGuards(sharedGuardsAt(repository, commit, now)).filter((guard) =>
        theirs.problems.some(({ path }) => path === guard.path),
      )
    : [];
  const broken = theirs.problems.filter(({ path }) => !mended.some((guard) => guard.path === path));
  const changes = changesBetween(repository, base, commit);
  const read = new Map<string, string>();

  const objectionBy = ({ rule, path, reason }: Guard): Objection | [] => {
    // A warning stops nothing, here or in a hook.
    if (rule.action === 'warn') return [];
    let places: Place[] = [];
    try {
      if (rule.kind === 'protect-path') places = protectedPlaces(rule, changes);
      if (rule.kind === 'forbid-text') places = forbiddenPlaces(repository, rule, changes, read);
    } catch (error) {
      if (!(error instanceof ReinsError && error.kind === 'slow_pattern')) throw error;
      return unchecked(path, 'its pattern takes too long');
    }
    if (!places.length) return [];
    const digest = shortHash(JSON.stringify([rule, places]), 32);
    return { guard: path, rule: describeRule(rule), reason: brief(redact(reason), 500), places, digest };
  };
  return [
    ...[...activeGuards(theirs), ...mended].flatMap(objectionBy),
    ...broken.map(({ path, fault }) => unchecked(path, fault)),
  ];
}

function placeText({ path, line, blob }: Place): string {
  if (line) return `${oneLine(path)}:${line}`;
  return blob ? oneLine(path) : `${oneLine(path)} (deleted or moved)`;
}

const pathsIn = ({ places }: Objection): string[] => [...new Set(places.map(({ path }) => path))];

function refuse(objections: Objection[], { name }: Trunk, next = 'reins done'): void {
  if (!objections.length) return;
  const told = objections
    .slice(0, GUARDS_SHOWN)
    .map(({ guard, rule, reason, places }) =>
      rule
        ? `This branch breaks a guard of ${name}: ${rule} (${oneLine(guard)}).${pathLines(places.map(placeText))}${reason && `\nReason: ${reason}`}`
        : `The guard ${oneLine(guard)} of ${name} cannot be checked: ${reason}. Mend it, on ${name} or on this branch.`,
    );
  const more =
    objections.length > GUARDS_SHOWN
      ? [`${plural(objections.length - GUARDS_SHOWN, 'more guard')} (--json has all).`]
      : [];
  const advice = 'If the change is meant as it is, the person can allow it with "reins done approve".';
  const guards = objections.map(({ guard, rule, reason, places }) => ({
    guard,
    rule,
    reason,
    places: places.map(({ path, line }) => ({ path, line })),
  }));
  const kind = objections.some(({ rule }) => rule) ? 'guard_breached' : 'bad_guard';
  throw failed(kind, [...told, ...more, advice].join('\n\n'), next).with({
    guards,
    paths: [...new Set(objections.flatMap(pathsIn))],
  });
}

const isAmong =
  (approvals: { digest: string }[] = []) =>
  ({ digest }: Objection): boolean =>
    approvals.some((approval) => approval.digest === digest);

/** Checks the change against the trunk's copy of the shared guards, so that a branch cannot weaken them. */
export async function requireGuardsHeld(subject: Subject): Promise<void> {
  const { context, worktree: repository, commit, branch, trunk, submitted } = subject;
  const objections = objectionsTo({ repository, commit, trunk }, context.now());
  if (!objections.length) return;
  // A merge may give an approved file other content, so there the approval is matched to the branch's own commit.
  const own = submitted ? objectionsTo({ repository, commit: submitted.commit, trunk }, context.now()) : objections;
  const excused = own.filter(isAmong(submitted ? submitted.receipt?.guards.approved : approvalsOn(repository, branch)));
  const isExcused = (objection: Objection): boolean =>
    excused.some(
      (other) => other.guard === objection.guard && pathsIn(objection).every((path) => pathsIn(other).includes(path)),
    );
  refuse(
    objections.filter((objection) => !isExcused(objection)),
    trunk,
  );
}

function objectionsSince(proof: Proof, repository: Repository, trunk: Trunk, now: number): Objection[] {
  if (proof.receipt && proof.trunk.commit === trunk.commit) return [];
  const isApproved = isAmong(proof.receipt?.guards.approved);
  return objectionsTo({ repository, commit: proof.commit, trunk }, now).filter((objection) => !isApproved(objection));
}

/** Whether a Proof still stands for the guards that the trunk has now. */
export const keepsGuards = ({ context, worktree, trunk }: Subject, proof: Proof): boolean =>
  !objectionsSince(proof, worktree, trunk, context.now()).length;

/** The same for a Proof that is about to be relied on. `next` is the command that proves the branch again. */
export const requireGuardsKept = (
  context: Context,
  repository: Repository,
  proof: Proof,
  trunk: Trunk,
  next?: string,
): void => refuse(objectionsSince(proof, repository, trunk, context.now()), trunk, next);

/** What `done approve` asks a person to allow. */
export const guardExceptions = (context: Context, judged: Judged): { name: string; change: string; digest: string }[] =>
  objectionsTo(judged, context.now()).map(({ guard, rule, reason, places, digest }) => ({
    name: guard,
    change: rule
      ? `breaks the guard ${guard} (${rule}) at ${places.map(placeText).join(', ')}`
      : `is not checked by the guard ${guard}, since ${reason}`,
    digest,
  }));

/** The exceptions that a person has allowed this commit, for its receipt. */
export function approvedExceptions({
  context,
  worktree,
  commit,
  branch,
  trunk,
}: Subject): Receipt['guards']['approved'] {
  const approvals = approvalsOn(worktree, branch);
  const objections = approvals.length ? objectionsTo({ repository: worktree, commit, trunk }, context.now()) : [];
  return objections.flatMap((objection) =>
    approvals
      .filter(({ digest }) => digest === objection.digest)
      .map(({ digest, time, relayedBy }) => ({
        guard: objection.guard,
        paths: pathsIn(objection),
        digest,
        time,
        relayedBy,
      })),
  );
}
