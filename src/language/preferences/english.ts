import { picksAlternative } from '../claims/compare.ts';
import { cue } from '../cues.ts';
import {
  aboutWork,
  all,
  any,
  describesProduct,
  generic,
  instructs,
  none,
  normative,
  ofConduct,
  reportsTrouble,
  speculates,
} from './english-traits.ts';
import { AN_ORDER, ARTEFACT, CLAUSE, EVERYWHERE, HENCEFORTH, HERE, LABEL, REMEMBER, VERB } from './english-words.ts';
import type { PreferenceCue } from './meanings.ts';

// How people say in English that something should hold from now on. Every cue has its false positives in the tests.

const PROHIBITION = `^(?:don'?t|do not|avoid|stop|quit|no more)
  \\s(?!(?:worry|bother|think|know|care|mind|see|get|have|want|need|like|understand|remember|forget|do|the|and)\\b)\\w`;
/** Verbs that need no object. */
const GIT_USE = '(?:force-?push|hard-reset|cherry-pick|amend|rebase|squash)';
const SAID_BEFORE = /\bi(?:'ve| have)?(?: already)? told you\b|\bhow many times\b|\bfor the last time\b/i;
const OF_ITS_KIND = `(?:tests|commits|commit messages|prs|pr descriptions|comments|docs|replies|responses|answers
  |migrations
  |scripts|components|production code|new code|main|master)(?:[,.!]|$)`;

const henceforth = all(
  `${CLAUSE}${HENCEFORTH}[,:]? \\S|\\w,? ${HENCEFORTH}(?:[,:]| [-–—] |[.!?]*$)`,
  none(
    speculates,
    describesProduct,
    `\\b(?:keep|are|is|am|not|we'?re|i'?m|be) (?:going|moving) forward|forward with\\b|\\bwill\\b|\\b(?:plan|options?
      |steps?) (?:going|moving|for|is)`,
    `${HENCEFORTH},? the \\w+ (?!is|has|needs|goes|lives)\\w+s\\b`,
    `\\b(?:it|this|that)(?: \\w+){0,3} for (?:future|the future|next)|\\bfor future reference[.!?]*$`,
  ),
  any(instructs, normative, aboutWork, `^(?:from|form) |${HENCEFORTH}(?::| [-–—] )`),
);

const remember = any(
  all(
    `${CLAUSE}(?:(?:please|pls|always|i want you to) ${REMEMBER}(?: this)?[:,]?|remember(?: this)?(?::| [-–—])
      |never forget
      |make a note that) (?!(?<![:,] )(?:when|how|what|where|the time|me|my)\\b)\\S+ \\S`,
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
      `\\b(?:every|each|whenever|future|(?:before|after|when) \\w+ing)\\b|${HERE}|remember(?: also)?,? (?:we|you have
        |i (?:like|prefer|use))\\b`,
    ),
  ),
  `\\w[,;] (?:so |and )?(?:please )?(?:remember (?:that|this)|keep (?:that|this) in mind)(?: for next time
    | please)?[.!]*$`,
);

const calledARule = any(
  `^(?:${LABEL}(?: for you| here)?(?::| [-–—]) \\w|as a (?:general |standing )?(?:rule|policy|habit|principle)\\b
    |(?:let'?s )?make it a (?:habit|rule) (?:to|that)|get in(?:to)? the habit of)`,
  all(`${CLAUSE}under no circumstances\\b`, ofConduct),
  all(
    `\\b(?:(?:my|our|team'?s?|company) (?:\\w+ )?(?:rule|convention|preference|policy)(?: here| for [\\w ]{1,30})?
      |the (?:convention(?: here)?|rule here)) is\\b`,
    any(aboutWork, normative),
    none(reportsTrouble, `\\bis (?:not|failing|wrong|missing)`),
  ),
);

