import { anyOf } from '../../base/text.ts';
import { picksAlternative } from '../../records/claims/compare.ts';
import type { Cue, Sentence } from './cues.ts';

// How people say in English that something should hold from now on. Every cue has its false positives in the tests.

const pattern = (source: string): RegExp => new RegExp(source.replace(/\n\s*/g, ''), 'i');

/** Things that are made in the course of work, as opposed to the things in a product. */
const ARTEFACT = `(?:commits?|commit (?:messages?|subjects?|titles?)|prs?|pull requests?|branch(?:es)?|branch names|tests?|specs?
  |comments?|docstrings?|docs|documentation|changelog|readme|migrations?|dependenc(?:y|ies)|packages?|librar(?:y|ies)|imports?|exports?
  |functions?|methods?|class(?:es)?|variables?|(?:file ?)?names?|types?|modules?|components?|scripts?|code|constants?|enums?|interfaces?
  |bug ?fix(?:es)?|features?|changes?|refactors?|diffs?|answers?|repl(?:y|ies)|explanations?|summar(?:y|ies)|plans?|secrets?
  |strings|timestamps|env vars?|files|endpoints|queries|sql|css|styles|logs|logging|todos?|error messages|helpers|fixtures|mocks)`;
const WORK =
  pattern(`\\b(?:${ARTEFACT}|commit\\w+|push\\w*|merg\\w+|rebas\\w+|squash\\w*|amend\\w*|deploy\\w*|lint\\w*|format\\w*|testing
  |typecheck\\w*|install\\w*|ask\\w*|me|explain\\w*|apolog\\w+|respond|indent\\w*|tabs|quotes|semicolons|emojis?|naming|camelcase|snake_case
  |git|p?npm|yarn|pip|uv|sudo|main|master|prod(?:uction)?|ci|typescript|python|mock\\w*|hard.?cod\\w+|generated|subagents?|english)\\b`);

const VERB = `(?:use|run|write|keep|put|add|ask|show|tell|give|make|check|prefer|avoid|stick|follow|name|call|reply|answer|respond|commit|push
  |open|create|update|include|leave|start|treat|log|format|wrap|sort|squash|rebase|merge|branch|test|document|explain|read|verify|confirm
  |pin|install|prefix|mention|skip|wait|store|let|be|do|go|work|default|bump|tag|sign|end|list|link|cite|speak|talk|indent|stop|always|never|don'?t|do not|only)`;
/** What people say before they get to the point. */
export const FILLER =
  `(?:(?:no+|nope|ok(?:ay)?|yes|yeah|also|and|but|so|oh|hey|well|btw|fyi|ps|again|just|please|pls|plz|seriously|actually|thanks|great|good|important|note|one more thing|by the way
  |(?:like|as) i (?:said|told you)(?: before| earlier)?|i(?:'ve| have)?(?: already)? (?:told you|said)(?: this)?(?: before| already| earlier)?(?: to| that)?)\\b[,:!.]?\\s+(?:[-–—] )?)*`.replace(
    /\n\s*/g,
    '',
  );
const OPENING = `^${FILLER}`;
const CLAUSE = `(?:^|[,;:] | [-–—] | (?=and |but |so ))${FILLER}`;
/** A word after "always" or "never" that makes it a report or an idiom, not an order. */
const NOT_AN_ORDER = `(?!(?:mind|been|seen|heard|had|was|were|did|done|got|knew|thought|saw|said|the|a|an|on|in|at|for|to|with|when|if|true|false|null|again|ever|before|really|quite|once|good|nice|happy|gonna|going|too|this|that|it|i|\\w+ed(?<!eed|mbed)|\\w+[^su]s|\\w{3,}ing)\\b)[a-z]`;

const HENCEFORTH = `(?:(?:from|form|frm) (?:now|here|today|this point)(?: on(?:wards?| out)?| forward)|from now(?=,)|(?:going|moving) forwards?|henceforth
  |for future reference|for (?:the future|next time)|(?:for|in) (?:all |any )?future (?:sessions|work|changes|tasks|conversations|chats))`;
