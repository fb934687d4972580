import { lineAround } from '../../base/text.ts';
import { type FileEdit, linesOf } from '../../shell/file-change.ts';
import type { Attempt } from '../attempt.ts';
import { DOCUMENTS } from '../globs.ts';
import { listed, type RuleKind } from '../kind.ts';
import { expressionOf, firstMatch } from '../patterns.ts';

export interface ForbidText {
  kind: 'forbid-text';
  pattern: string;
  /** With none, in any file. */
  paths: string[];
  except?: string[];
  /** Not in documents, nor on a line that is a comment. */
  codeOnly?: boolean;
  /** The pattern is tried on all the added lines of a file together. */
  multiline?: boolean;
}

const COMMENT = /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:\s|$)|--\s|<!--|\{\/\*)/;

/** The edits that add text to the files that a rule covers. */
export function editsUnder(
  { paths, except }: Pick<ForbidText, 'paths' | 'except'>,
  attempt: Attempt,
): { edit: FileEdit; path: string }[] {
  return attempt.changes.flatMap(({ change, names }) => {
    if (change.kind !== 'edit' || !change.added) return [];
    const path = names.find((name) => !paths.length || attempt.covers(paths, name));
    // The note of a guard has to spell out what it forbids.
    return !path || path.startsWith('reins/memory/') || attempt.covers(except, path) ? [] : { edit: change, path };
  });
}

function offendingLine({ pattern, codeOnly, multiline }: ForbidText, added: string): string | undefined {
  const lines = codeOnly ? linesOf(added).filter((line) => !COMMENT.test(line)) : linesOf(added);
  if (!multiline) return firstMatch(pattern, lines);
  const text = firstMatch(pattern, [lines.join('\n')]);
  return text && lineAround(text, text.search(expressionOf(pattern)));
}

export const forbidText: RuleKind<ForbidText> = {
  name: 'forbid-text',
  fields: {
    pattern: { type: 'pattern', required: true, original: true },
    paths: { type: 'glob', list: true, original: true },
    except: { type: 'glob', list: true },
    codeOnly: { type: 'flag' },
    multiline: { type: 'flag' },
  },
  describe: ({ pattern, paths, except, codeOnly }) =>
    `forbid /${pattern}/${codeOnly ? ' in code' : ''}${listed(codeOnly ? ' under' : ' in', paths)}${listed(', except in', except)}`,
  evaluate: (rule, attempt) =>
    editsUnder(rule, attempt).flatMap(({ edit, path }) => {
      const subject = offendingLine(rule, edit.added);
      if (subject === undefined || (rule.codeOnly && attempt.covers([DOCUMENTS], path))) return [];
      return { subject, path, effect: `It would add to ${path}: ${subject.trim()}` };
    }),
};
