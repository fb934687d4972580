import { dirname, isAbsolute } from 'node:path';
import type { Checkout } from '../git/git.ts';
import type { Project } from '../git/project.ts';
import type { Holding, Holdings } from './holdings.ts';
import type { SourceRow } from './store.ts';

// Decides whose the sessions are that ran in a folder which is in no repository now. A wrong join is worse than none,
// so a tie joins nothing, and no folder's name counts.

export interface Repository {
  checkout: Checkout;
  project: Project;
  /** What sessions in it gave as `origin`. */
  shownRemotes: Set<string>;
}

export interface Joined {
  project: Project;
  /** The top of its working tree, if anything shows where that was. */
  top: string | null;
}

/** A source whose folder is gone, or is no longer a working tree. */
export interface Stray {
  row: SourceRow;
  cwd: string;
  remote: string | null;
  exists: boolean;
  /** What a record of a removed worktree, or of a project that has moved, says. */
  recorded?: Joined;
}

/** How much a repository holds of what some sources show. */
interface Claim {
  repository: Repository;
  made: number;
  listed: number;
  branches: number;
  lines: number;
  files: number;
}

/** Most telling first. */
const MEASURES = ['made', 'listed', 'branches', 'lines', 'files'] as const;
/** Licences, manifests and the settings in dot folders are copied from one project to the next. */
const OWN_CODE = /^[^.].*\//;

const strongestFirst = (a: Claim, b: Claim): number => MEASURES.reduce((order, key) => order || b[key] - a[key], 0);

const sum = <T>(items: T[], count: (item: T) => number): number => items.reduce((all, item) => all + count(item), 0);

function groupsOf<T>(items: T[], keyOf: (item: T) => string | null): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== null && !groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

class Evidence {
  readonly #repositories: Repository[];
  readonly #holdings: Holdings;

  constructor(repositories: Repository[], holdings: Holdings) {
    this.#repositories = repositories;
    this.#holdings = holdings;
  }

  /** The repository that holds enough of the sources' work, and more than any other project's does. */
  best(strays: Stray[]): Claim | undefined {
    const claims = this.#repositories.flatMap((repository) => this.#claim(strays, repository) ?? []);
    const [first, ...rest] = claims.filter((claim) => this.#isEnough(claim, strays)).sort(strongestFirst);
    const rival = rest.find(({ repository }) => repository.project.name !== first?.repository.project.name);
    return first && rival && strongestFirst(first, rival) === 0 ? undefined : first;
  }

  /** Whether the source shows work, of which the project's repositories hold next to nothing. */
  contradicts(stray: Stray, project: Project): boolean {
    const { commits, files } = this.#shown([stray]);
    const fits = (repository: Repository): boolean => {
      const { made = 0, listed = 0, branch, files: held = 0 } = this.#holding(stray, repository) ?? {};
      if (made || listed || branch) return true;
      return files > 1 ? held * 3 >= files : held > 0 || commits < 2;
    };
    const repositories = this.#of(project);
    return repositories.length > 0 && !repositories.some(fits);
  }

  /** The top from which the project's repositories have most of the sources' files. They share one folder. */
  top(strays: Stray[], project: Project): string | null {
    const held = this.#of(project).flatMap((one) => strays.flatMap((stray) => this.#holding(stray, one) ?? []));
    const [most] = held.sort((a, b) => b.files - a.files);
    let top = strays[0]?.cwd;
    if (!top || !most?.files) return null;
    for (let depth = 0; depth < most.depth; depth++) top = dirname(top);
    return top;
  }

  #of({ name }: Project): Repository[] {
    return this.#repositories.filter(({ project }) => project.name === name);
  }

  #holding({ row }: Stray, { checkout }: Repository): Holding | undefined {
    return this.#holdings.repositories[checkout.commonDir]?.held[row.id];
  }

  #shown(strays: Stray[]): { commits: number; files: number } {
    const shown = strays.flatMap(({ row }) => this.#holdings.shown[row.id] ?? []);
    return { commits: sum(shown, ({ commits }) => commits), files: sum(shown, ({ files }) => files) };
  }

  #claim(strays: Stray[], repository: Repository): Claim | null {
    const held = strays.flatMap((stray) => this.#holding(stray, repository) ?? []);
    if (!held.length) return null;
    return {
      repository,
      made: sum(held, ({ made }) => made),
      listed: sum(held, ({ listed }) => listed),
      branches: new Set(held.flatMap(({ branch }) => branch ?? [])).size,
      lines: new Set(held.flatMap(({ lines }) => lines).filter((path) => OWN_CODE.test(path))).size,
      files: sum(held, ({ files }) => files),
    };
  }

  /** A commit settles it. Files with the same names do not: projects of one framework have many. */
  #isEnough({ made, listed, branches, lines, files }: Claim, strays: Stray[]): boolean {
    if (made || listed) return true;
    const shown = this.#shown(strays);
    const hasOtherHistory = shown.commits > 2;
    // A folder that is still there may be a copy which never was a working tree.
    if (hasOtherHistory || strays.some(({ exists }) => exists) || files * 2 < shown.files) return false;
    return branches > 0 || lines > 1;
  }
}