const AS_A_RULE = `(?:as a (?:general |standing )?(?:rule|policy|habit|principle)(?: of thumb)?|in (?:the )?future|next time|in general|generally|by default)`;
const LABEL = `(?:(?:a |the |one |my |our )?(?:new|general|standing|house|ground|hard|golden|team|project|style) (?:rules?|order|instructions?|preference|convention|policy)|rule(?: of thumb)?|convention|preference|reminder)`;
const REMEMBER = `(?:(?:always )?remember|(?:keep|bear) in mind|(?:don'?t|do not|never) forget|make a (?:mental )?note|memori[sz]e)`;
const EVERYWHERE = `(?:no exceptions|without exception|across the board|at all times|(?:project|repo|codebase|team).wide|unless (?:i|told|asked|explicitly)
  |(?:in|for) (?:every|all|any) (?:your |future |my |our )?(?:sessions?|projects?|repl(?:y|ies)|responses?|answers?|conversations?|repos)
  |(?:for|in) (?:all|any) future|(?:anything|everything|all (?:the )?code|any code) you (?:write|produce|generate|touch))`;
const HERE = `(?:(?:in|for|on|across|throughout) (?:this|our|my) (?:repo(?:sitory)?|project|code ?base|team|monorepo|org|company)|around here)`;

/** The words that only say that an instruction lasts. The note leaves them out. */
export const ENGLISH_FRAMES = [
  pattern(`${OPENING}(?:${HENCEFORTH}|${AS_A_RULE})[,:]? (?:[-–—] )?`),
  pattern(`,? ${HENCEFORTH}(?=[,.!?]|$)`),
  pattern(`${OPENING}${LABEL}(?: for you| here)?(?::| is(?: that| to|:)?| [-–—]) `),
  pattern(
    `${OPENING}(?:i (?:want|need) you to |can you |could you )?${REMEMBER}(?: this| also)?(?:[:,]| that| to| [-–—])? (?!for )`,
  ),
  pattern(
    `[,;]? (?:so |and )?(?:please )?(?:remember (?:that|this|it)|keep (?:that|this) in mind)(?: for next time| please)?(?=[.!]*$)`,
  ),
  pattern(`^.{0,40}\\b(?:claude|agents|gemini)\\.md(?: so(?: that)? it says(?: to| that)?| to say| that|:) `),
  pattern(`${OPENING}(?:(?:can|could|would|will) you (?:please )?|i(?: want| need|'d like| would like) you to )?`),
];

/** It is meant for now. */
export const ENGLISH_ONE_OFF =
  pattern(`\\b(?:for now|right now|(?:this|that) (?:once|time|one)|just once|for (?:the moment|today|the time being|the rest of)|today(?! on)|tonight|yet|temporar\\w+
  |(?:for|in|during|on) this(?: (?:task|run|session|change|pr|commit|ticket|fix|case|chat|conversation|demo|file|function|test|branch|step|spike|repro|bug|refactor)\\b|[,.]|$)|until (?:i|we|the|this|it))`);

/** It asks for something to be built, so what follows is likely to describe that. */
export const ENGLISH_TASK = pattern(
  `${OPENING}(?:(?:can|could) you |let'?s |(?:we|i) (?:need|want) )?(?:add|implement|build|create|write|make|design|change|refactor|an?) (?:an? |the |new )?\\w`,
);

/** It says that the sentence before was a rule. */
export const ENGLISH_AFTERTHOUGHT = anyOf(
  [
    pattern(
      `${OPENING}(?:remember|note|memori[sz]e|keep|bear) (?:that|this|it)(?: in mind)?(?: ${HENCEFORTH}| please)?[.!]*$`,
    ),
    pattern(
      `${OPENING}(?:(?:treat|consider|make) (?:that|this|it)|(?:that|this|it)(?:'?s| is)) (?:as )?(?:a|the|my|our) (?:\\w+[ -]){0,2}(?:rule|order|policy|convention|standard|default|habit|preference|bar)\\b`,
    ),
    pattern(`${OPENING}(?:that|this|same) (?:goes|applies|holds) (?:for|to|in|everywhere)(?: every| all| any|[.!]|$)`),
    pattern(
      `${OPENING}(?:that|this)(?:'?s| is) how (?:we|i) (?:work|do|like|want)\\b|^(?:always|every (?:single )?time|no exceptions|${HENCEFORTH})[.!]*$`,
    ),
  ],
  'i',
);

