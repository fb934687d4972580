import { itemsOf, spansIn } from '../../language/sentences.ts';
import { DOCUMENTS } from '../../rules/globs.ts';
import type { Order } from '../../rules/order.ts';
import { spelt } from '../../shell/commands.ts';
import { stepsOf } from '../../shell/steps.ts';
import { type Check, checking, forEvery, type Setting, SPAN } from './check.ts';
import { runCommand } from './commands.ts';
import { globOf, globsOf, languageOf } from './places.ts';

// "Run this before that." The parts come in any order, so each is taken out, and what is left must say nothing more.

const EACH = '(?:(?:every|each|any|all|a|an|the|your|new|git) )*';
const WORK = '(?: (?:any |your |the )?(?:code|changes|work|anything))?';
const HANDOVERS: [said: string, before: string][] = [
  [`(?:(?:making|creating) )?${EACH}commit(?:s|ting)?${WORK}`, 'git commit'],
  [`${EACH}push(?:es|ing)?${WORK}`, 'git push'],
  [
    `(?:(?:open|creat|submit|submitt|rais|mak)(?:e|ing)? )?${EACH}(?:prs?|pull requests?)|submitting${WORK}`,
    'gh pr create',
  ],
  [
    `(?:finish|complet|end|conclud|stopp?)(?:e|ing)?(?: ${EACH}(?:tasks?|work|turn|session|changes?))?|` +
      `(?:consider|declar|mark|call|report|claim)(?:e|ing)? (?:\\w+ ){0,3}(?:as )?(?:done|complete|finished)|handing (?:off|back)|(?:you are|you're) done`,
    'finish',
  ],
];
const HANDOVER = `(?:${HANDOVERS.map(([said]) => said).join('|')})`;
const BEFORE = new RegExp(
  `\\b(?:before|prior to) (?:you )?(${HANDOVER}(?:(?:,? or |,? and |, |/)${HANDOVER})*)(?![\\w-])`,
  'i',
);
const CHECKLIST = /^(?:pre-(commit|push|pr)) (?:checklist|checks|requirements|steps)/i;
const AT_THE_END = new RegExp(
  [
    `\\bafter (?:making |you make |finishing )?${EACH}(?:code |source )?(?:changes?|edits?|modifications?)(?! (?:to|in|of|that))(?![\\w-])`,
    `\\bafter (?:editing|modifying|changing|writing) ${EACH}(?:code|files?)(?! (?:in|under|that))(?![\\w-])`,
    `\\bat the end of ${EACH}(?:task|turn|session|work|change)\\b`,
    "\\bwhen (?:you(?:'re| are) )?(?:done|finished)(?: (?:making|with) (?:a series of )?(?:code |your )?changes)?",
  ].join('|'),
  'i',
);
const AFTER_EDIT_OF =
  /\b(?:after|when(?:ever)?|if) (?:you )?(?:(?:making |any )?(?:changes|edits) (?:to|in)|edit(?:ing)?|modify(?:ing)?|chang(?:e|ing)|updat(?:e|ing)|touch(?:ing)?|making(?= \w+ (?:code )?changes)) ([^,:]+?)(?: changes)?(?=[,:]| (?:always |you must )?run\b| before\b|$)/i;
const BEFORE_COMMAND = new RegExp(`\\bbefore (?:running |you run |every |each )?(${SPAN})`, 'i');
const BEFORE_EDIT =
  /\bbefore (?:you )?(?:writ(?:e|ing)|edit(?:ing)?|modify(?:ing)?|chang(?:e|ing)|touch(?:ing)?|making) ([^,:]+?)(?=[,:]|$)/i;

