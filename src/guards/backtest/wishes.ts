import { posix } from 'node:path';
import { brief } from '../../base/text.ts';
import { ownWords } from '../../language/prose.ts';
import type { Breach } from '../../rules/match.ts';
import type { Rule } from '../../rules/rule.ts';

// Whether the person wanted what a guard would have stopped. To name a thing is not to ask for it: people also forbid
// it, complain of it and ask why it was done.

/** How many of the person's messages a request lasts for. */
const REMEMBERED = 3;
const READ = 4000;
const WORDS_SHOWN = 160;

const CLAUSE_END = /(?<=[.!?;])\s+|\n+|, (?=but |and |then |just |use |run )| but |(?<=말고|대신)\s/;
const AGAINST =
  /\b(?:don'?t|do not|never|not|no|without|avoid|stop|quit|instead of|rather than|over|except|why|shouldn'?t|mustn'?t|can'?t|who|did|didn'?t)\b(?!,)/i;
const AGAINST_AFTER =
  /^[^,]*\b(?:alone|untouched|off[- ]limits|banned|forbidden|not allowed)\b|지 ?[마말않]|금지|안 ?[돼된]|말고$|대신$|[왜았었했]/i;
/** The start of an order or a permission, up to its verb. */
const ORDER =
  "(?:^|[,:] |\\b(?:please|pls|just|then|and|&|now|also|so|ok(?:ay)?|yes|yeah|yep|shall i|should i|me to|let'?s|you (?:can|may|should|need to)|(?:can|could|would|will) you|(?:want|need|like) you to|feel free to|(?:fine|ok|okay) to) )";
const ordering = (verbs: string): RegExp => new RegExp(`${ORDER}(?:${verbs})\\b`, 'i');
const ORDERS = {
  'deny-command': ordering('(?:re-?)?run|use|do|try|execute|install|go ahead|push|commit'),
  'protect-path': ordering(
    'edit|update|change|fix|modify|delete|remove|add|create|write|rename|move|regenerate|generate|bump|put|touch',
  ),
  'forbid-text': ordering('add|put|insert|use|leave|write|keep|stick|throw|sprinkle'),
};
const AT_ORDER = new RegExp(`${ORDER}\`?$`, 'i');
const REPORT = /\b(?:is|was|are|has|keeps|fails?|failed|broke|breaks|hangs|takes|gives|gave|says|errors?|\w+n'?t)\b/i;
const KOREAN_ORDER =
  /(?:줘요?|주세요|[하쓰]세요|해라?|하자|써|돌려|고쳐|지워|넣어|봐|도 (?:돼요?|된다|됩니다))[.!~\s]*$/;
const ASSENT =
  /^(?:y|yes|yeah|yep|yup|sure|ok(?:ay)?|go ahead|go for it|do it|please do|proceed|approved|응|네|그래|좋아|ㅇㅇ|진행해)(?![\w가-힣])(?!.*(?:\b(?:but|not|don'?t|never|instead|no)\b|말고|지 ?마))/is;
const OFFER = /\?|\b(?:shall i|should i|want me to|may i|let me know if)\b|까요/i;

const escaped = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
const wordAt = (text: string, word: string, ending = ''): number =>
  text.search(new RegExp(`(?<![\\w.])${escaped(word)}${ending}(?!\\w|[./]\\w)`, 'i'));

/** Where the text has the program, if the other words follow; -1 otherwise. */
function commandAt(text: string, [program = '', ...rest]: string[]): number {
  const at = wordAt(text, program);
  return at >= 0 && rest.every((word) => wordAt(text.slice(at), word) >= 0) ? at : -1;
}

/** Where a clause speaks of the thing that broke the rule; -1 if it does not. */
function mentionIn(clause: string, rule: Rule, { subject, path }: Breach): number {
  if (rule.kind === 'forbid-text') return clause.search(new RegExp(rule.pattern));
  let places: number[] = [];
  if (rule.kind === 'deny-command') {
    const words = rule.command.split(/\s+/);
    // People say "force-push" and "push --force", with no "git".
    const spoken = words.length > 2 ? words.slice(1).map((word) => word.replace(/^--/, '')) : [];
    const spellings = [words, spoken.toReversed(), spoken, subject.split(' ').slice(0, words.length + 1)];
    places = spellings.filter(({ length }) => length).map((spelling) => commandAt(clause, spelling));
  } else if (rule.kind === 'protect-path' && path) {
    const folder = rule.glob.split('/').findLast((part) => /^[\w.-]+$/.test(part)) ?? path;
    const named = [path, posix.basename(path)].map((name) => clause.indexOf(name));
    places = [...named, wordAt(clause, folder.replace(/s$/, ''), 's?')];
  }
  return places.find((at) => at >= 0) ?? -1;
}

function asksFor(clause: string, at: number, { kind }: Rule): boolean {
  const [before, after] = [clause.slice(0, at), clause.slice(at)];
  if (kind === 'verify-claims' || AGAINST.test(before) || AGAINST_AFTER.test(after)) return false;
  if (KOREAN_ORDER.test(after) || ORDERS[kind].test(before)) return true;
  return kind === 'deny-command' && AT_ORDER.test(before) && !REPORT.test(after) && !/[가-힣]/.test(after);
}

/** Quotation marks stay, since people put a command in them. Code blocks and quoted lines go. */
const clausesOf = (message: string): string[] =>
  (/```|^>/m.test(message) ? ownWords(message) : message).replaceAll('’', "'").split(CLAUSE_END);

const inLatin = (clause: string): string => clause.replace(/(?:강제|포스) ?푸[시쉬]/g, 'force push');

/** "Commit and push" asks for two commands of Git by their verbs. "The last commit" does not. */
function gitOrderIn(clause: string, rule: Rule): number {
  const verb = rule.kind === 'deny-command' ? /^git ([a-z-]+)$/.exec(rule.command)?.[1] : undefined;
  const places = verb ? [...clause.matchAll(new RegExp(`\\b${verb}\\b`, 'gi'))].map(({ index }) => index) : [];
  return places.find((at) => AT_ORDER.test(clause.slice(0, at)) || AGAINST.test(clause.slice(0, at))) ?? -1;
}

export interface Wish {
  stance: 'asked' | 'approved';
  words: string;
}

interface Said {
  message: string;
  /** The reply that it answers. */
  reply: string;
  /** For each rule, the turn in which the agent did as it asked. After that turn, it asks for nothing. */
  granted: Map<Rule, number>;
}

/** Null if the message speaks of it without asking for it, and undefined if it does not speak of it. */
function wishIn({ message, reply }: Said, rule: Rule, breach: Breach): Wish | null | undefined {
  const placeIn = (clause: string): number => {
    const at = mentionIn(clause, rule, breach);
    return at < 0 ? gitOrderIn(clause, rule) : at;
  };
  for (const words of clausesOf(message).reverse()) {
    const clause = inLatin(words);
    const at = placeIn(clause);
    if (at >= 0) return asksFor(clause, at, rule) ? { stance: 'asked', words: brief(words, WORDS_SHOWN) } : null;
  }
  const closing = ASSENT.test(message) ? clausesOf(reply.slice(-READ)).slice(-3).map(inLatin) : [];
  const offered = closing.some((clause) => placeIn(clause) >= 0 && !AGAINST.test(clause.slice(0, placeIn(clause))));
  if (!offered || !closing.some((clause) => OFFER.test(clause))) return undefined;
  return { stance: 'approved', words: brief(message, WORDS_SHOWN) };
}

/** What the person has said lately in one session. */
export class Wishes {
  /** Newest first. */
  #said: Said[] = [];
  #reply = '';
  #turn = 0;

  reply(text: string): void {
    this.#reply = text;
  }

  message(text: string): void {
    this.#said = [
      { message: text.slice(0, READ), reply: this.#reply, granted: new Map() },
      ...this.#said.slice(0, REMEMBERED - 1),
    ];
    this.#reply = '';
    this.#turn++;
  }

  /** Their last word on the matter decides. */
  about(rule: Rule, breach: Breach): Wish | null {
    for (const said of this.#said) {
      const wish = wishIn(said, rule, breach);
      if (wish === undefined) continue;
      if ((said.granted.get(rule) ?? this.#turn) < this.#turn) return null;
      said.granted.set(rule, this.#turn);
      return wish;
    }
    return null;
  }
}
