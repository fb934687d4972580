import type { Context } from '../base/context.ts';
import { failed } from '../base/errors.ts';
import type { Outcome, Style } from '../base/operation.ts';
import { clip, oneLine, plural, shellWord } from '../base/text.ts';
import type { ClientName } from '../clients/names.ts';
import { localTime } from './describe.ts';
import { eventsOf, type Located } from './events.ts';
import { type History, withHistory } from './history.ts';
import { explainNothing, findSession, type Scope, sessionsIn, withSubagents } from './select.ts';
import type { Session } from './session.ts';
import { type IndexedWords, type SearchedKind, type Words, wordsDigest, wordsOf } from './words.ts';

export interface SearchInput extends Scope {
  words: string[];
  kind?: SearchedKind;
  client?: ClientName;
  session?: string;
  limit: number;
}

export interface SearchMatch {
  session: string;
  file: string;
  line: number;
  kind: SearchedKind;
  quote: string;
  time: string;
  client: ClientName;
  project: string;
}

export interface SearchResult extends Outcome {
  /** Newest first, up to the limit. */
  matches: SearchMatch[];
  total: number;
  /** How many sessions have a match, and how many were searched. */
  sessions: number;
  searched: number;
}

const QUOTE = { characters: 200, before: 60 };
/** So many sessions' words are in memory at once. */
const BATCH = 50;
const SPEAKERS: Record<SearchedKind, string> = { human: 'person', command: 'person', assistant: 'agent', tool: 'call' };

/** Without the differences of case, accents and width. Marks that make another letter, as in kana, stay. */
function folded(text: string): string {
  if (!/\P{ASCII}/u.test(text)) return text.toLowerCase();
  const bare = text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  return bare.normalize('NFC').toLowerCase().replaceAll('ς', 'σ').replaceAll('ß', 'ss').replaceAll('’', "'");
}