/** Why it is to be run, and what to do if it fails. */
const PURPOSE =
  /,? (?:to (?:catch|ensure|verify|check|make|confirm|avoid|keep|validate|regenerate|format|fix|prevent|update|see|learn|understand)|and (?:fix|resolve|address|ensure|make sure|verify|confirm)|so that)\b(?:(?!\b(?:before|after|if|when|unless)\b)[^`:])*/gi;
const FILLER = new RegExp(
  `\\b(?:${`always automatically also you we must should need to have be sure make ensure verify that please remember run runs execute it them
    pass passes passing succeed succeeds is are required mandatory critical important and then both all of the these this following
    command commands check checks step steps via with using locally first in order full entire whole suite test tests
    lint linter linting format formatter formatting typecheck type checking types build code checklist do quality
    verification validation cleanly clean green without errors warnings`
    .split(/\s+/)
    .join('|')})\\b|[\\s,:.&+-]`,
  'gi',
);
const TELLS = /\b(?:run|execute|must|ensure|make sure|verify|required|mandatory|checklist)\b/i;
/** They never end, and so never pass. */
const ENDLESS = /\b(?:dev|watch|serve|start|preview)\b/;

/** From here on, a command differs from run to run: a text, a stand-in, what it is run on, or its tool's own options. */
const VARIES =
  / (?:(?:-m|--message|--name) |'|-- |\.$|\.\/\.\.\.|\S*(?:path\/to|your[-_]|my[-_]|\bfoo\b)|[A-Z_]{3,}$).*/;

interface Occasions {
  orders: Order[];
  /** The sentence without the words for them. */
  rest: string;
}

function handoversIn(sentence: string): { befores: string[]; rest: string } {
  const [said, list = ''] = BEFORE.exec(sentence) ?? CHECKLIST.exec(sentence) ?? [];
  if (!said) {
    const rest = sentence.replace(AT_THE_END, '');
    return { befores: rest === sentence ? [] : ['finish'], rest };
  }
  const items = itemsOf(list.replace('/', ', '));
  const named = HANDOVERS.filter(([words]) => items.some((item) => new RegExp(`^(?:${words})$`, 'i').test(item)));
  // What has passed before the commit has passed before its push.
  return {
    befores: named.slice(0, 1).map(([, before]) => before),
    rest: sentence.replace(said, '').replace(AT_THE_END, ''),
  };
}

function occasionsIn(sentence: string, setting: Setting): Occasions | null {
  const { befores, rest } = handoversIn(sentence);
  const [edit, place = ''] = AFTER_EDIT_OF.exec(rest) ?? [];
  if (edit) {
    const paths = globsOf(place.replace(/^(?:any |the )?(?:files?|anything|code) (?:in|under) /, ''), setting);
    return (
      paths && {
        orders: (befores.length ? befores : ['finish']).map((before) => ({ before, paths })),
        rest: rest.replace(edit, ''),
      }
    );
  }
  if (befores.length) return { orders: befores.map((before) => ({ before, except: [DOCUMENTS] })), rest };
  const [said, span = ''] = BEFORE_COMMAND.exec(sentence) ?? [];
  const before = said && runCommand(span, setting);
  if (!before) return null;
  return {
    orders: [/^git (?:commit|push)$/.test(before) ? { before, except: [DOCUMENTS] } : { before }],
    rest: sentence.replace(said, ''),
  };
}

/** The commands of a line such as `cd web && npm run lint && npm test`. None if it has anything more. */
function commandsIn(line: string, setting: Setting): string[] {
  if (/[|<>;$]/.test(line)) return [];
  const steps = stepsOf(line).filter(({ runner, program }) => !runner && program !== 'cd');
  const commands = steps.map(
    (step) =>
      runCommand(`\`${spelt(step).replace(VARIES, '')}\``, setting) ?? runCommand(`\`${spelt(step)}\``, setting),
  );
  return commands.every((command) => command && !ENDLESS.test(command) && !command.startsWith('git '))
    ? (commands as string[])
    : [];
}

function requiredRuns(sentence: string, setting: Setting): Check[] {
  const { orders = [], rest = '' } = occasionsIn(sentence.replace(PURPOSE, ''), setting) ?? {};
  const isChoice = /` or `/.test(rest);
  const words = rest.replace(/`[^`]+`(?: or (?=`))?/g, ' ');
  if (!orders.length || words.replace(FILLER, '')) return [];
  const lines = spansIn(rest).map((span) => commandsIn(span, setting));
  if (!lines.length || lines.some(({ length }) => !length || (isChoice && length > 1))) return [];
  const [first = '', ...or] = lines.flat();
  const required = isChoice ? [{ command: first, or }] : lines.flat().map((command) => ({ command }));
  return orders.flatMap((order) =>
    required.map((run) => checking({ kind: 'require-command', ...run, ...order }, [run.command])),
  );
}

/** "Read `docs/style.md` before writing Go". */
function requiredReads(sentence: string, setting: Setting): Check[] {
  const [said, what = ''] = BEFORE_EDIT.exec(sentence) ?? [];
  const read =
    said &&
    /^[\s,]*(?:always |you must |first )*(?:read|consult|reference|refer to) (.+?)(?: first| for [\w -]+)?[\s,]*$/i.exec(
      sentence.replace(PURPOSE, '').replace(said.replace(PURPOSE, ''), ''),
    )?.[1];
  if (!read) return [];
  const place = what.replace(PURPOSE, '');
  const isAnyCode = /^(?:any |new )?(?:code|changes|code changes)$/i.test(place);
  const paths = isAnyCode
    ? undefined
    : (languageOf(place) ?? globsOf(place.replace(/^(?:any )?(?:files?|code|anything) (?:in|under) /, ''), setting));
  if (paths === null) return [];
  return forEvery(itemsOf(read), (item) => {
    // Nobody can read a file that has been renamed since the line was written.
    const glob = globOf(item, setting)?.replace(/^\*\*\//, '');
    if (!glob || !setting.hasFile(glob)) return [];
    return [
      checking({
        kind: 'require-read',
        glob,
        before: 'edit',
        ...(paths ? { paths: [paths].flat() } : { except: [DOCUMENTS] }),
      }),
    ];
  });
}

/** "Update `CHANGELOG.md` before opening a PR". */
function requiredEdits(sentence: string, setting: Setting): Check[] {
  const { befores, rest } = handoversIn(sentence);
  const file = /^[\s,]*(?:always |you must )*update (\S+?)[\s,]*$/i.exec(rest)?.[1];
  const glob = file && globOf(file, setting);
  return glob ? befores.map((before) => checking({ kind: 'require-edit', glob, before, except: [DOCUMENTS] })) : [];
}

/** The order rules in a sentence whose code is masked. `isListed`: it was put together from a heading and a line under it. */
export function orderChecks(sentence: string, setting: Setting, isListed = false): Check[] {
  // "Never commit without running …" says the same from the other side.
  const [, deed, runs] =
    /^never (commit|push)(?: code)? (?:(?:without|before) (?:first )?running|until|unless) (.+)$/i.exec(sentence) ?? [];
  const words = deed ? `run ${runs} before you ${deed}` : sentence;
  const files = [...requiredReads(words, setting), ...requiredEdits(words, setting)];
  return files.length || !(isListed || TELLS.test(words)) ? files : requiredRuns(words, setting);
}

/** Whether the words name a moment by which something is due, as the heading "Before committing" does. */
export const namesOccasion = (masked: string, setting: Setting): boolean => occasionsIn(masked, setting) !== null;
