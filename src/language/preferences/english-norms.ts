import { picksAlternative } from '../claims/compare.ts';
import {
  aboutWork,
  describesProduct,
  either,
  hasWord,
  instructs,
  normative,
  ofFeature,
  particular,
  reportsTrouble,
  says,
  speculates,
} from './english-traits.ts';
import { ARTEFACT, CLAUSE, HERE, WORK } from './english-words.ts';
import type { PreferenceForm } from './meanings.ts';

// Tastes, conventions and prohibitions. They last because they are about a kind of thing, and not the one in hand.

const NO_NORM = [speculates, reportsTrouble, describesProduct];
const likesThisOne = says(
  `\\b(?:prefer|like|hate|dislike|want|stand) (?:this|that|it(?! when you| if you)|these|those|them|the|your|option
    |how|what|where|both|either|[a-d1-9]\\b|to (?:keep|see|know|wait|go with))`,
);

const TASTES: PreferenceForm[] = [
  {
    name: 'i-prefer',
    strength: 'implied',
    hints: ['prefer', 'favor', 'favour'],
    needs: [
      says('^(?:(?:i|we) (?:\\w+ly |much )?)?(?:prefer|favou?r) \\S+ \\S'),
      either(aboutWork, hasWord('over|rather than|instead of')),
    ],
    unless: [
      describesProduct,
      likesThisOne,
      says('\\b(?:here|this (?!repo|project|codebase)|that one|something like)'),
    ],
    matches: ['I prefer composition over inheritance'],
    rejects: ['I prefer the second option'],
  },
  {
    name: 'i-dislike',
    strength: 'implied',
    hints: ['like', ' hate', 't want', 't stand', 'fan of'],
    needs: [
      says(
        "^i(?: (?:really )?(?:like|hate|dislike|can'?t stand|(?:don'?t|do not) (?:like|want))|'?m not a (?:big )?fan of) (?!to |an? |you to )",
      ),
      aboutWork,
      either((sentence) => !particular(sentence), says('\\bit (?:when|if) you', '^[^,]*s, \\w+ them\\b')),
    ],
    unless: [describesProduct, likesThisOne],
    matches: ["I don't want emojis in commit messages"],
    rejects: ["I don't want tests for this"],
  },
  {
    name: 'i-would-rather-you',
    strength: 'implied',
    hints: ['rather you', 'prefer'],
    needs: [says("^i(?:'d| would) (?:rather you|prefer (?:it )?(?:if |that )?you)\\b")],
    unless: [describesProduct, likesThisOne, says('\\b(?:this|that|the|here|it|first)\\b(?<!prefer (?:it|that))')],
    matches: ["I'd rather you ask than guess"],
  },
  {
    name: 'i-usually',
    strength: 'implied',
    hints: ['generally', 'usually', 'always', 'tend to', 'never want', 'my default'],
    needs: [
      says(
        "\\bi (?:generally|usually|always) (?:prefer|like|want|don'?t (?:want|like))\\b",
        '^i (?:tend to (?:prefer|like|favou?r|use)|never want to see)\\b',
        "^i(?:'d| would) (?:always|usually|generally) (?:rather|prefer)\\b",
        '^my default\\b.{0,40} is\\b',
      ),
    ],
    unless: [reportsTrouble, ofFeature],
    matches: ['I tend to prefer small PRs'],
    rejects: ['I tend to forget which one is which'],
  },
  {
    name: 'i-expect-or-have-had-enough',
    strength: 'implied',
    hints: ['i expect', 'no more', 'enough with'],
    needs: [
      says(
        '^i expect .*\\b(?:every|each|all|always)\\b',
        '^(?:no more|enough with(?: the)?) (?!(?:\\w+ )?(?:errors|failures|warnings|issues|questions|changes)\\b)',
      ),
      aboutWork,
    ],
    unless: [reportsTrouble, ofFeature, particular],
    matches: ['I expect a test with every change', 'enough with the emojis'],
    rejects: ['no more errors, nice'],
  },
];

const HERE_HINTS = [
  ' repo',
  ' project',
  'codebase',
  'code base',
  ' team',
  'monorepo',
  ' org',
  'company',
  'around here',
];
/** A longer sentence that mentions the project is a task in it. */
const isLong: PreferenceForm['needs'][number] = ({ text }) => text.length > 110;

