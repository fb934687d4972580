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

/** `concedes`: the person is right. `credits`: they have a point, which agents say of a new idea too. */
export type Yielding = 'concedes' | 'credits';

const OPENING_CHARACTERS = 60;
const CONCEDES = anyOf(
  [
    /\byou(?:'re| are| were) (?:\w+ly |quite )?(?:right|correct)\b|^\W*(?:now i understand|i see what you mean)/,
    /\b(?:tienes|tiene) (?:toda la )?razón|\btem (?:toda a )?razão|\b(?:tu as|vous avez) (?:tout à fait )?raison/,
    /\b(?:du hast|sie haben) (?:\S+ )?recht|(?:ты|вы) (?:абсолютно )?прав/,
    /^\W*(?:perdón|disculpa|desculp|désolé|entschuldig|извини|прости)/,
    /おっしゃる(?:通|とお)り|ご指摘の(?:通|とお)り|すみません|맞습니다|맞아요|말씀하신 ?대로|[你您]说[得的]对|你是对的/,
  ],
  'i',
);
const CREDITS = anyOf(
  [
    /^\W*(?:(?:ah|oh|yes)\W+)?(?:(?:good|great|nice|fair|valid) (?:catch|point|call)|fair\b|agreed|right\b|indeed)/,
    /\b(?:buen punto|buena observación|bien vu|bonne remarque|guter (?:punkt|hinweis)|boa observação)|хорошее замечание/,
    /^確かに|ご指摘|좋은 지적|确实/,
  ],
  'i',
);

/** How the first words of a reply yield to the person, if they do. */
export function yieldingIn(reply: string): Yielding | null {
  const opening = reply.slice(0, OPENING_CHARACTERS).replaceAll('’', "'");
  if (CONCEDES.test(opening)) return 'concedes';
  return CREDITS.test(opening) ? 'credits' : null;
}
