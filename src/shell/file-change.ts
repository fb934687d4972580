/** One text that an edit puts in another's place. */
export interface Replacement {
  before: string;
  after: string;
  everywhere?: boolean;
}

export interface FileEdit {
  kind: 'edit';
  path: string;
  /** The lines that are new, as far as is known. `against` knows better. */
  added: string;
  /** The lines that a patch takes away. */
  removed?: string;
  /** The whole file, where the edit gives it. */
  content?: string;
  replacements?: Replacement[];
  /** Whether the file was there before, where that is known. */
  existed?: boolean;
}

/** What is done to a file. A deletion, or a restoring from Git, may be of a whole folder. */
export type FileChange = FileEdit | { kind: 'delete' | 'restore'; path: string };

export const linesOf = (text: string): string[] => text.split(/\r?\n/);

/** The lines of `after` beyond those of `before`. One that only moved or changed its indentation is not new. */
export function newLines(before: string[], after: string[]): string {
  const had = new Map<string, number>();
  for (const line of before) had.set(line.trim(), (had.get(line.trim()) ?? 0) + 1);
  return after
    .filter((line) => {
      const left = had.get(line.trim());
      if (left) had.set(line.trim(), left - 1);
      return !left;
    })
    .join('\n');
}

export const addedBy = ({ before, after }: Replacement): string =>
  before ? newLines(linesOf(before), linesOf(after)) : after;

/** The whole lines that are left without the first `head` characters and the last `tail`. */
function linesBetween(text: string, head: number, tail: number): string[] {
  const start = head ? text.lastIndexOf('\n', head - 1) + 1 : 0;
  const end = text.indexOf('\n', text.length - tail);
  return linesOf(text.slice(start, end < 0 ? undefined : end));
}

/**
 * The edit as it turns out on a file with this text, or on no file. A replacement may be part of a line, and a file that
 * is written whole may have most of its lines already.
 */
export function against(edit: FileEdit, original: string | null): FileEdit {
  const { content, replacements = [] } = edit;
  if (original === null) return { existed: false, ...edit };
  if (content === undefined && !replacements.length) return { ...edit, existed: true };
  const old = original.replaceAll('\r\n', '\n');
  let text = content ?? old;
  // How much is untouched at each end. Comparing all the lines of every file would be a third of a backtest.
  let [head, tail] = content === undefined ? [old.length, old.length] : [0, 0];
  const unplaced: string[] = [];
  for (const replacement of replacements) {
    const { before, after, everywhere } = replacement;
    const at = before ? text.indexOf(before) : -1;
    if (at < 0) {
      unplaced.push(addedBy(replacement));
      continue;
    }
    head = Math.min(head, at);
    tail = Math.min(tail, text.length - (everywhere ? text.lastIndexOf(before) : at) - before.length);
    text = everywhere ? text.replaceAll(before, () => after) : text.replace(before, () => after);
  }
  const added = newLines(linesBetween(old, head, tail), linesBetween(text, head, tail));
  return { ...edit, existed: true, added: [added, ...unplaced].filter(Boolean).join('\n') };
}
