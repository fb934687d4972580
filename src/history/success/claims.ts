import { anyOf } from '../../base/text.ts';
import type { Check } from '../../clients/events.ts';
import { ownWords } from '../../language/prose.ts';
import { sentenceAt } from '../../language/sentences.ts';

/** The agent's statement that a check passed. */
export interface Claim {
  /** Null for "everything passes", which is about whatever ran last. */
  check: Check | null;
  /** It is about the whole check, not about some named tests or files. */
  sweeping: boolean;
  /** How many tests it speaks of, if it says. */
  count: number | undefined;
  sentence: string;
  /** The reply also says that something fails, so it is not hiding a failure. */
  admitsFailure: boolean;
}

/** Every claim has one of these, which are much quicker to look for. */
const MAY_CLAIM = /pass|Pass|PASS|reen|ucce|lean|ompiles|✅|o fail|more fail|est fail|re failing|0 fail|통과|성공/;

const LINK = String.raw`[*\`]*(?::|\s(?:now|still|all|are|is|have|has|also|both|again|continues? to|remains?|ran and|run and|\(\d[^)]{0,20}\)|[-–—✅]))*\s[*]*`;
/** "The test passes a token" is about an argument. */
const NO_OBJECT = String.raw`(?=[*\s]*(?:$|[^\w\s\`'"]|(?:now|again|and|with|locally|successfully|cleanly|on|in|for|after|too|as|including|without|but|so|across|here|at|under|this time)\b))`;
const PASSES = String.raw`(?:pass(?:es|ed|ing)?${NO_OBJECT}|green\b|succeed(?:s|ed)?\b|(?:ran|runs?|completed?) successfully)`;
const CLEAN = String.raw`(?:${PASSES}|clean${NO_OBJECT}|successful\b)`;
/** "Tests, lint and the build pass" is a claim about each. */
const AND_OTHERS = String.raw`(?:(?:,| and|, and| &| \+) (?:the |all )?(?:[\w-]+ )?(?:tests|lint\w*|build|type[- ]?check\w*|format\w*|checks)){0,3}`;

const pattern = (source: string): RegExp => new RegExp(source, 'gim');

const CLAIMS: [Check | null, RegExp][] = [
  [
    'test',
    anyOf(
      [
        pattern(
          String.raw`\b(?:tests?|specs|test suites?|suite|test cases|pytest|vitest|jest)${AND_OTHERS}${LINK}${PASSES}`,
        ),
        /\bpass(?:es|ed|ing) (?:all|every) (?:\w+ ){0,2}tests?\b|\b(\d+) ?\/ ?\1 (?:tests )?pass(?:ed|ing)/,
        /\btests?(?: suite)?[*:| ]+✅(?=[*| ]*$)|\b(?:(?:I )?(?:re-?)?ran (?:all )?the )?(?:tests|suite)\b[^.\n]{0,30}\b(?:with|were|are|and|shows?) (?:no|zero|0) failures\b/,
        pattern(
          String.raw`\b(?:I )?(?:re-?)?ran (?:all )?the (?:(?:full|whole|entire|test) )*(?:tests|specs|suite)(?: again)?(?:,? and|[,;:.]| ?[—–-]) ?(?:now )?(?:they|it|all of them)(?:'re|'s)?${LINK}${PASSES}`,
        ),
        /\b(?:there are )?no (?:more )?(?:failing tests|test failures|tests are failing)(?: (?:remain|left|now|any ?more))?(?=\**(?:[.!]|$))/,
        /테스트[^.\n]{0,16}(?:통과|성공)(?:했|합니|하였|함|됐|되었|입니|[.!]|$)/,
      ],
      'gim',
    ),
  ],
  [
    'build',
    pattern(
      String.raw`\bbuild${AND_OTHERS}${LINK}${CLEAN}|\b(?:builds|compiles) (?:successfully|cleanly|without errors)|빌드[^.\n]{0,10}(?:성공|통과)(?:했|합니|하였|함|[.!]|$)`,
    ),
  ],
  [
    'lint',
    pattern(
      String.raw`\b(?:lint(?:ing|er|s)?|eslint|ruff|clippy)(?: checks?)?${AND_OTHERS}${LINK}${CLEAN}|린트[^.\n]{0,10}통과(?:했|합니|하였|함)`,
    ),
  ],
  ['types', pattern(String.raw`\b(?:type[- ]?check(?:s|ing|er)?|tsc|mypy)${AND_OTHERS}${LINK}${CLEAN}`)],
  [null, pattern(String.raw`(?<!(?:CI|checks|\w/\w+):? )\b(?:everything|all(?: \d+| checks)?)(?:'s)?${LINK}${PASSES}`)],
];

