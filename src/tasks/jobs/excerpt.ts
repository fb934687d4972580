import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { MIB } from '../../base/files.ts';
import { redact } from '../../base/redact.ts';
import { clip, plain, plural } from '../../base/text.ts';

const MOST_LINES = 40;
const LAST_LINES = 10;
const LINES_AFTER = 4;
const WINDOW = 4 * MIB;

const TROUBLE =
  /\b(?:\w*errors?|err|\w*exception|fail(?:s|ed|ing|ures?)?|fatal|panic(?:ked)?|assert\w*|not ok|traceback|not found)\b|^\s*(?:[✖✗✘×●]|E {2})|^\S+:\d+:\d+:? /i;
/** A passing test may have "error" in its name, and a summary may count none. */
const FINE =
  /^\s*(?:[✓✔√]|ok\b|pass(?:ed)?\b|# Subtest|=== RUN|--- PASS)|\b(?:ok|passed)\s*(?:\[.*\])?$|^\W*(?:fail(?:ed|ures)?|errors?)\W+0$/i;
/** Stack frames in other people's code. */
const NOISE = /^\s*(?:at |❯ )?.*(?:\(node:|node:internal\/|\/node_modules\/).*:\d+:\d+\)?$/;

/** Both ends of a file that may be huge. */
function ends(path: string): string {
  const descriptor = openSync(path, 'r');
  try {
    const { size } = fstatSync(descriptor);
    const part = (from: number, length: number): string => {
      const bytes = Buffer.alloc(length);
      return bytes.toString('utf8', 0, readSync(descriptor, bytes, 0, length, from));
    };
    return size <= 2 * WINDOW ? part(0, size) : `${part(0, WINDOW)}\n…\n${part(size - WINDOW, WINDOW)}`;
  } finally {
    closeSync(descriptor);
  }
}

/** The first signs of trouble with what follows each, and the end, where tools sum up. */
export function pickLines(text: string): string {
  const lines = plain(text)
    .split('\n')
    .map((line) => line.slice(0, 2000).trimEnd())
    .filter((line) => line && !NOISE.test(line) && !line.startsWith('REINS_PROGRESS '));
  const kept = new Set<number>();
  const keep = (from: number, to: number, unless?: RegExp): void => {
    for (let at = Math.max(0, from); at <= to && at < lines.length && kept.size < MOST_LINES; at++)
      if (!unless?.test(lines[at] ?? '')) kept.add(at);
  };
  keep(lines.length - LAST_LINES, lines.length);
  for (const [at, line] of lines.entries()) {
    if (kept.size === MOST_LINES) break;
    if (TROUBLE.test(line) && !FINE.test(line)) keep(at - 1, at + LINES_AFTER, FINE);
  }
  if (lines.length <= MOST_LINES || kept.size === LAST_LINES) keep(lines.length - MOST_LINES, lines.length);
  const shown = [...kept]
    .sort((a, b) => a - b)
    .flatMap((at, index, all) => {
      const skipped = at - (all[index - 1] ?? -1) - 1;
      return [...(skipped ? [`… ${plural(skipped, 'line')} …`] : []), lines[at] ?? ''];
    });
  return redact(shown.join('\n')).replace(/.+/g, (line) => clip(line, 240));
}

export function usefulLines(log: string): string {
  try {
    return pickLines(ends(log));
  } catch {
    return '(Its log was deleted while it ran.)';
  }
}
