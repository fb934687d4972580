import { anyOf } from '../../base/text.ts';
import { EXCEPTION, LABEL, NO_EXCEPTION, UNLESS_ASKED } from '../../language/directives.ts';
import { fromJapanese, isJapanese } from '../../language/japanese.ts';
import { fromKorean, KOREAN_CLAIMS, KOREAN_QUALIFIER } from '../../language/korean.ts';
import { clausesOf, plainProse, sentencesOf, spansIn, unmask } from '../../language/sentences.ts';
import type { Rule } from '../../rules/rule.ts';
import { type Check, checking, type Form, type Setting, SPAN, SPOKEN } from './check.ts';
import { sparingWrapper } from './code.ts';
import { COMMAND_FORMS, NEED_EMPHASIS } from './command-forms.ts';
import { spelledCommand } from './commands.ts';
import { exceptionIn, withException } from './exceptions.ts';
import { FILE_FORMS } from './file-forms.ts';
import { orderChecks } from './order-forms.ts';
import { NEVER, OPENING, plainClause, plainSentence } from './paraphrase.ts';
import { WORDING_FORMS } from './wording-forms.ts';

// A wrong guard is worse than none. So a clause gives a rule only if every word of it is accounted for, and nothing
// beside it makes an exception that the rule cannot hold.

export const FORMS: Form[] = [...COMMAND_FORMS, ...FILE_FORMS, ...WORDING_FORMS];

const LONGEST = 800;

const EMPHASIS = /\b(?:always|must|every|all|required)\b/i;

/** "`schema.ts` is generated. Never edit it." */
const EDIT_OF_IT =
  /^never (?:hand-|manually )?(?:edit|modify|touch)(?: (?:it|them|(?:this|these|those) (?:files?|folder|directory)))?$/i;
const LEADING_SPANS = new RegExp(`^(?:the |files? (?:in|under) )?(${SPAN}(?:(?:,|,? and) ${SPAN})*)`, 'i');

/** Of something said in passing: a condition, an exception or a question, anywhere in it. */
const QUALIFIER =
  /\b(?:unless|except|excepting|if|when|whenever|while|until|before|after|without|but|only (?:in|on|for)|fine|ok(?:ay)?|allowed to|you (?:can|may)|for now|today|this time|yet)\b|\?/i;
/** It says where or when what follows holds. */
export const SETS_SCENE =
  /^(?:if|when|whenever|while|during|in|inside|within|for|on|unless|until|before|after|once|as an?|only)\b|の?(?:場合|際|とき)/i;
const NARROWING = /\b(?:only|just|appl(?:y|ies)|goes for|means?|at least|there)\b|에서?만|해당/i;
const NARROWS_WRITTEN =
  /\b(?:(?:this|that|it|which) (?:only|just) (?:appl|hold|goes|matter)|appl(?:y|ies) only|only (?:in|on|for|during)\b)|^(?:but|however)\b|^use .* (?:in|for) (?:the |unit )?(?:tests?|test files|production|CI|scripts)$/i;
