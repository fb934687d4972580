import type { Located } from '../../history/events.ts';
import type { Session } from '../../history/session.ts';
import type { Survey } from '../../history/window.ts';
import type { Claim } from '../../notes/precedents.ts';
import type { Evidence } from '../../notes/proposals.ts';
import { scopeOf } from '../../notes/staging.ts';
import { isStumble, type Mishap, type Statement, type Stumble } from '../digested.ts';
import { inlineCode } from '../markdown.ts';
import { isWorthANote } from './worth.ts';

/** One session is an accident. */
const RECURRING = 2;

export interface Seen<Item> {
  item: Located<Item>;
  session: Session;
}

export const evidenceOf = ({ item, session }: Seen<Statement | Stumble>, quote: string): Evidence => ({
  session: session.id,
  project: session.project.name,
  file: item.file,
  line: item.line,
  time: item.time || session.ended,
  quote,
});

export function groupBy<T>(items: T[], keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** The most frequent, and among those the shortest. */
export const usual = (texts: string[]): string | undefined =>
  groupBy(texts, (text) => text).sort(
    ([a = '', ...moreA], [b = '', ...moreB]) => moreB.length - moreA.length || a.length - b.length || (a < b ? -1 : 1),
  )[0]?.[0];

export const sessionsIn = (group: Seen<unknown>[]): number => new Set(group.map(({ session }) => session)).size;

export const failureNote = (command: string, error: string, remedy?: string): string =>
  `${command ? inlineCode(command) : 'A command'} fails with ${inlineCode(error)}.${remedy ? ` What worked: ${remedy}.` : ''}`;

function failureClaim(group: Seen<Stumble>[], survey: Survey): Claim[] {
  const window = survey.window(scopeOf(group.map(({ session }) => ({ project: session.project.name }))));
  const recent = group.filter(({ session }) => window.has(session.id));
  const sessions = sessionsIn(recent);
  const stumbles = group.map(({ item }) => item);
  if (sessions < RECURRING || !isWorthANote(stumbles, sessions)) return [];
  // A remedy belongs to the command that it followed, so both come from one occurrence.
  const remedied = group.filter(({ item }) => item.remedy);
  const meant = recent.filter(({ item }) => !/ --(?:version|help)\b/.test(item.command));
  const notes = ([remedied, meant].find(({ length }) => length) ?? recent).map(({ item }) =>
    failureNote(item.command, item.error, item.remedy),
  );
  const firsts = groupBy(recent, ({ session }) => session.id).flatMap((ofSession) => ofSession.slice(0, 1));
  const commands = [...new Set(group.map(({ item }) => item.head))].sort().slice(0, 10);
  return [
    {
      kind: 'failure',
      source: 'dream',
      body: usual(notes) ?? '',
      evidence: firsts.map((one) => evidenceOf(one, one.item.error)),
      signature: { key: group[0]?.item.key ?? '', commands, remedied: remedied.length > 0 },
    },
  ];
}

/** What went wrong in the same way in several sessions of the window. */
export function failureClaims(mishaps: [Session, Located<Mishap>[]][], survey: Survey): Claim[] {
  const seen = mishaps.flatMap(([session, items]) => items.filter(isStumble).map((item) => ({ item, session })));
  return groupBy(seen, ({ item }) => item.key).flatMap((group) => failureClaim(group, survey));
}