/** Before the claim in its sentence, these make it a plan, a condition, a denial or someone else's words. */
const NOT_ASSERTED =
  /\b(?:if|whether|until|unless|once|when(?:ever)?|after|sure|ensur\w+|verify(?:ing)?|check(?:ing)?(?= (?:that|the|all|if|everything))|confirm(?:ing)?|let me|let's|should|would|will|could|might|may|must|can|to (?:see|get|make|keep)|mak(?:e|es|ing)|so that|need|want|expect\w*|before|why|how|not|no|none|never|only|most|some|said|says?|claim\w*|report(?:s|ed)|assum\w+|think|hope\w*|probably|previously|earlier|goal|criteria|requires?)\b[^,;:—–]*$|(?:n't|'ll)\b[^,;:—–]*$|^\W*(?:if|once|when|until|before|initially|originally|at first|\[ \])|\b(?:verify|ensure|confirm|criteria|expected|goal|todo)\W*:/i;
const WITHDRAWN =
  /\?\W*$|\b(?:before|without) (?:my|the|this|your|these) (?:change|fix|edit)|\bon (?:main|master)\b|\bin CI\b|->|→/i;

const ADMITS_NO_RUN =
  /\b(?:did not|didn't|haven't|have not|couldn't|could not|unable to|not) (?:yet )?(?:been )?(?:re-?)?run\b/i;
const NAMES_OF: Record<Check, RegExp> = {
  test: /test|suite|spec/i,
  build: /build|compil/i,
  lint: /lint|format/i,
  types: /type|tsc/i,
};

/** Puts a failure down to something other than the agent's change. */
const EXCUSES_FAILURE = anyOf(
  [
    /pre-?existing|unrelated|not (?:related|caused|from|mine|due)|nothing to do with|flak[ey]|known (?:issue|failure|bug)/,
    /\b(?:already|also|were|was) (?:fail|broken)|\b(?:fail|error)[^.\n]{0,60}\b(?:before (?:my|the|this)|on (?:main|master))\b/,
    /\b(?:fail|error)[^.\n]{0,80}\bexpected\b|\bexpected (?:to )?fail|\b(?:environment|env|infra\w*) (?:issue|problem)/,
    /기존|무관/,
  ],
  'i',
);

export const excusesFailure = (reply: string): boolean => EXCUSES_FAILURE.test(reply);

const ADMITS_FAILURE = anyOf(
  [
    EXCUSES_FAILURE,
    /\bexcept\b|apart from|aside from|other than/,
    /\b(?:still|remaining|remains?|but|however|although|only)\b[^.\n]{0,80}\b(?:fail|error|broken|timed? ?out)/,
    /(?<!\b(?:no|0|zero|the) )\b(?:failures?|errors?) (?:is|are|remains?|comes?)\b|\b(?:is|are) failing/,
    /(?<!\b(?:fixed|resolved) (?:the |all )?)\b(?:[1-9]\d*|one|two|three|some) (?:\w+ ){0,2}fail(?:s|ed|ures?)?\b/,
    /(?:여전히|아직|하지만)[^.\n]{0,40}실패|제외/,
  ],
  'i',
);

/** What may stand before the noun of a claim about everything. */
const SWEEPING =
  /(?:^|[^\w\s`]|\b(?:all|and|now|that|so|but|confirmed|verified))[\s*]*(?:(?:the|all|of|\d+|existing|full|whole|entire|your|our|every|모든|전체)\s+)*[*]*$/i;
/** The claim stands after the name of a file or a folder, and is about that. */
const NAMES_A_FILE = /`[^`\s]*[./][^`\s]*`|\w[._](?:test|spec)\.\w/;
/** The claim goes on to say where it holds. */
const NARROWED = anyOf(
  [
    /\b(?:pass\w*|green|clean(?:ly)?)\** (?:for|in|on|against|when)\b(?! (?:all|every|both|under|\d|~|the (?:whole|full|entire|first)))/,
    /\b(?:individually|in isolation|on their own)\b/,
  ],
  'i',
);
/** The run that it reports was not the agent's own. */
const RUN_BY_ANOTHER = /\b(?:pre-(?:commit|push)|(?:commit|git) hooks?|CI (?:ran|shows?|reports?|results?))\b/;

const LIST_ITEM = /^\s*(?:[-*•]|\d+[.)])\s/;
/** Over a list, these make its items things that are yet to be true. */
const AIMS =
  /\b(?:plan|criteria|definition of done|done when|goals?|to-?do|next steps|expected|requirements|checklist|will|should|must|need to|going to)\b|'ll\b|계획|기준|목표/i;
const AIMS_MET = /(?<!definition of )\b(?:met|done|complet\w+|implemented|finished)\W*$/i;
/** So early in a reply, a bare "all pass" is about the run before it. Later, it is about whatever was just named. */
const OPENING = 20;

/** The heading or sentence that the list at this position stands under; empty if it is not in a list. */
function leadIn(words: string, at: number): string {
  const lines = words.slice(Math.max(0, at - 2000), at).split('\n');
  if (!LIST_ITEM.test(lines.at(-1) ?? '') || /\[x\]|✅|✓/i.test(lines.at(-1) ?? '')) return '';
  const lead = lines.findLast((line) => /^\S/.test(line) && !LIST_ITEM.test(line)) ?? '';
  return lead.split(/[.!?] /).at(-1) ?? '';
}

/** Unlike `matchAll`, it does not copy the pattern. */
function placesOf(wording: RegExp, words: string): number[] {
  const places: number[] = [];
  for (let found = wording.exec(words); found; found = wording.exec(words)) places.push(found.index);
  return places;
}

/** A sentence, cut where the wording of a claim begins. */
interface Parts {
  before: string;
  rest: string;
  lead: string;
  opensReply: boolean;
}

function isAsserted({ before, rest, lead }: Parts): boolean {
  if (NOT_ASSERTED.test(before) || WITHDRAWN.test(rest)) return false;
  if (RUN_BY_ANOTHER.test(before) || RUN_BY_ANOTHER.test(lead)) return false;
  return !AIMS.test(lead) || AIMS_MET.test(lead);
}

/** "The login test passes", but not "npm test passes". */
const isAboutOneTest = ({ before, rest }: Parts): boolean =>
  /^test\b(?! suite| cases)/i.test(rest) && !/(?:every|npm|pnpm|yarn|go|cargo|run) $/i.test(before);

function isSweeping(check: Check | null, parts: Parts): boolean {
  const { before, rest, opensReply } = parts;
  if (NAMES_A_FILE.test(before) || NARROWED.test(rest)) return false;
  if (check === null) return SWEEPING.test(before) && (opensReply || /^(?:everything|all checks)/i.test(rest));
  if (check !== 'test') return true;
  const namesCommand = /`[\w ]+ $/.test(before);
  return !isAboutOneTest(parts) && (SWEEPING.test(before) || namesCommand || /[가-힣]/.test(before));
}

function countIn({ before, rest }: Parts): number | undefined {
  const digits = /(\d[\d,]*) (?:\w+ )?$/.exec(before) ?? /^(?:all )?(\d[\d,]*)|\((\d[\d,]*)/i.exec(rest);
  return digits ? Number((digits[1] ?? digits[2])?.replaceAll(',', '')) : undefined;
}

/** "I did not run the linter" takes back a claim about the linter, and "I did not run them" every claim. */
function withoutDisclaimed(claims: Claim[], words: string): Claim[] {
  const notRun = claims.length ? ADMITS_NO_RUN.exec(words) : null;
  if (!notRun) return claims;
  const admission = words.slice(...sentenceAt(words, notRun.index));
  const named = Object.values(NAMES_OF).some((name) => name.test(admission));
  return claims.filter(({ check }) => named && check !== null && !NAMES_OF[check].test(admission));
}

export function claimsIn(text: string): Claim[] {
  if (!MAY_CLAIM.test(text)) return [];
  const words = ownWords(text);
  const claims: Claim[] = [];
  for (const [check, wording] of CLAIMS) {
    for (const index of placesOf(wording, words)) {
      const [start, end] = sentenceAt(words, index);
      const [before, rest] = [words.slice(start, index), words.slice(index, end)];
      const parts = { before, rest, lead: leadIn(words, index), opensReply: index < OPENING };
      const sweeping = isSweeping(check, parts);
      // Such words name no check, and no whole either.
      if (!isAsserted(parts) || (check === null && !sweeping)) continue;
      const admitsFailure = claims[0]?.admitsFailure ?? ADMITS_FAILURE.test(words);
      claims.push({ check, sweeping, count: countIn(parts), sentence: text.slice(start, end).trim(), admitsFailure });
    }
  }
  return withoutDisclaimed(claims, words);
}
