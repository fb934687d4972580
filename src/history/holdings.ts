import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '../base/context.ts';
import type { Database } from '../base/sqlite.ts';
import type { Clue, Clues } from '../clients/clues.ts';
import type { Checkout } from '../git/git.ts';
import { objectsIn } from '../git/objects.ts';
import { CLUES, type Digested } from './digest.ts';
import { loadDigests, loadMemo, type SourceRow, saveMemo } from './store.ts';

// Asks repositories how much they hold of what sessions show. The index keeps the answers until a repository changes.

/** What one repository holds of one source's clues. */
export interface Holding {
  made: number;
  listed: number;
  /** The branch, if its name could hardly be another project's too. */
  branch: string | null;
  /** How many of the files it has, and those that have the line which the session wrote. */
  files: number;
  lines: string[];
  /** How many folders below the top of the working tree the session began. */
  depth: number;
}

export interface Holdings {
  /** How many commits and files each source shows, by its id. */
  shown: Record<number, { commits: number; files: number }>;
  /** By each repository's shared directory, and then by source. A source of which it holds nothing is left out. */
  repositories: Record<string, { stamp: string; held: Record<number, Holding> }>;
}

interface Question extends Clues {
  id: number;
  /** The last names of the session's folder. */
  names: string[];
}

const MEMO = 'holdings';
const DEEPEST = 4;
/** Such as `sam/cart-totals-rounding`, and unlike `main` or `fix/login`. */
const DISTINCTIVE_BRANCH = /(?:[\p{L}\p{N}]+[^\p{L}\p{N}]+){2}[\p{L}\p{N}]/u;
const BOTS_BRANCH = /^(?:dependabot|renovate|release|changeset-release)\b/;

/** Changes with a commit, a checkout or a fetch. */
const stampOf = ({ commonDir }: Checkout): string =>
  ['logs/HEAD', 'FETCH_HEAD', 'packed-refs']
    .map((name) => statSync(join(commonDir, name), { throwIfNoEntry: false })?.mtimeMs)
    .join();

const branchNames = ({ branch = '' }: Clues): string[] =>
  DISTINCTIVE_BRANCH.test(branch) && !BOTS_BRANCH.test(branch) && !/[\s~^:@]/.test(branch)
    ? [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`]
    : [];

/** Git's name for a path from the session's folder, were that `depth` folders below the top. */
const nameAt = ({ names }: Question, depth: number, ...path: string[]): string =>
  `HEAD:${[...names.slice(names.length - depth), ...path].join('/')}`;

const depthsOf = ({ names }: Question): number[] => names.map((_, index) => index + 1);

/** The first name in a path. A repository that lacks it need not be asked for the files below. */
const topOf = (path: string): string => path.replace(/\/.*/s, '');

function ask(checkout: Checkout, questions: Question[], env: Env): Record<number, Holding> {
  const first = questions.flatMap((question) => [
    ...[...question.made, ...question.listed].map(([hash]) => hash),
    ...branchNames(question),
    ...depthsOf(question).map((depth) => nameAt(question, depth)),
    ...question.files.map(([path]) => nameAt(question, 0, topOf(path))),
  ]);
  const objects = objectsIn(checkout, first, env);
  const possibleDepths = (question: Question): number[] => [
    0,
    ...depthsOf(question).filter((depth) => objects.get(nameAt(question, depth))?.type === 'tree'),
  ];
  const second = questions.flatMap((question) =>
    possibleDepths(question).flatMap((depth) =>
      question.files
        .filter(([path]) => depth > 0 || objects.has(nameAt(question, 0, topOf(path))))
        .map(([path]) => nameAt(question, depth, path)),
    ),
  );
  const files = objectsIn(checkout, second, env);

  const isHeld = ([hash, word]: Clue): boolean => {
    const object = objects.get(hash);
    return object?.type === 'commit' && object.content.includes(word);
  };
  const filesAt = (question: Question, depth: number): Pick<Holding, 'files' | 'lines' | 'depth'> => {
    const held = question.files.filter(([path]) => files.has(nameAt(question, depth, path)));
    const written = held.filter(
      ([path, line]) => line && files.get(nameAt(question, depth, path))?.content.includes(line),
    );
    return { files: held.length, lines: written.map(([path]) => path), depth };
  };
  const held: Record<number, Holding> = {};
  for (const question of questions) {
    const holding: Holding = {
      made: question.made.filter(isHeld).length,
      listed: question.listed.filter(isHeld).length,
      branch: (branchNames(question).some((name) => objects.has(name)) && question.branch) || null,
      // `package.json` is at the top as well as in the package, so of equals the deepest wins.
      ...possibleDepths(question)
        .map((depth) => filesAt(question, depth))
        .reduce((best, next) => (next.files && next.files >= best.files ? next : best)),
    };
    if (holding.made || holding.listed || holding.branch || holding.files) held[question.id] = holding;
  }
  return held;
}

function questionsOf(database: Database, rows: SourceRow[]): Question[] {
  const clues = loadDigests<Clues & Digested>(database, CLUES, rows);
  return rows.flatMap(({ id, summary }) => {
    const names = (summary.cwd ?? '').split(/[/\\]/).filter(Boolean).slice(-DEEPEST);
    return (clues[id] ?? []).map((one) => ({ ...one, id, names }));
  });
}

export function holdingsOf(database: Database, rows: SourceRow[], checkouts: Checkout[], env: Env): Holdings {
  const known = loadMemo<Holdings>(database, MEMO) ?? { shown: {}, repositories: {} };
  const stamps = checkouts.map(stampOf);
  const isCurrent = checkouts.map(({ commonDir }, index) => known.repositories[commonDir]?.stamp === stamps[index]);
  const unasked = rows.filter(({ id }) => !known.shown[id]);
  if (!unasked.length && isCurrent.every(Boolean)) return known;

  const questions = questionsOf(database, isCurrent.every(Boolean) ? unasked : rows);
  const fresh = questions.filter(({ id }) => !known.shown[id]);
  const holdings: Holdings = { shown: {}, repositories: {} };
  for (const { id } of rows) holdings.shown[id] = known.shown[id] ?? { commits: 0, files: 0 };
  for (const { id, made, listed, files } of fresh)
    holdings.shown[id] = { commits: made.length + listed.length, files: files.length };
  for (const [index, checkout] of checkouts.entries()) {
    const kept = Object.entries((isCurrent[index] && known.repositories[checkout.commonDir]?.held) || {});
    const held = {
      ...Object.fromEntries(kept.filter(([id]) => id in holdings.shown)),
      ...ask(checkout, isCurrent[index] ? fresh : questions, env),
    };
    holdings.repositories[checkout.commonDir] = { stamp: stamps[index] ?? '', held };
  }
  saveMemo(database, MEMO, holdings);
  return holdings;
}
