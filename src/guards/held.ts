import { existsSync, rmSync, statSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../base/context.ts';
import { listFolder, readOptional, writeAtomic } from '../base/files.ts';
import { fingerprint } from '../base/hash.ts';
import { fields, items, number, string, tryParse } from '../base/json.ts';
import { cacheHome, type Place } from '../base/locations.ts';
import { HELD_FOLDER } from '../config/owned/guards.ts';
import { effectOf } from './messages.ts';
import type { Objection } from './verdict.ts';

// What one run of a hook leaves for a later one: a blocked call that the person may let through, and a warning that
// can only be given after the call.

const HOUR_MS = 3_600_000;
const KEPT_MS = 24 * HOUR_MS;
export const PASS_MS = HOUR_MS;
/** Hooks from each of these may judge a call, and each uses up a pass of its own. */
const HOOKS = ['project', 'user', 'plugin'] as const;

export type HookOrigin = (typeof HOOKS)[number];

type Clocked = Place & Pick<Context, 'now'>;

/** A call that guards have blocked. */
export interface HeldCall {
  code: string;
  time: number;
  project: string;
  /** For each guard, what it objected to. Redacted. */
  objections: { guard: string; effect: string }[];
}

const folderOf = (place: Place): string => join(cacheHome(place), HELD_FOLDER);
const modified = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function leave(place: Clocked, name: string, text: string): void {
  const folder = folderOf(place);
  for (const entry of listFolder(folder))
    if (place.now() - modified(join(folder, entry.name)) > KEPT_MS) rmSync(join(folder, entry.name), { force: true });
  writeAtomic(join(folder, name), text, { derived: true });
}

/** Of two hooks that come for the same file at once, only one gets it. */
function take(place: Place, name: string): string | null {
  const path = join(folderOf(place), name);
  const text = readOptional(path);
  try {
    if (text !== null) unlinkSync(path);
    return text;
  } catch {
    return null;
  }
}

/** The same whenever the same guards object to the same things, however the rest of the line is put. */
const codeOf = (objections: Objection[]): string =>
  fingerprint(
    JSON.stringify(
      objections.map(({ guard, project, breaches }) => [
        guard.id,
        project,
        breaches.map(({ subject, effect }) => [subject, effect]),
      ]),
    ),
  );

/** Notes a blocked call down, and returns its code. */
export function hold(place: Clocked, project: string, objections: Objection[]): string {
  const code = codeOf(objections);
  const described = objections.map((objection) => ({ guard: objection.guard.id, effect: effectOf(objection) }));
  leave(place, `${code}.json`, JSON.stringify({ time: place.now(), project, objections: described }));
  return code;
}

/** Newest first. */
export function heldCalls(place: Clocked): HeldCall[] {
  return listFolder(folderOf(place))
    .flatMap(({ name }): HeldCall | [] => {
      const { time, project, objections } = fields(
        name.endsWith('.json') && tryParse(readOptional(join(folderOf(place), name))),
      );
      const described = items(objections).map((one) => ({
        guard: string(fields(one).guard),
        effect: string(fields(one).effect),
      }));
      const call = {
        code: name.replace('.json', ''),
        time: number(time) ?? 0,
        project: string(project),
        objections: described,
      };
      return place.now() - call.time < KEPT_MS ? call : [];
    })
    .sort((a, b) => b.time - a.time);
}

export function grantPass(place: Clocked, code: string): void {
  for (const hook of HOOKS) leave(place, `${code}.${hook}`, String(place.now() + PASS_MS));
}

/** Whether the person has let this call through. Asking uses the pass up. */
export const usePass = (place: Clocked, objections: Objection[], origin: HookOrigin): boolean =>
  Number(take(place, `${codeOf(objections)}.${origin}`)) > place.now();

/** `call` names one call of a session, so that the warning of one that never ran does not go to the next. */
const warningName = (call: string): string => `${fingerprint(call)}.warning`;

export const deferWarning = (place: Clocked, call: string, text: string): void => leave(place, warningName(call), text);

export const takeWarning = (place: Place, call: string): string | null => take(place, warningName(call));

/** These quote calls, so they go when the person has reins forget anything. */
export function forgetHeld(place: Place): void {
  if (existsSync(folderOf(place))) rmSync(folderOf(place), { recursive: true, force: true });
}
