import { posix } from 'node:path';
import { matcher } from '../../../base/patterns.ts';
import type { Change, ChangedFile } from './change.ts';
import type { Checkpoint } from './definition.ts';

/** How many lines a change must remove for each that it adds, to be mostly deletion. */
const DOMINANCE = 2;

const VARIANT = 'v?\\d+|new|old|copy|backup|bak|final|fixed|updated|improved|enhanced|temp|tmp|alt|legacy';
const AFFIXES = new RegExp(`^(?:(?:new|old|copy of) )+|(?: (?:${VARIANT}))+$`, 'g');

/** A file's name without what people add to a second version of it: `parserV2.ts` and `new_parser.ts` are `parser.ts`. */
function stemOf(name: string): string {
  const extension = posix.extname(name);
  const words = posix
    .basename(name, extension)
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Ll}{2})(?=\d+$)|[\s_.()-]+/gu, ' ')
    .toLowerCase();
  return words.trim().replace(AFFIXES, '') + extension;
}

function hasTwin(change: Change, { path }: ChangedFile): boolean {
  const stem = stemOf(posix.basename(path));
  const folder = posix.dirname(path);
  // If the other has gone, this is only its new name.
  const isGone = (name: string): boolean =>
    change.files.some((file) => file.kind === 'deleted' && file.path === posix.join(folder, name));
  return (change.namesBefore(folder) ?? []).some((name) => stemOf(name) === stem && !isGone(name));
}

/** The files that a checkpoint asks about; none if it does not apply. Its `when` command has still to be heard. */
export function matchOf(checkpoint: Checkpoint, change: Change): ChangedFile[] {
  const { paths, exclude_paths = [], unless_changed = [], kinds, binary, adds_matching, removes_matching } = checkpoint;
  const [isIncluded, isExcluded, excuses] = [paths && matcher(paths), matcher(exclude_paths), matcher(unless_changed)];
  if (change.files.some(({ path }) => excuses(path))) return [];
  let files = change.files.filter(
    (file) =>
      (isIncluded?.(file.path) ?? true) &&
      !isExcluded(file.path) &&
      (kinds?.includes(file.kind) ?? true) &&
      (binary ?? file.binary) === file.binary,
  );
  if (checkpoint.new_directory)
    files = files.filter(({ kind, path }) => kind === 'added' && !change.namesBefore(posix.dirname(path)));
  if (checkpoint.similar_new_file) files = files.filter((file) => file.kind === 'added' && hasTwin(change, file));
  if (adds_matching) files = change.containing(files, 'added', adds_matching);
  if (removes_matching) files = change.containing(files, 'removed', removes_matching);

  const total = (key: 'insertions' | 'deletions'): number => files.reduce((sum, file) => sum + file[key], 0);
  const [added, removed] = [total('insertions'), total('deletions')];
  const { min_changed_files = 1, min_changed_lines = 0, min_commits, deletion_dominant } = checkpoint;
  const isEnough =
    files.length >= min_changed_files &&
    added + removed >= min_changed_lines &&
    (!deletion_dominant || (removed > 0 && removed >= added * DOMINANCE)) &&
    (!min_commits || change.commits() >= min_commits);
  return isEnough ? files : [];
}
