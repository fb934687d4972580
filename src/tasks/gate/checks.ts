import { failed } from '../../base/errors.ts';
import { shortHash } from '../../base/hash.ts';
import { matcher } from '../../base/patterns.ts';
import { didYouMean } from '../../base/suggest.ts';
import { listed, type TaskConfig, timeLimit } from '../config.ts';

// Which commands a change must pass. Everything here is a pure function of settings and paths.

const ORDER = ['fix', 'generate', 'build', 'check', 'test'] as const;

export type Stage = (typeof ORDER)[number];

const STAGE_BY_NAME = new Map<string, Stage>([
  ['format', 'fix'],
  ['build', 'build'],
  ['test', 'test'],
  ['smoke', 'test'],
]);

export interface Check {
  /** A job's name, `scopes.NAME` or `generated.NAME`. */
  name: string;
  /** Whose reins.toml asks for it. */
  source: 'branch' | 'trunk';
  stage: Stage;
  run: string[];
  seconds: number;
  needs: string[];
  /** It runs only if one of these changed. */
  when?: string[];
  /** A pass may be reused while all this stays the same. */
  reuse?: { inputs: string[]; environment: string[]; toolchain: string[] };
}

/** A check of the trunk's that the branch drops or redefines. */
export interface CheckChange {
  name: string;
  /** A sentence for the person. */
  change: string;
  /** Names both definitions, so that an approval covers this change and no later one. */
  digest: string;
}

export const isSerial = ({ stage }: Check): boolean => stage !== 'check' && stage !== 'test';

/** By stage, and each after those that it needs. */
function ordered(checks: Check[]): Check[] {
  const done = new Set<Check>();
  const names = checks.map(({ name }) => name);
  const visit = (check: Check, path: string[]): void => {
    const fault = (problem: string): Error => failed('bad_config', `reins.toml: jobs.${check.name}.needs ${problem}`);
    if (done.has(check)) return;
    if (path.includes(check.name)) throw fault(`goes in a circle: ${[...path, check.name].join(' → ')}.`);
    for (const name of check.needs) {
      const needed = checks.find((other) => other.name === name && !other.when);
      if (!needed) throw fault(`names "${name}", which is not a job.${didYouMean(name, names)}`);
      if (isSerial(check) && ORDER.indexOf(needed.stage) > ORDER.indexOf(check.stage))
        throw fault(`names "${name}", which runs in a later stage.`);
      visit(needed, [...path, check.name]);
    }
    done.add(check);
  };
  for (const check of byStage(checks)) visit(check, []);
  return [...done];
}

const byStage = (checks: Check[]): Check[] =>
  checks.toSorted((a, b) => ORDER.indexOf(a.stage) - ORDER.indexOf(b.stage));

export function checksOf(config: TaskConfig, source: Check['source'] = 'branch'): Check[] {
  const common = { source, seconds: timeLimit(config), needs: [] };
  const jobs = Object.entries(config.jobs).map(([name, given]): Check => {
    const job = typeof given === 'string' || Array.isArray(given) ? { run: given } : given;
    const { inputs, environment = [], toolchain = [] } = job;
    return {
      name,
      source,
      stage: job.stage ?? STAGE_BY_NAME.get(name) ?? 'check',
      run: listed(job.run),
      seconds: job.timeout ?? common.seconds,
      needs: job.needs ?? [],
      ...(inputs && { reuse: { inputs, environment, toolchain } }),
    };
  });
  const generators = Object.entries(config.generated).map(
    ([name, { run }]): Check => ({ ...common, name: `generated.${name}`, stage: 'generate', run: listed(run) }),
  );
  const gates = Object.entries(config.scopes).map(
    ([name, { gate, paths }]): Check => ({
      ...common,
      name: `scopes.${name}`,
      stage: 'test',
      run: listed(gate),
      when: paths,
    }),
  );
  return ordered([...jobs, ...generators, ...gates].filter(({ run }) => run.length));
}

/** The chosen checks, with all that they need. */
export function withNeeds(checks: Check[], chosen: (check: Check) => boolean): Check[] {
  const names = new Set(checks.filter(chosen).map(({ name }) => name));
  for (const name of names)
    for (const need of checks.find((check) => check.name === name)?.needs ?? []) names.add(need);
  return checks.filter(({ name }) => names.has(name));
}

/** What decides whether a check can fail. Its stage and time limit do not. */
const definitionOf = (check: Check | undefined): string =>
  JSON.stringify(check ? [check.name, check.run, check.when, check.reuse] : null);

export const sameChecks = (a: Check[], b: Check[]): boolean =>
  a.map(definitionOf).sort().join() === b.map(definitionOf).sort().join();

export const commandOf = ({ run }: { run: string[] }): string => run.join(' && ');

export const sameCommands = (a: { run: string[] }, b: { run: string[] }): boolean =>
  JSON.stringify(a.run) === JSON.stringify(b.run);

function describe(before: Check, after: Check | undefined): string {
  if (!after) return `drops ${before.name} (${commandOf(before)})`;
  if (!sameCommands(before, after))
    return `changes ${before.name} from "${commandOf(before)}" to "${commandOf(after)}"`;
  const [from, to] = [before, after].map(({ when, reuse }) => JSON.stringify(when ?? reuse ?? 'always'));
  return `changes when ${before.name} runs, from ${from} to ${to}`;
}

export const changesTo = (trunk: Check[], branch: Check[]): CheckChange[] =>
  trunk.flatMap((before) => {
    const after = branch.find(({ name }) => name === before.name);
    if (definitionOf(before) === definitionOf(after)) return [];
    return {
      name: before.name,
      change: describe(before, after),
      digest: shortHash(definitionOf(before) + definitionOf(after), 32),
    };
  });

/**
 * The branch's checks, and those of the trunk's that it changed without approval.
 * `paths` are those that the branch changed; null, when Git cannot say, fires every scope.
 */
export function planChecks(trunk: Check[], branch: Check[], paths: string[] | null, approved: string[]): Check[] {
  const fires = ({ when }: Check): boolean => !when || !paths || paths.some(matcher(when));
  const own = branch.filter(fires);
  const held = new Set(changesTo(trunk, branch).flatMap(({ name, digest }) => (approved.includes(digest) ? [] : name)));
  const isCovered = (check: Check): boolean => own.some((other) => sameCommands(check, other) && !other.reuse);
  const all = [...own, ...trunk.filter((check) => held.has(check.name) && fires(check) && !isCovered(check))];
  return [...byStage(all.filter(isSerial)), ...all.filter((check) => !isSerial(check))];
}

/** The checks of a plan that are not among those that passed. */
export const unproved = (
  plan: Check[],
  passed: { name: string; source: string; run: string[]; reused: boolean }[],
): Check[] =>
  // A pass that the branch's own rules reused says nothing for a check that the trunk wants run.
  plan.filter(
    (check) => !passed.some((job) => sameCommands(check, job) && (!job.reused || job.source === check.source)),
  );
