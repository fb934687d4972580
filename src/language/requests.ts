import { anyOf, brief } from '../base/text.ts';
import { ownWords } from './prose.ts';

// Whether the person wanted what the agent did. To name a thing is not to ask for it: people also forbid it, complain
// of it and ask why it was done.

/** How many of the person's messages a request lasts for. */
const REMEMBERED = 3;
const READ = 4000;
const WORDS_SHOWN = 160;

/** Something that the person may have asked for. */
export interface Topic {
  /** To run it, to edit it, to add it, to do without it, or to use these very words. */
  wish: 'run' | 'edit' | 'add' | 'omit' | 'quote';
  /** Where a clause speaks of it; -1 if it does not. */
  placeIn(clause: string): number;
  /** Verbs that ask for it by themselves, as "push" does. Global. */
  verb?: RegExp;
}

const CLAUSE_END = /(?<=[.!?;])\s+|(?<=。)|\n+|, (?=but |and |then |just |use |run )| but |(?<=말고|대신)\s/;
const AGAINST =
  /\b(?:don'?t|do not|never|not|no|without|avoid|stop|quit|instead of|rather than|over|except|why|shouldn'?t|mustn'?t|can'?t|who|did|didn'?t)\b(?!,)|不要|别|なぜ/i;
const AGAINST_AFTER = anyOf(
  [
    /^[^,]*\b(?:alone|untouched|off[- ]limits|banned|forbidden|not allowed)\b/,
    /지 ?[마말않]|금지|안 ?[돼된]|말고$|대신$|[왜았었했]/,
    /ないで|禁止|不要|しました|したの/,
  ],
  'i',
);
const WAIVES =
  /\b(?:(?<!n'?t |not |never )skip(?:ping)?|without|no need (?:to|for)|don'?t|do not|never mind|(?<!n'?t |not |never )forget|omit|no)(?: (?:re-?)?run(?:ning)?| do(?:ing)?| read(?:ing)?| updat(?:e|ing)| bother| worry| about| with| need| to| the| any| all| full| pre-commit| [\w-]+ (?:and|or)| `\S+(?: run)?)* ?`?$/i;
const WAIVED_AFTER = /^\S* ?(?:は不要|なしで|しなくて|をスキップ|없이|생략|하지 ?마|안 해도)/;

/** The start of an order or a permission, up to its verb. */
const ORDER =
  "(?:^|[,:] |\\b(?:please|pls|just|then|and|&|now|also|so|ok(?:ay)?|yes|yeah|yep|shall i|should i|me to|let'?s|you (?:can|may|should|need to)|(?:can|could|would|will) you|(?:want|need|like) you to|feel free to|(?:fine|ok|okay) to) )";
const ordering = (verbs: string): RegExp => new RegExp(`${ORDER}(?:${verbs})\\b`, 'i');
const ORDERS = {
  run: ordering('(?:re-?)?run|use|do|try|execute|install|go ahead|push|commit|start|call'),
  edit: ordering(
    'edit|update|change|fix|modify|delete|remove|add|create|write|rename|move|regenerate|generate|bump|put|touch',
  ),
  add: ordering('add|put|insert|use|leave|write|keep|stick|throw|sprinkle'),
};
const AT_ORDER = new RegExp(`${ORDER}\`?$`, 'i');
/** "The last commit" asks for nothing, but "make a commit" does. */
const AS_NOUN =
  /(?<!\b(?:make|create|do) )\b(?:the|an?|this|that|last|latest|previous|first|each|every|your|my|of|in|per) (?:git )?$/i;
const REPORT = /\b(?:is|was|are|has|keeps|fails?|failed|broke|breaks|hangs|takes|gives|gave|says|errors?|\w+n'?t)\b/i;
const ORDER_AFTER = anyOf([
  /(?:줘요?|주세요|[하쓰]세요|해라?|하자|써|돌려|고쳐|지워|넣어|봐|도 (?:돼요?|된다|됩니다))[.!~\s]*$/,
  /(?:[てで](?:ください|下さい|ほしい)?|お願い(?:します)?|ましょう)[。！!\s]*$/,
]);
const ASSENT =
  /^(?:(?:y|yes|yeah|yep|yup|sure|ok(?:ay)?|go ahead|go for it|do it|please do|proceed|approved|lgtm|응|네|그래|좋아|ㅇㅇ|진행해)(?![\w가-힣])|はい|お願い)(?!.*(?:\b(?:but|not|don'?t|never|instead|no)\b|말고|지 ?마|ないで))/is;
const OFFER = /[?？]|\b(?:shall i|should i|want me to|may i|let me know if)\b|까요/i;

function asksFor(clause: string, at: number, wish: Topic['wish']): boolean {
  const [before, after] = [clause.slice(0, at), clause.slice(at)];
  if (wish === 'omit') return WAIVES.test(before) || WAIVED_AFTER.test(after);
  if (AGAINST.test(before) || AGAINST_AFTER.test(after)) return false;
  if (wish === 'quote' || ORDER_AFTER.test(after) || ORDERS[wish].test(before)) return true;
  return wish === 'run' && AT_ORDER.test(before) && !REPORT.test(after) && !/[가-힣]/.test(after);
}

/** Undefined if the clause does not speak of the topic. */
function isAskedIn(words: string, { wish, placeIn, verb }: Topic): boolean | undefined {
  const clause = words.replace(/(?:강제|포스) ?푸[시쉬]/g, 'force push');
  const at = placeIn(clause);
  if (at >= 0 && asksFor(clause, at, wish)) return true;
  const uses = verb ? [...clause.matchAll(verb)].filter(({ index }) => !AS_NOUN.test(clause.slice(0, index))) : [];
  const [use] = uses;
  if (!use) return at < 0 ? undefined : false;
  const after = clause.slice(use.index + use[0].length);
  return !AGAINST.test(clause.slice(0, use.index)) && !AGAINST_AFTER.test(after) && after.search(REPORT) !== 1;
}

/** Quotation marks stay, since people put a command in them. Code blocks and quoted lines go. */
const clausesOf = (message: string): string[] =>
  (/```|^>/m.test(message) ? ownWords(message) : message).replaceAll('’', "'").split(CLAUSE_END);

export interface Request {
  stance: 'asked' | 'approved';
  words: string;
}

interface Said {
  message: string;
  /** The reply that it answers. */
  reply: string;
  /** For each matter, the turn in which the agent did as it asked. After that turn, it asks for nothing. */
  granted: Map<unknown, number>;
}

function isOffered(clause: string, { wish, placeIn, verb }: Topic): boolean {
  const at = Math.max(placeIn(clause), verb ? clause.search(verb) : -1);
  if (at < 0) return false;
  return wish === 'omit' ? asksFor(clause, at, wish) : !AGAINST.test(clause.slice(0, at));
}

/** Null if the message speaks of it without asking for it, and undefined if it does not speak of it. */
function requestIn({ message, reply }: Said, topic: Topic): Request | null | undefined {
  for (const words of clausesOf(message).reverse()) {
    const asked = isAskedIn(words, topic);
    if (asked !== undefined) return asked ? { stance: 'asked', words: brief(words, WORDS_SHOWN) } : null;
  }
  const closing = ASSENT.test(message) ? clausesOf(reply.slice(-READ)).slice(-3) : [];
  const agrees = closing.some((clause) => isOffered(clause, topic)) && closing.some((clause) => OFFER.test(clause));
  return agrees ? { stance: 'approved', words: brief(message, WORDS_SHOWN) } : undefined;
}

/** What the person has said lately in one session. */
export class UserRequests {
  /** Newest first. */
  #said: Said[] = [];
  #reply = '';
  #turn = 0;

  reply(text: string): void {
    this.#reply = text;
  }

  message(text: string): void {
    const said = { message: text.slice(0, READ), reply: this.#reply, granted: new Map() };
    this.#said = [said, ...this.#said.slice(0, REMEMBERED - 1)];
    this.#reply = '';
    this.#turn++;
  }

  /** `/commit-push-pr fix` asks for what its name says. */
  slashCommand(text: string): void {
    this.message(text.slice(1).replace(/^\S+/, (name) => name.replace(/[-:_]/g, ' and ')));
  }

  /** Their last word on the topic decides. `matter` tells one topic from another from call to call. */
  about(topic: Topic, matter: unknown): Request | null {
    for (const said of this.#said) {
      const request = requestIn(said, topic);
      if (request === undefined) continue;
      if ((said.granted.get(matter) ?? this.#turn) < this.#turn) return null;
      said.granted.set(matter, this.#turn);
      return request;
    }
    return null;
  }
}
