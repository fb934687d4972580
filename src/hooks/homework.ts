import { join } from 'node:path';
import type { Context } from '../base/context.ts';
import { readOptional } from '../base/files.ts';
import { fields, tryParse } from '../base/json.ts';
import { dataHome } from '../base/locations.ts';
import { readSettings } from '../config/config.ts';
import { configTextAt } from '../config/config-text.ts';
import { PATHS, USER_STATE } from '../config/ownership.ts';
import { findCheckout } from '../git/git.ts';
import { runAlone } from './background.ts';

const chosenIn = (receipt: string): boolean => fields(tryParse(readOptional(receipt))).homework === true;

/** Only one of the hooks serves a session, so it goes by the user's choice and the project's alike. */
async function isChosen(context: Context): Promise<boolean> {
  if (chosenIn(join(dataHome(context), USER_STATE.receipt))) return true;
  const root = findCheckout(context.cwd)?.root;
  if (!root) return false;
  // Settings that cannot be read ask for nothing. Doctor names the fault.
  return readSettings(root, 'hooks', configTextAt(root, context.env)).then(
    ({ settings }) => settings.homework ?? chosenIn(join(root, PATHS.receipt)),
    () => false,
  );
}

/** Saves the session's draft, if the person has asked for that. */
export async function startHomework(context: Context, session: string): Promise<void> {
  if (session && (await isChosen(context))) await runAlone(context, ['homework', `--session=${session}`, '--dry-run']);
}