const has = (source: string): ((sentence: Sentence) => boolean) => {
  let compiled: RegExp | undefined;
  return ({ text }) => {
    compiled ??= pattern(source);
    return compiled.test(text);
  };
};

const aboutWork = ({ text }: Sentence): boolean => WORK.test(text);
/** It points at something in the conversation, so it would mean nothing in a note. */
const pointing = has(
  `\\b(?:this|that|these|those|it|them|there|here|above|option|former|latter|approach|version|now|\\w+ one)\\b`,
);
const describesProduct =
  has(`\\b(?:users?|customers?|visitors?|admins?|buttons?|modals?|pages?|screens?|forms?|the (?:app|api|server|endpoint|cli|ui|job|service|bot))\\b.{0,30}\\b(?:should|must|will|can|shall|gets?|sees?|needs?)\\b
  |\\b(?:it|this|that|they) (?:should|must|will)\\b`);
const reportsTrouble = has(
  `\\b(?:crash\\w*|fails|failing|broke\\w*|hangs|times out|flaky|throws|doesn'?t work|isn'?t working|not working|i get|i see)\\b`,
);
const speculates = has(
  `\\b(?:might|maybe|perhaps|probably|could|i think|i guess|i wonder|not sure|we(?:'ll| will| may| can| plan)|i(?:'ll| will)|would be)\\b`,
);
const instructs = has(
  `${CLAUSE}(?:(?:can|could|would) you |you (?:should|must|can|need to) |i(?: want| need|'d like) you to |let'?s )?${VERB}\\b`,
);
const normative = has(
  `\\b(?:should|must|always|never|only|have to|has to|needs? to|we (?:\\w+ly )?(?:use|keep|put|prefer|write|follow|squash|rebase|name|run|store|pin|avoid|don'?t|do not)|(?:go|goes|live|lives|belongs?) (?:in|under|next|beside|through|alongside))\\b`,
);
const conditional = has(`${OPENING}(?:if|when|once|on|in case)\\b(?! (?:you|in doubt|unsure|possible|\\w+ing)\\b)`);
const generic = (sentence: Sentence): boolean => !pointing(sentence) && !describesProduct(sentence);
/** In a request for a feature, "always" and "never" are about the feature. */
const ofConduct = (sentence: Sentence): boolean =>
  !describesProduct(sentence) && (sentence.inTask || conditional(sentence) ? aboutConduct(sentence) : true);
const aboutConduct = has(
  `\\b(?:commit\\w*|push\\w*|prs?|branch\\w*|tests?|lint\\w*|ask|me|you|comments|docstrings|dependencies|p?npm|yarn|git)\\b`,
);

const all =
  (...tests: ((sentence: Sentence) => boolean)[]) =>
  (sentence: Sentence): boolean =>
    tests.every((test) => test(sentence));
const any =
  (...tests: ((sentence: Sentence) => boolean)[]) =>
  (sentence: Sentence): boolean =>
    tests.some((test) => test(sentence));
const not =
  (test: (sentence: Sentence) => boolean) =>
  (sentence: Sentence): boolean =>
    !test(sentence);

const PROHIBITION = `${OPENING}(?:don'?t|do not|avoid|stop|quit|no more) (?!(?:worry|bother|think|know|care|mind|see|get|have|want|need|like|understand|remember|forget|do|be sorry|the|and)\\b)\\w`;

