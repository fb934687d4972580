import { basename, dirname } from 'node:path';
import { redact } from '../../base/redact.ts';
import { clip } from '../../base/text.ts';
import { isCredentialsFile } from '../../clients/commands.ts';
import { generatedByName, importanceOf, readWritten } from '../survey/files.ts';
import type { Repository } from '../survey/repository.ts';
import { contentWordsOf, stem } from '../words.ts';

// The agent has no tools, so reins does its looking: a concept's own files, and then the files that use them.

const CHARACTERS = { surveyed: 8000, own: 14_000, user: 4000, diff: 12_000, line: 300 };
const MOST = { own: 3, users: 3, terms: 12 };
const DECLARED = /\b(?:function|class|def|func(?: \([^)\n]*\))?|fn|interface|struct|trait|export const)\s+(\w{5,})/g;
/** Such a file is known by the name of its folder. */
const FOLDER_FILE = /^(?:index|mod|main|lib|__init__)$/;

const mayBeSent = (path: string): boolean => !isCredentialsFile(path) && !generatedByName(path);

/** The whole text if it fits; otherwise the lines nearest to those that hold a term. */
function excerpt(text: string, terms: string[], limit: number): string {
  const lines = text
    .trimEnd()
    .split('\n')
    .map((line) => clip(line, CHARACTERS.line));
  const gaps = lines.map((line) => (terms.some((term) => line.toLowerCase().includes(term)) ? 0 : lines.length));
  for (let at = 1; at < gaps.length; at++) gaps[at] = Math.min(gaps[at] ?? 0, (gaps[at - 1] ?? 0) + 1);
  for (let at = gaps.length - 2; at >= 0; at--) gaps[at] = Math.min(gaps[at] ?? 0, (gaps[at + 1] ?? 0) + 1);
  // By tens, so that a term on every other line gives whole passages and not scattered lines.
  const nearness = (at: number): number => Math.floor((gaps[at] ?? 0) / 10);
  const kept = new Set<number>();
  let room = limit;
  for (const at of [...lines.keys()].sort((a, b) => nearness(a) - nearness(b))) {
    room -= (lines[at]?.length ?? 0) + 1;
    if (room < 0) break;
    kept.add(at);
  }
  const opensGap = (at: number): boolean => at === 0 || kept.has(at - 1);
  return lines
    .flatMap((line, at) => {
      if (kept.has(at)) return line;
      return opensGap(at) ? '[…]' : [];
    })
    .join('\n');
}

const section = (path: string, text: string, terms: string[], limit: number): string =>
  `<file path=${JSON.stringify(path)}>\n${excerpt(redact(text), terms, limit)}\n</file>`;

/** The tracked files that hold one of the words, with how many of their lines do. */
function filesWith(repository: Repository, options: string[], words: string[]): Map<string, number> {
  const patterns = words.flatMap((word) => ['-e', word]);
  const printed = repository.ask(['grep', '--no-color', '-I', '-F', '-c', '-z', ...options, ...patterns]) ?? '';
  const counts = [...printed.matchAll(/([^\0]+)\0(\d+)\n?/g)].map(
    ([, path = '', count]) => [path, Number(count)] as const,
  );
  return new Map(counts.filter(([path]) => mayBeSent(path)));
}

function strongest(weights: Map<string, number>, count: number): string[] {
  const weighed = [...weights].map(([path, weight]) => ({
    path,
    weight: weight * importanceOf(path),
  }));
  return weighed
    .sort((a, b) => b.weight - a.weight)
    .slice(0, count)
    .map(({ path }) => path);
}

/** A rare word counts for more than a common one, and a word in a file's path for more than one in its text. */
function search(repository: Repository, tracked: string[], terms: string[]): string[] {
  const weights = new Map<string, number>();
  for (const term of terms) {
    const found = filesWith(repository, ['-i'], [term]);
    const rarity = Math.log(1 + tracked.length / (found.size || 1));
    const add = (path: string, weight: number): unknown =>
      weights.set(path, (weights.get(path) ?? 0) + weight * rarity);
    for (const [path, count] of found) add(path, (2 * count) / (count + 1));
    for (const path of tracked) if (path.toLowerCase().includes(term)) add(path, 2);
  }
  return strongest(weights, MOST.own);
}

/** The words by which other files would refer to this one. */
function handlesOf(path: string, text: string): string[] {
  const name = basename(path).replace(/\..*/, '');
  const declared = [...text.matchAll(DECLARED)].map(([, handle = '']) => handle);
  return [FOLDER_FILE.test(name) ? basename(dirname(path)) : name, ...declared.slice(0, 20)].filter(
    ({ length }) => length > 2,
  );
}

export interface Code {
  /** The concept's own files. */
  paths: string[];
  text: string;
}

/** `known` are paths that the person or the agent named. Only a tracked file is ever read. */
export function codeAbout(repository: Repository, about: string, known: string[]): Code {
  const tracked = (repository.ask(['ls-files', '-z'])?.split('\0') ?? []).filter((path) => path && mayBeSent(path));
  const stems = contentWordsOf(about).map((word) =>
    word.startsWith(stem(word)) ? stem(word) : stem(word).slice(0, -1),
  );
  const terms = [...new Set(stems)].filter((term) => /^\W|.../.test(term)).slice(0, MOST.terms);
  const named = known.flatMap((name) => tracked.filter((path) => `/${path}`.endsWith(`/${name.replace(/^\.\//, '')}`)));
  const paths = [...new Set([...named, ...search(repository, tracked, terms)])].slice(0, MOST.own);
  const own = readWritten(repository, paths).texts;

  const [first] = own;
  const handles = first ? handlesOf(...first) : [];
  const using = handles.length ? filesWith(repository, ['-w'], handles) : new Map<string, number>();
  for (const path of paths) using.delete(path);
  const users = readWritten(repository, strongest(using, MOST.users)).texts;
  const lowered = handles.map((handle) => handle.toLowerCase());
  const sections = [
    ...[...own].map(([path, text]) => section(path, text, terms, CHARACTERS.own)),
    ...[...users].map(([path, text]) => section(path, text, lowered, CHARACTERS.user)),
  ];
  return { paths: [...own.keys()], text: sections.join('\n\n') };
}

/** The files of the new work, around what is new in them. */
export function codeOfNewWork(repository: Repository, paths: string[], commits: string[]): string {
  const { texts } = readWritten(repository, paths.filter(mayBeSent));
  const sections = [...texts].map(([path, text]) => {
    const args = ['--literal-pathspecs', 'diff-tree', '--stdin', '-r', '-p', '-U0', '--', path];
    const patch = text.length > CHARACTERS.surveyed ? repository.ask(args, `${commits.join('\n')}\n`) : null;
    const added = patch?.toLowerCase().match(/(?<=^\+)(?!\+\+ ).{20,}/gm) ?? [];
    return section(
      path,
      text,
      added
        .slice(0, 300)
        .map((line) => line.trim())
        .filter(Boolean),
      CHARACTERS.surveyed,
    );
  });
  return sections.join('\n\n');
}

/** How the files differ from an earlier commit; null if that commit is no longer behind HEAD, and so proves nothing. */
export function changesSince(repository: Repository, commit: string, paths: string[]): string | null {
  if (!paths.length || !repository.isAncestor(commit, repository.head())) return null;
  const patch = repository.ask(['--literal-pathspecs', 'diff-index', '-p', commit, '--', ...paths]);
  return patch === null ? null : clip(redact(patch), CHARACTERS.diff);
}
