import { picksAlternative } from '../../records/claims/compare.ts';
import type { Cue } from './cues.ts';
import {
  AN_ORDER,
  ARTEFACT,
  CLAUSE,
  CONDUCT,
  EVERYWHERE,
  HENCEFORTH,
  HERE,
  LABEL,
  MEMORY_FILE,
  pattern,
  REMEMBER,
  VERB,
  WORK,
} from './english-words.ts';

// How people say in English that something should hold from now on. Every cue has its false positives in the tests.

type Test = Cue['test'];

/** Compiled on first use, because most are never reached. */
function has(source: string): Test {
  let compiled: RegExp | undefined;
  return ({ text }) => {
    compiled ??= pattern(source);
    return compiled.test(text);
  };
}

const testOf = (test: Test | string): Test => (typeof test === 'string' ? has(test) : test);

function all(...given: (Test | string)[]): Test {
  const tests = given.map(testOf);
  return (sentence) => tests.every((test) => test(sentence));
}

function none(...given: (Test | string)[]): Test {
  const tests = given.map(testOf);
  return (sentence) => !tests.some((test) => test(sentence));
}

const any = (...given: (Test | string)[]): Test => none(none(...given));

const aboutWork = has(`\\b${WORK}\\b`);
/** It points at something in the conversation, so it would mean nothing in a note. */
const pointing =
  has(`\\b(?:this(?! repo| project| codebase)|that|these|those|it|them|there|here|above|option|former|latter
  |approach|version|now|\\w+ one)\\b`);
const describesProduct =
  has(`\\b(?:users?|customers?|visitors?|admins?|buttons?|modals?|pages?|screens?|forms?|orders?|invoices?
  |the (?:app|api|server|endpoint|cli|ui|job|service|bot))\\b(?! facing).{0,30}\\b(?:should|must|will|can|shall|gets?|sees?|needs?)\\b
  |\\b(?:it|this|that|they) (?:should|must|will)\\b|\\b(?:to|for|from|let|show|redirect|notify) (?:the |a )?(?:user|customer)s?\\b(?!.facing)`);
const reportsTrouble = has(
  `\\b(?:crash\\w*|fails|broke\\w*|hangs|times out|throws|doesn'?t work|(?:isn'?t|not) working|i get|i see)\\b`,
);
const speculates = has(`\\b(?:might|maybe|perhaps|probably|could(?! you)|i think|i guess|i wonder|not sure|would be
  |we(?:'ll| will| may| can| plan)|i(?:'ll| will))\\b`);
const instructs = has(`${CLAUSE}(?:(?:can|could|would) you |you (?:should|must|can|need to)\\s
  |i(?: want| need|'d like) you to |let'?s )?${VERB}\\b`);
const normative = has(`\\b(?:should|must|always|never|only|have to|has to|needs? to
  |we (?:\\w+ly )?(?:use|keep|put|prefer|write|follow|squash|rebase|name|run|store|pin|avoid|don'?t|do not)
  |(?:go|goes|live|lives|belongs?) (?:in|under|next|beside|through|alongside))\\b`);
const conditional = has(`^(?:if|when|once|on|in case)\\b(?! (?:you|in doubt|unsure|possible|\\w+ing)\\b)`);
const generic = none(pointing, describesProduct);
/** In a request for a feature, "always" and "never" are about the feature. */
const ofConduct = all(
  none(describesProduct),
  any(
    none(({ inTask }) => inTask(), conditional),
    `\\b${CONDUCT}\\b`,
  ),
);

const PROHIBITION = `^(?:don'?t|do not|avoid|stop|quit|no more)
  \\s(?!(?:worry|bother|think|know|care|mind|see|get|have|want|need|like|understand|remember|forget|do|the|and)\\b)\\w`;
const OF_ITS_KIND = `(?:tests|commits|commit messages|prs|pr descriptions|comments|docs|replies|responses|answers|migrations
  |scripts|components|production code|new code|main|master)(?:[,.!]|$)`;

const henceforth = all(
  `${CLAUSE}${HENCEFORTH}[,:]? \\S|\\w,? ${HENCEFORTH}(?:,|[.!?]*$)`,
  none(
    speculates,
    describesProduct,
    `\\b(?:keep|are|is|am|not|we'?re|i'?m|be) (?:going|moving) forward|forward with\\b|\\bwill\\b|\\b(?:plan|options?|steps?) (?:going|moving|for|is)`,
    `\\b(?:it|this|that)(?: \\w+){0,3} for (?:future|the future|next)|\\bfor future reference[.!?]*$`,
  ),
  any(instructs, normative, aboutWork, `^(?:from|form) `),
);

