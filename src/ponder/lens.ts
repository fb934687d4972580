import { failed, messageOf } from '../base/errors.ts';
import { MIB } from '../base/files.ts';
import { frontMatterOf } from '../base/front-matter.ts';
import { fields, isFields, string } from '../base/json.ts';
import { packageFile } from '../base/package.ts';
import { brief, oneLine } from '../base/text.ts';
import { parseYaml } from '../base/yaml.ts';
import { readNamedFile } from './input/read.ts';
import type { Rubric } from './model.ts';

const LARGEST_RUBRIC = MIB;
const LARGEST_FRONT_MATTER = 32_000;
/** What `reins ponder lens code > FILE` leaves in the file, and is no part of the lens. */
const NEXT_LINE = /^NEXT: \w+ - reins ponder .*\r?\n?/m;
const DEFAULT_SCALE = { 1: 'broken', 2: 'bad', 3: 'acceptable', 4: 'good', 5: 'exemplary' };

export interface Lens {
  rubric: Rubric;
  /** The whole file. */
  text: string;
}

function dimensionsOf(given: unknown): string[] | null {
  if (!Array.isArray(given) || !given.length) return null;
  const names = given.map((name) => (typeof name === 'number' ? String(name) : oneLine(string(name))));
  return names.every((name) => name && name.length <= 100) ? [...new Set(names)] : null;
}

function scaleOf(given: unknown): Rubric['scale'] | null {
  if (given === undefined || given === null) return DEFAULT_SCALE;
  const rungs = Object.entries(fields(given)).map(([score, name]) => [score, oneLine(string(name))] as const);
  return rungs.length && rungs.every(([score, name]) => score in DEFAULT_SCALE && name)
    ? Object.fromEntries(rungs)
    : null;
}

function parseLens(text: string, source: string): Lens {
  const bad = (problem: string) => failed('bad_rubric', `The rubric ${oneLine(source)} ${problem}.`);
  const yaml = frontMatterOf(text)?.source;
  if (yaml === undefined)
    throw bad('must start with YAML front matter between two lines of "---", as "reins ponder lens code" does');
  if (yaml.length > LARGEST_FRONT_MATTER)
    throw bad(`has front matter past the limit of ${LARGEST_FRONT_MATTER} characters`);

  let matter: unknown;
  try {
    matter = parseYaml(yaml);
  } catch (error) {
    throw bad(`is not valid YAML: ${brief(messageOf(error).split(':\n')[0] ?? '', 200)}`);
  }
  if (!isFields(matter)) throw bad('has no keys in its front matter');
  const unit = oneLine(string(matter.unit));
  const dimensions = dimensionsOf(matter.dimensions);
  const scale = scaleOf(matter.scale);
  if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N} /_-]{0,39}$/u.test(unit))
    throw bad('needs "unit": a word or two for one thing to grade, such as screen');
  if (!dimensions) throw bad('needs "dimensions": a list of names, such as [clarity, accuracy]');
  if (!scale) throw bad('has a "scale" that does not name scores from 1 to 5, as { 1: broken, 5: exemplary } does');
  const name = brief(string(matter.name), 60) || 'custom';
  return { rubric: { name, unit, enumerate: string(matter.enumerate).trim(), dimensions, scale }, text };
}

export function readLens(path: string, cwd: string): Lens {
  const saved = readNamedFile(path, cwd, LARGEST_RUBRIC);
  return parseLens(saved.replace(NEXT_LINE, ''), path);
}

export const packedLens = (name: string): Lens => readLens(`${name}.md`, packageFile('lenses'));
