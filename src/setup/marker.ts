import type { Env } from '../base/context.ts';
import type { Installation } from './installation.ts';

const SOURCE = 'Generated from';
const BYLINE = 'Maintained by reins; "reins files" lists what it owns.';

const wantsByline = ({ REINS_NO_ATTRIBUTION: off }: Env): boolean => !off || /^(?:0|false)$/i.test(off);

/**
 * The comment that opens a block or a file: its source, and a byline unless REINS_NO_ATTRIBUTION is set. A byline that
 * one person left out is not put back by another, or each refresh would undo the last.
 */
export function marker({ scope, context }: Installation, comment: string, current: string | null): string {
  const source = scope.checkout ? 'reins.toml' : '"reins setup --user"';
  const leftOut = current?.includes(SOURCE) && !current.includes(BYLINE);
  const lines = [
    `${SOURCE} ${source}. Edits here are replaced.`,
    ...(wantsByline(context.env) && !leftOut ? [BYLINE] : []),
  ];
  return lines.map((line) => `${comment} ${line}\n`).join('');
}

export const withoutMarker = (text: string): string =>
  text.replace(/^(?:#|\/\/) (?:Generated from .* Edits here are replaced\.|Maintained by reins; .*)$\n?/gm, '');

/** Whether reins wrote this whole file. */
export const isMarked = (text: string): boolean => /^(?:#|\/\/) Generated from "?reins[. ]/.test(text);