export const ENGLISH: Cue[] = [
  {
    strength: 'explicit',
    hints: 'now on|now,|here on|today on|point on|point forw|ing forward|hencef|future|for next time',
    test: all(
      has(`${CLAUSE}${HENCEFORTH}[,:]? \\S|\\w,? ${HENCEFORTH}(?:,|[.!?]*$)`),
      not(
        any(
          speculates,
          describesProduct,
          has(
            `\\b(?:keep|are|is|am|not|we'?re|i'?m|be) (?:going|moving) forward|forward with\\b|\\b(?:will|plan|options?)\\b`,
          ),
        ),
      ),
      any(instructs, normative, aboutWork, has(`${OPENING}(?:from|form) `)),
      not(
        has(
          `\\b(?:for|so|because) .{0,60} for (?:future reference|the future)|\\b(?:it|this|that)(?: \\w+){0,3} for (?:future|the future|next)`,
        ),
      ),
    ),
  },
  {
    strength: 'explicit',
    hints: 'remember|in mind|forget|a note|mental note|memori',
    test: any(
      all(
        has(
          `${CLAUSE}(?:(?:please|pls|always|i want you to) ${REMEMBER}(?: this)?[:,]?|remember(?: this)?(?::| [-–—])|remember(?: also)? that|never forget|make a note that) (?!(?:when|how|what|where|the time|me)\\b)\\S+ \\S`,
        ),
        not(has(`remember that (?:\\w+ ){1,2}(?:we|you|i|from)\\b|\\b(?:yesterday|last (?:week|time)|earlier)\\b`)),
      ),
      all(
        has(`${CLAUSE}${REMEMBER}(?: also)?,? (?!(?:when|how|what|where|me)\\b)\\S+ \\S`),
        any(
          normative,
          has(
            `\\b(?:every|each|whenever|future|(?:before|after|when) \\w+ing)\\b|${HERE}|remember(?: also)?,? (?:we|you have|i (?:like|prefer|use))\\b`,
          ),
        ),
      ),
      has(
        `\\w[,;] (?:so |and )?(?:please )?(?:remember (?:that|this)|keep (?:that|this) in mind)(?: for next time| please)?[.!]*$`,
      ),
    ),
  },
  {
    strength: 'explicit',
    hints: 'rule|standing|convention|preference|policy|habit|circumstances|claude.md|agents.md|gemini.md',
    test: any(
      has(
        `${OPENING}(?:${LABEL}(?: for you| here)?(?::| [-–—]) \\w|as a (?:general |standing )?(?:rule|policy|habit)\\b|make it a (?:habit|rule))|${CLAUSE}under no circumstances\\b`,
      ),
      has(
        `\\b(?:my|our|the team'?s?) (?:\\w+ )?(?:rule|convention|preference|policy)(?: here| for [\\w ]{1,30})? is\\b(?! (?:not|broken|failing|wrong))`,
      ),
      has(
        `${OPENING}(?:update|add|put|note|write|edit)\\b.{0,25}\\b(?:claude|agents|gemini)\\.md(?: so(?: that)? it says| to say| that|:) \\w`,
      ),
    ),
  },
  {
    strength: 'implied',
    hints: 'always|never|ever ',
    test: all(
      ofConduct,
      any(
        has(`(?:${OPENING}|: )(?:always|never(?: ever)?|(?:don'?t|do not) ever),? ${NOT_AN_ORDER}\\S* \\S`),
        all(
          has(`${CLAUSE}(?:always|never|(?:don'?t|do not) ever) ${NOT_AN_ORDER}\\S* \\S`),
          aboutWork,
          not(reportsTrouble),
          not(has(`\\bnow\\b|\\b(?:but|and) never\\b(?<!^and never|^but never)`)),
        ),
        has(
          `\\b(?:you (?:should|must|need to|have to|are to)|you may|(?:want|need|like) you to|(?:can|could) you(?: please)?|make sure(?: to| you| that you)?|be sure to) (?:always|never) \\w`,
        ),
        all(
          has(`${CLAUSE}(?:we|i) (?:should |must )?(?:always|never) ${NOT_AN_ORDER}`),
          aboutWork,
          generic,
          not(
            has(
              `\\b(?:always|never) (?:get|forget|see|have|end|call|reach|hit|seem|know|understand|remember|want to be)\\b`,
            ),
          ),
        ),
        all(
          has(
            `${OPENING}(?!the |this |that )(?:[\\w-]+ ){0,2}${ARTEFACT}(?: \\w+){0,3} (?:should|must) (?:always|never)\\b`,
          ),
          generic,
        ),
        all(has(`\\w, (?:always|ever)[.!]*$`), not(reportsTrouble), any(aboutWork, instructs)),
      ),
    ),
  },
  {
    strength: 'implied',
    hints:
      'future|next time|general|by default|default to|my default|exception|the board|all times|wide|unless |every |all |any |you write|you produce|you generate|you touch',
    test: all(
      not(any(speculates, describesProduct, reportsTrouble)),
      any(
        all(
          has(`${CLAUSE}(?:in (?:the )?future|next time)\\b|\\b(?:in (?:the )?future|next time)[.!]*$`),
          instructs,
          not(has(`\\bso (?:that )?(?:we|it|i)\\b|\\b(?:to|we|doesn'?t|won'?t) \\w+ .{0,40}in the future[.!]*$`)),
        ),
        all(
          has(`${OPENING}(?:in general|generally|by default)\\b|${CLAUSE}default to\\b`),
          any(instructs, has('\\bi (?:like|prefer|want)')),
          aboutWork,
          ofConduct,
        ),
        has(
          `\\bi (?:generally|usually) (?:prefer|like|want|don'?t (?:want|like))\\b|${OPENING}my default\\b.{0,40} is\\b`,
        ),
        all(
          has(`\\b${EVERYWHERE}`),
          any(instructs, normative, aboutWork),
          ofConduct,
          not(
            has(
              `\\b(?:rename|replace|search|find|grep|remove|fix|threw|raised)\\b|${OPENING}no exceptions? (?:in|were|was|are)`,
            ),
          ),
        ),
        all(
          has(
            `${OPENING}(?:every|each|all|any) (?:new |public |future )?(?:[\\w-]+ ){0,2}${ARTEFACT} (?:you \\w+ )?(?:should|must|needs?|gets?|ha(?:s|ve) to|requires?|go(?:es)? (?:in|through|to|under))\\b`,
          ),
          not(has(`\\b(?:this|these|those|the (?:pr|list|branch))\\b`)),
          ofConduct,
        ),
        all(
          has(
            `\\b(?:before|after|with|for) (?:any|every|each) (?:single )?(?:commit|push|pr|pull request|merge|edit|change|release|deploy|task|bug ?fix|feature)\\b`,
          ),
          instructs,
          not(has(`\\b(?:list|summari[sz]e|in (?:this|the) (?:branch|pr|range))\\b`)),
          ofConduct,
        ),
      ),
    ),
  },
  {
    strength: 'implied',
    hints: 'when|time you|if you|before you|after you|without|to ask',
    test: all(
      not(any(reportsTrouble, describesProduct)),
      any(
        all(
          has(
            `\\b(?:whenever|(?:every|any|each) ?time) (?:you|we) (?!(?:are ready|'re ready|can|get a chance|want|like|have (?:time|a))\\b)|\\bwhenever possible`,
          ),
          instructs,
        ),
        all(
          has(
            `${OPENING}(?:when|if|before|after) (?:you (?:\\w+|'re \\w+ing)|\\w+ing) (?:an? |any |new |[\\w-]+s\\b|code\\b)[^,]{0,60}, `,
          ),
          not(has(`\\byou (?:find|see|get|have|need|spot|notice|hit)\\b`)),
          instructs,
          aboutWork,
        ),
        all(
          has(
            `${OPENING}(?:when in doubt|when (?:you'?re |you are )?(?:unsure|not sure))|${OPENING}when i (?:say|ask)\\b`,
          ),
          any(instructs, has('\\bi mean')),
        ),
        has(
          `\\byou (?:don'?t|do not|never) (?:need|have) to (?:ask|check with me|confirm)(?: me)?(?: for permission)? (?:before|to|when)\\b`,
        ),
        all(
          has(`\\bwithout (?:asking|checking with me|my (?:approval|permission|ok|say))`),
          has(`${OPENING}(?:you (?:can|may)|feel free|don'?t|do not)\\b`),
          generic,
        ),
      ),
    ),
  },
  {
    strength: 'implied',
    hints: 'prefer|i like|t like|i hate|dislike|rather you|t want|t stand|favor|favour',
    test: all(
      not(
        has(
          `\\b(?:prefer|like|hate|dislike|want|stand) (?:this|that|it(?! when you| if you)|these|those|them|the|your|option|how|what|where|both|either|[a-d1-9]\\b|to (?:keep|see|know|wait|go with))`,
        ),
      ),
      not(describesProduct),
      any(
        all(
          has(`${OPENING}(?:i (?:\\w+ly |much |always )?)?(?:prefer|favou?r) \\S+ \\S`),
          any(aboutWork, has(`\\b(?:over|rather than|instead of)\\b`)),
          not(has(`\\b(?:here|this (?!repo|project|codebase)|that one|something like)`)),
        ),
        all(
          has(
            `${OPENING}i (?:really )?(?:like|hate|dislike|can'?t stand|(?:don'?t|do not) (?:like|want)) (?!to |an? |you to )`,
          ),
          aboutWork,
          any(generic, has('\\bit (?:when|if) you')),
        ),
        all(
          has(`${OPENING}i(?:'d| would) (?:rather you|prefer (?:it )?(?:if |that )?you)\\b`),
          aboutWork,
          not(has(`\\b(?:this|the|here)\\b`)),
        ),
      ),
    ),
  },
  {
    strength: 'implied',
    hints:
      'repo|project|codebase|code base| team|around here|we use|we keep|we don|we do not|we only|we prefer|we follow|we squash|we write|we put|we name|we pin',
    test: all(
      not(any(speculates, reportsTrouble, describesProduct)),
      any(
        all(
          has(`${CLAUSE}${HERE},? \\w|\\w ${HERE}(?:,|[.!]*$)`),
          any(normative, has(`${CLAUSE}(?:use|prefer|avoid|stick|don'?t|do not)\\b`)),
          not(has(`${OPENING}(?:find|list|show|search|count|check|there|i|is|how|what)\\b`)),
        ),
        all(
          has(`${CLAUSE}(?:this|our) (?:repo|project|codebase|team) (?:only )?(?:uses|follows|requires|prefers)\\b`),
          any(has(`\\b(?:not|never|only|always|so (?:use|don'?t))\\b`)),
        ),
        all(
          has(
            `${CLAUSE}we (?:only )?(?:use|keep|prefer|follow|squash|write|put|name|pin|(?:don'?t|do not) (?:use|allow|commit|do|mock|write))\\b`,
          ),
          has(`\\bhere\\b|, (?:not|never) |\\bwe only\\b|\\bfor (?:all|every)|\\beverywhere\\b`),
          not(has(`\\b(?:it|this|that|anymore|the same)\\b`)),
        ),
      ),
    ),
  },
  {
    strength: 'implied',
    hints: "don't|dont|do not|avoid|stop |quit |no more|should|must|keep |, not |instead of|rather than|stick ",
    test: all(
      generic,
      ofConduct,
      any(
        // A kind of thing, not "the" one in hand.
        all(
          has(PROHIBITION),
          has(
            `\\b(?:in|into|to|for|on|from) (?:your |(?!the |all |my |other |any |existing )[\\w-]+ )?(?:tests|commits|commit messages|prs|pr descriptions|comments|docs|replies|responses|answers|migrations|scripts|components|production code|new code|main|master)(?:[,.!]|$)`,
          ),
        ),
        all(
          has(
            `${OPENING}(?:stop|quit) (?!working|running|trying)\\w+ing (?!the |my |and )\\w|${OPENING}(?:stop|quit) (?:apolog|ask)\\w+`,
          ),
          aboutWork,
        ),
        all(
          has(
            `${OPENING}(?:new |public |unit |integration )?(?:commits|commit \\w+s|prs|pr \\w+s|pull requests|branch names|comments|docstrings|functions|variable names|file names|migrations|answers|replies|responses) (?:should|must)\\b`,
          ),
        ),
        all(
          has(
            `${OPENING}keep (?:your )?(?:commits|commit \\w+s|prs|functions|comments|answers|replies|responses|explanations|diffs|lines) (?:short|small|brief|concise|under|below|focused|atomic|terse|minimal)`,
          ),
        ),
        all(has(`${OPENING}(?:use|stick (?:to|with))\\b`), ({ original }) => picksAlternative(original)),
      ),
    ),
  },
  {
    strength: 'tentative',
    hints: "don't|dont|do not|avoid|stop |, not |instead of|rather than|remember|before |make sure",
    test: all(
      generic,
      not(has(`\\b(?:anything|everything|any(?:more)?|else|other)\\b`)),
      any(
        has(`${PROHIBITION}\\S* \\S+ \\S`),
        has(`${OPENING}use \\S.*(?:, not|instead of|rather than) \\S`),
        has(`${OPENING}(?:remember|don'?t forget) to \\w+ \\S`),
        all(instructs, has(`\\bbefore (?:you )?(?:commit|push|merg|open)\\w*`)),
      ),
    ),
  },
];
