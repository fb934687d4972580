import type { Context } from '../../base/context.ts';
import { shortHash } from '../../base/hash.ts';
import { clip, oneLine } from '../../base/text.ts';
import type { History } from '../../history/history.ts';
import type { Session } from '../../history/session.ts';
import { isCounted } from '../../history/window.ts';
import { groupAlike } from '../../language/asks/alike.ts';
import { standsAlone } from '../../language/asks/asks.ts';
import { groupBy } from '../dream/claims.ts';
import { remarksIn, type Said } from '../remarks.ts';
import type { Bookmark } from '../tallies.ts';
import { ReadSoFar } from './bookmarks.ts';
import { charactersFor, endOf, tellingPart } from './cuts.ts';
import { type Rated, rate } from './interest.ts';

/** How many tokens the reader gets of a message, of the turn before it, and of what the agent noted down. */
const SHOWN = {
  likely: { words: 120, before: 36 },
  other: { words: 56, before: 18 },
  noted: 60,
};
const LIKELY = 2;
const LIKENESS = { ofLeader: 0.5, ofMember: 0.2 };
/** The same words this often show the point. A group is cut too, so that any fits on a page. */
const MOST = { repeats: 3, inGroup: 12 };
const SHORTEST_ID = 8;

/** One page of excerpts. */
export interface Batch {
  id: string;
  text: string;
  messages: number;
  bookmarks: Bookmark[];
}

/** Messages that are read together. */
interface Section {
  heading: string;
  shown: Rated[];
  /** With the repeats that are not shown. */
  covered: Rated[];
  rank: number;
}

/** The shortest start of each id that names it alone. */
function shortIds(ids: string[]): Map<string, string> {
  const sorted = ids.toSorted();
  const shorten = (id: string, index: number): string => {
    const neighbours = [sorted[index - 1], sorted[index + 1]];
    let length = SHORTEST_ID;
    while (length < id.length && neighbours.some((other) => other?.startsWith(id.slice(0, length)))) length++;
    return id.slice(0, length);
  };
  return new Map(sorted.map((id, index) => [id, shorten(id, index)]));
}

/** Only an excerpt's first line starts at the margin, so that no text can pass for another excerpt. */
function excerptOf({ said, interest }: Rated, id: string): string {
  const { line, before, follows, noted } = said;
  const words = oneLine(said.words);
  const room = interest >= LIKELY ? SHOWN.likely : SHOWN.other;
  const shown = tellingPart(words, room.words);
  const lines = [`${id} L${line} person: ${shown}`];
  const needsContext =
    interest >= LIKELY || (shown === words && (follows !== 'reply' || !standsAlone(words) || words.includes('?')));
  const context = needsContext && endOf(before, room.before);
  if (context) lines.push(`  ${follows === 'stop' ? 'stopped' : 'after'}: ${context}`);
  if (noted) lines.push(`  noted: ${clip(oneLine(noted), charactersFor(SHOWN.noted, noted))}`);
  return lines.join('\n');
}

/** One word in common ranks messages higher, and is too little to call them alike. */
function areAlike([leader, ...others]: Rated[]): boolean {
  const inCommon = ({ subjects }: Rated): number => subjects.filter((one) => leader?.subjects.includes(one)).length;
  return others.some(
    (one) => one.said.session !== leader?.said.session && inCommon(one) >= Math.min(2, one.subjects.length),
  );
}

function sectionsOf(group: Rated[]): Section[] {
  const sessions = new Set(group.map(({ said }) => said.session)).size;
  const byInterest = group.toSorted((a, b) => b.interest - a.interest);
  const alike = groupBy(byInterest, ({ said }) => said.words.toLowerCase() + (said.noted ?? ''));
  const heading = areAlike(group) ? `Alike, in ${sessions} sessions` : 'Single messages';
  const sections: Section[] = [];
  for (const repeats of alike) {
    if ((sections.at(-1)?.shown.length ?? Infinity) >= MOST.inGroup)
      sections.push({ heading, shown: [], covered: [], rank: (repeats[0]?.interest ?? 0) + Math.log2(sessions) });
    sections.at(-1)?.shown.push(...repeats.slice(0, MOST.repeats));
    sections.at(-1)?.covered.push(...repeats);
  }
  return sections;
}

