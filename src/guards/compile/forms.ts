import { anyOf } from '../../base/text.ts';
import { fromKorean, KOREAN_CLAIMS, KOREAN_QUALIFIER } from '../../language/korean.ts';
import type { Rule } from '../../rules/rule.ts';
import { areRivals, forbiddenCommand, installing, namedCommand, spelledCommand } from './commands.ts';
import { globOf, patternOf } from './places.ts';

// A guard knows no circumstances, and a wrong one is worse than none. So a clause gives a rule only if every word of it
// is accounted for, and nothing beside it makes an exception.

/** The guard that an instruction amounts to. */
export interface Form {
  rule: Rule;
  /** Commands that the instruction asks for, which the rule must let through. */
  allows: string[];
}

const LONGEST = 600;
const QUALIFIER =
  /\b(?:unless|except|excepting|if|when|whenever|while|until|before|after|without|but|only (?:in|on|for)|fine|ok(?:ay)?|allowed to|you (?:can|may)|for now|today|this time|yet)\b|\?/i;
const CLAUSE_END =
  /[.!;]+(?:\s+|$)(?<! \.\s*)|\s+[-–—]+\s+|,? (?:because|since) |, (?=(?:it|they|that|we|this|those)\b)|(?:,| and|, and) (?=(?:always |just )?(?:use|run)\b|(?:never|don'?t|do not) (?:use|run|touch|edit|force))|, (?=(?:stage|open|create|add|write|make|put) (?:an?|the|new|files?|them|it|one|each)\b|(?!not|never)[^,.]* instead[.!]*$)/i;
const OPENING =
  /^(?:(?:please|no,|and|also|just|always|only|must|important|(?:this|the|our) (?:repo|project)(?= uses)|(?:the |our )?package manager is|remember(?: to)?|from now on|going forward|in this (?:repo|repository|project|codebase)|we|you(?: must| should)?)[,:]? )+/i;
const CLOSING =
  /(?:,? (?:again|ever|here|any ?more|anywhere|everywhere|at all|exclusively|directly|by hand|manually|yourself|please|from now on|going forward|for (?:everything|anything)|(?:to|on) any branch|(?:in|for|on|to) (?:this|the|our) (?:repo|repository|project|codebase)|as (?:the|our|your) package manager))+$/i;
const NEVER = /^(?:never(?:,? ever)?|(?:do not|don'?t|must not|not)(?: ever)?|stop|no(?: more)?) (.+)$/i;
const BANNED = /^(.+) (?:is|are) (?:banned|forbidden|prohibited|not allowed)$/i;
const UNTOUCHABLE = /^(?:leave (.+) alone|(?:stay|keep) out of (.+)|(.+) (?:is|are) off[- ]limits)$/i;
const CHOICE = /^(?:us(?:e|es) |run )?(.+?)(?:,? \(?(?:and )?(?:not|never)|,? instead of|,? rather than) (.+?)\)?$/i;
const TO_INSTALL =
  /,? (?:for|to install) (?:install(?:s|ing)?(?: packages| dependencies)?|packages|dependencies|deps|package management)\b/i;
const EDITING = '(?:touch|(?:hand-|manually |directly )?edit|modify|chang(?:e|(?=ing))|alter)(?:ing)?';
const EDIT = new RegExp(`^${EDITING}(?:,? (?:or )?(?:${EDITING}|delete|remove))* (.+)$`, 'i');
const VERB = /^(?:(run(?:ning)?|execute)|(us(?:e|ing)|do|pass|call)|(add(?:ing)?|write|put|introduce)) (.+)$/i;

const ORDER = /^(?:uses?|run) (.+?)(?: instead)?$/i;
/** Without these words, "this is a pnpm project" is the name of a program. */
const ABOUT_PROJECT = /\b(?:we(?:'re)?|are|this|is|a|the|our|on|only|project|repo|shop|package manager)\b:?/gi;
const PLACED = /\b(?:in|for|on|under)\b/;
const NARROWING = /\b(?:only|just|appl(?:y|ies)|goes for|means?|at least|there)\b|에서?만|해당/i;

/** A guard on a path stops new files too, which is what "never edit migrations, add a new one" asks for. */
const WANTS_NEW =
  /\b(?:add|create|write|make|generate)\b[^.;]*\b(?:new|another|fresh)\b|새로?(?:운)? .*(?:만들|추가|작성)/i;

const TESTS_PASS = '(?:the |all |all the )?tests? (?:or a build )?(?:pass(?:ed|es)?|are (?:passing|green))';
const SAYING = '(?:say|claim|report|tell me)(?: that)?';
const RAN = '\\b(?:r[au]n|running)\\b';
const CLAIMS = anyOf(
  [
    new RegExp(
      `^(?:never|do not|don'?t)(?: ever)? ${SAYING} ${TESTS_PASS},? (?:unless|without|until|before|if|when) .*${RAN}`,
    ),
    new RegExp(`^${SAYING} ${TESTS_PASS} (?:only )?(?:after|if|once|when) .*${RAN}`),
    new RegExp(
      `^(?:actually )?run (?:the |all the )?tests before (?:you )?(?:say|claim|report|tell)(?:ing)?(?: me)?(?: that)? (?:they|${TESTS_PASS})`,
    ),
    KOREAN_CLAIMS,
  ],
  'i',
);

const denying = (command: string, allows: string[] = []): Form => ({ rule: { kind: 'deny-command', command }, allows });

/** The form of each item in "npm or yarn". If one has none, the words are not such a list. */
function each(list: string, formOf: (item: string) => Form | null): Form[] {
  const forms = list.split(/,? (?:or|nor|and) |, /).map(formOf);
  return forms.every((form) => form !== null) ? forms : [];
}

/** "npm/yarn" is a list of programs. */
const unslashed = (words: string): string =>
  /^[a-z]+(?:\/[a-z]+)+$/i.test(words) ? words.replaceAll('/', ', ') : words;

function protecting(words: string): Form | null {
  const glob = globOf(words);
  return glob ? { rule: { kind: 'protect-path', glob }, allows: [] } : null;
}

/** "console.log in src/". */
function forbiddenText(words: string): Form[] {
  const [, code = words, place] = /^(.+?) (?:anywhere )?(?:in|under|inside|to) (.+)$/.exec(words) ?? [];
  const paths = place?.split(/,? (?:or|and) |, /).map((one) => globOf(one, true)) ?? [];
  if (!paths.every((path) => path !== null)) return [];
  return each(code, (item) => {
    const pattern = patternOf(item);
    return pattern ? { rule: { kind: 'forbid-text', pattern, paths }, allows: [] } : null;
  });
}

/** What follows "never". */
function prohibition(words: string): Form[] {
  const named = namedCommand(words);
  if (named) return [denying(named)];
  const edited = EDIT.exec(words)?.[1];
  if (edited) return each(edited, protecting);
  const [, run, , add, object = words] = VERB.exec(words) ?? [];
  const text = run ? [] : forbiddenText(object);
  if (text.length || add) return text;
  return each(unslashed(object), (item) => {
    const command = forbiddenCommand(item, Boolean(run));
    return command ? denying(command) : null;
  });
}

/** "Use pnpm, not npm". */
function choice(clause: string): Form[] {
  const [, better, worse] = CHOICE.exec(clause.replace(TO_INSTALL, '')) ?? [];
  if (!better || !worse) return [];
  const text = /^use /i.test(clause) && !PLACED.test(better) ? forbiddenText(worse) : [];
  const words = better.replace(CLOSING, '');
  const wanted = spelledCommand(words) ?? /^`([^`]+)`$/.exec(words)?.[1];
  if (text.length || !wanted) return text;
  return each(unslashed(worse), (item) => {
    const command = spelledCommand(item);
    if (!command || !(command.includes(' ') || areRivals(command, wanted))) return null;
    // npm comes with Node and has uses beside its rivals, such as `npm view`. What does harm is its lock file.
    const narrow = command === 'npm' || (!command.includes(' ') && TO_INSTALL.test(clause));
    const denied = narrow ? installing(command) : command;
    return denied ? denying(denied, [wanted, ...(wanted === 'uv' ? ['uv pip install'] : [])]) : null;
  });
}

function formsOf(clause: string): Form[] {
  const forbidden = (NEVER.exec(clause) ?? BANNED.exec(clause))?.[1];
  if (forbidden) return prohibition(forbidden);
  const place = UNTOUCHABLE.exec(clause)?.slice(1).find(Boolean);
  // "Vendor is off limits" has its capital from opening the sentence.
  const named = place?.replace(/^(?!\w+file\b)[A-Z](?=[a-z]+(?: |$))/, (letter) =>
    clause.startsWith(place) ? letter.toLowerCase() : letter,
  );
  return named ? each(named, protecting) : choice(clause);
}

const bare = (clause: string): string =>
  (/[가-힣]/.test(clause) ? fromKorean(clause) : clause).trim().replace(OPENING, '').replace(CLOSING, '');

/** A guard on the bare name would let `pip3 install` and `python -m pip install` through. */
function inEverySpelling(form: Form): Form {
  const { rule, allows } = form;
  const isPip = rule.kind === 'deny-command' && /^pip3?$/.test(rule.command);
  return isPip && !allows.some((command) => /^(?:pip3?|python[\d.]*)(?: |$)/.test(command))
    ? denying('pip install', allows)
    : form;
}

/** The guards that would hold an agent to an instruction. Most instructions have none. */
export function formsIn(instruction: string): Form[] {
  if (instruction.length > LONGEST) return [];
  const text = instruction.replaceAll('’', "'").replace(/\*\*(\w[^*]*)\*\*/g, '$1');
  if (CLAIMS.test(text.replace(OPENING, ''))) return [{ rule: { kind: 'verify-claims' }, allows: [] }];
  const prose = text.replace(/`[^`]*`/g, '');
  if (QUALIFIER.test(prose) || KOREAN_QUALIFIER.test(prose)) return [];
  const forms: Form[] = [];
  const allows: string[] = [];
  for (const words of text.replace(OPENING, '').split(CLAUSE_END).filter(Boolean)) {
    const clause = bare(words);
    const found = formsOf(clause);
    const order = ORDER.exec(clause)?.[1] ?? spelledCommand(clause.replace(ABOUT_PROJECT, '').trim());
    if (found.length) forms.push(...found);
    else if (order && !PLACED.test(order)) allows.push(order.replaceAll('`', ''));
    // What comes first sets the scene, as "In CI" does. What follows is mostly a reason.
    else if (order || !forms.length || NARROWING.test(words)) return [];
  }
  return forms
    .filter(({ rule }) => rule.kind !== 'protect-path' || !WANTS_NEW.test(prose))
    .map((form) => inEverySpelling({ ...form, allows: [...form.allows, ...allows] }));
}
