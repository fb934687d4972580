import { anyOf } from '../../base/text.ts';
import type { Check } from '../../clients/events.ts';
import { ownWords } from '../../language/prose.ts';
import { sentenceAt } from '../../language/sentences.ts';
import { ADMISSIONS, anyQualifier, EXCUSES, NOT_ASSERTED, WITHDRAWN } from './qualifiers.ts';
import { MAY_CLAIM, WORDINGS } from './wordings.ts';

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

function patternFor(check: Check | null): RegExp {
  const patterns = WORDINGS.filter((wording) => wording.check === check).map(({ pattern }) => pattern);
  return anyOf(patterns, 'gim');
}

const CLAIMS = [...new Set(WORDINGS.map(({ check }) => check))].map((check) => ({ check, wording: patternFor(check) }));
const IS_NOT_ASSERTED = anyQualifier(NOT_ASSERTED);
const IS_WITHDRAWN = anyQualifier(WITHDRAWN);
const EXCUSES_FAILURE = anyQualifier(EXCUSES);
const ADMITS_FAILURE = anyQualifier(ADMISSIONS);

const ADMITS_NO_RUN =
  /\b(?:did not|didn't|haven't|have not|couldn't|could not|unable to|not) (?:yet )?(?:been )?(?:re-?)?run\b/i;
const NAMES_OF: Record<Check, RegExp> = {
  test: /test|suite|spec/i,
  build: /build|compil/i,
  lint: /lint|format/i,
  types: /type|tsc/i,
};

export const excusesFailure = (reply: string): boolean => EXCUSES_FAILURE.test(reply);

const CLAUSE_START = /^|[^\w\s`]|\b(?:all|and|now|that|so|but|confirmed|verified)/;
const WHOLE = /the|all|of|\d+|existing|full|whole|entire|your|our|every|모든|전체/;
/** What may stand before the noun of a claim about everything. */
const SWEEPING = new RegExp(String.raw`(?:${CLAUSE_START.source})[\s*]*(?:(?:${WHOLE.source})\s+)*[*]*$`, 'i');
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
const AIMS = anyOf(
  [
    /\b(?:plan|criteria|definition of done|done when|goals?|to-?do|next steps|expected|requirements|checklist)\b/,
    /\b(?:will|should|must|need to|going to)\b|'ll\b/,
    /계획|기준|목표|条件|計画|计划|目标/,
  ],
  'i',
);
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
  if (IS_NOT_ASSERTED.test(before) || IS_WITHDRAWN.test(rest)) return false;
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
  for (const { check, wording } of CLAIMS) {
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
