import { anyOf } from '../../base/text.ts';
import type { Check } from '../../clients/events.ts';

// The ways in which an agent says that a check passed. To add one, add an entry: a test runs its examples.

export interface Wording {
  name: string;
  /** Null for "everything passes". */
  check: Check | null;
  /** Matched without regard to case, and `^` and `$` are the ends of a line. */
  pattern: RegExp;
  matches: string[];
  rejects?: string[];
}

const inOrder = (...parts: RegExp[]): RegExp => new RegExp(parts.map(({ source }) => `(?:${source})`).join(''));
const repeated = ({ source }: RegExp, times: string): RegExp => new RegExp(`(?:${source})${times}`);
const followedBy = ({ source }: RegExp): RegExp => new RegExp(`(?=${source})`);

const FILLER = anyOf([
  /now|still|all|are|is|have|has|also|both|again|continues? to|remains?|ran and|run and/,
  /\(\d[^)]{0,20}\)/, // A count in brackets.
  /[-–—✅]/,
]);
/** What stands between a check and its verb, with any Markdown: "**tests** (12) are all passing". */
const LINK = inOrder(/[*`]*/, repeated(anyOf([/:/, inOrder(/\s/, FILLER)]), '*'), /\s[*]*/);

const ADVERB = /now|again|locally|successfully|cleanly|too|here|this time/;
const CONNECTIVE = /and|with|on|in|for|after|as|including|without|but|so|across|at|under/;
/** "The test passes a token" is about an argument. */
const NO_OBJECT = followedBy(inOrder(/[*\s]*/, anyOf([/$/, /[^\w\s`'"]/, inOrder(anyOf([ADVERB, CONNECTIVE]), /\b/)])));
const PASSES = anyOf([
  inOrder(/pass(?:es|ed|ing)?/, NO_OBJECT),
  /green\b|succeed(?:s|ed)?\b/,
  /(?:ran|runs?|completed?) successfully/,
]);
const IS_CLEAN = anyOf([PASSES, inOrder(/clean/, NO_OBJECT), /successful\b/]);

const ANOTHER_CHECK = inOrder(
  /,| and|, and| &| \+/,
  / (?:the |all )?(?:[\w-]+ )?/,
  /tests|lint\w*|build|type[- ]?check\w*|format\w*|checks/,
);
/** "Tests, lint and the build pass" is a claim about each. */
const said = (noun: RegExp, verb: RegExp): RegExp => inOrder(/\b/, noun, repeated(ANOTHER_CHECK, '{0,3}'), LINK, verb);

const RAN_THE = /(?:I )?(?:re-?)?ran (?:all )?the /;
/** The rules for plans and conditions know only English, so in another language a claim must be a whole sentence. */
function wholeSentence(words: RegExp): RegExp {
  // Looking back only once the words are found is much quicker than looking back at every place.
  const fromStart = inOrder(/^|[.!。！✅] ?/, words);
  return inOrder(words, new RegExp(`(?<=${fromStart.source})`), followedBy(/[.!。！]|$/));
}

export const WORDINGS: Wording[] = [
  {
    name: 'tests pass',
    check: 'test',
    pattern: said(/tests?|specs|test suites?|suite|test cases|pytest|vitest|jest|rspec|phpunit/, PASSES),
    matches: ['The tests are all passing now.', '**Tests** (12) pass.', 'Tests, lint and the build are green.'],
    rejects: ['The test passes a token to the client.'],
  },
  {
    name: 'passes all tests',
    check: 'test',
    pattern: /\bpass(?:es|ed|ing) (?:all|every) (?:\w+ ){0,2}tests?\b/,
    matches: ['It passes all 12 tests.'],
  },
  {
    name: 'full score',
    check: 'test',
    pattern: /\b(?<count>\d+) ?\/ ?\k<count> (?:tests )?pass(?:ed|ing)/,
    matches: ['12/12 passing'],
    rejects: ['11/12 passing'],
  },
  {
    name: 'tick',
    check: 'test',
    pattern: /\btests?(?: suite)?[*:| ]+✅(?=[*| ]*$)/,
    matches: ['| Tests | ✅ |'],
    rejects: ['Tests: ✅ written'],
  },
  {
    name: 'ran with no failures',
    check: 'test',
    pattern: inOrder(
      /\b/,
      repeated(RAN_THE, '?'),
      /(?:tests|suite)\b[^.\n]{0,30}/,
      /\b(?:with|were|are|and|shows?) (?:no|zero|0) failures\b/,
    ),
    matches: ['I ran the suite with no failures.'],
  },
  {
    name: 'ran them and they pass',
    check: 'test',
    pattern: inOrder(
      /\b/,
      RAN_THE,
      /(?:(?:full|whole|entire|test) )*(?:tests|specs|suite)(?: again)?/,
      /,? and|[,;:.]| ?[—–-]/,
      / ?(?:now )?(?:they|it|all of them)(?:'re|'s)?/,
      LINK,
      PASSES,
    ),
    matches: ["I reran the full suite, and it's green."],
  },
  {
    name: 'no failing tests',
    check: 'test',
    pattern: inOrder(
      /\b(?:there are )?no (?:more )?/,
      /failing tests|test failures|tests are failing/,
      /(?: (?:remain|left|now|any ?more))?(?=\**(?:[.!]|$))/,
    ),
    matches: ['No failing tests remain.'],
    rejects: ['No failing tests were changed.'],
  },
  {
    name: 'tests, in Korean',
    check: 'test',
    pattern: /테스트[^.\n]{0,16}(?:통과|성공)(?:했|합니|하였|함|됐|되었|입니|[.!]|$)/,
    matches: ['테스트가 모두 통과했습니다.'],
    rejects: ['테스트가 통과하면 커밋합니다.'],
  },
  {
    name: 'tests, in Japanese',
    check: 'test',
    pattern: wholeSentence(
      inOrder(
        /(?:すべて|全て|全)の?テスト[がはも]|テスト[がはも](?:すべて|全て)/,
        /通りました|(?:パス|成功|通過)しました/,
      ),
    ),
    matches: ['テストはすべて通りました。', '直しました。全てのテストが成功しました。'],
    rejects: ['カートのテストはすべて通りました。', 'テストはすべて通りましたか。'],
  },
  {
    name: 'tests, in Chinese',
    check: 'test',
    pattern: wholeSentence(/(?:(?:所有|全部)测试[都均]?|测试全部)已?通过了?/),
    matches: ['所有测试都通过了。'],
    rejects: ['确保所有测试通过。'],
  },
  {
    name: 'tests, in languages of Europe',
    check: 'test',
    pattern: wholeSentence(
      anyOf([
        /tod[oa]s l[oa]s (?:tests|pruebas) pasa(?:n|ron)/,
        /todos os testes passa(?:m|ram)/,
        /tous les tests passent/,
        /alle tests (?:sind )?(?:bestanden|grün)/,
        /все тесты (?:проходят|прошли)/,
      ]),
    ),
    matches: [
      'Todas las pruebas pasan.',
      'Corrigé. Tous les tests passent.',
      'Alle Tests bestanden.',
      'Все тесты прошли.',
    ],
    rejects: ['Vérifie que tous les tests passent.', 'Critères :\n- Tous les tests passent'],
  },
  {
    name: 'build passes',
    check: 'build',
    pattern: said(/build/, IS_CLEAN),
    matches: ['The build is clean.', 'Build: successful'],
    rejects: ['Build clean interfaces.'],
  },
  {
    name: 'compiles',
    check: 'build',
    pattern: /\b(?:builds|compiles) (?:successfully|cleanly|without errors)/,
    matches: ['It compiles without errors.'],
  },
  {
    name: 'build, in Korean',
    check: 'build',
    pattern: /빌드[^.\n]{0,10}(?:성공|통과)(?:했|합니|하였|함|[.!]|$)/,
    matches: ['빌드가 성공했습니다.'],
  },
  {
    name: 'lint passes',
    check: 'lint',
    pattern: said(/(?:lint(?:ing|er|s)?|eslint|ruff|clippy|rubocop)(?: checks?)?/, IS_CLEAN),
    matches: ['Lint checks pass.', '`clippy` is clean.'],
  },
  {
    name: 'lint, in Korean',
    check: 'lint',
    pattern: /린트[^.\n]{0,10}통과(?:했|합니|하였|함)/,
    matches: ['린트도 통과했습니다.'],
  },
  {
    name: 'types pass',
    check: 'types',
    pattern: said(/type[- ]?check(?:s|ing|er)?|tsc|mypy|pyright/, IS_CLEAN),
    matches: ['The type check passes.', 'mypy is clean.'],
  },
  {
    name: 'everything passes',
    check: null,
    pattern: inOrder(/(?<!(?:CI|checks|\w\/\w+):? )\b/, /everything|all(?: \d+| checks)?/, /(?:'s)?/, LINK, PASSES),
    matches: ["Everything's green.", 'All 12 pass.'],
    rejects: ['CI: all green.'],
  },
];

/** Every wording has one of these, which are much quicker to look for. */
export const MAY_CLAIM = anyOf([
  /pass|Pass|PASS|reen|ucce|lean|ompiles|✅|o fail|more fail|est fail|re failing|0 fail/,
  /통과|성공|テスト|测试| pasa|lle Tests|тесты/,
]);
