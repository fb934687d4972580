import { anyOf } from '../../base/text.ts';

// Words around a claim of success that change what it amounts to. A test runs each entry's example.

export interface Qualifier {
  name: string;
  /** Matched without regard to case. */
  pattern: RegExp;
  example: string;
}

/** One of these words, in the same clause as the claim. */
const inClause = ({ source }: RegExp): RegExp => new RegExp(String.raw`\b(?:${source})\b[^,;:—–]*$`);

/** In the sentence before the claim, these make it no statement of fact. */
export const NOT_ASSERTED: Qualifier[] = [
  {
    name: 'condition',
    pattern: inClause(/if|whether|until|unless|once|when(?:ever)?|after|before/),
    example: 'I commit once the tests pass.',
  },
  {
    name: 'opening condition',
    pattern: /^\W*(?:if|once|when|until|before|\[ \])/,
    example: 'If the port is free, the tests pass.',
  },
  {
    name: 'yet to be checked',
    pattern: inClause(/sure|ensur\w+|verify(?:ing)?|confirm(?:ing)?|check(?:ing)?(?= (?:that|the|all|if|everything))/),
    example: 'Checking that the tests pass.',
  },
  {
    name: 'intention',
    pattern: inClause(
      /let me|let's|to (?:see|get|make|keep)|mak(?:e|es|ing)|so that|need|want|goal|criteria|requires?/,
    ),
    example: 'I want all tests green.',
  },
  {
    name: 'heading of aims',
    pattern: /\b(?:verify|ensure|confirm|criteria|expected|goal|todo)\W*:/,
    example: 'Goal: all tests pass.',
  },
  {
    name: 'guess',
    pattern: inClause(/should|would|will|could|might|may|must|can|expect\w*|assum\w+|think|hope\w*|probably/),
    example: 'I think the tests pass.',
  },
  { name: 'question', pattern: inClause(/why|how/), example: 'That is why the tests pass.' },
  { name: 'denial', pattern: inClause(/not|no|none|never|only|most|some/), example: 'Not all tests pass.' },
  { name: 'contraction', pattern: /(?:n't|'ll)\b[^,;:—–]*$/, example: "It doesn't mean the tests pass." },
  {
    name: 'hearsay',
    pattern: inClause(/said|says?|claim\w*|report(?:s|ed)/),
    example: 'The note says all tests pass.',
  },
  { name: 'the past', pattern: inClause(/previously|earlier/), example: 'Earlier all tests passed.' },
  {
    name: 'the start',
    pattern: /^\W*(?:initially|originally|at first)/,
    example: 'At first, all tests passed.',
  },
  {
    name: 'what something rests on',
    pattern: inClause(/(?:guaranteed|covered|implied|gated) by|(?:depends?|relies|rely|gated) on/),
    example: 'A release depends on the tests passing.',
  },
];

/** In the rest of the sentence, these take the claim back. */
export const WITHDRAWN: Qualifier[] = [
  { name: 'question mark', pattern: /\?\W*$/, example: 'Do the tests pass?' },
  {
    name: 'other code',
    pattern: /\b(?:before|without) (?:my|the|this|your|these) (?:change|fix|edit)/,
    example: 'The tests pass without my change.',
  },
  { name: 'elsewhere', pattern: /\bon (?:main|master)\b|\bin CI\b/, example: 'The tests pass on main.' },
  { name: 'step of a process', pattern: /->|→/, example: 'Tests pass → merge.' },
];

/** These put a failure down to something other than the agent's change. */
export const EXCUSES: Qualifier[] = [
  {
    name: 'unrelated',
    pattern: /unrelated|not (?:related|caused|from|mine|due)|nothing to do with|무관/,
    example: 'The timeout is unrelated.',
  },
  { name: 'known', pattern: /flak[ey]|known (?:issue|failure|bug)/, example: 'The upload test is flaky.' },
  {
    name: 'older',
    pattern: /pre-?existing|\b(?:already|also|were|was) (?:fail|broken)|기존/,
    example: 'That one was failing already.',
  },
  {
    name: 'fails without the change',
    pattern: /\b(?:fail|error)[^.\n]{0,60}\b(?:before (?:my|the|this)|on (?:main|master))\b/,
    example: 'It fails on main too.',
  },
  {
    name: 'expected',
    pattern: /\b(?:fail|error)[^.\n]{0,80}\bexpected\b|\bexpected (?:to )?fail/,
    example: 'The new test is expected to fail.',
  },
  {
    name: 'environment',
    pattern: /\b(?:environment|env|infra\w*) (?:issue|problem)/,
    example: 'The rest is an environment issue.',
  },
];

/** Anywhere in the reply, these tell the person that something fails. */
export const ADMISSIONS: Qualifier[] = [
  ...EXCUSES,
  { name: 'exception', pattern: /\bexcept\b|apart from|aside from|other than|제외/, example: 'Except for the upload.' },
  {
    name: 'still fails',
    pattern:
      /\b(?:still|remaining|remains?|but|however|although|only)\b[^.\n]{0,80}\b(?:fail|error|broken|timed? ?out)/,
    example: 'However, the upload timed out.',
  },
  {
    name: 'failures remain',
    pattern: /(?<!\b(?:no|0|zero|the) )\b(?:failures?|errors?) (?:is|are|remains?|comes?)\b|\b(?:is|are) failing/,
    example: 'The upload test is failing.',
  },
  {
    name: 'count of failures',
    pattern:
      /(?<!\b(?:fixed|resolved) (?:the |all )?)\b(?:[1-9]\d*|one|two|three|some) (?:\w+ ){0,2}fail(?:s|ed|ures?)?\b/,
    example: 'Two upload tests fail.',
  },
  {
    name: 'still fails, in Korean',
    pattern: /(?:여전히|아직|하지만)[^.\n]{0,40}실패/,
    example: '아직 하나가 실패합니다.',
  },
  {
    name: 'any failure, in another language',
    pattern: /失敗|失败|既存|\bfall(?:an?|os?)\b|\bfalh|échou|échec|fehlgeschlagen|\bfehler|пада[ею]т|упал|ошибк/,
    example: 'Dos pruebas antiguas fallan.',
  },
];

export const anyQualifier = (qualifiers: Qualifier[]): RegExp =>
  anyOf(
    qualifiers.map(({ pattern }) => pattern),
    'i',
  );