/** The project of each remote: one with that address, one that holds the work done under it, or else its own. */
function projectsOfRemotes(strays: Stray[], repositories: Repository[], evidence: Evidence): Map<string, Project> {
  const groups = [...groupsOf(strays, ({ remote }) => remote)];
  const claims = new Map(groups.map(([remote, group]) => [remote, evidence.best(group)]));
  const named = (remote: string): Repository | undefined => repositories.find(({ project }) => project.name === remote);
  // A repository whose origin is a path, or that has none, knows its address only from sessions.
  const unaddressed = repositories.filter(({ project }) => isAbsolute(project.name));
  const hasAddress = (repository: Repository): boolean =>
    !unaddressed.includes(repository) ||
    repository.shownRemotes.size > 0 ||
    [...claims.values()].some((claim) => claim?.made && claim.repository === repository);

  function repositoryOf(remote: string): Repository | undefined {
    const claim = claims.get(remote);
    const [shown, other] = unaddressed.filter(({ shownRemotes }) => shownRemotes.has(remote));
    if (claim?.made || claim?.repository.shownRemotes.has(remote)) return claim.repository;
    if (shown && !other) return shown;
    // Under another address, the same older commits and files are a fork's.
    return claim && !hasAddress(claim.repository) ? claim.repository : undefined;
  }
  return new Map(
    groups.map(([remote]) => [
      remote,
      (named(remote) ?? repositoryOf(remote))?.project ?? { name: remote, root: null },
    ]),
  );
}

/** The one project among these, if they agree. */
const agreed = (projects: Project[]): Project | undefined =>
  projects.every(({ name }) => name === projects[0]?.name) ? projects[0] : undefined;

/** Places the sources of one folder. It may have held several projects in turn, so each source's own word comes first. */
function joinFolder(
  strays: Stray[],
  remotes: Map<string, Project>,
  evidence: Evidence,
  around: Project | undefined,
): Map<Stray, Project> {
  const joined = new Map<Stray, Project>();
  const addressed = strays.flatMap(({ remote }) => remotes.get(remote ?? '') ?? []);
  const byWork = (stray: Stray): Project | undefined => {
    const claim = evidence.best([stray]);
    const project = claim?.repository.project;
    // Beside sessions under a fork's address, only a commit of its own takes a session elsewhere.
    return claim?.made || !addressed.length || addressed.some(({ name }) => name === project?.name)
      ? project
      : undefined;
  };
  for (const stray of strays) {
    const project = remotes.get(stray.remote ?? '') ?? stray.recorded?.project ?? byWork(stray);
    if (project) joined.set(stray, project);
  }
  const usual = joined.size ? agreed([...joined.values()]) : (evidence.best(strays)?.repository.project ?? around);
  if (usual) for (const stray of strays) if (!evidence.contradicts(stray, usual)) joined.set(stray, usual);
  return joined;
}

/** The nearest of the folders above that has an entry. */
function above<T>(folder: string, entries: Map<string, T>): T | undefined {
  const parent = dirname(folder);
  return parent === folder ? undefined : (entries.get(parent) ?? above(parent, entries));
}

export function joinStrays(strays: Stray[], repositories: Repository[], holdings: Holdings): Map<Stray, Joined> {
  const evidence = new Evidence(repositories, holdings);
  const remotes = projectsOfRemotes(strays, repositories, evidence);
  const joined = new Map<Stray, Joined>();
  /** The working trees that are gone, by their tops. */
  const trees = new Map<string, Joined>();
  const outermostFirst = [...groupsOf(strays, ({ cwd }) => cwd)].sort(([a], [b]) => a.length - b.length);
  for (const [cwd, group] of outermostFirst) {
    const around = trees.get(cwd) ?? above(cwd, trees);
    const projects = joinFolder(group, remotes, evidence, around?.project);
    for (const members of groupsOf([...projects], ([, { name }]) => name).values()) {
      const [[first, project]] = members as [[Stray, Project]];
      const known = [first.recorded, around].find((one) => one?.project.name === project.name);
      const own = members.map(([stray]) => stray);
      const top = evidence.top(own, project) ?? known?.top ?? null;
      for (const stray of own) joined.set(stray, { project, top });
      if (own.length === group.length && !first.exists) trees.set(top ?? cwd, { project, top: top ?? cwd });
    }
  }
  return joined;
}
