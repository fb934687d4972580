import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { requireFormat } from '../base/append-log.ts';
import type { Context } from '../base/context.ts';
import { refused } from '../base/errors.ts';
import { MIB, readOptional, readText, removeTemporaries, writeAtomic } from '../base/files.ts';
import { fields, number, tryParse } from '../base/json.ts';
import { dataHome } from '../base/locations.ts';
import { redact } from '../base/redact.ts';
import { brief } from '../base/text.ts';
import { allPrivateNotes, isExpired, isShared, NOTE_BYTES, type NoteAddress, pathOf } from './notes.ts';
import { ABSENT, hashOf, PROPOSAL, type Proposal, proposalLog } from './proposals.ts';

// A change is announced in a journal, and happens when its note is renamed into place. The index and the record
// follow. After a crash, the next command finishes the changes whose note is there, and drops the others.

const JOURNAL_FORMAT = 1;
const JOURNAL = v.object({
  changes: v.array(v.object({ path: v.string(), before: v.string(), after: v.string(), record: v.nullable(PROPOSAL) })),
});
const INDEX_HEADING =
  '# Memory index\n\nreins writes this list whenever it changes a note. Edit the notes, not the list.\n\n';
/** The log is compacted when it holds this many earlier states of proposals that were still waiting. */
const STALE_ENTRIES = 50;

/** One note to write or delete, and the record that says why. */
export interface Change {
  note: Pick<NoteAddress, 'target' | 'root'>;
  /** What the file must hold now; null if it must not exist. */
  before: string | null;
  after: string | null;
  record: Proposal | null;
}

const journalPath = (context: Context): string => join(dataHome(context), 'memory/journal.json');

/** The last entry of each proposal, without the log's own field. */
const latest = (entries: (Proposal & { v?: number })[]): Proposal[] =>
  [...new Map(entries.map((entry) => [entry.id, entry])).values()].map(({ v: _, ...proposal }) => proposal);

/** The name under which a note's earlier text is kept. */
export const revisionName = (text: string): string => `${hashOf(text).slice(0, 16)}.md`;

/** The notes and the proposals, under their lock. Valid only inside `withMemory`. */
export class Memory {
  readonly warnings: string[];
  readonly #context: Context;
  readonly #proposals = new Map<string, Proposal>();
  readonly #home: string;
  readonly #journal: string;

  constructor(context: Context) {
    this.#context = context;
    this.#home = dataHome(context);
    this.#journal = journalPath(context);
    const { entries, warnings } = proposalLog(context).read();
    this.warnings = warnings;
    for (const proposal of latest(entries)) this.#proposals.set(proposal.id, proposal);
    this.#recover();
  }

  /** The present state of each, oldest first. */
  get proposals(): Proposal[] {
    return [...this.#proposals.values()];
  }

  textAt(note: Change['note']): string | null {
    return readText(pathOf(this.#context, note), NOTE_BYTES);
  }

  revisionPath(name: string): string {
    return join(this.#home, 'memory/revisions', name);
  }

  /** Records new states of proposals, where no note changes. */
  record(proposals: Proposal[]): void {
    if (!proposals.length) return;
    proposalLog(this.#context).append(proposals);
    for (const proposal of proposals) this.#proposals.set(proposal.id, proposal);
  }

  /** Drops the earlier counts of waiting proposals. Every decision stays. */
  compact(): void {
    const log = proposalLog(this.#context);
    const { entries } = log.read();
    const last = new Map(entries.map(({ id }, index) => [id, index]));
    const stale = ({ id, decision }: Proposal, index: number): boolean => !decision && last.get(id) !== index;
    if (entries.filter(stale).length >= STALE_ENTRIES) log.rewrite((entry, at) => (stale(entry, at) ? null : entry));
  }

  /** Changes each note together with the index and its record. If anything fails, nothing has changed. */
  commit(changes: Change[]): void {
    if (!changes.length) return;
    const intents = changes.map(({ note, before, after, record }) => ({
      path: pathOf(this.#context, note),
      before: hashOf(before),
      after: hashOf(after),
      record,
    }));
    writeAtomic(this.#journal, JSON.stringify({ v: JOURNAL_FORMAT, changes: intents }));
    const done: Change[] = [];
    let indexed = false;
    try {
      for (const change of changes) {
        const { note, before, after } = change;
        if (before !== null) writeAtomic(this.revisionPath(revisionName(before)), redact(before));
        if (this.textAt(note) !== before)
          throw refused('conflict', `${pathOf(this.#context, note)} has just been changed by something else.`);
        this.#put(note, after);
        done.push(change);
      }
      this.writeIndex();
      indexed = true;
      this.record(changes.flatMap(({ record }) => record ?? []));
    } catch (error) {
      for (const { note, before } of done.reverse()) this.#put(note, before);
      if (indexed) this.writeIndex();
      rmSync(this.#journal);
      throw error;
    }
    rmSync(this.#journal);
  }

  #put(note: Change['note'], text: string | null): void {
    const path = pathOf(this.#context, note);
    if (text === null) rmSync(path, { force: true });
    else writeAtomic(path, text, { shared: isShared(note.target) });
  }

  #recover(): void {
    removeTemporaries(dirname(this.#journal));
    const text = readText(this.#journal, 256 * MIB);
    if (text === null) return;
    const journal = tryParse(text);
    requireFormat(this.#journal, number(fields(journal).v), JOURNAL_FORMAT);
    if (!v.is(JOURNAL, journal))
      throw refused('damaged_journal', `${this.#journal} is damaged. Delete it, and check the last note accepted.`);
    const landed = journal.changes.filter(({ path, before, after }) => {
      const now = hashOf(readOptional(path));
      // A new note may have been edited since it landed.
      return now === after || (before === ABSENT && now !== ABSENT);
    });
    const folders = [this.revisionPath('any'), ...journal.changes.map(({ path }) => path)];
    for (const folder of new Set(folders.map((path) => dirname(path)))) removeTemporaries(folder);
    this.writeIndex();
    const isRecorded = ({ id, status }: Proposal): boolean => this.#proposals.get(id)?.status === status;
    this.record(landed.flatMap(({ record }) => (record && !isRecorded(record) ? record : [])));
    rmSync(this.#journal);
  }

  writeIndex(): void {
    const now = this.#context.now();
    const lines = allPrivateNotes(this.#context)
      .filter((note) => !isExpired(note, now))
      .map(({ name, target, body }) => `- [${name}](<${target.slice('memory/'.length)}>): ${brief(body, 160)}\n`);
    writeAtomic(join(this.#home, 'memory/MEMORY.md'), INDEX_HEADING + lines.join(''));
  }
}

/** Runs `work` on the notes and proposals, alone, after finishing whatever a crash left. */
export const withMemory = <T>(context: Context, work: (memory: Memory) => T): Promise<T> =>
  proposalLog(context).locked(() => work(new Memory(context)));

/** The same for a command that only reads. It creates nothing, and needs no lock unless a change is under way. */
export async function readMemory(context: Context): Promise<Pick<Memory, 'proposals' | 'warnings'>> {
  if (existsSync(journalPath(context))) await withMemory(context, () => {});
  const { entries, warnings } = proposalLog(context).read();
  return { proposals: latest(entries), warnings };
}