const CONVENTIONS: PreferenceForm[] = [
  {
    name: 'in-this-project',
    strength: 'implied',
    hints: HERE_HINTS,
    needs: [
      says(`${CLAUSE}${HERE},? \\w`, `\\w ${HERE}(?:,|[.!]*$)`),
      either(normative, says(`(?:${CLAUSE}|${HERE} )(?:use|prefer|avoid|stick|don'?t|do not)\\b`)),
    ],
    unless: [
      ...NO_NORM,
      isLong,
      says('^(?:find|list|show|search|count|check|there|i|is|how|what)\\b'),
      hasWord("we (?:don'?t|do not|only) have|needs? to"),
    ],
    matches: ['In this project we use tabs.'],
    rejects: ["we don't have tests in this repo"],
  },
  {
    name: 'this-project-uses',
    strength: 'implied',
    hints: HERE_HINTS,
    needs: [
      says(`${CLAUSE}(?:this|our) (?:repo|project|codebase|team) (?:only )?(?:uses|follows|requires|prefers)\\b`),
      hasWord("not|never|only|always|team|so (?:use|don'?t)"),
    ],
    unless: NO_NORM,
    matches: ['this repo uses bun, not node'],
  },
  {
    name: 'how-it-is-done-here',
    strength: 'implied',
    hints: [
      ...HERE_HINTS,
      're a',
      'style is',
      'thumb',
      'approach is',
      'standard is',
      'practice',
      'policy',
      'convention',
      'a rule',
    ],
    needs: [
      says(
        `^${HERE},? (?!the |there |i |it |what|how)(?:[\\w-]+ ){1,3}(?:is|are) \\w+ed (?:as|in|with|by|via|through)\\b`,
        "^(?:this|our) (?:repo|project|codebase) is [^,]+, (?:so )?(?:no|never|don'?t|always|use)\\b",
        "^we'?re an? \\S+ (?:shop|team|house)\\b",
        '^(?:my|our) (?:style|rule of thumb|approach|standard|practice) is',
        "^(?:we have a|it'?s (?:our|team|company)) (?:rule|policy|convention|practice)\\b",
      ),
    ],
    unless: NO_NORM,
    matches: ['in this project dates are stored as epoch millis', 'our style is to return early'],
    rejects: ['in this project the login is broken'],
  },
  {
    name: 'we-follow',
    strength: 'implied',
    hints: ['we follow', 'anymore'],
    needs: [says("^we (?:follow\\b|(?:don'?t|do not) use \\S+ anymore, \\w)")],
    unless: [...NO_NORM, particular],
    matches: ['We follow PEP 8 strictly.'],
  },
  {
    name: 'we-use-here',
    strength: 'implied',
    hints: ['we '],
    needs: [
      says(' here\\b', ', (?:not|never) ', '\\bwe only\\b', '\\bfor (?:all|every)', '\\beverywhere\\b'),
      says(
        `${CLAUSE}we (?:only )?(?:use|keep(?! \\w+ing)|prefer|follow|squash|write|put|name|pin|(?:don'?t|do not) (?:use|allow|commit|do|mock|write))\\b`,
      ),
    ],
    unless: [...NO_NORM, hasWord('it|this|that|anymore|the same')],
    matches: ['we use zod for validation here'],
    rejects: ['we use it for caching here'],
  },
  {
    name: 'things-always-go',
    strength: 'implied',
    hints: ['always', 'never'],
    needs: [
      says(
        '^(?!the |an? |this |that |it |they |you |i |my )(?:[\\w-]+ ){1,3}(?:always|never) (?:go|get|live|belong|start|end|use|have|come|stay)e?s? ',
      ),
      says(`^(?:\\S+ ){0,2}(?:${WORK}|config)\\b`),
    ],
    unless: NO_NORM,
    matches: ['error messages always start lowercase'],
    rejects: ['tests always fail on windows'],
  },
  {
    name: 'things-should',
    strength: 'implied',
    hints: ['s should', 's must'],
    needs: [
      says(
        `^(?:new |public |unit |integration )?(?:commits|commit \\w+s|prs|pr \\w+s|pull requests|branch names|comments|docstrings
          |functions|variable names|file names|migrations|answers|replies|responses) (?:should|must)\\b`,
      ),
    ],
    // In the brief for a feature, even commits and comments are things that the product handles.
    unless: [particular, ({ inTask }) => inTask()],
    matches: ['Commit messages should be in the imperative.'],
    rejects: ['Build an importer. Commits should be matched by hash.'],
  },
  {
    name: 'keep-things-short',
    strength: 'implied',
    hints: ['^keep '],
    needs: [
      says(
        `^keep (?:your )?(?:commits|commit \\w+s|prs|functions|comments|answers|replies|responses|explanations|diffs|lines)
          \\s(?:short|small|brief|concise|under|below|focused|atomic|terse|minimal)`,
      ),
    ],
    unless: [particular, ofFeature],
    matches: ['keep answers short'],
  },
  {
    name: 'picks-an-alternative',
    strength: 'implied',
    hints: ['^use ', '^stick ', '^no use '],
    needs: [says('^(?:use|stick (?:to|with))\\b'), ({ original }) => picksAlternative(original.replace(/^no,? /i, ''))],
    unless: [particular, ofFeature],
    matches: ['use pnpm, not npm', 'No, use pnpm not npm'],
    rejects: ['use the blue icon, not the red one'],
  },
];

