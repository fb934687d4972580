import { statSync } from 'node:fs';
import type { Database } from '../base/sqlite.ts';
import type { SessionEvent } from '../clients/events.ts';
import { readSource } from './events.ts';
import { loadMarks, type SourceRow, saveFamilies } from './store.ts';

// A fork, a resume or a second file for one session starts with a copy of earlier events. Sources that may share
// events form a family; within it, each event belongs to the source that had it first.

/** Groups sources that share a session id, a declared parent or a marked record. */
function families(database: Database, rows: SourceRow[]): SourceRow[][] {
  const marks = loadMarks(database);
  const leaders = new Map<SourceRow, SourceRow>();
  const leaderOf = (row: SourceRow): SourceRow => {
    let leader = row;
    for (let next = leaders.get(leader); next; next = leaders.get(leader)) leader = next;
    return leader;
  };
  const holders = new Map<string, SourceRow>();
  for (const row of rows) {
    const { id, forkOf, copiesFork } = row.summary;
    const sessions = (copiesFork ? [id, forkOf] : [id]).map((session) => `${row.client}:${session}`);
    for (const name of [...sessions, ...(marks[row.id]?.split('\n') ?? [])]) {
      const holder = holders.get(name);
      if (!holder) holders.set(name, row);
      else if (holder.client === row.client && leaderOf(holder) !== leaderOf(row))
        leaders.set(leaderOf(row), leaderOf(holder));
    }
  }
  const groups = new Map<SourceRow, SourceRow[]>();
  for (const row of rows) groups.set(leaderOf(row), [...(groups.get(leaderOf(row)) ?? []), row]);
  return [...groups.values()];
}

interface Member {
  row: SourceRow;
  /** When its file was made; 0 if the file system does not say. */
  born: number;
  events: { identity: string; time: number; human: boolean }[];
}

async function loadMember(row: SourceRow, keepsTimes: boolean): Promise<Member> {
  const occurrences = new Map<string, number>();
  const identify = ({ kind, text, time }: SessionEvent): Member['events'][number] => {
    const content = [kind, keepsTimes ? time : '', text.length, text.slice(0, 120)].join(' ');
    const occurrence = (occurrences.get(content) ?? 0) + 1;
    occurrences.set(content, occurrence);
    return { identity: `${occurrence} ${content}`, time, human: kind === 'human' };
  };
  const events: Member['events'] = [];
  await readSource(row, (event) => events.push(identify(event)));
  return { row, born: statSync(row.file, { throwIfNoEntry: false })?.birthtimeMs ?? 0, events };
}

/** When a source's own events begin, as far as one other source can show. */
function parting(member: Member, other: Member): number {
  const shared = new Set(other.events.map(({ identity }) => identity));
  return member.events.find(({ identity }) => !shared.has(identity))?.time ?? 0;
}

/** 1 if the source's file was there while the history that it shares with the other was still being made. */
function witnessed(member: Member, other: Member): number {
  const shared = new Set(other.events.map(({ identity }) => identity));
  const last = member.events.findLast(({ identity }) => shared.has(identity));
  return Number(member.born > 0 && member.born < (last?.time ?? 0));
}

function originalFirst(a: Member, b: Member): number {
  const [first, second] = [a.row.summary, b.row.summary];
  if (first.id === second.id && (parting(a, b) === 0 || parting(b, a) === 0)) return second.events - first.events;
  if (second.forkOf === first.id) return -1;
  if (first.forkOf === second.id) return 1;
  return (
    first.created - second.created ||
    witnessed(b, a) - witnessed(a, b) ||
    parting(a, b) - parting(b, a) ||
    a.row.file.localeCompare(b.row.file)
  );
}

async function markCopies(family: SourceRow[]): Promise<void> {
  const keepsTimes = !family.some(({ summary }) => summary.copiesFork);
  const seen = new Set<string>();
  const members = await Promise.all(family.map((row) => loadMember(row, keepsTimes)));
  for (const { row, events } of members.sort(originalFirst)) {
    // Without times, equal words prove a copy only in an unbroken run from the start.
    const firstNew = events.findIndex(({ identity }) => !seen.has(identity));
    const lastSeen = events.findLastIndex(({ identity }) => seen.has(identity));
    const unbrokenRun = firstNew < 0 ? events.length : firstNew;
    row.copied = keepsTimes && events[0]?.time ? lastSeen + 1 : unbrokenRun;
    row.copiedHumans = events.slice(0, row.copied).filter(({ human }) => human).length;
    for (const { identity } of events) seen.add(identity);
  }
}

/** Works out how many leading events of each source are copies, for the families that changed. Updates `rows`. */
export async function linkCopies(database: Database, rows: SourceRow[]): Promise<void> {
  const changed: SourceRow[] = [];
  for (const family of families(database, rows)) {
    // A source that is read again gets a new row, so a family with the same rows is unchanged.
    const name = family.length > 1 ? family.map(({ id }) => id).join(',') : '';
    if (family.every((row) => row.family === name)) continue;
    for (const row of family) changed.push(Object.assign(row, { family: name, copied: 0, copiedHumans: 0 }));
    if (family.length > 1) await markCopies(family);
  }
  saveFamilies(database, changed);
}
