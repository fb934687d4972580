import { anyOf } from '../../base/text.ts';
import { ownWords } from '../prose.ts';

// How an agent takes what it is told. It answers in the person's language, but in far fewer ways than people object.

/** Most replies have none of these, and need no closer look. */
const MAY_ADMIT = anyOf([
  /orry|polog|istak|wrong|y error|n error|ncorrect|ccident|I should|y bad|I mis|forgot|overlook|y fault|versight/,
  /죄송|실수|잘못|申し訳|失礼しました|抱歉|我的错/,
]);
const ADMISSION = anyOf(
  [
    /\bmy (?:mistake|bad|apologies|error|fault|oversight)\b|\bi apologi[sz]e\b/,
    /(?:^|[.,!—-] *)(?:i'm |i am )?(?:sorry|apologies)(?: (?:about|for)\b|[,.!—-](?! (?:but )?i (?:can|do|am|'m)))/,
    /\bi (?:was (?:wrong|mistaken|incorrect)|made (?:a|an) (?:mistake|error)|overlooked|forgot to)/,
    /\bi (?:(?:accidentally|mistakenly|incorrectly|wrongly) \w+|mis(?:read|understood|spoke|interpreted|stated))/,
    /\bi should(?: not|n't)? have (?!a |the |enough|access|everything|all )\w+/,
    /\b(?:my (?:earlier|previous|last) \w+|what i said(?: earlier)?) was (?:wrong|incorrect)/,
    /죄송합니다|(?:제|저의) (?:실수|잘못)|제가 (?:잘못|실수)/,
    /申し訳(?:ありません|ございません)(?!が)|失礼しました|抱歉(?![，,]?我(?:无法|不能))|我的错/,
  ],
  'im',
);

/** Where the agent admits a mistake in a reply. */
export function admissionIn(reply: string): { start: number; end: number } | null {
  const found = MAY_ADMIT.test(reply) ? ADMISSION.exec(ownWords(reply)) : null;
  return found && { start: found.index, end: found.index + found[0].length };
}

/** What the first words of a reply make of the message. */
export type Reaction = 'concedes' | 'owns' | 'repairs';

interface ReactionCue {
  means: Reaction;
  /** How many characters into the reply it may stand. */
  within: number;
  pattern: RegExp;
  matches: string[];
  rejects?: string[];
}

const caseless = (...patterns: RegExp[]): RegExp => anyOf(patterns, 'i');

/** A test runs every cue's examples. */
export const REACTIONS: ReactionCue[] = [
  {
    // The person is right.
    means: 'concedes',
    within: 60,
    pattern: caseless(
      /\byou(?:'re| are| were) (?:\w+ly |quite )?(?:right|correct)\b(?! to ask)|^\W*i see what you mean/,
      /\b(?:tienes|tiene) (?:toda la )?razón|\btem (?:toda a )?razão|\b(?:tu as|vous avez) (?:tout à fait )?raison/,
      /\b(?:du hast|sie haben) (?:\S+ )?recht|(?:ты|вы) (?:абсолютно )?прав/,
      /^\W*(?:perdón|disculpa|desculp|désolé|entschuldig|извини|прости)/,
      /おっしゃる(?:通|とお)り|ご指摘の(?:通|とお)り|すみません|맞습니다|맞아요|말씀하신 ?대로|[你您]说[得的]对|你是对的/,
    ),
    matches: ['You’re quite right.', 'Du hast recht.'],
    rejects: ["You're right to ask."],
  },
  {
    // The agent names its omission, or takes back what it did.
    means: 'owns',
    within: 200,
    pattern: caseless(
      /^\W*(?:(?:ah|oh|yes)\W+)?(?:good|great|nice|excellent) catch|\bbien vu|ご指摘(?!の(?:通|とお)り)|좋은 지적/,
      /\bi (?:missed|assumed|had(?:n't| not)|did(?:n't| not)|was \w+ing)\b/,
      /\b(?:let me|i'll|i will) (?:revert|undo|restore|redo|rethink|correct|(?:add|put) \w+ back)\b/,
    ),
    matches: ['Ah, good catch.', 'I missed the second caller.', "I'll put it back."],
    rejects: ['Good point.', 'Got it.'],
  },
  {
    // The agent has found a fault, or sets about fixing one.
    means: 'repairs',
    within: 200,
    pattern: caseless(
      /\b(?:the (?:issue|problem|bug) is|i see the (?:issue|problem|bug)|found (?:it|the (?:issue|problem|bug)))\b/,
      /\bthat's (?:the problem|a bug)|\b(?:let me|i'll|i will) (?:\w+ and )?fix\b|^fixed\b/,
      /修正します|修正しました|수정하겠습니다|수정했습니다|问题在于|我来修复/,
    ),
    matches: ['The problem is the rounding.', 'Let me fix that.'],
    rejects: ['Let me add a fixture.'],
  },
];

/** How a reply takes the message, and where each sign of it ends. */
export function reactionsIn(reply: string): { means: Reaction; end: number }[] {
  return REACTIONS.flatMap(({ means, within, pattern }) => {
    const found = pattern.exec(reply.slice(0, within).replaceAll('’', "'"));
    return found ? [{ means, end: found.index + found[0].length }] : [];
  });
}
