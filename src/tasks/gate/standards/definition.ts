import { failed } from '../../../base/errors.ts';
import { shortHash } from '../../../base/hash.ts';
import { didYouMean } from '../../../base/suggest.ts';
import { listed, type TaskConfig, timeLimit } from '../../config.ts';
import { checksOf } from '../checks.ts';

// What a standard is, and what a branch may do to one. Everything here is a pure function of settings.

export type Unit = 'files' | 'lines' | 'words' | 'bytes';

export interface Standard {
  name: string;
  /** `up`: more is better, and the limit is a floor. */
  direction: 'up' | 'down';
  limit: number;
  margin: number;
  /** Its own commands, or its producer's. */
  run: string[];
  seconds: number;
  metric: string;
  /** What the metric is divided by: another metric, or a count over some files. */
  per: string | { unit: Unit; paths: string[] } | null;
  scale: number;
  /** Null stands for every file. */
  inputs: string[] | null;
}

export function standardsOf(config: TaskConfig): Standard[] {
  return Object.entries(config.standards).map(([name, given]): Standard => {
    const { direction, limit, margin = 0, metric = name, scale = 1, producer, per } = given;
    const job = producer ? checksOf(config).find((check) => check.name === producer && !check.when) : undefined;
    if (producer && !job)
      throw failed(
        'bad_config',
        `reins.toml: standards.${name}.producer names "${producer}", which is not a job.${didYouMean(producer, Object.keys(config.jobs))}`,
      );
    return {
      name,
      direction,
      limit,
      margin,
      run: job?.run ?? listed(given.run),
      seconds: given.timeout ?? timeLimit(config),
      metric,
      per: divisorOf(per),
      scale,
      inputs: given.inputs ?? job?.reuse?.inputs ?? null,
    };
  });
}

/** `per` names another metric, or a unit with the files to count it in. */
function divisorOf(per: TaskConfig['standards'][string]['per']): Standard['per'] {
  if (typeof per === 'string') return per;
  const [count] = Object.entries(per ?? {});
  return count ? { unit: count[0] as Unit, paths: listed(count[1]) } : null;
}

export const holds = ({ direction, limit }: Pick<Standard, 'direction' | 'limit'>, value: number): boolean =>
  direction === 'up' ? value >= limit : value <= limit;

/** What gives the number its meaning. The limit, the margin and the time limit do not. */
const MEANING = ['direction', 'run', 'metric', 'per', 'scale', 'inputs'] as const;

export const digestOf = (standard: Standard): string =>
  shortHash(JSON.stringify(MEANING.map((key) => standard[key])), 32);

export function sameStandards(a: Standard[], b: Standard[]): boolean {
  const [left, right] = [a, b].map((list) => list.map((one) => [one.name, digestOf(one), one.limit].join()).sort());
  return JSON.stringify(left) === JSON.stringify(right);
}

export interface Weakening {
  name: string;
  /** A sentence for the person, to follow "This branch". */
  change: string;
  /** Only if the limit is all that changed, which is the one change that can be proposed. */
  limits?: { from: number; to: number };
}

export const weakeningsOf = (trunk: Standard[], branch: Standard[]): Weakening[] =>
  trunk.flatMap((before): Weakening[] => {
    const { name, limit: from } = before;
    const after = branch.find((other) => other.name === name);
    if (!after) return [{ name, change: `drops the standard ${name}` }];
    const keys = MEANING.filter((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]));
    if (keys.length)
      return [{ name, change: `redefines the standard ${name} (its ${keys.join(', ').replace('run', 'command')})` }];
    const to = after.limit;
    return holds(before, to) ? [] : [{ name, change: `loosens ${name} from ${from} to ${to}`, limits: { from, to } }];
  });

/** The limit that a reading allows, with the margin left. Null unless that is tighter than the present one. */
export function pinnedLimit(standard: Standard, value: number): number | null {
  const { direction, margin, limit } = standard;
  const exact = direction === 'up' ? Math.max(0, value - margin) : value + margin;
  // 0.1 + 0.2 should be written as 0.3, but never at the price of a limit that the reading breaks.
  const tidy = Number(exact.toPrecision(14));
  const pinned = holds({ direction, limit: tidy }, value) ? tidy : exact;
  return pinned !== limit && holds(standard, pinned) ? pinned : null;
}
