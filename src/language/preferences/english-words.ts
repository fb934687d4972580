import { anyOf } from '../../base/text.ts';

// The parts that the English cues are made of. A pattern may be broken over lines: the break and the indentation go.
// Compiling them is most of their cost, so a sentence is put in lower case and rid of its filler once, beforehand.

export const pattern = (source: string, flags = ''): RegExp => new RegExp(source.replace(/\n\s*/g, ''), flags);

/** Things that are made in the course of work, as opposed to the things in a product. */
export const ARTEFACT = `(?:commits?|commit (?:messages?|subjects?|titles?)|prs?|pull requests?|branch(?:es)?|tests?
  |specs?
  |comments?|docstrings?|docs|documentation|changelog|readme|migrations?|dependenc(?:y|ies)|packages?|librar(?:y|ies)
  |imports?|exports?|functions?|methods?|class(?:es)?|variables?|(?:file ?)?names?|types?|modules?|components?|scripts?
  |code|constants?|enums?|interfaces?|bug ?fix(?:es)?|features?|changes?|refactors?|diffs?|answers?|repl(?:y|ies)
  |explanations?|summar(?:y|ies)|plans?|secrets?|strings|timestamps|env vars?|files|endpoints|queries|sql|css|styles
  |logs|logging|todos?|error messages|helpers|fixtures|mocks)`;

/** What the agent does and how it talks. No feature is described in these words. */
export const CONDUCT = `(?:commit\\w*|push\\w*|prs?|branch\\w*|rebas\\w+|tests?|lint\\w*|ask|me|you|comments|docstrings
  |dependencies|p?npm|yarn|git)`;

export const WORK = `(?:${ARTEFACT}|${CONDUCT}|merg\\w+|squash\\w*|amend\\w*|deploy\\w*|format\\w*|testing|typecheck\\w*
  |install\\w*|ask\\w+|explain\\w*|apolog\\w+|respond|indent\\w*|tabs|quotes|semicolons|emojis?|naming|camelcase
  |snake_case|pip|uv|sudo|main|master|prod(?:uction)?|ci|typescript|python|mock\\w*|hard.?cod\\w+|generated|subagents?
  |english|returns|ternar\\w+|abstractions?|abbreviations|bullet\\w*|jargon|(?:one-?)?liners)`;

export const VERB = `(?:use|run|write|keep|put|add|ask|show|tell|give|make|check|prefer|avoid|stick|follow|name|call
  |reply
  |answer|respond|commit|push|open|create|update|include|leave|start|treat|log|format|wrap|sort|squash|rebase|merge
  |branch|test|document|explain|read|verify|confirm|pin|install|prefix|mention|skip|wait|store|let|be|do|go|work
  |default|bump|tag|sign|end|list|link|cite|speak|talk|indent|stop|assume|delete|remove|pass|regenerate|back|lint
  |always|never|don'?t|do not|only)`;

/** What people say before they get to the point. Words that can also be part of it, such as "no", need a comma. */
const FILLER = `(?:(?:(?:nope|ok(?:ay)?|yeah|also|and|but|so(?! you know)|oh|hey|btw|fyi|ps|again|just(?! so)|ugh
  |(?:please|pls|plz)(?!,? (?:remember|keep in mind|bear in mind|don'?t forget|make a note))
  |seriously|actually|honestly|personally|heads up|one more thing|one thing to note|by the way|(?:just )?so you know
  |how many times (?:do|must) i (?:have to )?(?:say|tell you)(?: it| this)?|for the (?:record|last time)
  |(?:like|as) i (?:said|told you)(?: before| earlier)?
  |i(?:'ve| have)?(?: already)? (?:told you|said)(?: this)?(?: before| already| earlier)?(?: to| that)?
  |no(?= (?:don'?t|do not|never|always|use|we|you|i|please|from now)\\b))\\b[,:!.]?
  |(?:no+|yes|well|thanks|great|good|(?:this is )?important|note)(?:[,:!.]+| [-–—]))\\s+(?:[-–—] )?)*`;
