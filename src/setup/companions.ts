import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { requireFormat } from '../base/append-log.ts';
import { readOptional } from '../base/files.ts';
import { fields, items, number, string, tryParse } from '../base/json.ts';
import { foldersWith } from '../base/programs.ts';
import { CLIENT_NAMES } from '../clients/names.ts';
import type { Companion } from '../clients/wiring.ts';
import { mainCheckout } from '../git/git.ts';
import type { Draft } from './draft.ts';
import type { Installation } from './installation.ts';
import { sharesGitState } from './scope.ts';

/** The projects that need the companion. It goes with the last of them. */
const USERS = 'projects.json';
const FORMAT = 1;

function usersOf({ folder }: Companion): string[] {
  const file = join(folder, USERS);
  const stored = fields(tryParse(readOptional(file)));
  requireFormat(file, number(stored.v), FORMAT);
  return items(stored.projects).map(string);
}

function planFolder(draft: Draft, { home, folder, files }: Companion, projects: string[]): void {
  const why = { what: 'hooks, for a session in a subfolder', group: `${folder}/`, local: true, incidental: true };
  // The list is the first to come and the last to go, so that the next run can finish one that was cut short.
  const contents = Object.entries({ [USERS]: { v: FORMAT, projects }, ...files });
  for (const [name, value] of projects.length ? contents : contents.reverse()) {
    const bytes = projects.length ? Buffer.from(`${JSON.stringify(value, null, 2)}\n`) : null;
    draft.writeOutside(`${folder}/${name}`, bytes, { ...why, outside: home });
  }
}

export function planCompanions({ draft, scope, wirings, site, choices }: Installation): void {
  if (!scope.checkout) return;
  const project = mainCheckout(scope.checkout);
  for (const agent of CLIENT_NAMES) {
    const companion = wirings[agent].companion?.(site);
    if (!companion) continue;
    const users = usersOf(companion);
    const isInUse = existsSync(companion.home) || foldersWith(agent, site.env).length > 0;
    if (choices.agents.includes(agent) && isInUse) planFolder(draft, companion, [...new Set([...users, project])]);
    else if (users.includes(project) && !sharesGitState(scope))
      planFolder(
        draft,
        companion,
        users.filter((other) => other !== project && existsSync(other)),
      );
  }
}
