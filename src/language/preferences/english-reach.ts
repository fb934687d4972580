import {
  aboutWork,
  commands,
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
import { AN_ORDER, ARTEFACT, CLAUSE, CONDUCT, EVERYWHERE, IMPERATIVE, VERB } from './english-words.ts';
import type { PreferenceForm } from './meanings.ts';

// Orders that reach beyond the task: always, next time, everywhere, whenever.

const NEVER = "(?:always|never(?:,? ever)?|(?:don'?t|do not) (?:you )?ever)";
const ALWAYS_HINTS = ['always', 'never', ' ever'];
const ofThisCode = hasWord('(?:this|that) (?:function|method|endpoint|field|call|case|list|value|button|page)');
const NO_CONDUCT = [ofFeature, ofThisCode];
const NO_ORDER = [speculates, describesProduct, reportsTrouble];

const ALWAYS: PreferenceForm[] = [
  {
    name: 'opens-with-always',
    strength: 'implied',
    hints: ALWAYS_HINTS,
    needs: [
      says(
        `(?:^|: )${NEVER},? ${AN_ORDER}`,
        "^(?:never|(?:don'?t|do not) ever) (?:force-?push|amend|rebase|squash)[.!]*$",
      ),
    ],
    unless: NO_CONDUCT,
    matches: ['Always run the formatter before you commit.', "Don't ever amend."],
    rejects: ['always show the spinner while it loads', 'Always return an empty list.', 'Never mind, I found it.'],
  },
  {
    name: 'always-in-a-later-clause',
    strength: 'implied',
    hints: ALWAYS_HINTS,
    needs: [says(`${CLAUSE}${NEVER} ${AN_ORDER}`), aboutWork],
    unless: [...NO_CONDUCT, reportsTrouble, says('\\bnow\\b', '\\w,? (?:but|and) never\\b(?<!\\b(?:always|use) .*)')],
    matches: ['If a test fails, never delete it.'],
    rejects: ['if the token is expired, always return 401'],
  },
  {
    name: 'use-this-never-that',
    strength: 'implied',
    hints: [', never'],
    needs: [says('\\buse [^,]+, never \\S')],
    unless: [...NO_CONDUCT, particular],
    matches: ['Only use the logger, never console.log'],
  },
  {
    name: 'you-must-always',
    strength: 'implied',
    hints: [...ALWAYS_HINTS, 'allowed to'],
    needs: [
      says(
        '\\b(?:you (?:should|must|need to|have to|are to|may)|(?:want|need|like) you to|(?:can|could) you(?: please)?) (?:always|never) \\w',
        '\\b(?:make sure (?:to|you|that you)|be sure to|(?:important|essential|critical) that you) (?:always|never) \\w',
        "\\bi (?:never want you to|(?:don'?t|do not) (?:ever want you to|want you (?:to ever|ever to)))\\b",
        "\\byou(?:'re| are) (?:not|never) allowed to\\b",
      ),
    ],
    unless: NO_CONDUCT,
    matches: ['You should always pin exact versions.'],
    rejects: ['you can always revert it later'],
  },
  {
    name: 'we-always',
    strength: 'implied',
    hints: ALWAYS_HINTS,
    needs: [says(`${CLAUSE}(?:we|i) (?:should |must )?(?:always|never) ${AN_ORDER}`), aboutWork],
    unless: [
      ...NO_CONDUCT,
      particular,
      hasWord(
        '(?:always|never) (?:get|forget|see|have|end|call|reach|hit|seem|know|understand|remember|mix|mess|struggle|want to be)',
      ),
    ],
    matches: ['we always squash feature branches'],
    rejects: ['I always forget the git flags'],
  },
  {
    name: 'things-must-always',
    strength: 'implied',
    hints: ALWAYS_HINTS,
    needs: [
      says(
        `^(?!the |this |that )(?:[\\w-]+ ){0,2}${ARTEFACT}(?: \\w+){0,3} (?:(?:should|must) (?:always|never)|(?:always|never) (?:go|get|live|belong))\\b`,
      ),
    ],
    unless: [...NO_CONDUCT, particular],
    matches: ['Secrets must never be logged.'],
    rejects: ['The spinner should always be centred.'],
  },
  {
    name: 'ends-with-always',
    strength: 'implied',
    hints: [', always', ', ever'],
    needs: [says('\\w, (?:always|ever)[.!]*$'), either(aboutWork, instructs)],
    unless: [...NO_CONDUCT, reportsTrouble],
    matches: ['variable names in English, always'],
  },
];

const EVERY_TIME: PreferenceForm[] = [
  {
    name: 'next-time',
    strength: 'implied',
    hints: ['future', 'next time'],
    needs: [
      says(`${CLAUSE}(?:in (?:the )?future|next time)\\b`, '\\b(?:in (?:the )?future|next time)[.!]*$'),
      either(instructs, says(`(?:future|time),? ${VERB}\\b`)),
    ],
    unless: [
      ...NO_ORDER,
      says('\\bso (?:that )?(?:we|it|i)\\b', "\\b(?:to|we|doesn'?t|won'?t) \\w+ .{0,40}in the future[.!]*$"),
      says('\\b(?:it|this|that|the rest) next time', "let'?s"),
    ],
    matches: ['next time ask before you restructure folders'],
    rejects: ["add a test so we don't break this in the future"],
  },
  {
    name: 'opens-with-its-reach',
    strength: 'implied',
    hints: ['next time', 'future', 'permanently', 'for good', 'rest of', 'in mind', 'habit', 'refrain'],
    needs: [
      says(
        `^(?:next time|in (?:the )?future|permanently|for good|for the rest of (?:this|the) project)[,:]? (?:please )?(?:no |${IMPERATIVE})`,
        '^keep (?:this|that) in mind(?: for [\\w ]{1,20})?: \\w',
        '^(?:make a habit of|refrain from) \\w+ing\\b',
      ),
    ],
    unless: NO_ORDER,
    matches: ['for the rest of this project, target ES2022'],
    rejects: ['next time it happens, send me the log'],
  },
  {
    name: 'ends-with-its-reach',
    strength: 'implied',
    hints: ['as a rule', 'general', 'permanently', 'for good', 'ever again'],
    needs: [
      says(', (?:as a rule|in general|generally|permanently|for good)[.!]*$', '\\bever again\\b'),
      either(commands, aboutWork),
    ],
    unless: NO_ORDER,
    matches: ['Tests before code, as a rule.'],
  },
  {
    name: 'in-general',
    strength: 'implied',
    hints: ['general', 'default'],
    needs: [
      says(`^(?:in general|generally|by default),? (?:${VERB}|i (?:like|prefer|want))\\b`, `${CLAUSE}default to\\b`),
      aboutWork,
    ],
    unless: [...NO_ORDER, ofFeature],
    matches: ['in general, keep functions under 40 lines'],
    rejects: ['default to 10 if the param is missing'],
  },
  {
    name: 'without-exception',
    strength: 'implied',
    hints: ['exception', 'the board', 'all times', 'wide', 'unless ', 'every', ' all ', ' any', 'anything you'],
    needs: [says(`\\b${EVERYWHERE}`), either(instructs, normative, aboutWork)],
    unless: [
      ...NO_ORDER,
      ofFeature,
      hasWord('rename|replace|search|find|grep|remove|fix|threw|raised'),
      says('^no exceptions? (?:in|were|was|are)'),
      (sentence) => /every (?:single )?time/.test(sentence.text) && !instructs(sentence),
    ],
    matches: ["Don't add dependencies unless I ask."],
    rejects: ['rename the helper across the board'],
  },
  {
    name: 'every-thing-needs',
    strength: 'implied',
    hints: ['^every ', '^each ', '^all ', '^any ', '^new '],
    needs: [
      says(
        `^(?:(?:every|each|all|any) (?:new |public |future )?|new )(?:[\\w-]+ ){0,2}(?:${ARTEFACT}|endpoint|route) (?:you \\w+ )?
          (?:should|must|needs?|gets?|ha(?:s|ve) to|requires?|go(?:es)? (?:in|through|to|under))\\b`,
      ),
    ],
    unless: [...NO_ORDER, ofFeature, hasWord('this|these|those|the (?:pr|list|branch)|pass|green|now')],
    matches: ['Every new endpoint needs an integration test.'],
    rejects: ['all tests should pass now'],
  },
  {
    name: 'for-all-new-things',
    strength: 'implied',
    hints: ['every', ' all ', ' any', ' each '],
    needs: [
      says(
        '^(?:use|write|add|put|prefer) .+ (?:everywhere|(?:for|in|on|to) (?:all|any|every) new \\w+)[.!]*$',
        '^for (?:all|any|anything) [^,]{3,40},? (?:use|prefer)\\b',
        '^i want (?:every|each|all) (?:new \\w+|commit|pr)',
      ),
    ],
    unless: [...NO_ORDER, particular],
    matches: ['Use type hints for all new functions.'],
  },
  {
    name: 'before-every-commit',
    strength: 'implied',
    hints: [' every ', ' each ', ' any '],
    needs: [
      hasWord(
        '(?:before|after|with|for) (?:any|every|each) (?:single )?(?:commit|push|pr|pull request|merge|edit|change|release|deploy|task|bug ?fix|feature)',
      ),
      instructs,
    ],
    unless: [...NO_ORDER, ofFeature, says("\\b(?:let'?s|list|summari[sz]e|(?:in|since) (?:this|the) )")],
    matches: ['run clippy after every change'],
    rejects: ['show the author for each commit in this branch'],
  },
];

const NO_OCCASION = [reportsTrouble, describesProduct];

const WHENEVER: PreferenceForm[] = [
  {
    name: 'whenever-you',
    strength: 'implied',
    hints: ['whenever', 'wherever', 'time you', 'time we'],
    needs: [
      says(
        '\\b(?:whenever|(?:every|any|each) ?time) (?:you|we) (?!(?:are ready|can|get a chance|want|like|have (?:time|a))\\b)',
        '\\bwhe[nr]e?ver possible',
      ),
      instructs,
    ],
    unless: NO_OCCASION,
    matches: ['Any time you touch the schema, run the generator.'],
    rejects: ['whenever you are ready, start the deploy'],
  },
  {
    name: 'whenever-something-happens',
    strength: 'implied',
    hints: ['whenever', 'y time', 'h time', 'ytime'],
    needs: [
      says(
        `^(?:whenever|(?:any|each|every) ?time) (?!you\\b)[^,]{3,70}, ${IMPERATIVE}`,
        '^(?:any|each|every) ?time (?:before|after) you\\b',
      ),
      hasWord(`(?!you\\b)${CONDUCT}|migration|schema|version|changelog|docs|readme`),
    ],
    unless: NO_OCCASION,
    matches: ['whenever the API changes, bump the version'],
    rejects: ['whenever the modal opens, focus the input'],
  },
  {
    name: 'when-you-do-a-kind-of-thing',
    strength: 'implied',
    hints: ['^when ', '^if you', '^before ', '^after '],
    needs: [
      says(
        "^(?:when|if|before|after) (?:you (?:\\w+|'re \\w+ing)|\\w+ing) (?:an? |any |new |[\\w-]+s\\b|code\\b)[^,]{0,60}, ",
      ),
      instructs,
      aboutWork,
    ],
    unless: [...NO_OCCASION, hasWord('you (?:find|see|get|have|need|spot|notice|hit)|this|these|those')],
    matches: ['When you open a PR, link the ticket.'],
    rejects: ['if you find any typos, fix them'],
  },
  {
    name: 'when-in-doubt',
    strength: 'implied',
    hints: ['^when ', '^if you'],
    needs: [
      says(
        "^when (?:in doubt|(?:you'?re |you are )?(?:unsure|not sure)|i (?:say|ask))\\b",
        "^if you(?:'re| are)? (?:ever|unsure|not sure|in doubt)\\b[^,]*, ",
      ),
      either(instructs, says('\\bi mean', `^if [^,]*, ${IMPERATIVE}`)),
    ],
    unless: NO_OCCASION,
    matches: ['when I say ship it, I mean commit and push'],
  },
  {
    name: 'whether-to-ask-first',
    strength: 'implied',
    hints: ['ask', 'confirm', 'check with'],
    needs: [
      says(
        "\\b(?:you (?:don'?t|do not|never) (?:need|have)|no need) to (?:ask|check with me|confirm)(?: me)?(?: for permission)? (?:before|when|every|each)\\b",
        '^(?:i (?:want|need) you to )?(?:ask|check with me|confirm with me)(?: me)?(?: first)? before \\w+ing (?:any\\w*|an? |\\w+s\\b)',
      ),
    ],
    unless: NO_OCCASION,
    matches: ['no need to ask before running tests', 'Ask before deleting branches.'],
  },
  {
    name: 'without-asking',
    strength: 'implied',
    hints: ['without '],
    needs: [
      says('\\bwithout (?:asking|checking with me|telling me|my (?:approval|permission|ok|say))'),
      says("^(?:you (?:can|may)|feel free|don'?t|do not)\\b"),
    ],
    unless: [reportsTrouble, particular],
    matches: ["don't install packages without asking"],
  },
];

export const WITH_REACH = [...ALWAYS, ...EVERY_TIME, ...WHENEVER];
