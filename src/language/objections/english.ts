import { anyOf } from '../../base/text.ts';
import type { ComplaintCue } from './meanings.ts';

// These patterns see a sentence after `normalize`: contractions are spelt out, and `^` is the start of a clause.

const re = (source: TemplateStringsArray, ...parts: string[]): RegExp => new RegExp(String.raw(source, ...parts));
const oneOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

/** Before "you", these make a request, a condition or a question about the future. */
const NOT_YET = oneOf(
  'if when whenever once unless until before case sure whether can could would will do did have thank',
);
const ADVERB = oneOf(String.raw`just also still \w+ly only already even again somehow now`);
const YOU = String.raw`\byou(?<!\b${NOT_YET} you)(?: have| had)?(?: ${ADVERB})*`;
const IRREGULAR =
  'put wrote written ran sent took threw made lost hid hidden set cut chose gave went kept did built left got';
/** Speaking, proposing and succeeding are not what people complain of. */
const HARMLESS_STEM = oneOf(`
  need proceed mention suggest propos recommend ask explain describ list show not point flagg rais identifi offer want
  fix solv nail sav help finish complet start stopp work talk referr review look earn convinc`);
const HARMLESS = [
  String.raw`${HARMLESS_STEM}ed\b`,
  '(?:made|did) (?:a (?:good|fair|great)|my|it|well)',
  'got (?:it|this)',
  String.raw`(?:need|proceed)\b|\w+:`,
].join('|');
const YOU_DID = String.raw`${YOU} (?!${HARMLESS})(?:\w{2,}ed|${oneOf(IRREGULAR)})\b`;
const NO_QUESTION = String.raw`(?![\s\S]*\?)`;
const THAT = oneOf('that this it these those they');
const CHANGE = `${oneOf(`
  fix change edit patch refactor rewrite rename cleanup diff summary explanation answer plan approach solution
  implementation version`)}(?:e?s)?`;
const THAT_IS = String.raw`^${THAT} (?:is|was|are)(?: (?:still|just|\w+ly|all|also|way|far))*`;
const STILL = String.raw`\bstill(?<!\b(?:if|whether|unless|when|does|do)\b.{0,30})`;
const NOT_SUPPOSED = String.raw`(?<!\b(?:if|whether|when|what|something|anything|nothing|unless|why|says?)\b.{0,40})`;

