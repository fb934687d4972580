import { cue } from '../cues.ts';
import {
  aboutWork,
  all,
  any,
  commands,
  describesProduct,
  generic,
  none,
  normative,
  ofConduct,
  reportsTrouble,
  speculates,
} from './english-traits.ts';
import { ARTEFACT, CLAUSE, CONDUCT, HERE, IMPERATIVE, WORK } from './english-words.ts';
import type { PreferenceCue } from './meanings.ts';

// Rules that have no set phrase: an order or a norm, and something that shows that it reaches beyond the task.

const sober = none(reportsTrouble, describesProduct, speculates);

const withReach = all(
  any(
    `^(?:next time|in (?:the )?future|permanently|for good|for the rest of (?:this|the) project)[,:]? (?:please )?(?:no |${IMPERATIVE})`,
    all(`, (?:as a rule|in general|generally|permanently|for good)[.!]*$|\\bever again\\b`, any(commands, aboutWork)),
    `^keep (?:this|that) in mind(?: for [\\w ]{1,20})?: \\w|^(?:make a habit of|refrain from) \\w+ing\\b`,
  ),
  sober,
);

const onEveryOccasion = all(
  any(
    all(
      `^(?:whenever|(?:any|each|every) ?time) (?!you\\b)[^,]{3,70}, ${IMPERATIVE}`,
      `\\b(?:${CONDUCT}|migration|schema|version|changelog|docs|readme)\\b`,
    ),
    all(`^(?:any|each|every) ?time (?:before|after) you\\b`, aboutWork),
    `^if you(?:'re| are)? (?:ever|unsure|not sure|in doubt)\\b[^,]*, ${IMPERATIVE}`,
    `^(?:i (?:want|need) you to )?(?:ask|check with me|confirm with me)(?: me)?(?: first)? before \\w+ing (?:any\\w*|an? |\\w+s\\b)`,
  ),
  none(reportsTrouble, describesProduct),
);

const statesNorm = all(
  any(
    all(
      `\\b(?:is|are) (?:banned|forbidden|off.limits|not allowed)(?: here| ${HERE}| for you)?(?:[.!]*$|, (?:use|so|don'?t))`,
      none('^(?:that|this|it|my) '),
    ),
    all(
      `^(?!the |an? |this |that |it |they |you |i |my )(?:[\\w-]+ ){1,3}(?:always|never) (?:go|get|live|belong|start|end|use|have|come|stay)e?s? `,
      `^(?:\\S+ ){0,2}(?:${WORK}|config)\\b`,
    ),
    `^new (?:[\\w-]+ )?${ARTEFACT} (?:should|must|needs?|gets?|go(?:es)? (?:in|under))\\b`,
    all(
      `^${HERE},? (?!the |there |i |it |what|how)(?:[\\w-]+ ){1,3}(?:is|are) \\w+ed (?:as|in|with|by|via|through)\\b`,
    ),
    `^(?:this|our) (?:repo|project|codebase) is [^,]+, (?:so )?(?:no|never|don'?t|always|use)\\b|^we'?re an? \\S+ (?:shop|team|house)\\b`,
    `^(?:(?:my|our) (?:style|rule of thumb|approach|standard|practice) is|we have a (?:rule|policy|convention)\\b|it'?s (?:our|team|company) (?:policy|convention|practice))`,
  ),
  sober,
);

const statesTaste = all(
  any(
    `^i (?:tend to (?:prefer|like|favou?r|use)|never want to see)\\b|^i(?:'d| would) (?:always|usually|generally) (?:rather|prefer)\\b`,
    all(`^i expect .*\\b(?:every|each|all|always)\\b`, aboutWork, generic),
    all(
      `^(?:no more|enough with(?: the)?) (?!(?:\\w+ )?(?:errors|failures|warnings|issues|questions|changes)\\b)`,
      aboutWork,
      generic,
    ),
    // A plural with no article is the kind, not the ones in hand.
    all(
      `${CLAUSE}(?:avoid|no) (?:\\w+ )?\\w+s in (?:\\w+ )?(?:names|identifiers|${ARTEFACT}(?<=s))[.!]*$`,
      none(`\\b(?:errors|failures|warnings|issues|changes|the)\\b`),
      generic,
    ),
    `^(?:don'?t|do not) (?:add|write|leave|create) (?:\\w+ )?(?:comments|tests|docs|docstrings|files|abstractions) (?:that|unless|just)\\b`,
  ),
  ofConduct,
  none(reportsTrouble, all(normative, speculates)),
);

export const ENGLISH_HABITS: PreferenceCue[] = [
  cue(
    'implied',
    withReach,
    'next time|future|permanently|for good|rest of|as a rule|general|ever again|in mind|habit|refrain',
  ),
  cue('implied', onEveryOccasion, 'whenever|y time|h time|ytime|^if you|ask before|me before|first before'),
  cue(
    'implied',
    statesNorm,
    `banned|forbidden|f limits|f-limits|not allowed|always|never|^new |is repo|is project|ur repo|ur project|codebase
    |re a |re an |style is|thumb|approach is|standard is|practice|policy|convention|have a rule`,
  ),
  cue(
    'implied',
    statesTaste,
    'tend to|never want|d always|d usually|d generally|i expect|no more|enough with|avoid |^no |t add|t write|t leave|t create',
  ),
];
