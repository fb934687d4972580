import { says } from './english-traits.ts';
import { HENCEFORTH } from './english-words.ts';
import type { Trait } from './meanings.ts';

/** One way in which a sentence with the form of a rule gives a later agent nothing to follow. */
interface Unfitness {
  name: string;
  shows: Trait;
  matches: string[];
  /** Rules that look like it. */
  rejects: string[];
}

export const UNFIT: Unfitness[] = [
  {
    name: 'cites-the-work-in-hand',
    shows: says('\\.[a-z]{1,4}:\\d{1,4}\\b(?!/)', '\\b(?:lines?|pr|issue) #?\\d+\\b(?! (?:char|col))'),
    matches: ['Never touch the loop in cart.ts:88', 'Going forward, follow what PR #41 did.'],
    rejects: ['Never edit src/schema.ts by hand.'],
  },
  {
    name: 'leans-on-the-conversation',
    shows: says(
      `\\b(?:like (?:this|that|these|those)|(?:this|that|the same) (?:way|approach|process|format|pattern|style|mistake))(?: again)?(?: ${HENCEFORTH})?[.!]*$`,
      '\\b(?:as|like) (?:above|(?:we )?discussed|(?:you|we) (?:just )?did)\\b',
      '\\b(?:option [a-d1-9]|the (?:first|second|third|latter|former) (?:one|option|approach))\\b',
    ),
    matches: [
      'From now on write the summaries like this.',
      'always follow the same process',
      'Going forward, use option 2.',
      'Always structure handlers as discussed.',
    ],
    rejects: ['Always use the same formatter as CI.'],
  },
  {
    name: 'a-task-with-a-lasting-benefit',
    shows: says(
      `^(?!.*\\b(?:always|never|whenever|every|each)\\b).*\\w,? (?:so (?:that )?(?:we|i|it|this|they|nobody)|to (?:avoid|prevent|catch))\\b[^,;]* ${HENCEFORTH}[.!]*$`,
    ),
    matches: [
      'Add a CI job so we catch broken links going forward.',
      'put a check in the build to prevent bad imports from now on',
    ],
    rejects: ['Going forward, pin versions so we get the same build.'],
  },
  {
    name: 'a-plan-of-their-own',
    shows: says(
      "^(?:i|we)(?: want| need| plan|'d like| would like|'m going|'re going) to (?:add|build|create|implement|migrate|move|set up|rewrite|refactor)\\b(?!.*\\b(?:always|never|whenever|(?:every|each) (?:time|new))\\b)",
    ),
    matches: ['I want to add type hints across the board.', 'We need to migrate the tests to vitest project-wide.'],
    rejects: ['I want you to add a test with every change.'],
  },
  {
    name: 'an-opinion',
    shows: says("^i (?:don'?t|do not) (?:think|see|feel|believe|know|get|understand)\\b"),
    matches: ["I don't think the rename is needed unless I missed a caller."],
    rejects: ["I don't want emojis in commit messages"],
  },
];
