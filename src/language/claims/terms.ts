import { BANS, FRAMING, LINKS, NEGATIONS, PHRASES, RELATIONS, SYNONYMS, stem, wordsOf } from './vocabulary.ts';

/** One word of a claim that matters. */
export interface Term {
  word: string;
  wanted: boolean;
  /** The word, such as `before`, that governs it. */
  relation: string;
  /** The preposition that joins it to the term before. */
  link?: string;
}

/** Why a rule holds is no part of the rule. */
const REASON =
  /(?:, since|,? (?:because|as it|so that|otherwise))\b.*|[,;] (?:it'?s|it is|they'?re|they are|that'?s|too) .*/i;
const CLAUSE_END = /[,;:!?]|\.(?=\s|$)|\s(?:but|[-–—])\s|(?<=말고|대신|대신에)\s/;
const TOKEN = /(?<![\p{L}\p{N}])--?[A-Za-z][\w-]*|[가-힣]+|[/.@]?(?:(?![가-힣])[\p{L}\p{N}_])+(?:[.'/]\w+)*[+#]*/gu;

const KOREAN_NEGATION = /지\s*(?:마|말|않)|말고|대신|금지|(?:^|\s)안\s|없이/;
const KOREAN_ENDING =
  /(?:(?:해|하)(?:줘|줘요|주세요|세요|라|요|고|지|기|자|면|도록|십시오|는|ㄹ)?|합니다|할|주세요|줘|에서는|에서|으로|에는|에게|[은는이가을를에로도와과의])$/;
const KOREAN_FRAMING = wordsOf(`
  앞으로 앞으 이제부터 지금부터 다음부터 항상 언제나 늘 꼭 반드시 무조건 절대 제발 좀 먼저 나서 주세요 줘 마 마세요 말고 말아 말 것 대신 금지
  써 써줘 써라 쓰세요 쓰지 쓰고 사용 작성 기억 모든 때 은 는 을 를 이 가 로 으로 에 만
`);
const KOREAN_RELATIONS: Record<string, string> = { 전: 'before', 후: 'after', 뒤: 'after' };

function wordOf(token: string): string {
  // The case of a flag matters, and a path or a version has no stem.
  if (token.startsWith('-')) return token;
  const lower = token.toLowerCase();
  if (/[가-힣]/.test(lower)) {
    const base = SYNONYMS.has(lower) ? lower : lower.replace(KOREAN_ENDING, '');
    return KOREAN_FRAMING.has(lower) || KOREAN_FRAMING.has(base) ? '' : (SYNONYMS.get(base) ?? base);
  }
  const base = stem(lower);
  return FRAMING.has(base) ? '' : (SYNONYMS.get(base) ?? base);
}

/** The terms of a clause so far, and what governs the next. */
interface Clause extends Required<Omit<Term, 'word'>> {
  terms: Term[];
}

/** `lower` is a token in lower case, and `word` its meaning, if it has any weight. */
function takeToken(clause: Clause, lower: string, word: string): void {
  const { terms, wanted, relation, link } = clause;
  const postposition = KOREAN_RELATIONS[word];
  if (lower === 'without' && terms.length) clause.relation = lower;
  else if (NEGATIONS.has(lower))
    clause.wanted = !terms.length && /^(?:disable|skip|avoid|stop)$/.test(lower) && !wanted;
  else if (RELATIONS.has(lower)) clause.relation = lower;
  else if (postposition) for (const term of terms) term.relation = postposition;
  else if (lower === 'to' && relation === 'from') clause.relation = lower;
  else if (word) terms.push({ word, wanted, relation, link });
}

function termsOfClause(text: string): Term[] {
  const banned = BANS.test(text) || KOREAN_NEGATION.test(text);
  const clause: Clause = { terms: [], wanted: !banned, relation: '', link: '' };
  for (const token of text.replace(BANS, '').match(TOKEN) ?? []) {
    const lower = token.toLowerCase();
    // `any` is a word of no weight, except as the type.
    const word = lower === 'any' && /`any`|\bany type/.test(text) ? 'any' : wordOf(token);
    takeToken(clause, lower, word);
    if (LINKS.has(lower)) clause.link = lower;
    else if (word) clause.link = '';
  }
  const { terms, wanted, relation } = clause;
  // "Before the code" still says before.
  if (relation && terms.at(-1)?.relation !== relation) terms.push({ word: '', wanted, relation });
  return terms;
}

/** What a claim wants and does not want, without the words around it. */
export function termsOf(claim: string): Term[] {
  const text = PHRASES.reduce(
    (spelt, [phrase, meaning]) => spelt.replace(phrase, meaning),
    claim.normalize('NFKC').replace(/[‘’]/g, "'").replace(REASON, ''),
  );
  const terms = text.split(CLAUSE_END).flatMap(termsOfClause);
  // To run the linter is to lint, but to run tests is not to write them.
  const namesTool = terms.some(({ word }) => /^(?:lint|format|build)$/.test(word));
  return namesTool ? terms.filter(({ word }) => word !== 'run') : terms;
}
