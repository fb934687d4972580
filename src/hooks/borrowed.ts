import { resolve } from 'node:path';
import type { Context } from '../base/context.ts';
import { readOptional } from '../base/files.ts';
import type { Fields } from '../base/json.ts';
import type { Borrower, Moment } from '../clients/dialect.ts';
import { hookPrefix } from '../clients/hook-command.ts';
import { findCheckout } from '../git/git.ts';
import { isRepeat } from './once.ts';

// Copilot and Cursor also run the hooks in Claude Code's settings.

/** The borrower's own name for the event. Of several, the last is the one for any tool. */
export const eventOf = ({ dialect: { events } }: Borrower, moment: Moment): string =>
  Object.keys(events).findLast((event) => events[event] === moment) ?? '';

/** Whether the borrower has a hook of its own for this call, or has just made the same call to another borrowed one. */
export function isAnsweredElsewhere({ client, hooksFile }: Borrower, input: Fields, context: Context): boolean {
  if (!hooksFile) return false;
  const hasOwn = [findCheckout(context.cwd)?.root ?? null, null].some((root) =>
    readOptional(resolve(root ?? context.home, hooksFile({ ...context, root })))?.includes(hookPrefix(client)),
  );
  // Copilot runs the hooks of different events side by side.
  const key = [client, String(input.hook_event_name), String(input.session_id), 'last'];
  // Only its time tells a call from a second attempt at the same thing.
  return hasOwn || (Boolean(input.timestamp) && isRepeat(context, key, input));
}