export const LEADING_FILLER = pattern(`^${FILLER}`, 'i');
export const CLAUSE = `(?:^|[,;:–—] | - | (?:and|but|so) )(?:(?:and|but|so|also|just|please) )*`;

/** Verbs are an open class, so an order is known by what its first word is not. */
export const IMPERATIVE = `(?!(?:i|we|you|it|he|she|they|there|the|an?|this|that|these|those|my|our|your|some|all|no|not|is|are|was
  |will|can|maybe|if|when|in|on|at|for|to|with|around|then|\\w+[^su]s|\\w+ed(?<!eed)|\\w{3,}ing|\\w+'(?:ll|re|m|ve|d))\\b)[a-z]`;

export const MISSPELT: [RegExp, string][] = [
  [/\b(?:alwasy|allways|alway|alwyas|awlays)\b/gi, 'always'],
  [/\b(?:nevr|nver|neevr)\b/gi, 'never'],
  [/\b(?:remeber|rember|remmeber|remmember|rememeber)\b/gi, 'remember'],
];

/** After "always" or "never": any word but one that makes it a report or an idiom. One word alone picks an option. */
export const AN_ORDER = `(?!(?:mind|been|seen|heard|had|was|were|did|done|got|knew|thought|saw|said|the|a|an|on|in|at
  |for
  |to|with|when|if|true|false|null|again|before|really|quite|once|good|nice|happy|fun|gonna|too|this|that|it|i|ending
  |\\w+ed(?<!eed|mbed)|\\w+[^su]s|\\w{3,}ing)\\b)(?:${VERB},|[a-z]\\S*(?<!,)) \\S`;

export const HENCEFORTH = `(?:(?:from|form|frm) (?:now|here|today|this point)(?: on(?:wards?| out)?| forward)|(?:from
  |starting) (?:now|today)(?=,)
  |(?:going|moving) forwards?|henceforth|for future reference|for (?:the future|next time)
  |(?:for|in) (?:all |any )?future (?:sessions|work|changes|tasks|conversations|chats|prs|commits))`;
const AS_A_RULE = `(?:as a (?:general |standing )?(?:rule|policy|habit|principle)(?: of thumb)?|in (?:the )?future
  |next time(?=[,:]| (?:please |just )?${VERB} )|in general|generally|by default)`;
export const LABEL = `(?:(?:a |the |one |my |our )?(?:new|general|standing|house|ground|hard|golden|team|project|repo
  |style)
  \\s(?:rules?|order|instructions?|preference|convention|policy|note)|rule(?: of thumb)?|convention|preference)`;
export const REMEMBER = `(?:(?:always )?remember|(?:keep|bear) in mind|(?:don'?t|do not|never) forget
  |make a (?:mental )?note|memori[sz]e)`;
export const EVERYWHERE = `(?:no exceptions|without exception|across the board|at all times|(?:project|repo|codebase
  |team).wide
  |unless (?:i|told|asked|explicitly)\\b|(?:for|in) (?:all|any) future|every (?:single )?time[.!]*$
  |(?:in|for) (?:every|all|any) (?:your |my |our )?(?:sessions?|projects?|repl(?:y|ies)|responses?|answers?
  |conversations?|repos)
  |(?:anything|everything|all (?:the )?code|any code) you (?:write|produce|generate|touch))`;
export const HERE = `(?:(?:in|for|on|across|throughout) (?:this|our|my) (?:repo(?:sitory)?|project|code ?base|team
  |monorepo
  |org|company)|around here)`;

