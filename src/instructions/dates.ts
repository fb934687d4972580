import { statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Env } from '../base/context.ts';
import { git } from '../git/git.ts';
import type { WrittenRule } from './rulebook.ts';

const BLAMED_LINE = /^([0-9a-f]{40,64}) \d+ (\d+).*\n(?:.*\n)*?author-time (\d+)$/gm;

/** By line. Empty for a file that Git does not have. */
function blame(path: string, lines: number[], env: Env): Map<number, number> {
  const ranges = lines.map((line) => `-L${line},${line}`);
  // A line keeps its date when it is moved, indented anew, or brought over from another file.
  const report = git(
    ['blame', '--line-porcelain', '-w', '-M', '-C', ...ranges, '--', basename(path)],
    dirname(path),
    env,
  );
  return new Map(
    [...(report ?? '').matchAll(BLAMED_LINE)].map(([, commit = '', line, seconds]) => [
      Number(line),
      /^0+$/.test(commit) ? statSync(path).mtimeMs : Number(seconds) * 1000,
    ]),
  );
}

/** Git is asked about a rule once for each reading of its file. */
const dated = new WeakMap<WrittenRule, number | undefined>();

/** When each rule got its present words, in milliseconds since 1970. One that Git cannot date is left out. */
export function datesOf(rules: WrittenRule[], env: Env): Map<WrittenRule, number> {
  const undated = rules.filter((rule) => !dated.has(rule));
  for (const path of new Set(undated.map(({ source }) => source.path))) {
    const own = undated.filter(({ source }) => source.path === path);
    const times = blame(
      path,
      own.map(({ line }) => line),
      env,
    );
    for (const rule of own) dated.set(rule, times.get(rule.line));
  }
  const dates = new Map<WrittenRule, number>();
  for (const rule of rules) {
    const date = dated.get(rule);
    if (date !== undefined) dates.set(rule, date);
  }
  return dates;
}