const remember = any(
  all(
    `${CLAUSE}(?:(?:please|pls|always|i want you to) ${REMEMBER}(?: this)?[:,]?|remember(?: this)?(?::| [-–—])|never forget
      |make a note that) (?!(?:when|how|what|where|the time|me)\\b)\\S+ \\S`,
    none(`\\b(?:yesterday|last (?:week|time)|earlier)\\b`),
  ),
  // A long "remember that" is an argument in the discussion at hand.
  all(
    `${CLAUSE}remember(?: also)? that \\S+ .{3,120}$`,
    none(`\\bthat (?!we |i |you )(?:\\w+ ){1,2}(?:we|you|i|from)\\b|\\b(?:yesterday|last|earlier|just)\\b`),
  ),
  all(
    `${CLAUSE}${REMEMBER}(?: also)?,? (?!(?:when|how|what|where|me)\\b)\\S+ .{1,120}$`,
    any(
      normative,
      `\\b(?:every|each|whenever|future|(?:before|after|when) \\w+ing)\\b|${HERE}|remember(?: also)?,? (?:we|you have|i (?:like|prefer|use))\\b`,
    ),
  ),
  `\\w[,;] (?:so |and )?(?:please )?(?:remember (?:that|this)|keep (?:that|this) in mind)(?: for next time| please)?[.!]*$`,
);

const calledARule = any(
  `^(?:${LABEL}(?: for you| here)?(?::| [-–—]) \\w|as a (?:general |standing )?(?:rule|policy|habit)\\b|make it a (?:habit|rule))`,
  all(`${CLAUSE}under no circumstances\\b`, ofConduct),
  all(
    `\\b(?:my|our|the team'?s?) (?:\\w+ )?(?:rule|convention|preference|policy)(?: here| for [\\w ]{1,30})? is\\b`,
    aboutWork,
    none(reportsTrouble, `\\bis (?:not|failing|wrong|missing)`),
  ),
  `^(?:update|add|put|note|write|edit|save)\\b.{0,25}\\b${MEMORY_FILE} \\w`,
);

const alwaysOrNever = all(
  any(
    `(?:^|: )(?:always|never(?:,? ever)?|(?:don'?t|do not) (?:you )?ever),? ${AN_ORDER}`,
    all(
      `${CLAUSE}(?:always|never|(?:don'?t|do not) ever) ${AN_ORDER}`,
      aboutWork,
      none(reportsTrouble, `\\bnow\\b|\\w,? (?:but|and) never\\b(?<!\\b(?:always|use) .*)`),
    ),
    `\\b(?:you (?:should|must|need to|have to|are to|may)|(?:want|need|like) you to|(?:can|could) you(?: please)?
      |make sure (?:to|you|that you)|be sure to) (?:always|never) \\w|\\bi never want you to\\b|\\byou(?:'re| are) (?:not|never) allowed to\\b`,
    all(
      `${CLAUSE}(?:we|i) (?:should |must )?(?:always|never) ${AN_ORDER}`,
      aboutWork,
      generic,
      none(
        `\\b(?:always|never) (?:get|forget|see|have|end|call|reach|hit|seem|know|understand|remember|mix|mess|struggle|want to be)\\b`,
      ),
    ),
    all(
      `^(?!the |this |that )(?:[\\w-]+ ){0,2}${ARTEFACT}(?: \\w+){0,3} (?:(?:should|must) (?:always|never)|(?:always|never) (?:go|get|live|belong))\\b`,
      generic,
    ),
    all(`\\w, (?:always|ever)[.!]*$`, none(reportsTrouble), any(aboutWork, instructs)),
  ),
  ofConduct,
);