/** Each word, and each phrase in double quotes. */
function termsOf(words: string[]): string[] {
  const parts = words.join(' ').matchAll(/["“]([^"”]+)["”]|\S+/g);
  return [...parts].map(([word, phrase]) => oneLine(folded(phrase ?? word))).filter(Boolean);
}

/** The passage around the words as they were given, or else around the longest of them. */
function quoteOf(text: string, terms: string[]): string {
  const line = oneLine(text);
  const searched = folded(line);
  const longest = terms.reduce((a, b) => (b.length > a.length ? b : a));
  const together = searched.indexOf(terms.join(' '));
  const found = together < 0 ? searched.indexOf(longest) : together;
  // Folding can change the length of what comes before.
  let at = found;
  for (let tries = 0; tries < 5; tries++) at += found - folded(line.slice(0, at)).length;
  const from = Math.max(0, Math.min(at - QUOTE.before, line.length - QUOTE.characters + 1));
  const rest = line.slice(from).replace(/^[\udc00-\udfff]/, '');
  return clip(from ? `…${rest}` : rest, QUOTE.characters);
}

function sessionsFor(history: History, input: SearchInput, now: number): Session[] {
  const chosen = input.session
    ? withSubagents(history, [findSession(history, input.session)])
    : sessionsIn(history, input, now);
  return chosen.filter(({ client }) => client === (input.client ?? client));
}

type Hit = Located<Words> & { session: Session };

const newestFirst = (a: Hit, b: Hit): number => b.time - a.time || b.line - a.line;

function matcherOf({ kind }: SearchInput, terms: string[]): (words: Words) => boolean {
  const singles = terms.flatMap((term) => term.split(' '));
  return (words) => {
    if (words.kind !== (kind ?? words.kind)) return false;
    const text = folded(words.text);
    return singles.every((word) => text.includes(word)) && terms.every((term) => oneLine(text).includes(term));
  };
}

/** Counts the matches, and holds on to the newest. */
class Hits {
  total = 0;
  sessions = 0;
  newest: Hit[] = [];
  readonly #limit: number;

  constructor(limit: number) {
    this.#limit = limit;
  }

  add(session: Session, found: Located<Words>[]): void {
    if (!found.length) return;
    this.total += found.length;
    this.sessions++;
    const hits = found.map((words) => ({ ...words, time: words.time || session.ended, session }));
    this.newest = [...this.newest, ...hits].sort(newestFirst).slice(0, this.#limit);
  }
}

/** `unindexed` are the sessions that have yet to be searched. */
function searchIndex(
  history: History,
  sessions: Session[],
  isMatch: (words: Words) => boolean,
  limit: number,
): { hits: Hits; unindexed: Session[] } {
  const hits = new Hits(limit);
  const unindexed: Session[] = [];
  for (let first = 0; first < sessions.length; first += BATCH) {
    const batch = history.digested<IndexedWords>(wordsDigest.name, sessions.slice(first, first + BATCH));
    for (const [session, items] of batch) {
      const all = items.filter((item) => item.kind !== 'too-many');
      if (all.length < items.length) unindexed.push(session);
      else hits.add(session, all.filter(isMatch));
    }
  }
  return { hits, unindexed };
}

async function searchTranscript(session: Session, isMatch: (words: Words) => boolean): Promise<Located<Words>[]> {
  const events = await eventsOf(session, (event) => {
    const words = (!event.rewound || event.kind === 'tool') && wordsOf(event);
    return words ? isMatch(words) : false;
  });
  return events.flatMap((event) => {
    const words = wordsOf(event);
    return words ? { ...words, file: event.file } : [];
  });
}

export async function run(input: SearchInput, context: Context): Promise<SearchResult> {
  const terms = termsOf(input.words);
  if (!terms.length) throw failed('usage', 'Give the words to look for.', 'reins sessions search --help');
  const isMatch = matcherOf(input, terms);
  const { history, sessions, hits, unindexed } = await withHistory(context, (history) => {
    const sessions = sessionsFor(history, input, context.now());
    return { history, sessions, ...searchIndex(history, sessions, isMatch, input.limit) };
  });
  for (const session of unindexed) {
    context.progress(`Searching session ${session.id}`);
    hits.add(session, await searchTranscript(session, isMatch));
  }
  const matches = hits.newest.map(({ session: { id, client, project }, file, line, kind, text, time }) => {
    const quote = quoteOf(text, terms);
    return { session: id, file, line, kind, quote, time: new Date(time).toISOString(), client, project: project.name };
  });

  const again = `reins sessions search ${input.words.map(shellWord).join(' ')}`;
  const isEmpty = !input.session && !sessionsIn(history, input, context.now()).length;
  const hasOthers = !input.allProjects && history.sessions.some(({ project }) => project.name !== history.here.name);
  const wider = hasOthers && !again.includes(' -') ? `${again} --all-projects` : null;
  const [newest] = matches;
  return {
    matches,
    total: hits.total,
    sessions: hits.sessions,
    searched: sessions.length,
    warnings: [...history.warnings, ...(isEmpty ? [explainNothing(history, input, again).message] : [])],
    next: newest ? `reins sessions show ${shellWord(`${newest.session}:${newest.line}`)}` : wider,
  };
}

/** The start of a random id is enough to name it. Other ids start with a time or a prefix. */
const shortId = (id: string): string => (/^[\da-f]{8}-[\da-f]{4}-4/.test(id) ? id.slice(0, 8) : id);

export function render({ matches, total, sessions, searched }: SearchResult, style: Style, input: SearchInput): string {
  if (!total) return `No match in ${plural(searched, 'session')}.`;
  const entries = matches.map(({ session, line, kind, quote, time, project }) => {
    const about = [localTime(time), `${shortId(session)}:${line}`, ...(input.allProjects ? [style.path(project)] : [])];
    return `${style.dim(about.join('  '))}\n  ${style.cyan(`${SPEAKERS[kind]}:`)} ${quote}`;
  });
  const cut = matches.length < total ? ` The newest ${matches.length} are shown; --limit shows more.` : '';
  const summary = `${plural(total, 'match', 'matches')} in ${sessions} of ${plural(searched, 'session')}.${cut}`;
  return [...entries, '', summary].join('\n');
}