export const ENGLISH: ComplaintCue[] = [
  {
    name: 'told-you',
    means: 'repeats',
    patterns: [
      /\bi(?<!(?:what|that|which|one) i)(?: have)? (?:\w+ly |already |just )*told you\b/,
      /\bi(?<!what i)(?: have)? (?:already|explicitly|specifically|literally|just) (?:said|asked (?:you|for))\b/,
      /\bdid not i (?:say|tell|ask)/,
    ],
    matches: ['I told you not to touch it', 'I already said that', "didn't I say pnpm?"],
    rejects: ['Do what I told you next', 'I just asked the team', 'Start from what I just said'],
  },
  {
    name: 'counts-the-times',
    means: 'repeats',
    patterns: [
      /\bhow many times (?:do|have|did|must) i\b|\bfor the (?:second|third|last|nth) time\b/,
      /\b(?:second|third|fourth|2nd|3rd|nth) time (?:i (?:am |have )?(?:tell|told|say|said|ask)|you\b)/,
    ],
    matches: ['how many times do I have to ask', 'this is the third time you did that'],
  },
  {
    name: 'again',
    means: 'blames',
    patterns: [
      re`${YOU} (?:(?:keep|kept) \w+ing\b|(?:did it|\w+ed .{0,50}) again\b|are (?:still \w+ing|doing it again))`,
      /\b(?:as|like) i (?:already )?said\b(?=[\s\S]*\b(?:not|never|stop)\b)/,
    ],
    matches: ['you keep adding comments', 'like I said, not in that file'],
  },
  {
    name: 'you-broke',
    means: 'blames',
    patterns: [
      re`${YOU} (?:broken?|forgot|missed|ignored|mis(?:understood|read|spel)|overwr[io]t|wiped|clobbered|messed|screwed)`,
      re`${YOU} (?:ruined|skipped|lied|hallucinated|invented|introduced|duplicated|hard-?coded|mixed|confused)`,
      re`${YOU} (?:made (?:\w+ )?up|got (?:\w+ ){1,3}(?:wrong|backwards))`,
    ],
    matches: ['u forgot the changelog', "you've broken the login page"],
    rejects: ['if you broke anything, tell me'],
  },
  {
    name: 'you-did-not',
    means: 'blames',
    patterns: [
      re`${YOU} (?:did not|have not|never|failed to)`,
      re`${YOU} (?:should (?:not )?have (?!access|a |the |it )|were (?:not )?(?:supposed|meant|told|asked) to)`,
    ],
    matches: ["you didn't run it", 'you should have asked'],
    rejects: ['you should have access now'],
  },
  {
    // People seldom tell an agent what it has done, except to object.
    name: 'you-did',
    means: 'blames',
    patterns: [re`(?:^| and )${YOU_DID}${NO_QUESTION}`],
    matches: ['You removed my import.'],
    rejects: ['You mentioned a cache.', 'You removed the import?'],
  },
  {
    name: 'you-said',
    means: 'blames',
    patterns: [
      /\byou (?:said|claimed|told me|reported)\b[\s\S]{0,140}\b(?:yet|not|however|still|fail\w*)\b/,
      /\bnot\b.{0,40}\b(?:like|as) you (?:said|claimed|thought|assumed)/,
    ],
    matches: ['you said it passes, yet CI is red'],
  },
  {
    name: 'you-are-wrong',
    means: 'blames',
    patterns: [
      /\byou (?:are|were) (?:wrong|mistaken|incorrect|not (?:correct|right|\w+ing|supposed)|over-?\w+ing)/,
      /\byou (?:are|were) (?:making (?:\w+ )?up|guessing|confusing|ignoring|missing the|going (?:in circles|off|down))/,
      /\byou (?:are|were) (?:\w+ing )?(?:in |on |at |down )?the (?:wrong|old|legacy|other)/,
    ],
    matches: ["you're overthinking it", 'you are in the wrong folder'],
  },
  {
    name: 'why-did-you',
    means: 'blames',
    patterns: [
      re`\bwhy (?:the \w+ |on earth )?(?:(?:did|are|would|were|have)(?: not)?|do) you (?!${oneOf(`
        think say recommend suggest prefer choose pick need want believe go.with`)})`,
      /\bwho (?:told you|asked|said you)\b|\bnobody (?:asked|told)/,
      /\bwhat (?:the \w+ )?(?:are you doing|have you done)|\b(?:did|have) you (?:even|actually) /,
    ],
    matches: ['why did you delete the migration', 'who asked for that', 'did you even run it?'],
    rejects: ['why do you recommend that?'],
  },
  {
    name: 'not-asked-for',
    means: 'blames',
    patterns: [
      /\bnot what i (?:\w+ )?(?:asked|meant|wanted|said|want|need|had in mind)/,
      /\b(?:did not|never) (?:ask (?:you|for)|tell you|want (?:you|any|that|this)|approve|mean for you)/,
      /\bi (?:did not|never) (?:say|said|asked)|^i said\b(?! (?:that|this|earlier|it) )/,
      /^i (?:was )?(?:only |just )?ask(?:ed|ing) (?:you |for |a question)|\bi only (?:asked|wanted)\b/,
      /\b(?:was|is|were) not (?:part of the (?:task|request|plan|ticket)|asked for|requested)/,
      /\b(?:would have (?:preferred|liked)|no need to have)\b/,
    ],
    matches: ["That's not what I asked for.", 'I only wanted a plan', 'that was not part of the task'],
  },
  {
    name: 'that-is-wrong',
    means: 'rejects',
    patterns: [
      re`${THAT_IS} (?:wrong|incorrect|backwards|the (?:wrong|opposite)|worse)`,
      re`${THAT_IS} (?:over-?(?:kill|engineered|complicated)|too (?:much|complicated|complex|verbose|long|broad))`,
      re`${THAT_IS} not (?:right|correct|true|it\b|quite|how|what|where|enough|done|a fix|fixed)`,
      re`${THAT_IS} not the (?:right|one|same|point|issue|problem|fix|bug|file)`,
      re` (?:is|are|was|seems|looks)${NOT_SUPPOSED} (?:still |all |just )?(?:wrong|incorrect|backwards|not (?:correct|right))\b(?! with| now)${NO_QUESTION}`,
    ],
    matches: ["that's overkill", 'this is not how it works', 'the total is wrong'],
    rejects: ['what is wrong with the parser?'],
  },
  {
    name: 'wrong-one',
    means: 'rejects',
    patterns: [
      /^(?:wrong(?: \w+){0,2}[.!]*$|incorrect\b|the other (?:one|way)\b|(?:close|almost|nearly)\n.)/,
      /^not (?:that|this|those|these|there|like (?:that|this)|quite)\b(?! (?:i|it|we|time|important|bad|big)\b)/,
      /^(?:forgot|missed) (?:the|a|an|to update|to add|one)\b|(?<!what )\bi meant\b(?! to)/,
      re`\bthe wrong(?<!\b(?:if|when|whether|users?|someone|i|we)\b.{0,50}) ${oneOf(`
        file folder dir branch base repo place one version function test package thing approach`)}`,
    ],
    matches: ['wrong folder, use api/', 'not like that', 'I meant the footer'],
    rejects: ['not that it matters'],
  },
  {
    name: 'take-it-back',
    means: 'rejects',
    patterns: [
      re`^(?:revert|undo|roll back|back out) ${oneOf(`
        that this it those these them your what.you all.(?:of.)?th(?:at|is) everything the.last.(?:change|edit)
      `)}\b(?! (?:commit|migration|pr|release))`,
      /\b(?:put|change|switch|bring|add|move) (?:it|that|them|those|this) back\b|\bput (?:the|my|our) [\w ]{1,30} back\b/,
      /\b(?:liked|prefer(?:red)?) (?:the (?:previous|old|earlier|original)|it (?:better|before))/,
    ],
    matches: ['revert that', 'put the header back', 'I liked it better before'],
    rejects: ['revert that commit'],
  },
  {
    name: 'still-fails',
    means: 'rejects',
    patterns: [
      re`${STILL} (?:is |are )?(?:fail|broken|wrong|crash|red\b|happen|throw|error|hang)${NO_QUESTION}`,
      re`${STILL} (?:(?:does|do|is|are|wo|ca) )?not (?:work|compil|build|pass|load|start|run|show|fixed|right)${NO_QUESTION}`,
      re`${STILL} (?:get(?:ting)?|see(?:ing)?) (?:the same|this|that|an?) ${NO_QUESTION}`,
      /^still (?!(?:want|need|review|think|wait|work|here|on it))\S+(?: \S+){0,3}$/,
      /^(?:exact |the )?same (?:error|problem|issue|failure)(?: again| as before|[.! ]*$)|^nothing (?:has )?changed/,
    ],
    matches: ['it still fails', 'still blank', 'same error'],
    rejects: ['check if it still fails', 'still need a title'],
  },
  {
    name: 'did-not-work',
    means: 'rejects',
    patterns: [
      re`^(?:${THAT}|th(?:e|at|is) ${CHANGE}) (?:did|does) not (?:work|fix|help|compile|do it|solve)`,
      re`^(?:${THAT}|th(?:e|at|is) ${CHANGE}) (?:broke|made (?:it|things) worse)`,
      /^(?:the )?tests? (?:did|do) not (?:actually )?pass|\b(?:worked|was (?:working|fine|passing)) before\b/,
      /^now (?:nothing|none|everything is broken|(?:it|the [\w ]{1,20}?) (?:is |are )?(?:broken|fail|crash|does not|wo not))/,
    ],
    matches: ["that didn't help", 'now the build fails', 'it worked before'],
  },
  {
    name: 'not-so',
    means: 'rejects',
    patterns: [
      /^(?:that|this) (?:\w+ ){1,2}does not (?:even )?exist|\bthere is no such (?!file)/,
      /\bi do not think (?:that|this|it)(?: \w+)? (?:exists|is (?:right|correct|true|what|it\b))/,
      /\bdoes not (?:sound|look|seem) (?:right|correct)|\b(?:makes no|does not make(?: any)?) sense/,
      /\bwould not call (?:that|this|it)\b|\bis not the same as \w+ing/,
      /\bthere (?:is|are) already an? [\s\S]{0,80}\b(?:no need|duplicat|instead)/,
    ],
    matches: ['there is no such flag', "that doesn't sound right"],
  },
  {
    name: 'stop-that',
    means: 'rejects',
    patterns: [
      /^(?:stop|quit) (?!(?:everything|anything|logging|polling)\b)\w+ing\b/,
      /\b(?:re-?read|read) (?:the|my|it|what)[\w ]{0,20} again\b/,
    ],
    matches: ['stop guessing', 'read my message again'],
  },
  {
    name: 'your-work',
    means: 'work',
    patterns: [
      re`${YOU_DID}`,
      re`\byour (?!(?:\w+ (?:is|are|was) (?:fine|right|correct|good)|${oneOf(String.raw`
        opinion take thoughts call choice best own help time suggestion idea recommendation judg\w+ context memory
        responses? answers replies`)})\b)`,
      re`^th(?:at|ose|e last|e latest) ${CHANGE}\b`,
      /^th(?:e|is) (?:fix|patch|refactor|rewrite|rename|summary)\b|^(?:these|those) new \w+/,
    ],
    matches: ['your patch', 'the parser you wrote'],
    rejects: ['your call'],
  },
  {
    name: 'fault',
    means: 'fault',
    patterns: [
      /\b(?:not|nothing|none|no longer|without (?:asking|reading|checking|running|testing)|instead of|rather than)\b/,
      /\b(?:though|harder|worse|wrong|backwards|unnecessary|redundant|useless|gone|lost|left in|problem)\b/,
      /\b(?:br(?:oke|eak)|fail|crash|miss(?:ed|es|ing)|swallow|wipe|leak|ignore[sd]|regress)|[a-z]error\b/,
      /\b(?:drops|dropped|eats|deletes|removes|duplicate[sd]|stopped|caused|introduced)/,
    ],
    matches: ['it drops the last row', 'I get a TypeError'],
  },
  {
    name: 'why',
    means: 'challenges',
    patterns: [/^why (?!(?:not|(?:do|would) you (?:think|say)|(?:do|ca) not we)\b)/],
    matches: ['but why is there a second cache?'],
    rejects: ['why not use a queue?', 'explain why it is slow'],
  },
  {
    name: 'forbids',
    means: 'challenges',
    patterns: [/^(?:do not(?! (?:worry|forget|bother|know|we|you))|(?:there is )?no (?:need|reason) (?:to|for))\b/],
    matches: ["don't catch it there", 'no need for a wrapper'],
    rejects: ["don't forget the docs"],
  },
  {
    name: 'swears',
    means: 'challenges',
    patterns: [/\b(?:wtf|ffs|f(?:uc?)?k(?:ing?|ed)?|shit\w*|idiot\w*|stupid|useless|terrible|nonsense)\b/],
    matches: ['wtf is this file'],
  },
  {
    name: 'still',
    means: 'challenges',
    patterns: [re`${STILL} (?!(?:want|need|review|think|wait|have to|be\b))${NO_QUESTION}`],
    matches: ['the banner is still there'],
    rejects: ['we still need a title'],
  },
  {
    name: 'restates',
    means: 'challenges',
    patterns: [
      /^not\b(?! (?:sure|yet|now|really|bad|that (?:i|it))\b)/,
      /\bi (?:\w+ )?(?:meant|(?:am|was) talking about)\b/,
    ],
    matches: ['not in the footer', 'I was talking about the header'],
    rejects: ['not sure'],
  },
  {
    name: 'reports-failure',
    means: 'challenges',
    patterns: [
      re`\b(?:fails|failed|failing|broken?|crashe[sd]|crashing)\b${NOT_SUPPOSED}${NO_QUESTION}`,
      re`\bnot (?:work|show|load|render|display|updat|appear|see)\w*${NOT_SUPPOSED}${NO_QUESTION}`,
    ],
    matches: ['the export fails', "the menu doesn't show"],
    rejects: ['retry when the export fails', 'which test is failing?'],
  },
  {
    name: 'muses',
    means: 'muses',
    patterns: [/\b(?:i (?:wonder|guess|suspect)|maybe|perhaps|what if|(?:should|could) we|we could)\b/, /^right\?/],
    matches: ['maybe a queue is simpler', 'it runs nightly, right?'],
  },
  {
    name: 'negates',
    means: 'differs',
    patterns: [
      /(?<!\b(?:if|why|or|i am|i do) )\bnot\b(?! (?:sure|we|it|this|that|there|you)\b)|\b(?:no|nothing|nobody|cannot)\b/,
      /\b(?:instead|wrong|broken|missing|redundant|unnecessary|supposed to|too \w+|i thought|i mean|why)\b/,
    ],
    matches: ['it does not sort', 'use a map instead'],
    rejects: ["shouldn't we sort it?", 'not sure'],
  },
];

