import {
  aboutWork,
  describesProduct,
  either,
  hasWord,
  instructs,
  normative,
  ofFeature,
  reportsTrouble,
  says,
  speculates,
} from './english-traits.ts';
import { CLAUSE, HENCEFORTH, HERE, LABEL, REMEMBER } from './english-words.ts';
import type { PreferenceForm } from './meanings.ts';

// Sentences that say in so many words that they are to last.

const recollects = hasWord('yesterday|last (?:week|time)|earlier');
const movesAhead = says("\\b(?:keep|are|is|am|not|we'?re|i'?m|be) (?:going|moving) forward", 'forward with\\b');
const foretells = says(
  '\\bwill\\b',
  '\\b(?:plan|options?|steps?) (?:going|moving|for|is)',
  `${HENCEFORTH},? the \\w+ (?!is|has|needs|goes|lives)\\w+s\\b`,
);
const savesForLater = says(
  '\\b(?:it|this|that)(?: \\w+){0,3} for (?:future|the future|next)',
  '\\bfor future reference[.!?]*$',
);
const REMEMBERING = ['remember', 'in mind', 'forget', 'make a note', 'mental note', 'memori'];

export const EXPLICIT: PreferenceForm[] = [
  {
    name: 'from-now-on',
    strength: 'explicit',
    hints: ['m now', 'm here', 'm today', 'm this point', 'ing forward', 'hencef', 'future', 'next time', 'starting '],
    needs: [
      says(`${CLAUSE}${HENCEFORTH}[,:]? \\S`, `\\w,? ${HENCEFORTH}(?:[,:]| [-–—] |[.!?]*$)`),
      either(instructs, normative, aboutWork, says('^(?:from|form) ', `${HENCEFORTH}(?::| [-–—] )`)),
    ],
    unless: [speculates, describesProduct, movesAhead, foretells, savesForLater],
    matches: ['From now on, use pnpm.', 'use conventional commits going forward'],
    rejects: ['We are going forward with it.', 'from now on the endpoint returns 404'],
  },
  {
    name: 'please-remember',
    strength: 'explicit',
    hints: REMEMBERING,
    needs: [
      says(
        `${CLAUSE}(?:(?:please|pls|always|i want you to) ${REMEMBER}(?: this)?[:,]?|remember(?: this)?(?::| [-–—])|never forget|make a note that)
          \\s(?!(?<![:,] )(?:when|how|what|where|the time|me|my)\\b)\\S+ \\S`,
      ),
    ],
    unless: [recollects],
    matches: ['Please remember: my editor is vim'],
    rejects: ['please remember my cart items after logout'],
  },
  {
    name: 'remember-that',
    strength: 'explicit',
    hints: ['remember'],
    // A long one is an argument in the discussion at hand.
    needs: [says(`${CLAUSE}remember(?: also)? that \\S+ .{3,120}$`)],
    unless: [says('\\bthat (?!we |i |you )(?:\\w+ ){1,2}(?:we|you|i|from)\\b'), hasWord('yesterday|last|earlier|just')],
    matches: ['remember that we deploy from the release branch'],
    rejects: ['remember that bug we fixed? it is back'],
  },
  {
    name: 'remember-a-norm',
    strength: 'explicit',
    hints: REMEMBERING,
    needs: [
      says(`${CLAUSE}${REMEMBER}(?: also)?,? (?!(?:when|how|what|where|me)\\b)\\S+ .{1,120}$`),
      either(
        normative,
        hasWord('every|each|whenever|future|(?:before|after|when) \\w+ing'),
        says(HERE, 'remember(?: also)?,? (?:we|i (?:like|prefer|use))\\b'),
      ),
    ],
    matches: ['Keep in mind that CI only has Python 3.9.'],
    rejects: ['remember to close the connection in the finally block'],
  },
  {
    name: 'remember-at-the-end',
    strength: 'explicit',
    hints: ['remember', 'in mind'],
    needs: [
      says(
        '\\w[,;] (?:so |and )?(?:please )?(?:remember (?:that|this)|keep (?:that|this) in mind)(?: for next time| please)?[.!]*$',
      ),
    ],
    matches: ['the cron runs in UTC, remember that'],
  },
  {
    name: 'labelled-a-rule',
    strength: 'explicit',
    hints: ['rule', 'standing', 'convention', 'preference', 'policy', 'principle', 'habit', 'note:'],
    needs: [
      says(
        `^${LABEL}(?: for you| here)?(?::| [-–—]) \\w`,
        '^as a (?:general |standing )?(?:rule|policy|habit|principle)\\b',
        "^(?:let'?s )?make it a (?:habit|rule) (?:to|that)",
        '^get in(?:to)? the habit of',
      ),
    ],
    matches: ['New rule: no default exports.', 'As a rule, migrations get their own commit.'],
    rejects: ['add a lint rule for unused imports'],
  },
  {
    name: 'under-no-circumstances',
    strength: 'explicit',
    hints: ['no circumstances'],
    needs: [says(`${CLAUSE}under no circumstances\\b`)],
    unless: [ofFeature],
    matches: ['Under no circumstances push to main.'],
  },
  {
    name: 'our-convention-is',
    strength: 'explicit',
    hints: ['rule', 'convention', 'preference', 'policy'],
    needs: [
      says(
        "\\b(?:my|our|team'?s?|company) (?:\\w+ )?(?:rule|convention|preference|policy)(?: here| for [\\w ]{1,30})? is\\b",
        '\\bthe (?:convention(?: here)?|rule here) is\\b',
      ),
      either(aboutWork, normative),
    ],
    unless: [reportsTrouble, says('\\bis (?:not|failing|wrong|missing)')],
    matches: ['Our convention is kebab-case for file names.'],
    rejects: ['our firewall rule is blocking port 443'],
  },
];
