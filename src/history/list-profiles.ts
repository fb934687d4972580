import { resolve } from 'node:path';
import type { Context } from '../base/context.ts';
import { failed } from '../base/errors.ts';
import { table } from '../base/layout.ts';
import type { Outcome, Style } from '../base/operation.ts';
import { shellWord } from '../base/text.ts';
import { type Found, findInProfiles, nameOf, type Profile, profileLog, rememberProfiles } from './profiles.ts';

interface Input {
  drop?: string;
}

interface ProfileJson extends Profile {
  folder: string;
  transcripts: number;
  /** The environment names it, so it is read whether or not it is remembered. */
  current: boolean;
}

interface Result extends Outcome {
  profiles: ProfileJson[];
  dropped: ProfileJson[];
}

const jsonOf = ({ profile: { client, variables }, finder, isCurrent }: Found): ProfileJson => ({
  client,
  variables,
  folder: finder.lookedIn[0] ?? '',
  transcripts: finder.sources.length,
  current: isCurrent,
});

/** By the folder that is listed, or by a variable's value. */
function named(profiles: ProfileJson[], given: string, { cwd, home }: Context): ProfileJson[] {
  const path = resolve(
    cwd,
    given.replace(/^~(?=\/)/, () => home),
  );
  const matches = profiles.filter(({ folder, variables }) =>
    [folder, ...Object.values(variables)].some((one) => one === path || one === given),
  );
  if (matches.length) return matches;
  throw failed('unknown_profile', `reins reads no sessions from ${path}.`, 'reins sessions profiles');
}

export async function run({ drop }: Input, context: Context): Promise<Result> {
  const found = findInProfiles(context);
  rememberProfiles(context, found);
  const all = found.filter(({ isRemembered, finder }) => isRemembered || finder.sources.length).map(jsonOf);
  const dropped = drop ? named(all, drop, context) : [];
  const log = profileLog(context);
  if (drop) await log.locked(() => log.erase((profile) => dropped.map(nameOf).includes(nameOf(profile))));
  const profiles = all.filter((profile) => profile.current || !dropped.includes(profile));
  const stillRead = dropped.filter(({ current }) => current);
  const other = profiles.find(({ current }) => !current);
  return {
    profiles,
    dropped,
    warnings: [
      ...log.read().warnings,
      ...stillRead.map(({ folder }) => `Your environment leads to ${folder}, so reins will find it again.`),
    ],
    next: other && !drop ? `reins sessions profiles --drop ${shellWord(other.folder)}` : 'reins sessions',
  };
}

export function render({ profiles, dropped }: Result, style: Style): string {
  if (dropped.length) return dropped.map(({ folder }) => `Dropped ${style.path(folder)}. Its files stay.`).join('\n');
  if (!profiles.length) return 'No client has any sessions.';
  const rows = profiles.map(({ client, folder, transcripts, variables, current }) => [
    client,
    style.path(folder),
    String(transcripts),
    `${Object.keys(variables).join(', ') || 'default'}${current ? '' : ', remembered'}`,
  ]);
  const [heading = '', ...lines] = table([['CLIENT', 'FOLDER', 'TRANSCRIPTS', 'FOUND BY'], ...rows]);
  return [style.dim(heading), ...lines].join('\n');
}
