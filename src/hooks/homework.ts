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

async function isChosen(context: Context, user: boolean): Promise<boolean> {
  if (user) return chosenIn(join(dataHome(context), USER_STATE.receipt));
  const root = findCheckout(context.cwd)?.root;
  if (!root) return false;
  // Settings that cannot be read ask for nothing. Doctor names the fault.
  return readSettings(root, 'hooks', configTextAt(root, context.env)).then(
    ({ settings }) => settings.homework ?? chosenIn(join(root, PATHS.receipt)),
    () => false,
  );
}

/** Saves the session's draft, if the person has asked for that. */
export async function startHomework(context: Context, session: string, user: boolean): Promise<void> {
  if (session && (await isChosen(context, user)))
    await runAlone(context, ['homework', `--session=${session}`, '--dry-run']);
}
