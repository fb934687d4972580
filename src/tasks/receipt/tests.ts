import type { Repository } from '../../git/repository.ts';
import type { Receipt } from '../gate/receipt.ts';
import { type Change, textsOf, type Version } from './changes.ts';
import { mayHoldTests, type TestCase, testCasesIn } from './test-cases.ts';

const ASSERTS = /expect|assert|should|must|require[.(]|verify|^t\.(?:Error|Fatal|is|equal|deepEqual|ok)/i;
/** Beyond this many pairs, tests are matched only by their exact name or lines. */
const MOST_PAIRS = 250_000;
/** A script that is named as a test, in a language or framework whose tests cannot be told apart. */
const NAMED_AS_TEST =
  /(?:(?:[._-](?:test|spec)|(?:^|\/)test_[^/]*)\.(?:[cm]?[jt]sx?|py|rb|sh|bash|lua|pl|[rR]|jl|clj[sc]?|erl|hs|ml|sql|c|cc|cpp)|\.feature)$/;

interface Found extends TestCase {
  path: string;
  /** Both versions of a file have the same, even through a rename. */
  file: number;
}

const keepsHalf = (lines: string[], next: TestCase): boolean =>
  lines.filter((line) => next.body.includes(line)).length * 2 >= lines.length;

/** Tests share their set-up, so it is by its assertions too that one is known under a new name. */
const livesOnAs = ({ body }: TestCase, next: TestCase): boolean =>
  body.length > 0 &&
  keepsHalf(body, next) &&
  keepsHalf(
    body.filter((line) => ASSERTS.test(line)),
    next,
  );

/** A name such as "works" is in many files. */
const movedAs = (test: TestCase, next: TestCase): boolean =>
  test.name === next.name &&
  (!test.body.length || test.name.length > 20 || test.body.some((line) => next.body.includes(line)));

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
  if (open().length * free.size > MOST_PAIRS) pairBy(({ name }) => name);
  else
    for (const isSame of [movedAs, livesOnAs])
      for (const test of open())
        pair(
          test,
          [...free].find((next) => isSame(test, next)),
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
