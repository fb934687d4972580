import { anyOf } from '../../base/text.ts';

// "Add this to CLAUDE.md": the person asks the agent to keep something in its instructions.

const FILE = String.raw`@?[\w./-]*(?:claude|agents|gemini)\.md`;
const PLACE = `(?:${FILE}|your (?:memory|instructions|rules)|memory(?=[.!:]|$| that))`;
const VERB = '(?:add|put|write|save|note|record|document|update|edit)';
const WHAT = '(?: (?:this|that|it|these|as|an?|the|learnings?|lessons?|rules?|notes?|instructions?|down))*';
/** It leads from the place to what is to be kept there. */
const SAYING =
  '(?:,? (?:and add an? (?:instruction|rule|note) )?(?:(?:so (?:that )?it says|to (?:say|instruct|mention))(?: that| to)?|saying|that|(?<=(?:instruction|rule|note) )to)\\b|:| [-–—])';

const REQUEST = anyOf(
  [
    new RegExp(String.raw`\b${VERB}${WHAT} (?:(?:to|in|into) )?${PLACE}(?: as well| too)?(?<saying>${SAYING})?`),
    /(?:これ[はを]、?)?(?:ルール|CLAUDE\.md|AGENTS\.md) ?に(?:(?<within>[^。\n]{4,60}こと)を|[^。\n]{0,10})(?:追加|追記|記載)して[^。\n]*/,
    /(?:이거 |이걸 )?(?:규칙|CLAUDE\.md|AGENTS\.md) ?에도? (?:추가|적어|기록)[^.\n]*/,
    /(?:把这\S{0,2})?(?:写|加|添加|记录)[到进入] ?(?:规则|CLAUDE\.md|AGENTS\.md)/,
  ],
  'i',
);
const NAMES_PLACE = /(?:claude|agents|gemini)\.md|memory|your (?:instructions|rules)|ルールに|규칙에|规则/i;
const UPKEEP = /^(?:update|edit)\b/i;
const DECLINED = /\b(?:don'?t|do not|never|no need to|why did you) $/i;

export interface Keeping {
  /** The message up to the request. */
  before: string;
  /** What is to be kept, where the request spells it out. */
  spelt?: string;
  /** It refers to something that was said or found. */
  points: boolean;
}

/** Null if the message has no request to keep something. */
export function aroundKeeping(message: string): Keeping | null {
  const found = NAMES_PLACE.test(message) ? REQUEST.exec(message) : null;
  if (!found) return null;
  const before = message.slice(0, found.index);
  if (DECLINED.test(before)) return null;
  const after = message.slice(found.index + found[0].length).trim();
  const spelt = found.groups?.within ?? (found.groups?.saying ? after : undefined);
  return { before, spelt, points: !UPKEEP.test(found[0]) };
}