/** The words that only say that an instruction lasts. The note leaves them out. */
export const ENGLISH_FRAMES = [
  `^(?:${HENCEFORTH}|${AS_A_RULE})[,:]? (?:[-–—] )?`,
  `,? ${HENCEFORTH}(?=[,.!?]|$)`,
  `^${LABEL}(?: for you| here)?(?::| is(?: that| to|:)?| [-–—]) `,
  `^(?:i (?:want|need) you to |can you |could you |(?:please|pls|plz),? )?${REMEMBER}(?! for )(?: this(?=:)
    | also)?(?:[:,]| that| to| [-–—])? `,
  `[,;]? (?:so |and )?(?:please )?(?:remember (?:that|this|it)|keep (?:that|this) in mind)(?: please)?(?=[.!]*$)`,
  `^(?:let'?s )?make it a (?:habit|rule) (?:to|that) `,
  `^(?:(?:can|could|would|will) you (?:please )?|i(?: want| need|'d like| would like) you to )`,
].map((source) => pattern(source, 'i'));

/** It is meant for now. */
export const ENGLISH_ONE_OFF =
  pattern(`\\b(?:for now|right now|(?:this|that) (?:once|time|one)|just once|today(?! on)|tonight
  |yet|temporar\\w+|for (?:the moment|the time being|the rest of(?! (?:this|the) project))
  |until (?:i (?:say|tell|am|get)|we|this|tomorrow|\\w+day|further|the (?:demo|end|launch|migration))
  |(?:for|in|during|on) this(?:[,.]|$| (?:task|run|session|change|pr|commit|ticket|fix|case|chat|conversation|demo|file
  |function|test|branch|step|spike|repro|bug|refactor|script|migration|review|story|game)\\b)
  |for this (?!repo|project|codebase|team)\\w+[.!]*$)`);

/** It asks for something to be built, so what follows is likely to describe that. */
export const ENGLISH_TASK = pattern(`^(?:(?:can|could) you |let'?s |(?:we|i) (?:need|want) )?
  (?:add|implement|build|create|write|make(?! sure)|design|plan|change|refactor|an?) (?:an? |the |new )?\\w`);

/** It does the same after an order. After a report, it says how often something goes wrong. */
export const ENGLISH_EMPHASIS = /^(?:always|every (?:single )?time|everywhere|for good|permanently|in general)[.!]*$/;

/** It says that the sentence before was a rule. */
export const ENGLISH_AFTERTHOUGHT = anyOf(
  [
    `^(?:please )?(?:remember|note|memori[sz]e|keep|bear) (?:that|this)(?: in mind)?(?: ${HENCEFORTH}| please)?[.!]*$`,
    `^(?:(?:treat|consider) (?:that|this|it)|make (?:that|this|it)(?= a (?:rule|habit))|(?:that|this)(?:'?s| is))
      \\s(?:as )?(?:a|the|my|our) (?:\\w+[ -]){0,2}(?:rule|standing order|policy|convention|habit|preference
        |bar for)\\b(?! (?:that|i|we|you|in)\\b)`,
    `^make (?:that|this|it) your default|^(?:write|note|jot) (?:that|this|it) down(?: somewhere)?[.!]*$|^don'?t make me repeat`,
    `^not (?:just|only) (?:here|now|this \\w+|for this(?: \\w+)?)(?:[.!]*$|, (?:but )?(?:every|always|in general))`,
    `^(?:that|this|same) (?:goes|applies|holds) (?:everywhere|(?:for|to|in) (?:every|all|any))`,
    `^(?:that|this)(?:'?s| is) how (?:we|i) (?:work|do|like)\\b|^(?:no exceptions|ever|${HENCEFORTH})[.!]*$`,
  ].map((source) => pattern(source)),
);

/** It narrows the sentence before, which is another rule without it. */
export const ENGLISH_EXCEPTION =
  /^(?:except|unless|only (?:if|when|in|for|on)|apart from|other than|not (?:in|for|when))\b/;

export const ENGLISH_RETRACTION =
  /^(?:no,? |wait,? )*(?:scratch that|never ?mind|forget (?:that|it|i said)|ignore that|disregard that|(?:just )?kidding|jk)\b/;
