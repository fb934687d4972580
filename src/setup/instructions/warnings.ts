import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CLIENT_NAMES, type ClientName } from '../../clients/names.ts';
import { CLIENTS } from '../../clients/registry.ts';
import type { Draft } from '../draft.ts';
import type { Installation } from '../installation.ts';
import { IMPORT_LINE } from './give-back.ts';
import { copiesFor, hiddenFrom, IMPORTED, type Placement, type Readers } from './placement.ts';

// What a client will not read, once the instructions are placed.

const NEAR_THE_LIMIT = 0.85;

/** For a client that is not set up, where a new file of ours takes the place of the person's. */
function warnOfDisplaced(draft: Draft, client: ClientName, loaded: string[], hidden: string[]): void {
  const created = loaded.some((name) => draft.changes.some(({ path, before }) => path === name && !before));
  if (!hidden.length || !created) return;
  draft.warn(
    `${CLIENTS[client].label} will read ${loaded.join(', ')} in place of ${hidden.join(', ')}. ` +
      `If anyone uses it here, add ${client} to the agents.`,
  );
}

function warnOfUnreached(draft: Draft, client: ClientName, loaded: string[], importsIn: readonly string[]): void {
  if (!loaded.every((name) => draft.admits(name))) return;
  const canImport = loaded.some((name) => importsIn.includes(name)) && draft.bytes(IMPORTED);
  const advice = canImport ? ` Add the line "${IMPORT_LINE}" there.` : '';
  draft.warn(
    `${CLIENTS[client].label} reads ${loaded.join(', ')}, which reins does not write, ` +
      `so it gets no instructions from reins.${advice}`,
  );
}

function warnOfSize(draft: Draft, client: ClientName, loaded: string[], limit: number): void {
  for (const name of loaded) {
    const size = draft.bytes(name)?.length ?? 0;
    if (size <= limit * NEAR_THE_LIMIT) continue;
    const effect = size > limit ? ', so its end is cut off' : '';
    draft.warn(
      `${name} has ${(size / 1024).toFixed(1)} KiB, and ${CLIENTS[client].label} reads only the first ` +
        `${limit / 1024} KiB${effect}. Shorten it, or move detail into skills.`,
    );
  }
}

export function warnOfReaders({ draft }: Installation, placement: Placement, { site, habits, agents }: Readers): void {
  const exists = (name: string): boolean =>
    draft.bytes(name) !== null || (!draft.reaches(name) && existsSync(join(site.root ?? '', name)));
  for (const client of CLIENT_NAMES) {
    const habit = habits[client];
    const loaded = habit.loads(exists, site);
    if (!agents.includes(client)) {
      warnOfDisplaced(draft, client, loaded, hiddenFrom(placement, habit, site));
      continue;
    }
    if (!copiesFor(placement, habit, site)) warnOfUnreached(draft, client, loaded, habit.importsIn);
    if (habit.byteLimit) warnOfSize(draft, client, loaded, habit.byteLimit);
  }
}

/** The project's settings cannot bring back a hidden file that is on this machine alone. */
export function warnOfIgnored(draft: Draft, client: ClientName, hidden: string[]): void {
  for (const name of hidden)
    draft.warn(
      `${CLIENTS[client].label} reads ${IMPORTED} in place of your ${name}, which Git ignores. Name it in your own settings.`,
    );
}