const BAN_HINTS = ["don't", 'dont', 'do not', 'avoid', 'stop ', 'quit ', 'no more'];
const PROHIBITION = `^(?:don'?t|do not|avoid|stop|quit|no more)
  \\s(?!(?:worry|bother|think|know|care|mind|see|get|have|want|need|like|understand|remember|forget|do|the|and)\\b)\\w`;
/** A plural with no article is the kind, and not the ones in hand. */
const KINDS = `(?:tests|commits|commit messages|prs|pr descriptions|comments|docs|replies|responses|answers|migrations|scripts
  |components|production code|new code|main|master)`;
/** Ways of working on which people take a stand once and for all. */
const PRACTICE = `(?:backwards?.compat\\w*|amend(?:ing)? commits|hard.?cod\\w+|mock(?:s|ing)?|fallbacks|default values|defaults|emojis?
  |co-?authored?\\S*|magic numbers|over-?engineer\\w*|type (?:casts|assertions)|workarounds|wildcard imports)`;

const BANS: PreferenceForm[] = [
  {
    name: 'bans-from-a-kind-of-place',
    strength: 'implied',
    hints: [...BAN_HINTS, '^no '],
    needs: [
      says(PROHIBITION, '^no \\w+s in '),
      says(
        `\\b(?:in|into|to|for|on|from) (?:your |(?!the |all |my |other |any |existing )[\\w-]+ )?${KINDS}(?:[,.!]|$)`,
      ),
    ],
    unless: [particular, ofFeature],
    matches: ["No, don't mock the database in integration tests."],
    rejects: ["don't touch that file"],
  },
  {
    name: 'bans-a-practice',
    strength: 'implied',
    hints: [...BAN_HINTS, '^no '],
    needs: [
      says(
        `^(?:(?:we )?(?:don'?t|do not)(?: (?:use|add|need|want|keep|care about))?(?: any)?|no(?: need (?:for|to))?|avoid) ${PRACTICE}\\b(?! (?:the|it|this|that|in|here)\\b)`,
      ),
    ],
    unless: [describesProduct, hasWord('this|here|needed|found|\\d+'), ({ inTask }) => inTask()],
    matches: ['do not hardcode ports', "we don't need backwards compatibility"],
    rejects: ["don't mock it", 'no mocks needed here'],
  },
  {
    name: 'bans-a-kind-of-thing',
    strength: 'implied',
    hints: ['avoid ', 'no '],
    needs: [says(`${CLAUSE}(?:avoid|no) (?:\\w+ )?\\w+s in (?:\\w+ )?(?:names|identifiers|${ARTEFACT}(?<=s))[.!]*$`)],
    unless: [reportsTrouble, ofFeature, particular, hasWord('errors|failures|warnings|issues|changes|the')],
    matches: ['avoid abbreviations in variable names'],
    rejects: ['no errors in the logs'],
  },
  {
    name: 'bans-needless-things',
    strength: 'implied',
    hints: ['t add', 't write', 't leave', 't create'],
    needs: [
      says(
        "^(?:don'?t|do not) (?:add|write|leave|create) (?:\\w+ )?(?:comments|tests|docs|docstrings|files|abstractions) (?:that|unless|just)\\b",
      ),
    ],
    unless: [reportsTrouble, ofFeature],
    matches: ["don't add comments that just restate the code"],
  },
  {
    name: 'bans-code-from-a-folder',
    strength: 'implied',
    hints: ['^no '],
    needs: [says('^no (?:\\w+\\.\\w+|\\w+\\(\\)|@[\\w-]+)(?: calls| statements)? (?:in|under) [\\w.-]+/\\S*$')],
    unless: [says('^no \\w+\\.(?:\\w\\w?|json|lock|toml|ya?ml|env|html|css|txt|[jt]sx) ')],
    matches: ['no console.log in src/'],
    rejects: ['no index.ts in src/'],
  },
  {
    name: 'is-banned',
    strength: 'implied',
    hints: ['banned', 'forbidden', 'limits', 'not allowed'],
    needs: [
      says(
        `\\b(?:is|are) (?:banned|forbidden|off.limits|not allowed)(?: here| ${HERE}| for you)?(?:[.!]*$|, (?:use|so|don'?t))`,
      ),
    ],
    unless: [...NO_NORM, says('^(?:that|this|it|my) ')],
    matches: ['the vendor folder is off limits'],
    rejects: ['that ip is banned, unblock it'],
  },
  {
    name: 'stop-doing',
    strength: 'implied',
    hints: ['^stop ', '^quit '],
    needs: [says('^(?:stop|quit) (?:(?!working|running|trying)\\w+ing (?!the |my |and )\\w|apolog|asking)'), aboutWork],
    unless: [particular, ofFeature],
    matches: ['stop adding comments to every line'],
    rejects: ['stop running the tests'],
  },
  {
    name: 'said-before',
    strength: 'implied',
    hints: ['told you', 'many times', 'last time'],
    needs: [
      ({ original }) =>
        /\bi(?:'ve| have)?(?: already)? told you\b|\bhow many times\b|\bfor the last time\b/i.test(original),
      either(instructs, says('^(?:no|not) \\w+s\\b')),
    ],
    unless: [particular, hasWord('the')],
    matches: ['how many times do i have to say it: use pnpm'],
    rejects: ['I told you to use the other branch'],
  },
];

const NOT_GENERAL = [particular, hasWord('anything|everything|any(?:more)?|else|other')];

const PERHAPS_FOR_NOW: PreferenceForm[] = [
  {
    name: 'plain-prohibition',
    strength: 'tentative',
    hints: BAN_HINTS,
    needs: [
      says(
        `${PROHIBITION}\\S* (?:\\S+ \\S|(?!the|an?\\b|my|yet|now)\\w{3})`,
        "^(?:don'?t|do not) (?:force-?push|hard-reset|cherry-pick|amend|rebase|squash)[.!]*$",
      ),
    ],
    unless: NOT_GENERAL,
    matches: ["don't run the e2e suite locally"],
  },
  {
    name: 'use-instead',
    strength: 'tentative',
    hints: [', not ', 'instead of', 'rather than'],
    needs: [says('^use \\S.*(?:, not|instead of|rather than) \\S')],
    unless: NOT_GENERAL,
    matches: ['use a queue instead of polling'],
  },
  {
    name: 'remember-to',
    strength: 'tentative',
    hints: ['remember to', 'forget to'],
    needs: [says("^(?:remember|don'?t forget) to \\w+ \\S+ \\S")],
    unless: NOT_GENERAL,
    matches: ['remember to update the lock file'],
  },
  {
    name: 'before-you-commit',
    strength: 'tentative',
    hints: ['before '],
    needs: [says('\\bbefore (?:you )?(?:commit|push|merg|open)'), instructs],
    unless: NOT_GENERAL,
    matches: ['run make check before you push'],
  },
];

export const NORMS = [...TASTES, ...CONVENTIONS, ...BANS, ...PERHAPS_FOR_NOW];
