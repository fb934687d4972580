import { refused } from '../base/errors.ts';
import type { Repository } from '../git/repository.ts';

/** The shared branch that work lands on. */
export interface Trunk {
  name: string;
  /** A local branch; or the remote's, in a clone that has no other. */
  ref: string;
  commit: string;
}

const USUAL = ['main', 'master', 'trunk', 'develop'];
const LOCAL = 'refs/heads/';
const ORIGIN = 'refs/remotes/origin/';

/** The branches that the repository began with, as far as their reflogs remember. */
function firstBranches(repository: Repository): string[] {
  const beginnings = ['--basic-regexp', '--grep-reflog=^commit (initial):', '--grep-reflog=^clone:'];
  const entries = repository.ask([
    'log',
    '--walk-reflogs',
    '--no-show-signature',
    '--format=%gd',
    ...beginnings,
    '--branches',
  ]);
  return (entries ?? '').split('\n').map((entry) => entry.replace(/@\{.*$/, ''));
}

/** `named` is the person's choice. Branches that start with `taskPrefix` are never taken for the trunk. */
export function findTrunk(repository: Repository, named: string | undefined, taskPrefix: string): Trunk {
  const patterns = named
    ? [LOCAL + named, ORIGIN + named, `refs/remotes/${named}`]
    : [LOCAL, `${ORIGIN}HEAD`, ...USUAL.map((name) => ORIGIN + name)];
  const refs = repository
    .run(['for-each-ref', '--format=%(refname) %(objectname) %(symref)', ...patterns])
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split(' ') as [ref: string, commit: string, target: string]);
  const commits = new Map(refs.map(([ref, commit, target]) => [target || ref, commit]));
  const trunkCalled = (name: string): Trunk[] =>
    [LOCAL + name, ORIGIN + name, `refs/remotes/${name}`].flatMap((ref) => {
      const commit = commits.get(ref);
      return commit ? { name, ref, commit } : [];
    });

  const remoteDefault = refs.find(([ref]) => ref === `${ORIGIN}HEAD`)?.[2].slice(ORIGIN.length);
  const others = refs
    .flatMap(([ref]) => (ref.startsWith(LOCAL) ? ref.slice(LOCAL.length) : []))
    .filter((name) => !name.startsWith(taskPrefix) && name !== 'reins-setup');
  const usual = (named ? [named] : [...(remoteDefault ? [remoteDefault] : []), ...USUAL]).flatMap(trunkCalled);
  const original = (): string[] => {
    const first = others.length === 1 ? others : firstBranches(repository).filter((name) => others.includes(name));
    // An orphan branch, such as gh-pages, begins in the same way.
    return first.length === 1 ? first : [];
  };
  const [trunk] = named || usual.length ? usual : original().flatMap(trunkCalled);
  if (trunk) return trunk;
  if (!repository.commitOf('HEAD') && !refs.length)
    throw refused('no_commit', 'This repository has no commit yet. Make the first one, and run this again.');
  throw refused(
    'no_trunk',
    named
      ? `The trunk is set to "${named}", and there is no such branch here or on origin. In CI, fetch the whole history (fetch-depth: 0).`
      : `reins cannot tell which branch is the trunk: there is no ${USUAL.join(', ')} or origin/HEAD. ` +
          'Name it in reins.toml, as trunk = "NAME" under [repository]. In CI, fetch the whole history (fetch-depth: 0).',
  );
}
