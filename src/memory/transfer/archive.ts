import * as v from 'valibot';
import { syntaxFault } from '../../agent/handed-in.ts';
import { requireFormat } from '../../base/append-log.ts';
import { failed } from '../../base/errors.ts';
import { fields, number, tryParse } from '../../base/json.ts';
import { isShared, NOTE_BYTES } from '../../notes/notes.ts';
import { PROPOSAL, TARGET } from '../../notes/proposals.ts';

export const ARCHIVE_NAME = 'reins-memory';
export const ARCHIVE_FORMAT = 1;

const privateTarget = v.pipe(
  v.string(),
  v.check((target) => TARGET.test(target) && !isShared(target), 'is not a path in the folders of private notes'),
);

const ARCHIVE = v.object({
  notes: v.array(
    v.object({ target: privateTarget, text: v.pipe(v.string(), v.maxBytes(NOTE_BYTES, 'is over 1 MiB')) }),
  ),
  proposals: v.array(PROPOSAL),
});

/** Notes with their proposals and decisions, as they travel between stores. */
export type Archive = v.InferOutput<typeof ARCHIVE>;

export function parseArchive(text: string, path: string): Archive {
  const parsed = tryParse(text);
  if (parsed === undefined)
    throw failed(
      'bad_archive',
      `${path} is ${text.trim() ? `not valid JSON${syntaxFault(text)}` : 'empty'}. Nothing was imported.`,
    );
  const value = fields(parsed);
  if (value.format !== ARCHIVE_NAME)
    throw failed('bad_archive', `${path} is not an export of reins or gotcontext-memory. Nothing was imported.`);
  requireFormat(path, number(value.v), ARCHIVE_FORMAT);
  const result = v.safeParse(ARCHIVE, value);
  if (result.success) return result.output;
  const [issue] = result.issues;
  const problem =
    issue.kind === 'validation' && issue.type !== 'regex' ? issue.message : 'is missing or of the wrong form';
  throw failed('bad_archive', `${path}: ${v.getDotPath(issue)} ${problem}. Nothing was imported.`);
}