/** A message with no sign of a lesson is still read if it recurs, or if it reacts to the agent and is no mere inquiry. */
const isWorthReading = ({ rank, shown }: Section): boolean =>
  rank > 0 || shown.some(({ said }) => said.follows !== 'start' && !said.inquiry);

/** The messages that no agent has answered for: like ones together, and the likeliest to hold a lesson first. */
export class Unread {
  readonly warnings: string[];
  readonly #sections: Section[];
  readonly #ids: Map<string, string>;
  readonly #namesProject: boolean;

  /** `ids` are those of every session. */
  constructor(remarks: Said[], read: ReadSoFar, ids: string[]) {
    const unread = remarks.filter(({ session, line, nth }) => !read.has(session, line, nth));
    const projects = groupBy(
      unread.flatMap((said) => rate(said) ?? []),
      ({ said }) => said.session.project.name,
    );
    const sections = projects.flatMap((rated) => groupAlike(rated, LIKENESS).flatMap(sectionsOf));
    this.#sections = sections.filter(isWorthReading).sort((a, b) => b.rank - a.rank);
    this.warnings = read.warnings;
    this.#ids = shortIds([...new Set(ids)]);
    this.#namesProject = projects.length > 1;
  }

  get count(): number {
    return this.#sections.reduce((sum, { shown }) => sum + shown.length, 0);
  }

  /** All that is left, as it would be handed out. */
  get text(): string {
    return this.#sections.map((section, index) => this.#textOf(section, this.#sections[index - 1])).join('\n');
  }

  /** Takes the next page of at most `limit` bytes. Null when there is none. */
  take(limit: number): Batch | null {
    const parts: string[] = [];
    let room = limit;
    for (const [index, section] of this.#sections.entries()) {
      const part = this.#textOf(section, this.#sections[index - 1]);
      room -= Buffer.byteLength(part) + 1;
      if (room < 0 && parts.length) break;
      parts.push(part);
    }
    const taken = this.#sections.splice(0, parts.length);
    if (!taken.length) return null;
    const covered = taken.flatMap((section) => section.covered.map(({ said }) => said));
    const places = groupBy(covered, ({ session }) => session.id).map((all) => {
      const { id, project } = (all[0] as Said).session;
      return { session: id, project: project.name, through: 0, lines: all.map(({ line }) => line) };
    });
    const id = shortHash(JSON.stringify(places));
    return {
      id,
      text: parts.join('\n'),
      messages: taken.reduce((sum, { shown }) => sum + shown.length, 0),
      bookmarks: places.map((place) => ({ ...place, batch: id, answered: false })),
    };
  }

  #headingOf({ heading, shown }: Section): string {
    return `## ${heading}${this.#namesProject ? ` (${oneLine(shown[0]?.said.session.project.name ?? '')})` : ''}`;
  }

  #textOf(section: Section, previous: Section | undefined): string {
    const heading = this.#headingOf(section);
    const continues = previous && heading.startsWith('## Single') && heading === this.#headingOf(previous);
    const excerpts = section.shown.map((one) => excerptOf(one, this.#ids.get(one.said.session.id) ?? ''));
    return [...(continues ? [] : [heading]), ...excerpts].join('\n');
  }
}

/** What is left to read of these sessions. */
export function unreadIn(context: Context, history: History, sessions: Session[]): Unread {
  const remarks = remarksIn(history, sessions.filter(isCounted), { inquiries: true });
  return new Unread(
    remarks,
    new ReadSoFar(context),
    history.sessions.map(({ id }) => id),
  );
}