const NO_ORDER = String.raw`(?!(?:can|could|may|must|need|should|will|have to)\b)`;
/** Words that are still about what the agent did, and not about what the person must now do. */
const SAME_DEED = '(?:(?! (?:i|we|so|then|now|try|please) ).){1,60}';

/** In a sentence that objects, these say that it is not the first time. "Try again" does not. */
export const RECURS = anyOf(
  [
    re`${YOU} (?:keep|kept) (?!going|working)\w+ing\b`,
    re`^(?:why \w+ )?you ${NO_ORDER}${SAME_DEED} (?:again|every time)\b`,
  ],
  'm',
);

/** The person is pleased, so "you did X" and a stray "not" are no complaint. */
export const PRAISE = re`\b(?:${[
  'thanks?|thx|great (?:job|work)|nice|perfect|good (?:job|work|call|catch)|well done|exactly (?:what|right)',
  'love|looks? (?:good|great|right)|(?:do|apply|use) the same|lgtm',
  String.raw`(?<!\b(?:longer|never|nothing) )(?:works|(?:they|these|those|both|all) work)(?: (?:great|well|fine|now))?[,.!]`,
].join('|')})`;

const ALL_IS_WELL = oneOf('good fine ok okay done set all it enough perfect great right correct everything');

/** After "no", these decline an offer or pass on news; they do not object. */
export const MERE_REPLY = re`^(?:${[
  'th(?:anks|ank you|x)|gracias|merci|danke|괜찮|됐|고마',
  String.raw`(?:we|i|that|it|this)(?:'?re|'?m|'?s| are| am| is)? (?:all |looks? |totally )?${ALL_IS_WELL}\b`,
  'no (?:need|worries|problem|rush)|not (?:yet|now|today|needed|necessary|really)|never ?mind|nothing|all good',
  "leave it|go ahead|carry on|keep going|continue|you(?:'re| are| were) right",
  "i(?:'ll| will| haven't| don't (?:think|know|have|need)| was)",
].join('|')})`;

/** Said while stopping the agent, these are enough. */
export const REDIRECT = new RegExp(
  [
    String.raw`^(?:do not(?! (?:worry|forget|know))|never(?! ?mind)|stop|you (?:ca|should) not)\b`,
    String.raw`^(?:use|run|in) .{1,40}(?:\nnot \w| instead\b)`,
    '지 ?마|말고',
  ].join('|'),
  'm',
);