const everywhere = all(
  any(
    all(
      `${CLAUSE}(?:in (?:the )?future|next time)\\b|\\b(?:in (?:the )?future|next time)[.!]*$`,
      any(instructs, `(?:future|time),? ${VERB}\\b`),
      none(
        `\\bso (?:that )?(?:we|it|i)\\b|\\b(?:to|we|doesn'?t|won'?t) \\w+ .{0,40}in the future[.!]*$|\\b(?:it|this|that|the rest) next time|let'?s`,
      ),
    ),
    all(
      `^(?:in general|generally|by default),? (?:${VERB}|i (?:like|prefer|want))\\b|${CLAUSE}default to\\b`,
      aboutWork,
      ofConduct,
    ),
    `\\bi (?:generally|usually|always) (?:prefer|like|want|don'?t (?:want|like))\\b|^my default\\b.{0,40} is\\b`,
    all(
      `\\b${EVERYWHERE}`,
      any(instructs, normative, aboutWork, `you (?:write|produce|generate|touch)`),
      ofConduct,
      none(`\\b(?:rename|replace|search|find|grep|remove|fix|threw|raised)\\b|^no exceptions? (?:in|were|was|are)`),
      any(instructs, none('every (?:single )?time')),
    ),
    all(
      `^(?:every|each|all|any) (?:new |public |future )?(?:[\\w-]+ ){0,2}(?:${ARTEFACT}|endpoint|route) (?:you \\w+ )?
      (?:should|must|needs?|gets?|ha(?:s|ve) to|requires?|go(?:es)? (?:in|through|to|under))\\b`,
      none(`\\b(?:this|these|those|the (?:pr|list|branch)|pass|green|now)\\b`),
      ofConduct,
    ),
    all(
      `\\b(?:before|after|with|for) (?:any|every|each) (?:single )?(?:commit|push|pr|pull request|merge|edit|change|release|deploy|task|bug ?fix|feature)\\b`,
      instructs,
      ofConduct,
      none(`\\b(?:let'?s|list|summari[sz]e|(?:in|since) (?:this|the) )`),
    ),
  ),
  none(speculates, describesProduct, reportsTrouble),
);

const whenever = all(
  any(
    all(
      `\\b(?:whenever|(?:every|any|each) ?time) (?:you|we) (?!(?:are ready|can|get a chance|want|like|have (?:time|a))\\b)|\\bwhe[nr]e?ver possible`,
      instructs,
    ),
    all(
      `^(?:when|if|before|after) (?:you (?:\\w+|'re \\w+ing)|\\w+ing) (?:an? |any |new |[\\w-]+s\\b|code\\b)[^,]{0,60}, `,
      none(`\\byou (?:find|see|get|have|need|spot|notice|hit)\\b|\\b(?:this|these|those)\\b`),
      instructs,
      aboutWork,
    ),
    all(`^when (?:in doubt|(?:you'?re |you are )?(?:unsure|not sure)|i (?:say|ask))\\b`, any(instructs, '\\bi mean')),
    `\\b(?:you (?:don'?t|do not|never) (?:need|have)|no need) to (?:ask|check with me|confirm)(?: me)?(?: for permission)? (?:before|when|every|each)\\b`,
    all(
      `\\bwithout (?:asking|checking with me|telling me|my (?:approval|permission|ok|say))`,
      `^(?:you (?:can|may)|feel free|don'?t|do not)\\b`,
      generic,
    ),
  ),
  none(reportsTrouble, describesProduct),
);

const taste = all(
  any(
    all(
      `^(?:(?:i|we) (?:\\w+ly |much )?)?(?:prefer|favou?r) \\S+ \\S`,
      any(aboutWork, `\\b(?:over|rather than|instead of)\\b`),
      none(`\\b(?:here|this (?!repo|project|codebase)|that one|something like)`),
    ),
    all(
      `^i (?:really )?(?:like|hate|dislike|can'?t stand|(?:don'?t|do not) (?:like|want)) (?!to |an? |you to )`,
      aboutWork,
      any(generic, '\\bit (?:when|if) you'),
    ),
    all(
      `^i(?:'d| would) (?:rather you|prefer (?:it )?(?:if |that )?you)\\b`,
      none(`\\b(?:this|that|the|here|it|first)\\b(?<!prefer (?:it|that))`),
    ),
  ),
  none(
    describesProduct,
    `\\b(?:prefer|like|hate|dislike|want|stand) (?:this|that|it(?! when you| if you)|these|those|them|the|your|option
    |how|what|where|both|either|[a-d1-9]\\b|to (?:keep|see|know|wait|go with))`,
  ),
);

const convention = all(
  any(
    all(
      `${CLAUSE}${HERE},? \\w|\\w ${HERE}(?:,|[.!]*$)`,
      any(normative, `(?:${CLAUSE}|${HERE} )(?:use|prefer|avoid|stick|don'?t|do not)\\b`),
      none(
        `^(?:find|list|show|search|count|check|there|i|is|how|what)\\b|\\bwe (?:don'?t|do not|only) have|\\bneeds? to\\b`,
      ),
    ),
    all(
      `${CLAUSE}(?:this|our) (?:repo|project|codebase|team) (?:only )?(?:uses|follows|requires|prefers)\\b`,
      `\\b(?:not|never|only|always|so (?:use|don'?t))\\b`,
    ),
    all(
      `${CLAUSE}we (?:only )?(?:use|keep|prefer|follow|squash|write|put|name|pin|(?:don'?t|do not) (?:use|allow|commit|do|mock|write))\\b`,
      `\\bhere\\b|, (?:not|never) |\\bwe only\\b|\\bfor (?:all|every)|\\beverywhere\\b`,
      none(`\\b(?:it|this|that|anymore|the same)\\b`),
    ),
  ),
  none(speculates, reportsTrouble, describesProduct),
);

