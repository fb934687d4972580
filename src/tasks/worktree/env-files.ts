import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { refused } from '../../base/errors.ts';
import { exactText, lineEndOf } from '../../base/exact-text.ts';
import { readBytes, writeAtomic } from '../../base/files.ts';
import { realPath } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import type { TaskConfig } from '../config.ts';
import { isLink } from './folders.ts';

const DEFAULT_FILES = ['.env', '.env.local'];
const EXAMPLES = ['.example', '.sample'];
const MARKER = '# Added by reins for this task, from [worktree] in reins.toml.';

/** A quoted value may span lines. It is kept exactly as it is written, since programs differ on what its escapes mean. */
const DEFINITION =
  /^([ \t]*(?:export[ \t]+)?([A-Za-z_][\w.-]*)[ \t]*=[ \t]*)((?:"(?:\\[\s\S]|[^"\\])*"|'[^']*'|`[^`]*`)?[^\r\n]*)/gm;

const definitions = (text: string, key: string): RegExpExecArray[] =>
  [...text.matchAll(DEFINITION)].filter((match) => match[2] === key);

/** The last definition wins. */
export const valueIn = (texts: string[], key: string): string | undefined =>
  texts.flatMap((text) => definitions(text, key)).at(-1)?.[3];

/** Changes the last definition, or adds one. */
export function withValue(text: string, key: string, value: string): string {
  const lineEnd = lineEndOf(text);
  const last = definitions(text, key).at(-1);
  if (last) return text.slice(0, last.index) + last[1] + value + text.slice(last.index + last[0].length);
  const lines = [...(text.includes(MARKER) ? [] : [MARKER]), `${key}=${value}`];
  return text + (!text || /[\r\n]$/.test(text) ? '' : lineEnd) + lines.join(lineEnd) + lineEnd;
}

/** Python's virtual environments are often called `.env` too. */
const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

const textAt = (path: string): string => (isFolder(path) ? '' : exactText(readBytes(path) ?? Buffer.alloc(0)).text);

const isBlank = (value: string | undefined): boolean => /^(?:""|'')?\s*(?:#.*)?$/.test(value ?? '');

function requireOwnFile(root: string, name: string): void {
  let folder = dirname(join(root, name));
  while (!existsSync(folder)) folder = dirname(folder);
  if (isLink(join(root, name)) || realPath(folder) !== folder)
    throw refused(
      'linked_env_file',
      `${name} is reached through a symbolic link, so writing this task's values to it would change them for other checkouts too. Name another file in env_files under [worktree].`,
    );
}

/** It keeps the file's encoding and mode. */
function saveEnvFile(root: string, name: string, text: string): void {
  requireOwnFile(root, name);
  const path = join(root, name);
  const { encode } = exactText(readBytes(path) ?? Buffer.alloc(0));
  const mode = (statSync(path, { throwIfNoEntry: false })?.mode ?? 0o600) & 0o777;
  writeAtomic(path, encode(text), { shared: true, mode });
}

/**
 * Copies the inherited values over missing, empty and example ones, and sets `managed`. It never writes to a file
 * that Git tracks. With `mayCreate`, the managed values are worth a new file too. Returns warnings.
 */
export function writeEnvFiles(
  worktree: Repository,
  main: string,
  config: TaskConfig,
  managed: Record<string, string>,
  mayCreate: boolean,
): string[] {
  const { env_files: given = DEFAULT_FILES, inherit_env: keys = [] } = config.worktree;
  const pathOf = (name: string): string => join(worktree.root, name);
  const names = given.filter((name) => !isFolder(pathOf(name)));
  const read = (root: string, files: string[]): string[] => files.map((name) => textAt(join(root, name)));
  const texts = new Map(names.map((name) => [name, textAt(pathOf(name))]));
  const tracked = names.length ? worktree.list(['--literal-pathspecs', 'ls-files', '-z', '--', ...names]) : [];
  const writable = names.filter((name) => !tracked.includes(name.replace(/^\.\//, '')));
  const isIgnored = (name: string): boolean => worktree.attempt(['check-ignore', '--quiet', '--', name]).ok;
  const warnings: string[] = [];
  const changed = new Set<string>();

  const set = (key: string, value: string, create: boolean): void => {
    if (valueIn([...texts.values()], key) === value) return;
    const winner = names.findLast((name) => valueIn([texts.get(name) ?? ''], key) !== undefined);
    const candidates = writable.filter((name) => !winner || names.indexOf(name) >= names.indexOf(winner));
    const present = candidates.find(
      (name) => changed.has(name) || (existsSync(pathOf(name)) && (create || !isLink(pathOf(name)))),
    );
    const name = present ?? (create ? (candidates.find(isIgnored) ?? candidates[0]) : undefined);
    if (name) {
      texts.set(name, withValue(texts.get(name) ?? '', key, value));
      changed.add(name);
    } else if (create)
      warnings.push(
        `${key} was not written, because Git tracks the file that would hold it. Add an ignored file to the end of env_files.`,
      );
  };

  const sources = keys.length ? read(main, names) : [];
  const exampleNames = [...names.flatMap((name) => EXAMPLES.map((suffix) => name + suffix)), ...tracked];
  const examples = keys.length ? read(worktree.root, exampleNames) : [];
  const inherit = (key: string): void => {
    const [value, present] = [valueIn(sources, key), valueIn([...texts.values()], key)];
    if (value === undefined)
      warnings.push(`inherit_env names ${key}, which is not in ${names.join(' or ')} in the main checkout.`);
    else if (/\p{Surrogate}/u.test(value))
      warnings.push(`${key} was not copied, because its value is not UTF-8. Save the env file as UTF-8.`);
    else if (isBlank(present) || examples.some((example) => valueIn([example], key) === present)) set(key, value, true);
  };
  for (const key of keys) inherit(key);
  for (const [key, value] of Object.entries(managed)) set(key, value, mayCreate);

  for (const name of changed) {
    saveEnvFile(worktree.root, name, texts.get(name) ?? '');
    if (!isIgnored(name))
      warnings.push(
        `Git does not ignore ${name}, so it could be committed, and "reins done" will refuse. Add it to .gitignore.`,
      );
  }
  return warnings;
}
