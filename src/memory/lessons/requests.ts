import { groupAlike } from '../../language/asks/alike.ts';
import { type Ask, asksIn, standsAlone } from '../../language/asks/asks.ts';
import { asksToProvide, CHORES, type Chore, choreNamedIn, RELEASING } from '../../language/asks/chores.ts';
import { aroundKeeping } from '../../language/asks/keeping.ts';
import { isRoutine, subjectsOf } from '../../language/asks/subjects.ts';
import { groupBy } from '../dream/claims.ts';
import type { Said } from '../remarks.ts';

// Finds what the person asks for again and again in one project.

/** A longer message is a brief for a task, and a longer clause is about the matter in hand. */
const LONGEST = { message: 500, clauseSubjects: 7 };
/** People object to one thing in more ways than they ask for it. */
const LIKENESS = { orders: { ofLeader: 0.75, ofMember: 0.4 }, bans: { ofLeader: 0.5, ofMember: 0.25 } };
/** How many sessions it takes. The less likely it is to recur by chance, the fewer. */
const SESSIONS = { telling: 2, plain: 3 };

const FAILING = /\b(?:fail\w*|errors?|broken|red)\b/i;
const FOR_NOW = /\b(?:for now|yet|this time|today)\b/i;
/** The person has already made it a step of their own. */
const SLASH_COMMAND = /\s\/[\w:-]+(?:\s|$)/;
/** The steps that put work in place. */
const LANDING =
  /^(?:cd \S+ && )?(?:git (?:add|commit|push|merge|pull|fetch|rebase|checkout|switch)|gh pr (?:create|merge))\b/;

/** A verb with nothing to act on, as in "create from a branch". */
const NO_OBJECT = /^\S+ (?:from|to|with|into|as|in|on|for|of|by)\b/;
/** Every word has a capital, as in "Staff Engineer". */
const NAME = /^\p{Lu}\S*(?: \p{Lu}\S*)*$/u;
const PROSE_FILE = /\.(?:mdx?|txt|rst|adoc)$/i;

export interface Asked extends Ask {
  said: Said;
  subjects: string[];
  chore?: Chore;
}

export interface Repeated {
  kind: 'chore' | 'order' | 'ban';
  /** What is asked for, as an instruction. */
  request: string;
  /** One for each message. */
  asked: Asked[];
  chore?: Chore;
}

export const sessionCount = (asked: Asked[]): number => new Set(asked.map(({ said }) => said.session)).size;

const oncePerMessage = (asked: Asked[]): Asked[] => [...new Map(asked.map((one) => [one.said, one])).values()];

/** Whether all that the agent did in answer was to commit, push or merge. */
export const onlyLanded = ({ edited, ran }: Said): boolean =>
  !edited.length && ran.length > 0 && ran.every((command) => LANDING.test(command));

function askedIn(said: Said): Asked[] {
  const { words, follows } = said;
  if (words.length > LONGEST.message || aroundKeeping(words)) return [];
  const isCommand = words.startsWith('/');
  const asks = asksIn(isCommand ? words.replace(/^\S+/, '') : words);
  // A session's first clause is its task. What comes with that may be a habit.
  const own = follows === 'start' && !isCommand && asks[0]?.mood !== 'ban' ? asks.slice(1) : asks;
  return own.flatMap((ask) => {
    if ((ask.mood === 'other' && !FAILING.test(ask.words)) || FOR_NOW.test(ask.words)) return [];
    const subjects = subjectsOf(ask.words);
    return subjects.length > LONGEST.clauseSubjects ? [] : { ...ask, said, subjects };
  });
}

function choreAskedBy({ mood, words, said }: Asked): Chore | undefined {
  const chore = mood === 'ban' || mood === 'protest' ? undefined : choreNamedIn(words);
  if (chore?.unless?.test(said.words)) return undefined;
  if (mood === 'other') return chore?.canFail ? chore : undefined;
  // The product may have a changelog page, say. What the agent went on to edit tells which was meant.
  const file = chore?.beforeCommit && chore.file;
  return file && said.edited.length && !said.edited.some((path) => file.test(path)) ? undefined : chore;
}

/** The chore that was the agent's whole answer to a short message, whatever its words. */
function choreDoneFor({ edited, ran, follows }: Said, previous: Said | undefined): Chore | undefined {
  // If the agent was already at that file, it is the work itself.
  if (follows !== 'edits' || edited.some((path) => previous?.edited.includes(path))) return undefined;
  const commands = ran.filter((command) => !LANDING.test(command));
  if (edited.length) return CHORES.find(({ file }) => file && edited.every((path) => file.test(path)));
  return CHORES.find(({ command }) => command && commands.length && commands.every((one) => command.test(one)));
}

/** Where the agent has written nothing but prose, a document is the work itself. */
function isWriting(turns: Said[]): boolean {
  const edited = turns.flatMap((said) => said.edited);
  return edited.length > 1 && edited.every((path) => PROSE_FILE.test(path));
}

function askedInSession(turns: Said[]): Asked[] {
  const asked = turns.flatMap((said, index) => withChores(askedIn(said), turns[index - 1]));
  return isWriting(turns) ? asked.filter(({ chore }) => chore?.name !== 'docs') : asked;
}

function withChores(asked: Asked[], previous: Said | undefined): Asked[] {
  const [only, second] = asked;
  const isBare = only?.mood === 'order' && !second && tellingSubjects(only) > 0;
  for (const one of asked) one.chore = choreAskedBy(one) ?? (isBare ? choreDoneFor(one.said, previous) : undefined);
  return asked;
}

