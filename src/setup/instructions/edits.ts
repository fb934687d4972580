import { join } from 'node:path';
import { decodeText } from '../../base/encoding.ts';
import { readOptional } from '../../base/files.ts';
import { fields, items, string, tryParse } from '../../base/json.ts';
import { STATE } from '../../config/ownership.ts';
import { git } from '../../git/git.ts';
import type { Installation } from '../installation.ts';
import { hashOf } from '../saving.ts';
import type { Scope } from '../scope.ts';

const HASHES_KEPT = 100;

/** Markdown without what a formatter changes: spacing, wrapping, list markers, emphasis, rules, quotes and escapes. */
export const unformatted = (text: string): string =>
  text
    .replace(/^[ \t]*(?:[*+-]|\d+[.)])[ \t]+/gm, '•')
    .replace(/^[ \t|:]*[-*_][-*_ \t|:]*$/gm, '-')
    .replace(/[,;]$/gm, '')
    .replace(/[\s\\]/g, '')
    .replaceAll('_', '*')
    .replaceAll('"', "'");

export const compiledRecord = ({ checkout }: Scope): string => join(checkout?.commonDir ?? '', STATE.compiled);

const knownHashes = (scope: Scope): string[] =>
  items(fields(tryParse(readOptional(compiledRecord(scope)))).hashes).map(string);

/** The record with these texts in it; null if they already are. */
export function recordWith(scope: Scope, texts: string[]): string | null {
  const known = knownHashes(scope);
  const fresh = [...new Set([...texts, ...texts.map(unformatted)].map(hashOf))].filter((hash) => !known.includes(hash));
  return fresh.length ? JSON.stringify({ v: 1, hashes: [...known, ...fresh].slice(-HASHES_KEPT) }) : null;
}

/** Whether a formatter made `current` of `wanted`. An earlier compile is stale, however little it differs. */
export const isReformatted = ({ scope }: Installation, current: string, wanted: string): boolean =>
  current !== wanted && unformatted(current) === unformatted(wanted) && !knownHashes(scope).includes(hashOf(current));

/** Whether the file is as committed while its sources are not, which makes it an old copy. */
function isBehindSources({ context, scope, layout, draft }: Installation, name: string): boolean {
  const committed = git(['show', `HEAD:${draft.tracked(name)}`], scope.base, context.env);
  if (committed === null || decodeText(Buffer.from(committed)) !== draft.text(name)?.trimEnd()) return false;
  const sources = [
    ...layout.sources,
    layout.brief,
    layout.todo,
    layout.map,
    layout.scripts,
    'reins/memory',
    'reins.toml',
  ];
  return Boolean(
    git(
      ['--no-optional-locks', '--literal-pathspecs', 'status', '--porcelain', '--', ...sources],
      scope.base,
      context.env,
    ),
  );
}

/**
 * Whether `current`, which is about to become `wanted`, is a person's work rather than an earlier compile. In
 * doubt it is.
 */
export function isHandEdit(installation: Installation, name: string, current: string, wanted: string): boolean {
  if (unformatted(current) === unformatted(wanted)) return false;
  const known = knownHashes(installation.scope);
  if ([current, unformatted(current)].some((text) => known.includes(hashOf(text)))) return false;
  const kept = new Set(wanted.split('\n').map(unformatted));
  const losesLines = current.split('\n').some((line) => line.trim() && !kept.has(unformatted(line)));
  return (losesLines || known.includes(hashOf(wanted))) && !isBehindSources(installation, name);
}