const alwaysOrNever = all(
  any(
    `(?:^|: )(?:always|never(?:,? ever)?|(?:don'?t|do not) (?:you )?ever),? ${AN_ORDER}`,
    all(`\\buse [^,]+, never \\S`, generic),
    all(
      `${CLAUSE}(?:always|never|(?:don'?t|do not) ever) ${AN_ORDER}`,
      aboutWork,
      none(reportsTrouble, `\\bnow\\b|\\w,? (?:but|and) never\\b(?<!\\b(?:always|use) .*)`),
    ),
    `\\b(?:you (?:should|must|need to|have to|are to|may)|(?:want|need|like) you to|(?:can|could) you(?: please)?
      |make sure (?:to|you|that you)|be sure to|(?:important|essential|critical) that you) (?:always|never) \\w
      |\\bi (?:never want you to|(?:don'?t|do not) (?:ever want you to|want you (?:to ever|ever to)))\\b|\\byou(?:'re| are) (?:not|never) allowed to\\b`,
    all(
      `${CLAUSE}(?:we|i) (?:should |must )?(?:always|never) ${AN_ORDER}`,
      aboutWork,
      generic,
      none(
        `\\b(?:always|never) (?:get|forget|see|have|end|call|reach|hit|seem|know|understand|remember|mix|mess|struggle
          |want to be)\\b`,
      ),
    ),
    all(
      `^(?!the |this |that )(?:[\\w-]+ ){0,2}${ARTEFACT}(?: \\w+){0,3} (?:(?:should|must) (?:always|never)|(?:always
        |never) (?:go|get|live|belong))\\b`,
      generic,
    ),
    all(`\\w, (?:always|ever)[.!]*$`, none(reportsTrouble), any(aboutWork, instructs)),
  ),
  ofConduct,
  none(`\\b(?:this|that) (?:function|method|endpoint|field|call|case|list|value|button|page)\\b`),
  any(aboutWork, none(`^(?:always|never) (?:show|display|hide|render|redirect) (?:the|an?) `)),
);

