import type { Commit } from './commits.ts';
import { MOST_FILE_BYTES } from './files.ts';
import type { Repository } from './repository.ts';

// One pass over the commits' patches gives what `git blame` would need a process for each file to say.

/** What is left of a line when a formatter has had its way. Empty for one that holds only punctuation. */
export const essenceOf = (line: string): string => line.replace(/[\s"'`;,(){}[\]]+/g, '');

export interface Change {
  /** Every path that the file had in these commits. */
  paths: Set<string>;
  /** The essence of each line that was added and not taken out again. */
  lines: Map<string, { count: number; byAgent: boolean }>;
}

interface FileDiff {
  commit: string;
  from: string | null;
  to: string;
  /** Lines added less lines removed, so that one that only moved counts for nothing. */
  net: Map<string, number>;
}

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

/** Git quotes a path that holds a quote or a control character as C does. */
function unquoted(path: string): string {
  if (!path.startsWith('"')) return path;
  return path
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}

const COMMIT_LINE = /^[\da-f]{40,64}$/;
const DIFF_HEADING = 'diff --git ';
const SIGNS: Record<string, number> = { '+': 1, '-': -1 };

function netLines(hunks: string[]): FileDiff['net'] {
  const net = new Map<string, number>();
  for (const line of hunks) {
    const sign = SIGNS[line.charAt(0)];
    const essence = essenceOf(line.slice(1));
    if (sign && essence) net.set(essence, (net.get(essence) ?? 0) + sign);
  }
  return net;
}

/** Reads one file's part of a patch, from its heading on. */
function fileDiff(commit: string, lines: string[]): FileDiff {
  const after = (prefix: string): string | undefined =>
    lines.find((line) => line.startsWith(prefix))?.slice(prefix.length);
  // The heading names the path twice, unless the file was renamed; then later lines name both.
  const twice = after(DIFF_HEADING) ?? '';
  const from = after('rename from ');
  const to = after('rename to ') ?? twice.slice(0, (twice.length - 1) / 2);
  const firstHunk = lines.findIndex((line) => line.startsWith('@@'));
  const net = netLines(firstHunk === -1 ? [] : lines.slice(firstHunk));
  return { commit, from: from === undefined ? null : unquoted(from), to: unquoted(to), net };
}

function diffsIn(patch: string): FileDiff[] {
  const parts: { commit: string; lines: string[] }[] = [];
  let commit = '';
  for (const line of patch.split('\n')) {
    if (COMMIT_LINE.test(line)) commit = line;
    else if (line.startsWith(DIFF_HEADING)) parts.push({ commit, lines: [line] });
    else parts.at(-1)?.lines.push(line);
  }
  return parts.map((part) => fileDiff(part.commit, part.lines));
}

/** What the commits, given newest first, left in each file. Null if Git could not say. */
export function changesOf(repository: Repository, commits: Commit[]): Map<string, Change> | null {
  const settings = ['-c', 'core.quotePath=false', '-c', `core.bigFileThreshold=${MOST_FILE_BYTES}`];
  const args = ['diff-tree', '--stdin', '--root', '-r', '-M', '-p', '-U0', '--no-prefix', '--irreversible-delete'];
  const oldestFirst = commits.map(({ hash }) => `${hash}\n`).reverse();
  const patch = repository.ask([...settings, ...args], oldestFirst.join(''));
  if (patch === null) return null;

  const byAgent = new Set(commits.filter((commit) => commit.byAgent).map(({ hash }) => hash));
  const changes = new Map<string, Change>();
  for (const { commit, from, to, net } of diffsIn(patch)) {
    const change = changes.get(from ?? to) ?? { paths: new Set(), lines: new Map() };
    changes.delete(from ?? to);
    changes.set(to, change);
    change.paths.add(from ?? to).add(to);
    for (const [essence, added] of net) {
      const known = change.lines.get(essence) ?? { count: 0, byAgent: false };
      known.count += added;
      known.byAgent ||= added > 0 && byAgent.has(commit);
      change.lines.set(essence, known);
    }
  }
  return changes;
}