/** It is about a kind of thing, not about "the" one in hand. */
const prohibitsAKind = all(
  any(PROHIBITION, `^no \\w+s in `),
  `\\b(?:in|into|to|for|on|from) (?:your |(?!the |all |my |other |any |existing )[\\w-]+ )?${OF_ITS_KIND}`,
  generic,
  ofConduct,
);

const ofAKind = all(
  any(
    all(`^(?:stop|quit) (?:(?!working|running|trying)\\w+ing (?!the |my |and )\\w|apolog|asking)`, aboutWork),
    `^(?:new |public |unit |integration )?(?:commits|commit \\w+s|prs|pr \\w+s|pull requests|branch names|comments|docstrings
      |functions|variable names|file names|migrations|answers|replies|responses) (?:should|must)\\b`,
    `^keep (?:your )?(?:commits|commit \\w+s|prs|functions|comments|answers|replies|responses|explanations|diffs|lines)
      \\s(?:short|small|brief|concise|under|below|focused|atomic|terse|minimal)`,
    all(`^(?:use|stick (?:to|with))\\b`, ({ original }) => picksAlternative(original)),
  ),
  generic,
  ofConduct,
);

const perhapsForNow = all(
  any(
    `${PROHIBITION}\\S* \\S+ \\S`,
    `^use \\S.*(?:, not|instead of|rather than) \\S`,
    `^(?:remember|don'?t forget) to \\w+ \\S+ \\S`,
    all(instructs, `\\bbefore (?:you )?(?:commit|push|merg|open)`),
  ),
  generic,
  none(`\\b(?:anything|everything|any(?:more)?|else|other)\\b`),
);

const KINDS =
  ' tests|commits|messages| prs|descriptions|comments| docs|replies|responses|answers|migrations|scripts|components| code| main| master';
const NOT = "don't|dont|do not|avoid|stop |quit |no more";
const INSTEAD = ', not |instead of|rather than';

export const ENGLISH: Cue[] = [
  {
    strength: 'explicit',
    test: henceforth,
    hints: [
      'm now|m here|m today|m this point|ing forward|hencef|future ref|for the future|r next time|future sess|future work|future ch|future task|future conv|future pr|future comm',
    ],
  },
  {
    strength: 'explicit',
    test: remember,
    hints: ['remember|in mind|t forget|r forget|make a note|mental note|memoris|memoriz'],
  },
  {
    strength: 'explicit',
    test: calledARule,
    hints: [
      'rule|standing|convention|preference|policy|habit|no circumstances|note:|e.md|ts.md|ni.md|memory',
      ': | - | – | — | is |as a|it a|under no| that |say',
    ],
  },
  { strength: 'implied', test: alwaysOrNever, hints: ['always|never| ever |ever.|allowed to'] },
  {
    strength: 'implied',
    test: everywhere,
    hints: [
      'future|next time|in general|generally|usually|i always|y default|default to|o exception|t exception|the board|all times|wide|unless |every | each |^each |^all |^any |in all |for all |in any |r any |e any |h any |you write|you produce|you generate|you touch',
    ],
  },
  {
    strength: 'implied',
    test: whenever,
    hints: [
      'whenever|wherever|^when |time you|time we|^if you|^before |^after |without ask|without check|without tell|without my|to ask|to confirm|to check with',
    ],
  },
  {
    strength: 'implied',
    test: taste,
    hints: ['prefer|i like|ly like|t like| hate|dislike|rather you|t want|t stand|favor|favour'],
  },
  {
    strength: 'implied',
    test: convention,
    hints: [
      'is repo|ur repo|y repo|is project|ur project|y project|codebase|code base| team|monorepo|ur org|company|around here|we use|we keep|we don|we do not|we only|we prefer|we follow|we squash|we write|we put|we name|we pin',
    ],
  },
  { strength: 'implied', test: prohibitsAKind, hints: [`${NOT}|^no `, KINDS] },
  { strength: 'implied', test: ofAKind, hints: [`^stop |^quit |s should|s must|^keep |^stick |${INSTEAD}`] },
  {
    strength: 'tentative',
    test: perhapsForNow,
    hints: [`${NOT}|${INSTEAD}|remember to|before commit|before push|before merg|before open|before you`],
  },
];
