import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../../../base/encoding.ts';
import { failed } from '../../../base/errors.ts';
import { matcher } from '../../../base/patterns.ts';
import { brief, plain } from '../../../base/text.ts';
import type { Repository } from '../../../git/repository.ts';
import type { Standard, Unit } from './definition.ts';

const MARK = 'REINS_METRIC';
const LONGEST_LINE = 4096;
/** Test runners put a prefix before each line. One that starts with `$ ` is the log's echo of a command. */
const LINE = /^(?!\$ )(?:.*\s)?REINS_METRIC[ \t]+(\S+)[ \t]*(.*)$/;
const NUMBER = /^\+?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;
const DIGITS = 6;

/** A metric, and what it is divided by if that is a metric too. */
export type Reading = number[];

const isInLine = (byte: number | undefined): boolean => byte !== undefined && byte !== 0x0a && byte !== 0x0d;

/** What the output last said of each metric. It may be far too large to be one string. */
export function metricsIn(output: Buffer): Map<string, string> {
  const metrics = new Map<string, string>();
  for (let at = output.indexOf(MARK); at >= 0; at = output.indexOf(MARK, at + MARK.length)) {
    let [start, end] = [at, at];
    while (start > at - LONGEST_LINE && isInLine(output[start - 1])) start--;
    while (end < at + LONGEST_LINE && isInLine(output[end])) end++;
    const [, name, value = ''] = LINE.exec(plain(output.toString('utf8', start, end)).trim()) ?? [];
    if (name) metrics.set(name, value);
  }
  return metrics;
}

/** The reading, or why there is none, worded to follow the job's name. */
export function readingOf({ metric, per }: Standard, metrics: Map<string, string>): Reading | string {
  const reading: Reading = [];
  for (const name of typeof per === 'string' ? [metric, per] : [metric]) {
    const text = metrics.get(name);
    const others = metrics.size ? ` (only ${brief([...metrics.keys()].join(', '), 200)})` : '';
    if (text === undefined) return `printed no line "${MARK} ${name} NUMBER"${others}`;
    if (!NUMBER.test(text) || !Number.isFinite(Number(text)))
      return `printed "${brief(text, 60)}" for ${name}, which must be a plain number, 0 or more`;
    reading.push(Number(text));
  }
  return reading[1] === 0 ? `printed 0 for ${per}, which ${metric} cannot be divided by` : reading;
}

function countIn(path: string, unit: Unit): number {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return 0;
  if (unit === 'files' || unit === 'bytes') return unit === 'files' ? 1 : stats.size;
  return decodeText(readFileSync(path)).match(unit === 'words' ? /\S+/g : /[^\n]*\n|[^\n]+/g)?.length ?? 0;
}

/** In the working tree, because that is what the command measured. */
function extentOf(repository: Repository, name: string, { unit, paths }: { unit: Unit; paths: string[] }): number {
  const files = new Set(repository.list(['ls-files', '-z', '--cached', '--others', '--exclude-standard']));
  const total = [...files]
    .filter(matcher(paths))
    .reduce((sum, path) => sum + countIn(join(repository.root, path), unit), 0);
  if (total) return total;
  throw failed(
    'bad_metric',
    `standards.${name}.per finds no ${unit} in ${paths.join(', ')} to divide by. Its patterns are from the top of the project.`,
    'git ls-files',
  );
}

/** The number that is held against the limit. A quotient is rounded, so that it can be written as a limit. */
export function valueFrom(
  repository: Repository,
  { name, per, scale }: Standard,
  [metric = 0, by = 1]: Reading,
): number {
  if (!per && scale === 1) return metric;
  const value = (metric * scale) / (per && typeof per === 'object' ? extentOf(repository, name, per) : by);
  if (!Number.isFinite(value)) throw failed('bad_metric', `The value of ${name} is too large to be a number.`);
  return value >= 10 ** DIGITS ? Math.round(value) : Number(value.toPrecision(DIGITS));
}
