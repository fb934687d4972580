import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readOptional } from '../../base/files.ts';
import { fields, string, tryParse } from '../../base/json.ts';
import { introduces, type Passage } from '../../instructions/markdown.ts';
import type { Rulebook, WrittenRule } from '../../instructions/rulebook.ts';
import { EXCEPTION, LABEL, NEGATION, NO_EXCEPTION, UNLESS_ASKED } from '../../language/directives.ts';
import { clausesOf, maskCode, plainProse, sentencesOf, spansIn } from '../../language/sentences.ts';
import type { Rule } from '../../rules/rule.ts';
import { formFault } from '../../rules/validity.ts';
import type { Check, Setting } from '../compile/check.ts';
import { checksIn, SETS_SCENE } from '../compile/compile.ts';
import { namesOccasion, orderChecks } from '../compile/order-forms.ts';
import { reconciled } from './conflicts.ts';
import { scoped } from './scope.ts';

// A line of an instruction file is read with what stands above it: "Do NOT:" turns its items round, "Before
// committing:" makes each of them due, and "When releasing:" makes them nothing that code can judge.

export interface WrittenCheck extends Check {
  line: WrittenRule;
  /** The line, with what introduces it if the rule depends on that. */
  words: string;
}

const FORBIDS_ITEMS =
  /^(?:(?:you |agents )?(?:must |should )?(?:never|do not|don'?ts?|not)(?: ever)?(?: do)?|(?:what |things )(?:not to do|to never do)|forbidden|prohibited|banned)(?: (use|run|edit|modify|touch))?(?: (?:any of )?(?:the following|these|this))?(?: (?:actions|commands|patterns|operations|files|things))?$/i;
const ABOUT_OTHERS =
  /\b(?:examples?|optional|deprecated|legacy|humans?|reviewers?|code reviews?|subagents?|ci only|template|sample)\b/i;
/** Such a heading names the work that agents always do, and so narrows nothing. */
const ANY_WORK =
  /^(?:(?:when|while|before|after) (?:you )?(?:work|writ|edit|mak|cod|commit)(?:e|t?ing)?|for|in)(?: (?:on|in|with|to|every|all|any|new|this|the|our|code|changes?|files?|tasks?|work|repo|repository|project|codebase|agents|ai|claude|general))*$/i;

/** Beside a command in a list, it says that the command is not due every time. "Check for errors" does not. */
const NOT_ALWAYS =
  /\b(?:if|when|optional(?:ly)?|or|unless)\b|(?<!\b(?:check|look|scan)s? )\bfor\b|\bonly(?: (?:on|after|in)\b|\W*$)/i;
/** It leads from a heading to the commands that the heading calls for. */
const TO_THE_COMMANDS = /^$|\b(?:run|(?:these|following) (?:steps|checks|commands))\b/i;

/** Most of an instruction file describes, and is not worth putting to every form. */
const CUE =
  /\b(?:never|not?|don'?t|always|must|avoid|stop|instead|rather|before|prior|after|end|when(?:ever)?|if|only|ask|forbidden|prohibited|banned|alone|limits|out of|requires?|needs?|conventional|prefer|drafts?|sign|format|branch(?:es)?|pre-\w+)\b|[❌🚫⛔぀-ヿ가-힣]|禁止/iu;
const mayBeRule = ({ passage }: WrittenRule): boolean =>
  [passage.text, passage.lead?.text, passage.lead?.lead?.text, passage.headings.at(-1)].some(
    (text) => text && CUE.test(text),
  );

const wordsOf = ({ text }: Pick<Passage, 'text'>): string =>
  plainProse(text)
    .replace(/[:：]$/, '')
    .replace(/^\d+[.)] /, '');

function leadsOf({ lead }: Passage): Passage[] {
  return lead ? [lead, ...leadsOf(lead)] : [];
}

function isConditional(words: string): boolean {
  const sentence = (sentencesOf(words).at(-1) ?? '').replace(LABEL, '');
  return (
    (SETS_SCENE.test(sentence) && !ANY_WORK.test(sentence)) ||
    EXCEPTION.test(sentence.replace(UNLESS_ASKED, '').replace(NO_EXCEPTION, ''))
  );
}

/** A line of code as a code span, and the comment after it. */
function commandOf({ text }: Pick<Passage, 'text'>): { span: string; remark: string } {
  const [, command = '', remark = ''] = /^(.*?)(?:\s+#+ (.*))?$/.exec(text.trim()) ?? [];
  return { span: `\`${command.replace(/^\$ /, '')}\``, remark };
}

/** The command that an item under "Before committing:" names, with no more than a label or a reason beside it. */
function dueUnder(lead: string, passage: Passage, setting: Setting): Check[] {
  const { span, remark } = commandOf(passage);
  const own = passage.form === 'code' ? maskCode(span) : wordsOf(passage);
  const beside = `${own} ${passage.form === 'code' ? remark : ''} ${passage.lead?.form === 'comment' ? passage.lead.text : ''}`;
  if (NOT_ALWAYS.test(beside.replace(/` or `/g, ''))) return [];
  const item = (clausesOf(sentencesOf(own)[0] ?? '')[0] ?? '')
    .replace(/ \([^`]*\)/g, '')
    .replace(/[()]/g, '')
    .replace(/(?<=`):.*/, '');
  const occasion = (sentencesOf(lead).at(-1) ?? '').replace(/ ?\([^`]*\)/g, '');
  return orderChecks(
    `${occasion.replace(namesOccasion(occasion.replace(LABEL, ''), setting) ? LABEL : /^$/, '')}: ${item.replace(LABEL, '')}`,
    setting,
    true,
  );
}

function forbiddenUnder(lead: string, verb: string | undefined, passage: Passage, setting: Setting): Check[] {
  const item = passage.form === 'code' ? commandOf(passage).span : passage.text;
  const isWhole = /^(?:never|do not|don'?t|no)\b/i.test(wordsOf({ text: item }));
  const checks = checksIn(isWhole ? item : `Never ${verb ?? (/commands/i.test(lead) ? 'run' : '')} ${item}`, setting);
  return UNLESS_ASKED.test(lead)
    ? checks.map((check) => ({ ...check, rule: { ...check.rule, action: 'ask' } }))
    : checks;
}

/** A comment in a block of commands names them without backticks. */
function ofComment(text: string, setting: Setting): Check[] {
  return checksIn(
    text.replace(/(?<![`\w])[a-z]+(?::[a-z-]+)+(?![`\w])/g, (name) =>
      setting.scriptCommand(name) ? `\`${name}\`` : name,
    ),
    setting,
  );
}

/** Whether what a passage stands under makes it hold only sometimes, in a way that no rule can say. */
function isUnderCondition(above: string[], setting: Setting): boolean {
  return above.some(
    (words) =>
      isConditional(words) && !namesOccasion(words, setting) && !FORBIDS_ITEMS.test(words.replace(UNLESS_ASKED, '')),
  );
}

/** A single command is read as the end of the sentence that introduces it. */
function textWithCommand(passage: Passage): string {
  const [only, more] = passage.code ?? [];
  return only && !more && introduces(passage) ? `${passage.text} ${commandOf({ text: only }).span}` : passage.text;
}

/** The words above a passage that say when it is due, such as "Before you commit:". */
function occasionOf(lead: Passage | undefined, heading: string, setting: Setting): string | undefined {
  const leading = lead ? wordsOf(lead) : '';
  const isPlainList = !lead || lead.form === 'heading' || !spansIn(leading).length;
  const leadsOn = isPlainList && !NEGATION.test(leading) && TO_THE_COMMANDS.test(leading);
  return [leading, leadsOn ? heading : ''].find((words) => namesOccasion(words, setting));
}

/** For a passage that is no item of a list of forbidden things. */
function ownChecks(passage: Passage, lead: Passage | undefined, heading: string, setting: Setting): Check[] {
  if (passage.form === 'comment') return ofComment(passage.text, setting);
  const isCode = passage.form === 'code';
  const text = textWithCommand(passage);
  const own = isCode ? ofComment(commandOf(passage).remark, setting) : checksIn(text, setting);
  const isReadWithLead = isCode && lead?.code?.length === 1;
  if (own.length || isReadWithLead || passage.form === 'heading') return own;
  const occasion = occasionOf(lead, heading, setting);
  return occasion ? dueUnder(occasion, { ...passage, text }, setting) : [];
}

function checksOf(passage: Passage, setting: Setting): Check[] {
  const leads = leadsOf(passage).filter(({ form }) => form !== 'comment');
  const [lead] = leads;
  const heading = wordsOf({ text: passage.headings.at(-1) ?? '' });
  const leading = lead ? wordsOf(lead) : '';
  const above = [...leads.map(wordsOf), ...passage.headings.map((text) => wordsOf({ text }))];
  if (ABOUT_OTHERS.test(`${leading} ${heading}`) || isUnderCondition(above, setting)) return [];

  const forbids = FORBIDS_ITEMS.exec(leading.replace(UNLESS_ASKED, '').replace(/^(?:important|critical)\W+/i, ''));
  if (!forbids) return ownChecks(passage, lead, heading, setting);
  return passage.form === 'comment' ? [] : forbiddenUnder(leading, forbids[1], passage, setting);
}

/** A line that lists several texts for the same files makes one guard. */
function joined(checks: Check[]): Check[] {
  const [first, ...others] = checks;
  const withoutPattern = ({ rule }: Check): string => JSON.stringify({ ...rule, pattern: '' });
  if (first?.rule.kind !== 'forbid-text' || others.some((one) => withoutPattern(one) !== withoutPattern(first)))
    return checks;
  const pattern = checks.map(({ rule }) => ('pattern' in rule ? rule.pattern : '')).join('|');
  return [{ ...first, rule: { ...first.rule, pattern } }];
}

function wordsFor(rule: Rule, { text, passage: { form, lead } }: WrittenRule): string {
  const leansOnLead = 'before' in rule && form === 'prose' && lead && !/\b(?:before|after|end)\b/i.test(text);
  return leansOnLead ? `${lead.text.replace(/:?$/, ':')} ${text}` : text;
}

function settingAt(root: string): Setting {
  const { scripts, packageManager } = fields(tryParse(readOptional(join(root, 'package.json'))));
  const exists = (name: string): ReturnType<typeof statSync> => statSync(join(root, name), { throwIfNoEntry: false });
  const locked = Object.entries({
    'pnpm-lock.yaml': 'pnpm',
    'yarn.lock': 'yarn',
    'bun.lock': 'bun',
    'bun.lockb': 'bun',
  });
  const inScripts = /\b(pnpm|yarn|bun) run\b/.exec(JSON.stringify(scripts ?? ''))?.[1];
  const manager =
    /^[a-z]+/.exec(string(packageManager))?.[0] ?? locked.find(([file]) => exists(file))?.[1] ?? inScripts ?? 'npm';
  return {
    written: true,
    scriptCommand: (name) => (Object.hasOwn(fields(scripts), name) ? `${manager} run ${name}` : undefined),
    hasFile: (path) => existsSync(join(root, path)),
    hasFolder: (name) => /^[\w.-]+$/.test(name) && exists(name)?.isDirectory() === true,
  };
}

/** The checks that code can make of a project's written rules. */
export function compileRulebook({ rules }: Rulebook, root: string): WrittenCheck[] {
  const settings = new Map<string, Setting>();
  const compiled = rules.filter(mayBeRule).flatMap((line) => {
    const folder = line.source.folder ?? '';
    const setting = settings.get(folder) ?? settingAt(join(root, folder));
    settings.set(folder, setting);
    return joined(checksOf(line.passage, setting)).flatMap((check): WrittenCheck | [] => {
      const rule = scoped(check.rule, line);
      return rule && !formFault(rule) ? { ...check, rule, line, words: wordsFor(rule, line) } : [];
    });
  });
  return reconciled(compiled, rules, settingAt(root));
}