const tellingSubjects = ({ subjects }: Asked): number => subjects.filter((subject) => !isRoutine(subject)).length;
const isAgainst = ({ mood, words }: Asked): boolean =>
  mood === 'ban' || mood === 'protest' || /^(?:remove|delete|drop)\b/i.test(words);
const shared = (a: Asked, b: Asked): number => a.subjects.filter((subject) => b.subjects.includes(subject)).length;

const isFragment = ({ mood, words }: Asked): boolean =>
  mood === 'order' && (NO_OBJECT.test(words) || (NAME.test(words) && !asksToProvide(words)));

/** The barest wording that can stand alone, and of those the commonest. The group is in order of bareness. */
function wordingOf(group: Asked[], mood: Ask['mood']): Asked | undefined {
  const fit = group.filter((one) => one.mood === mood && standsAlone(one.words) && !isFragment(one));
  const barest = fit.filter(({ subjects }) => subjects.length === fit[0]?.subjects.length);
  const counts = new Map<string, number>();
  for (const { words } of barest) counts.set(words, (counts.get(words) ?? 0) + 1);
  return barest.toSorted((a, b) => (counts.get(b.words) ?? 0) - (counts.get(a.words) ?? 0))[0];
}

function choreIn(all: Asked[], chore: Chore): Repeated[] {
  const asked = oncePerMessage(all.filter((one) => one.chore === chore));
  return sessionCount(asked) >= SESSIONS.telling ? [{ kind: 'chore', request: chore.note, asked, chore }] : [];
}

/** One word in common is a topic. With two, it is the same objection. */
function banIn(group: Asked[]): Repeated[] {
  const wording = wordingOf(group, 'ban');
  if (!wording) return [];
  const telling = { ...wording, subjects: wording.subjects.filter((subject) => !isRoutine(subject)) };
  const asked = oncePerMessage(group.filter((one) => shared(one, telling) >= 2));
  return sessionCount(asked) >= SESSIONS.telling ? [{ kind: 'ban', request: wording.words, asked }] : [];
}

/** With no verb that is known, it must open its sentence, follow fresh work, and be answered with more than a commit. */
function showsOmission({ said, sentence, words }: Asked): boolean {
  const opens = asksIn(sentence)[0]?.words === words;
  return opens && said.follows === 'edits' && !onlyLanded(said) && !said.words.includes('\n');
}

function orderIn(group: Asked[]): Repeated[] {
  const providing = group.filter(({ mood, words }) => mood === 'reminder' || asksToProvide(words));
  const wording = wordingOf(providing, 'order') ?? wordingOf(group, 'order');
  if (!wording) return [];
  const size = wording.subjects.length;
  const same = (one: Asked): boolean => shared(one, wording) === size && one.subjects.length <= size * 2;
  const proof = providing.includes(wording)
    ? providing
    : group.filter((one) => tellingSubjects(wording) >= 2 && showsOmission(one));
  if (sessionCount(proof.filter(same)) < SESSIONS.plain) return [];
  return [
    {
      kind: 'order',
      request: wording.words,
      asked: oncePerMessage(group.filter((one) => shared(one, wording) * 2 > size)),
    },
  ];
}

/** "Use the linter" and "use the linter's fix mode" were too unlike to group, and still make one note. */
function joined(orders: Repeated[]): Repeated[] {
  const kept: Repeated[] = [];
  for (const order of orders.toSorted((a, b) => subjectsOf(a.request).length - subjectsOf(b.request).length)) {
    const subjects = subjectsOf(order.request);
    const barer = kept.find(({ request }) => subjectsOf(request).every((subject) => subjects.includes(subject)));
    if (barer) barer.asked = oncePerMessage([...barer.asked, ...order.asked]);
    else kept.push(order);
  }
  return kept;
}

/** The words in which a chore was asked for make no second note. */
function repeatsChore({ request }: Repeated, chores: Repeated[]): boolean {
  const wanted = subjectsOf(request);
  const hasAll = ({ subjects }: Asked): boolean => wanted.every((subject) => subjects.includes(subject));
  return chores.some(({ asked }) => asked.filter(hasAll).length * 2 >= asked.length);
}

/** What these messages of one project ask for in several sessions, the most asked first. */
export function repeatedRequests(remarks: Said[]): Repeated[] {
  const all = groupBy(remarks, ({ session }) => session.id).flatMap(askedInSession);
  const rest = all.filter(
    (one) =>
      !one.chore && one.mood !== 'other' && !/(?:claude|agents)\.md/i.test(one.words) && tellingSubjects(one) > 0,
  );
  const orders = rest.filter(
    (one) => !isAgainst(one) && !SLASH_COMMAND.test(one.words) && !RELEASING.test(one.said.words),
  );
  const bans = rest.filter((one) => isAgainst(one) && one.subjects.length >= 2);
  const chores = CHORES.flatMap((chore) => choreIn(all, chore));
  return [
    ...chores,
    ...groupAlike(bans, LIKENESS.bans).flatMap(banIn),
    ...joined(groupAlike(orders, LIKENESS.orders).flatMap(orderIn)).filter((order) => !repeatsChore(order, chores)),
  ].sort((a, b) => sessionCount(b.asked) - sessionCount(a.asked));
}
