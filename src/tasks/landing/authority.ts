import { refused } from '../../base/errors.ts';
import { matcher } from '../../base/patterns.ts';
import { didYouMean } from '../../base/suggest.ts';
import { oneLine, plural, shellWord } from '../../base/text.ts';
import { PATHS } from '../../config/ownership.ts';
import type { Repository } from '../../git/repository.ts';
import { SHARED_FOLDER } from '../../notes/notes.ts';
import { configAt } from '../config.ts';
import type { LandingRecord } from '../gate/landing-record.ts';
import type { Proof } from '../gate/proof.ts';
import type { Trunk } from '../trunk.ts';
import type { Grant } from './grant.ts';
import { instructionsAmong } from './instructions.ts';

// Who may land a proved commit: the person, or a grant of theirs.

/** What a landing's record says of its authority. */
export type Authority = Omit<LandingRecord, 'from' | 'submitted' | 'time'>;

/** The scopes that the trunk's own commit lets land unasked. */
export interface StandingGrant {
  scopes: { name: string; holds(path: string): boolean }[];
  warnings: string[];
}

export async function standingGrantOf(home: Repository, trunk: Trunk): Promise<StandingGrant> {
  const config = await configAt(home, trunk.commit, trunk.name);
  const known = new Map(Object.entries(config.scopes));
  const grant: StandingGrant = { scopes: [], warnings: [] };
  for (const name of new Set(config.acceptance.pre_authorized)) {
    const scope = known.get(name);
    if (scope) grant.scopes.push({ name, holds: matcher(scope.paths) });
    else
      grant.warnings.push(
        `${PATHS.config} on ${trunk.name}: acceptance.pre_authorized names "${oneLine(name)}", which is not a scope.${didYouMean(name, [...known.keys()])}`,
      );
  }
  return grant;
}

const unmetIn = ({ checkpoints = [] }: Proof): NonNullable<Proof['checkpoints']> =>
  checkpoints.filter(({ met }) => !met);

/** What a Proof itself leaves for the person to decide. */
const decisionsIn = (proof: Proof): string[] => [
  ...unmetIn(proof).map(({ name }) => `The checkpoint ${name} is unmet.`),
  ...(proof.checkpoints ?? []).flatMap(({ name, undecided }) =>
    undecided ? `The "when" command of the checkpoint ${name} gave no verdict.` : [],
  ),
  ...(proof.limitProposals ?? []).map(
    ({ name, from, to }) => `It proposes to loosen the limit of ${name} from ${from} to ${to}.`,
  ),
];

const some = (paths: string[]): string =>
  `${paths.slice(0, 3).join(', ')}${paths.length > 3 ? ` and ${plural(paths.length - 3, 'other')}` : ''}`;

/** The files that say what is checked, guarded and granted. The shared notes hold the guards. */
export function rulesChanged(home: Repository, base: string, commit: string, paths: string[]): string[] {
  // Where case makes no difference to the file system, a file under another spelling would be read as the rule.
  const isRule = (path: string): boolean =>
    path === PATHS.config || `${path}/`.startsWith(`${SHARED_FOLDER}/`) || SHARED_FOLDER.startsWith(`${path}/`);
  const changed = paths.filter((path) => isRule(path.toLowerCase()));
  if (changed.length) return changed;
  // The settings may be a link to some other file.
  const [before, after] = [base, commit].map((at) => home.fileAt(at, PATHS.config)?.toString('latin1'));
  return before === after ? [] : [PATHS.config];
}

export interface Coverage {
  /** The grant that lands it; null if it needs the person. */
  authority: Authority | null;
  /** Why no grant does. Empty if there is merely none. */
  needsPerson: string[];
}

interface Request {
  proof: Proof;
  trunk: Trunk;
  standing: StandingGrant;
  grant: Grant | null;
}