/** The code that it allows is held against the rule later. */
const ALLOWS_CODE = new RegExp(`^${SPAN} is (?:fine|ok(?:ay)?|allowed)$`, 'i');
const ORDER = /^(?:uses?|run) (.+?)(?: instead)?$/i;
/** Without these words, "this is a pnpm project" is the name of a program. */
const ABOUT_PROJECT = /\b(?:we(?:'re)?|are|this|is|a|the|our|on|only|project|repo|shop|package manager)\b:?/gi;
const PLACED = /\b(?:in|for|on|under)\b/;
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

function inEnglish(sentence: string): string {
  if (/[가-힣]/.test(sentence)) return plainProse(fromKorean(unmask(sentence)));
  return isJapanese(sentence) ? fromJapanese(sentence) || sentence : sentence;
}

function byForm(words: string, setting: Setting, subject?: string): Check[] {
  const { text: said, action } = plainClause(words, setting);
  const text = subject && EDIT_OF_IT.test(said) ? `never edit ${subject}` : said;
  for (const { name, pattern, checks } of FORMS) {
    const parts = (!NEED_EMPHASIS.has(name) || EMPHASIS.test(words)) && pattern.exec(text);
    const found = parts ? checks(parts.slice(1), setting) : [];
    if (found.length) return action ? found.map(({ rule, allows }) => checking({ ...rule, action }, allows)) : found;
  }
  return [];
}

/** A label before a colon names the topic, and what follows a later colon explains. */
function checksOfClause(words: string, setting: Setting, subject?: string): Check[] {
  const unlabelled =
    setting.written && !SETS_SCENE.test(words) && !NEVER.test(words) ? words.replace(LABEL, '') : words;
  const last = /(?:: |, | and |\()((?:never|do not|don'?t) [^,)]+)\)?$/i.exec(words)?.[1];
  const readings = [
    words,
    unlabelled,
    unlabelled.replace(/: .*/, ''),
    ...(subject && last && EDIT_OF_IT.test(plainClause(last, setting).text) ? [last] : []),
  ];
  for (const reading of new Set(readings)) {
    const found = byForm(reading, setting, subject);
    if (found.length) return found;
  }
  return [];
}

/** Reads an instruction's clauses in order. */
class Reader {
  readonly checks: Check[] = [];
  readonly allows: string[] = [];
  /** Something in it narrows the rest in a way that was not understood. */
  isDoubtful = false;
  readonly #setting: Setting;
  /** The paths that the instruction opens with. */
  readonly #subject: string | undefined;

  constructor(text: string, setting: Setting) {
    this.#setting = setting;
    this.#subject = LEADING_SPANS.exec(text)?.[1];
  }

  sentence(given: string): void {
    const sentence = plainSentence(inEnglish(given)).replace(OPENING, (opening) =>
      EMPHASIS.test(opening) ? 'always ' : '',
    );
    const [first = '', ...others] = clausesOf(sentence);
    const ordered = [sentence, first, first.replace(LABEL, '')]
      .map((words) => orderChecks(words.replace(NEVER, 'never '), this.#setting))
      .find(({ length }) => length);
    if (ordered) {
      this.checks.push(...ordered);
      this.isDoubtful ||= others.some((words) => SETS_SCENE.test(words));
      return;
    }
    for (const words of given && !sentence ? [given] : [first, ...others]) if (!this.#clause(words)) return;
  }

  /** False if the rest of the sentence depends on it. */
  #clause(words: string): boolean {
    const { written } = this.#setting;
    const [rule = words, exception] = exceptionIn(words);
    const found = checksOfClause(rule, this.#setting, this.#subject);
    const checks = exception ? withException(found, exception, this.#setting) : found;
    this.checks.push(...checks);
    if (checks.length) {
      this.isDoubtful ||= !written && KOREAN_QUALIFIER.test(words);
      return true;
    }
    return this.#aside(words);
  }

  /** A clause that gives no rule may still say what to do instead, or narrow the others. */
  #aside(words: string): boolean {
    const { written } = this.#setting;
    const { text } = plainClause(words, this.#setting);
    const order = ORDER.exec(text)?.[1] ?? spelledCommand(text.replace(ABOUT_PROJECT, '').trim());
    if (order && !PLACED.test(order)) this.allows.push(...(order.includes('`') ? spansIn(order) : [order]));
    this.isDoubtful ||= EXCEPTION.test(words.replace(NO_EXCEPTION, '')) && !(written && ALLOWS_CODE.test(words));
    if (written) {
      this.isDoubtful ||= this.checks.length ? NARROWS_WRITTEN.test(words) : SETS_SCENE.test(words);
      return !SETS_SCENE.test(words);
    }
    // What comes first sets the scene, as "In CI" does. What follows is mostly a reason.
    const isOrder = order && !PLACED.test(order);
    this.isDoubtful ||=
      QUALIFIER.test(words) || (!isOrder && (Boolean(order) || !this.checks.length || NARROWING.test(words)));
    return true;
  }
}

/** "Never run `python`, use `uv run python`" is about the program by itself. */
function sparingLauncher({ rule, allows }: Check): Check {
  const isLaunched = rule.kind === 'deny-command' && allows.some((command) => command.includes(` ${rule.command}`));
  return checking(isLaunched && rule.viaLaunchers ? { ...rule, viaLaunchers: undefined } : rule, allows);
}

/** A guard on the bare name would let `pip3 install` and `python -m pip install` through. */
function inEverySpelling(check: Check): Check {
  const { rule, allows } = check;
  const isPip = rule.kind === 'deny-command' && /^pip3?$/.test(rule.command);
  return isPip && !allows.some((command) => /^(?:pip3?|python[\d.]*)(?: |$)/.test(command))
    ? checking({ ...rule, command: 'pip install', viaLaunchers: undefined }, allows)
    : check;
}

/** Whether brackets hold an exception. They are left out when the clauses are read. */
const hasHedgingRemark = (text: string): boolean =>
  (text.replace(UNLESS_ASKED, '').match(/\([^()]*\)/g) ?? []).some((remark) =>
    EXCEPTION.test(remark.replace(NO_EXCEPTION, '')),
  );

/** The guards that would hold an agent to an instruction. Most instructions have none. */
export function checksIn(instruction: string, setting = SPOKEN): Check[] {
  if (instruction.length > LONGEST) return [];
  const text = plainProse(instruction).replace(/ \(((?:unless|except|without) [^()]*)\)/gi, ' $1');
  if (CLAIMS.test(text.replace(OPENING, ''))) return [checking({ kind: 'verify-claims' })];
  if (hasHedgingRemark(text) || KOREAN_QUALIFIER.test(text)) return [];
  const reader = new Reader(text, setting);
  for (const sentence of sentencesOf(text)) reader.sentence(sentence);
  if (reader.isDoubtful) return [];
  // "Never edit migrations, add a new one" must let the new one be written.
  const narrowed = (rule: Rule): Rule =>
    rule.kind === 'protect-path' && !rule.editsOnly && WANTS_NEW.test(text) ? { ...rule, existingOnly: true } : rule;
  return reader.checks.map(({ rule, allows }) =>
    inEverySpelling(sparingLauncher(checking(sparingWrapper(narrowed(rule), text), [...allows, ...reader.allows]))),
  );
}
