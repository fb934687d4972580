import type { Repository } from '../../base/repository.ts';
import type { Receipt } from '../../gate/index.ts';
import { type Change, textsOf, type Version } from './changes.ts';
import { mayHoldTests, type TestCase, testCasesIn } from './test-cases.ts';

/** The share of two tests' lines that must be the same for one to be the other under a new name. */
const ALIKE = 0.66;
/** Beyond this many pairs, only tests with the very same lines count as renamed. */
const MOST_PAIRS = 250_000;
/** A script that is named as a test, in a language or framework whose tests cannot be told apart. */
const NAMED_AS_TEST =
  /(?:(?:[._-](?:test|spec)|(?:^|\/)test_[^/]*)\.(?:[cm]?[jt]sx?|py|rb|sh|bash|lua|pl|[rR]|jl|clj[sc]?|erl|hs|ml|sql|c|cc|cpp)|\.feature)$/;

interface Found extends TestCase {
  path: string;
  /** Both versions of a file have the same, even through a rename. */
  file: number;
}

function likeness(a: string[], b: string[]): number {
  const theirs = new Set(b);
  return a.filter((line) => theirs.has(line)).length / Math.max(a.length, b.length, 1);
}

/** Finds what each old test has become, by the surest sign first. */
function successors(before: Found[], after: Found[]): Map<Found, Found> {
  const pairs = new Map<Found, Found>();
  const free = new Set(after);
  const open = (): Found[] => before.filter((test) => !pairs.has(test));
  const pair = (old: Found, next: Found | undefined): void => {
    if (next && free.delete(next)) pairs.set(old, next);
  };
  const pairBy = (keyOf: (test: Found) => string): void => {
    const waiting = new Map<string, Found[]>();
    for (const test of [...free].reverse()) if (!waiting.get(keyOf(test))?.push(test)) waiting.set(keyOf(test), [test]);
    for (const test of open()) if (keyOf(test)) pair(test, waiting.get(keyOf(test))?.pop());
  };
  pairBy(({ file, name, body }) => `${file}\n${name}\n${body.join('')}`);
  pairBy(({ file, name }) => `${file}\n${name}`);
  pairBy(({ body }) => body.join(''));
  pairBy(({ name }) => name);
  if (open().length * free.size <= MOST_PAIRS)
    for (const test of open())
      pair(
        test,
        [...free].find(({ body }) => likeness(test.body, body) >= ALIKE),
      );
  return pairs;
}

export function countByPath(paths: string[]): Receipt['findings'] {
  const counts = new Map<string, number>();
  for (const path of paths) counts.set(path, (counts.get(path) ?? 0) + 1);
  return [...counts]
    .map(([path, count]) => ({ path, count }))
    .sort((a, b) => b.count - a.count || (a.path < b.path ? -1 : 1));
}

/** The tests that a change deletes, and those that it switches off or adds switched off. */
export function testsLost(repository: Repository, changes: Change[]): Receipt['tests'] & { whole: boolean } {
  const versions = changes
    .flatMap(({ before, after }) => [before ?? [], after ?? []].flat())
    .filter(({ path }) => mayHoldTests(path));
  const texts = textsOf(repository, versions);
  const casesIn = (version: Version | null, file: number): Found[] =>
    version
      ? testCasesIn(version.path, texts.get(version.blob) ?? '').map((test) => ({ ...test, path: version.path, file }))
      : [];
  const old = changes.map(({ before }, file) => casesIn(before, file));
  const [before, after] = [old.flat(), changes.flatMap((change, file) => casesIn(change.after, file))];
  const pairs = successors(before, after);
  const skippedAlready = new Set([...pairs].flatMap(([was, is]) => (was.skipped ? is : [])));
  const wholeFiles = changes.flatMap(({ before, after }, file) =>
    before &&
    !old[file]?.length &&
    NAMED_AS_TEST.test(before.path) &&
    !NAMED_AS_TEST.test(after?.path ?? '') &&
    !/(?:helper|util|setup|support)/i.test(before.path)
      ? before.path
      : [],
  );
  return {
    deleted: countByPath([...before.flatMap((test) => (pairs.has(test) ? [] : test.path)), ...wholeFiles]),
    skipped: countByPath(after.flatMap((test) => (test.skipped && !skippedAlready.has(test) ? test.path : []))),
    whole: versions.every(({ blob }) => texts.has(blob)),
  };
}