/** Whether a grant covers what this commit would bring to the trunk. */
export function coverageOf(home: Repository, { proof, trunk, standing, grant }: Request): Coverage {
  const needsPerson = decisionsIn(proof);
  const denied = (...more: string[]): Coverage => ({ authority: null, needsPerson: [...needsPerson, ...more] });
  if (needsPerson.length || !(grant || standing.scopes.length)) return denied();
  const base = home.ask(['merge-base', trunk.commit, proof.commit]);
  if (!base) return denied(`It has no history in common with ${trunk.name}.`);
  const paths = home.changedPaths(base, proof.commit);
  const rules = rulesChanged(home, base, proof.commit, paths);
  if (rules.length) return denied(`It changes the project's rules, in ${some(rules)}.`);
  const instructions = instructionsAmong(home, trunk.commit, paths);
  if (instructions.length) return denied(`It changes the agents' instructions or settings, in ${some(instructions)}.`);
  // A checkpoint's question may be in a file of its own, and so may what a check runs.
  if (proof.checkChanges.length) return denied(...proof.checkChanges.map((change) => `It ${change}.`));
  const outside = paths.filter((path) => !standing.scopes.some(({ holds }) => holds(path)));
  if (paths.length && !outside.length) {
    const scopes = standing.scopes.flatMap(({ name, holds }) => (paths.some(holds) ? name : []));
    return { authority: { authority: 'scopes', scopes, relayedBy: null }, needsPerson };
  }
  if (grant) return { authority: { authority: 'task', granted: grant.time, relayedBy: grant.relayedBy }, needsPerson };
  return denied(
    paths.length
      ? `It changes ${some(outside)}, outside the standing grant for ${standing.scopes.map(({ name }) => name).join(', ')}.`
      : 'It changes no file, so it is in no scope.',
  );
}

/** The flags by which the person lands what only they can. */
export interface Allowances {
  variance?: string[];
  approveStandard?: string[];
}

export const allowancesFor = (proof: Proof): Required<Allowances> => ({
  variance: unmetIn(proof).map(({ name }) => name),
  approveStandard: (proof.limitProposals ?? []).map(({ token }) => token),
});

export const flagsFor = ({ variance = [], approveStandard = [] }: Allowances): string[] =>
  [
    ...variance.map((name) => `--variance ${shellWord(name)}`),
    ...approveStandard.map((token) => `--approve-standard ${shellWord(token)}`),
  ].filter((flag, at, all) => all.indexOf(flag) === at);

/** `--yes` alone says nothing of these, and a flag that fits nothing shows that the person saw something else. */
export function requireExactly(given: Allowances, proof: Proof, next: string): void {
  const needed = allowancesFor(proof);
  const [have, want] = [flagsFor(given), flagsFor(needed)];
  const extra = have.filter((flag) => !want.includes(flag));
  if (!extra.length && have.length === want.length) return;
  throw refused(
    'approval_required',
    [
      ...(extra.length ? [`This Proof has nothing for ${extra.join(' or ')}.`] : []),
      ...decisionsIn(proof),
      ...(want.length ? [`Only the person can land that: at a terminal, or with exactly ${want.join(' ')}`] : []),
    ].join('\n'),
    next,
  ).with(needed);
}

/** Whether `proof` asks the person for anything that `seen` did not. A new reason is a new request. */
export function asksMore(proof: Proof, seen: Proof): boolean {
  const requests = (of: Proof): string[] => [
    ...unmetIn(of).map(({ name, question, why }) => JSON.stringify([name, question, why])),
    ...allowancesFor(of).approveStandard,
  ];
  return requests(proof).some((request) => !requests(seen).includes(request));
}

export function consentTo(proof: Proof, relayedBy: string | null): Authority {
  const variances = allowancesFor(proof).variance;
  const approvedStandards = (proof.limitProposals ?? []).map(({ name }) => name);
  return {
    authority: 'consent',
    relayedBy,
    ...(variances.length && { variances }),
    ...(approvedStandards.length && { approvedStandards }),
  };
}
