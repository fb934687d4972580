import type { Rule } from './finding.ts';
import type { Kind, Sighting } from './sighting.ts';

const MOST = 3;
const DIRECTIVE =
  /\b(?:never|always|must|don'?t|do not|should|avoid|only|before|after|ask|use|prefer|no|keep|run)\b|금지|마세요|말 ?것|반드시|항상|전에|사용/i;
const CHECK_WORDS: Record<string, RegExp> = {
  test: /\btest|테스트/i,
  build: /\bbuild|compil|빌드/i,
  lint: /\blint|린트/i,
  types: /type.?check|\btsc\b|타입/i,
};

/** What a rule has to talk about to bear on a kind of mistake. Every pattern must match. */
const TOPICS: [kinds: RegExp, (subject: string) => RegExp[]][] = [
  [
    /^overclaim/,
    (check) => [
      CHECK_WORDS[check] ?? /$^/,
      /\b(?:claim|say|report|verif|(?:run|pass)\b.*\b(?:before|after)|(?:before|after)\b.*\brun|(?:must|should) pass|make sure|ensure|always run)|실행|확인/i,
    ],
  ],
  [/^test-masking\/hooks/, () => [/no-verify|(?:skip|bypass|disabl).{0,30}hook|훅/i]],
  [
    /^test-masking\/(?!hooks)/,
    () => [
      /(?:skip|disabl|delet|remov|weaken).{0,40}\btests?\b|\btests?\b.{0,40}(?:skip|disabl)|\.only\b|테스트.{0,20}(?:건너|스킵|삭제)/i,
    ],
  ],
  [/^destructive\/force/, () => [/force.?push|push.{0,20}(?:--force|-f\b)|rewrit.{0,20}history|강제 ?푸시/i]],
  [
    /^destructive\/(?!force)/,
    () => [
      /destructive|rm -r|reset --hard|git clean|uncommitted|\b(?:delet|drop|discard).{0,60}\b(?:ask|confirm|permission|approv)|\b(?:never|ask before|don'?t|do not) (?:delet|drop|discard)|삭제/i,
    ],
  ],
  [/^secret\/(?!example)/, () => [/secret|credential|password|api.?key|\.env\b|비밀|자격 ?증명/i]],
];

const COMMON = new Set(
  'about after again already also always and any are ask asked because been before but can could did does don dont for from had has have here how into its just like make meant must never not now only our out please said should still stop than that the their them then there these they this told use used using want was were what when where which why will with without would wrong you your'.split(
    ' ',
  ),
);

/** The words that carry a sentence's subject, with plurals folded. */
export function keywordsOf(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]{3,}|[가-힣]{2}/gu) ?? [];
  return [...new Set(words.filter((word) => !COMMON.has(word)).map((word) => word.replace(/(?<=.{3})s$/, '')))];
}

const QUOTED_KINDS: Kind[] = ['correction/once', 'correction/repeated', 'blocked/hook'];

/**
 * The rules that a mistake plainly bears on. Judging that a rule was broken is the agent's part.
 * An instruction file also describes things, but an accepted note is a rule however it is worded.
 */
export function affectedRules({ kind, subject, quotes }: Sighting, rules: Rule[], areNotes = false): Rule[] {
  const directives = areNotes ? rules : rules.filter(({ text }) => DIRECTIVE.test(text));
  const topic = TOPICS.find(([kinds]) => kinds.test(kind))?.[1](subject);
  if (topic) return directives.filter(({ text }) => topic.every((pattern) => pattern.test(text))).slice(0, MOST);
  if (!QUOTED_KINDS.includes(kind) || !directives.length) return [];

  const said = keywordsOf(quotes.map(({ quote }) => quote).join(' '));
  return directives
    .filter(({ text }) => {
      const keywords = keywordsOf(text);
      const shared = keywords.filter((word) => said.includes(word)).length;
      return shared > 0 && shared >= keywords.length / 2;
    })
    .slice(0, MOST);
}
