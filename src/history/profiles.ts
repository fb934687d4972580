import { AppendLog } from '../base/append-log.ts';
import { ifWritable } from '../base/errors.ts';
import { fields, isFields } from '../base/json.ts';
import { ignoreLocalRecords, localRecord } from '../base/local-records.ts';
import { folderFrom, type Place } from '../base/locations.ts';
import type { Source } from '../clients/client.ts';
import { Finder } from '../clients/finder.ts';
import { CLIENT_NAMES, type ClientName } from '../clients/names.ts';
import { CLIENTS, HISTORY_VARIABLES } from '../clients/registry.ts';
import { realPath } from '../git/git.ts';

// A person may keep several profiles of one client, and have only one of them in the environment at a time.

/** Where a client's sessions were once found, as the variables that led there. The usual place has none. */
export interface Profile {
  client: ClientName;
  variables: Record<string, string>;
}

function isProfile(value: unknown): value is Profile {
  const { client, variables } = fields(value);
  return (
    CLIENT_NAMES.some((name) => name === client) &&
    isFields(variables) &&
    Object.values(variables).every((one) => typeof one === 'string')
  );
}

export const profileLog = (place: Place): AppendLog<Profile> =>
  new AppendLog(localRecord(place, 'profiles.jsonl'), 1, isProfile);

export const nameOf = ({ client, variables }: Profile): string => JSON.stringify([client, variables]);

/** The one that the environment names, in a form that holds in any folder. A database is named from its client's. */
function currentProfile(place: Place, client: ClientName): Profile {
  const variables = HISTORY_VARIABLES[client].flatMap((name) => {
    const value = place.env[name];
    return value ? [[name, name.endsWith('_DB') ? value : folderFrom(place, name, '')]] : [];
  });
  return { client, variables: Object.fromEntries(variables) };
}

export interface Found {
  profile: Profile;
  finder: Finder;
  /** The environment names it now. */
  isCurrent: boolean;
  isRemembered: boolean;
}

/** Finds the sources of each client's present profile, and of those that are remembered. */
export function findInProfiles(place: Place, onSource?: (source: Source) => void): Found[] {
  const remembered = new Map(
    profileLog(place)
      .read()
      .entries.map((profile) => [nameOf(profile), profile]),
  );
  const found = Object.values(CLIENTS).map((client): Found => {
    const profile = currentProfile(place, client.name);
    const finder = new Finder(client.name, onSource);
    client.find(place, finder);
    return { profile, finder, isCurrent: true, isRemembered: remembered.delete(nameOf(profile)) };
  });
  for (const profile of remembered.values()) {
    const finder = new Finder(profile.client);
    CLIENTS[profile.client].find({ cwd: place.cwd, home: place.home, env: profile.variables }, finder);
    // Profiles often share their sessions through a link.
    const [folder = ''] = finder.lookedIn;
    const isLink = found.some(({ finder: { lookedIn } }) =>
      lookedIn.some((other) => other !== folder && realPath(other) === realPath(folder)),
    );
    if (!isLink) for (const source of finder.sources) onSource?.(source);
    found.push({ profile, finder, isCurrent: false, isRemembered: true });
  }
  return found;
}

/** Notes down the profiles that have sessions and are new. */
export function rememberProfiles(place: Place, found: Found[]): void {
  const fresh = found.filter(({ isRemembered, finder }) => !isRemembered && finder.sources.length);
  if (!fresh.length) return;
  ifWritable(() => {
    ignoreLocalRecords(place);
    profileLog(place).append(fresh.map(({ profile }) => profile));
  });
}
