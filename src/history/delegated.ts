import { closeSync, openSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Place } from '../base/locations.ts';
import type { Address, Source } from '../clients/client.ts';
import type { SessionHeader } from '../clients/events.ts';
import { Finder } from '../clients/finder.ts';
import { CLIENTS } from '../clients/registry.ts';

// A hook has no index to ask, and must find a running session's subagents by itself.

/** A subagent's transcript names its parent in its first record. */
const HEAD_BYTES = 4096;
const FOLDERS_DOWN = 4;

function headOf(file: string): string {
  const head = Buffer.alloc(HEAD_BYTES);
  const descriptor = openSync(file, 'r');
  try {
    return head.toString('latin1', 0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}

/** The sources that may hold this session's subagents, or its parent and theirs. Only reading one settles it. */
export function relativesOf(source: Address, { id, parent, created }: SessionHeader, place: Place): Source[] {
  const family = parent ?? id;
  const finder = new Finder(source.client);
  // A session's subagents lie beside it or below, and their parent may be anywhere.
  if (source.member || parent) CLIENTS[source.client].find(place, finder);
  else finder.addFiles(dirname(source.file), /\.jsonl?$/, FOLDERS_DOWN, /^(?:tool-results|memory)$/);
  return finder.sources.filter(({ file, member, modified }) => {
    if (file === source.file && member === source.member) return false;
    if (member === family || file.includes(family)) return true;
    return modified >= created && (member !== '' || finder.attempt(file, () => headOf(file).includes(family)));
  });
}