const everywhere = all(
  any(
    all(
      `${CLAUSE}(?:in (?:the )?future|next time)\\b|\\b(?:in (?:the )?future|next time)[.!]*$`,
      any(instructs, `(?:future|time),? ${VERB}\\b`),
      none(
        `\\bso (?:that )?(?:we|it|i)\\b|\\b(?:to|we|doesn'?t|won'?t) \\w+ .{0,40}in the future[.!]*$|\\b(?:it|this
          |that|the rest) next time|let'?s`,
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
      `^(?:use|write|add|put|prefer) .+ (?:everywhere|(?:for|in|on|to) (?:all|any|every) new \\w+)[.!]*$
        |^for (?:all|any|anything) [^,]{3,40},? (?:use|prefer)\\b|^i want (?:every|each|all) (?:new \\w+|commit|pr)`,
      generic,
    ),
    all(
      `\\b(?:before|after|with|for) (?:any|every|each) (?:single )?(?:commit|push|pr|pull request|merge|edit|change
        |release|deploy|task|bug ?fix|feature)\\b`,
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
      `\\b(?:whenever|(?:every|any|each) ?time) (?:you|we) (?!(?:are ready|can|get a chance|want|like|have (?:time
        |a))\\b)|\\bwhe[nr]e?ver possible`,
      instructs,
    ),
    all(
      `^(?:when|if|before|after) (?:you (?:\\w+|'re \\w+ing)|\\w+ing) (?:an? |any |new |[\\w-]+s\\b
        |code\\b)[^,]{0,60}, `,
      none(`\\byou (?:find|see|get|have|need|spot|notice|hit)\\b|\\b(?:this|these|those)\\b`),
      instructs,
      aboutWork,
    ),
    all(`^when (?:in doubt|(?:you'?re |you are )?(?:unsure|not sure)|i (?:say|ask))\\b`, any(instructs, '\\bi mean')),
    `\\b(?:you (?:don'?t|do not|never) (?:need|have)|no need) to (?:ask|check with me
      |confirm)(?: me)?(?: for permission)? (?:before|when|every|each)\\b`,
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
      `^i(?: (?:really )?(?:like|hate|dislike|can'?t stand|(?:don'?t|do not) (?:like|want))|'?m not a (?:big )?fan of)
        \\s(?!to |an? |you to )`,
      aboutWork,
      any(generic, '\\bit (?:when|if) you|^[^,]*s, \\w+ them\\b'),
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
        `^(?:find|list|show|search|count|check|there|i|is|how|what)\\b|\\bwe (?:don'?t|do not|only) have
          |\\bneeds? to\\b`,
      ),
    ),
    all(
      `${CLAUSE}(?:this|our) (?:repo|project|codebase|team) (?:only )?(?:uses|follows|requires|prefers)\\b`,
      `\\b(?:not|never|only|always|team|so (?:use|don'?t))\\b`,
    ),
    all(`^we (?:follow|(?:don'?t|do not) use \\S+ anymore, \\w)`, generic),
    all(
      `${CLAUSE}we (?:only )?(?:use|keep(?! \\w+ing)|prefer|follow|squash|write|put|name|pin|(?:don'?t|do not) (?:use
        |allow|commit|do|mock|write))\\b`,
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
    `^(?:new |public |unit |integration )?(?:commits|commit \\w+s|prs|pr \\w+s|pull requests|branch names|comments
      |docstrings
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
    `${PROHIBITION}\\S* (?:\\S+ \\S|(?!the|an?\\b|my|yet|now)\\w{3})`,
    `^(?:don'?t|do not) ${GIT_USE}[.!]*$`,
    `^use \\S.*(?:, not|instead of|rather than) \\S`,
    `^(?:remember|don'?t forget) to \\w+ \\S+ \\S`,
    all(instructs, `\\bbefore (?:you )?(?:commit|push|merg|open)`),
  ),
  generic,
  none(`\\b(?:anything|everything|any(?:more)?|else|other)\\b`),
);

/** The person has had to say it before. */
const repeated = all(
  ({ original }) => SAID_BEFORE.test(original),
  any(instructs, `^(?:no|not) \\w+s\\b`),
  generic,
  none(`\\bthe\\b`),
);

/** A whole sentence with no word to spare, about a use of Git or a piece of code. */
const terse = any(
  `^(?:never|(?:don'?t|do not) ever) ${GIT_USE}[.!]*$`,
  `^no (?:\\w+\\.\\w+|\\w+\\(\\)|@[\\w-]+)(?<!\\.(?:\\w\\w?|json|lock|toml|ya?ml|env|html|css|txt|[jt]sx))(?: calls| statements)?
    \\s(?:in|under) [\\w.-]+/\\S*$`,
  all(`^(?:no,? )?use \\w+ not \\w+[.!]*$`, ({ text }) => picksAlternative(text.replace(/^no,? /, ''))),
);

const NOT = "don't|dont|do not|avoid|stop |quit |no more";
const INSTEAD = ', not |instead of|rather than';

export const ENGLISH: PreferenceCue[] = [
  cue(
    'explicit',
    henceforth,
    `m now|m here|m today|m this point|ing forward|hencef|future ref|for the future|r next time
    |starting now|starting today|future sess|future work|future ch|future task|future conv|future pr|future comm`,
  ),
  cue('explicit', remember, 'remember|in mind|t forget|r forget|make a note|mental note|memoris|memoriz'),
  cue(
    'explicit',
    calledARule,
    'rule|standing|convention|preference|policy|principle|habit|no circumstances|note:',
    ': | - | – | — | is |as a|it a|habit of|under no',
  ),
  cue('implied', alwaysOrNever, 'always|never| ever |ever.|allowed to'),
  cue(
    'implied',
    everywhere,
    `future|next time|in general|generally|usually|i always|y default|default to|o exception|t exception
    |the board|all times|wide|unless |every | each |^each |^all |^any |in all |for all |in any |r any
    |e any |h any |ywhere
    |you write|you produce|you generate|you touch`,
  ),
  cue(
    'implied',
    whenever,
    `whenever|wherever|^when |time you|time we|^if you|^before |^after |without ask|without check
    |without tell|without my|to ask|to confirm|to check with`,
  ),
  cue('implied', taste, 'prefer|i like|ly like|t like| hate|dislike|rather you|t want|t stand|favor|favour|fan of'),
  cue(
    'implied',
    convention,
    `is repo|ur repo|y repo|is project|ur project|y project|codebase|code base| team|monorepo|ur org
    |company|around here|we use|we keep|we don|we do not|we only|we prefer|we follow|we squash|we write|we put|we name
    |we pin`,
  ),
  cue(
    'implied',
    prohibitsAKind,
    `${NOT}|^no `,
    ` tests|commits|messages| prs|descriptions|comments| docs|replies|responses
    |answers|migrations|scripts|components| code| main| master`,
  ),
  cue('implied', ofAKind, `^stop |^quit |s should|s must|^keep |^stick |${INSTEAD}`),
  cue('implied', terse, '^never |t ever |^no |^no,|^use '),
  cue('implied', repeated, 'told you|many times|last time'),
  cue(
    'tentative',
    perhapsForNow,
    `${NOT}|${INSTEAD}|remember to|before commit|before push|before merg|before open|before you`,
  ),
];
