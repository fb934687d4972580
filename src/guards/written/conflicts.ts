import type { Passage } from '../../instructions/markdown.ts';
import type { WrittenRule } from '../../instructions/rulebook.ts';
import { EXCEPTION, LABEL, NEGATION, NO_EXCEPTION, UNLESS_ASKED } from '../../language/directives.ts';
import { clausesOf, plainProse, sentencesOf, spansIn } from '../../language/sentences.ts';
import { baseOf, covers } from '../../rules/globs.ts';
import type { ForbidText } from '../../rules/kinds/forbid-text.ts';
import { isMatch } from '../../rules/patterns.ts';
import type { Rule } from '../../rules/rule.ts';
import { stemOf } from '../../shell/commands.ts';
import type { Setting } from '../compile/check.ts';
import { withException } from '../compile/exceptions.ts';
import { forbids } from '../examples.ts';
import type { WrittenCheck } from './compile.ts';

// A rule that another line takes back, in part or whole, is not compiled as it stands.

/** How many passages on an exception may still stand that does not name what it is an exception to. */
const NEARBY = 4;
const MOST_EXCEPTIONS = 4;
const OPENS_EXCEPTION =
  /^(?:the )?(?:only |one |sole )?exceptions?\b|^(?:however|but|except|unless)\b|^(?:例外|ただし)/i;
const RECOMMENDS =
  /^(?:[^,]*, )?(?:always |you (?:can|may|must|should) |also |just |then |instead,? )*(?:use|run|call|prefer|pass|add|edit|update|modify)\b|\b(?:must|should|may|can) use\b|\b(?:is|are) safe\b/i;
/** The line after a rule takes some of it back with one of these. */
const QUALIFIES = /\b(?:still|but|only|needs?)\b/i;

/** Code or a command that a passage asks for or allows. */
interface Endorsed {
  line: WrittenRule;
  code: string;
  /** It is only shown in a block of commands. */
  shown: boolean;
}

const isHedge = (words: string): boolean => EXCEPTION.test(words.replace(UNLESS_ASKED, '').replace(NO_EXCEPTION, ''));

const isUnderNegation = ({ lead }: Passage): boolean =>
  lead !== undefined && ((NEGATION.test(plainProse(lead.text)) && !/[.!]$/.test(lead.text)) || isUnderNegation(lead));

function endorsedIn(line: WrittenRule): Endorsed[] {
  const { passage } = line;
  if (isUnderNegation(passage) || NEGATION.test(passage.headings.at(-1) ?? '')) return [];
  if (passage.form === 'code') {
    const [code = '', remark = ''] = passage.text.split(/\s+# /);
    return NEGATION.test(remark) ? [] : [{ line, code, shown: true }];
  }
  const clauses = sentencesOf(plainProse(passage.text)).flatMap(clausesOf);
  return clauses.flatMap((words) => {
    const positive = words.split(NEGATION)[0] ?? '';
    const allows = isHedge(words) && !NEGATION.test(words);
    return allows || [positive, positive.replace(LABEL, '')].some((one) => RECOMMENDS.test(one))
      ? spansIn(positive).map((code) => ({ line, code, shown: false }))
      : [];
  });
}

function goesAgainst(rule: Rule, { code, shown, line }: Endorsed): boolean {
  const { folder } = line.source;
  if (rule.kind === 'forbid-text')
    return (
      !shown &&
      rule.paths.every((glob) => glob.startsWith('*.')) &&
      !rule.except?.some((glob) => glob.includes('/')) &&
      isMatch(rule.pattern, code)
    );
  if (rule.kind === 'protect-path')
    return (
      !shown &&
      !rule.existingOnly &&
      /^\S+\.\w+$/.test(code) &&
      covers(rule.glob, code) &&
      !rule.except?.some((glob) => covers(glob, code))
    );
  // An example often leaves out an option or a wrapper, and shows what is done once the person has agreed.
  if (
    rule.kind !== 'deny-command' ||
    rule.without ||
    rule.command === '*' ||
    rule.action ||
    rule.onBranch ||
    !code.includes(stemOf(rule.command))
  )
    return false;
  if (rule.inFolder)
    return (
      !shown &&
      rule.inFolder.some((glob) => baseOf(glob) === (folder ?? '')) &&
      forbids({ ...rule, inFolder: undefined }, code)
    );
  return forbids(rule, code);
}

/** A subfolder's file may allow what the top one forbids, and `now(UTC)` may be wanted where `now()` is not. */
function sparingText(check: WrittenCheck, rule: ForbidText, against: Endorsed[]): WrittenCheck[] {
  const folders = against.map(({ line }) => line.source.folder);
  if (folders.every((folder) => folder && folder !== check.line.source.folder)) {
    const except = [...new Set([...(rule.except ?? []), ...folders.map((folder) => `${folder}/**`)])];
    return [{ ...check, rule: { ...rule, except } }];
  }
  const pattern = `${rule.pattern}\\)`;
  const isAboutArguments = /^[^|]*\\\($/.test(rule.pattern) && !against.some(({ code }) => isMatch(pattern, code));
  return isAboutArguments ? [{ ...check, rule: { ...rule, pattern } }] : [];
}

/** An option that a command's own line, or the next, names without forbidding it is an exception: "use `-p`". */
function sparingOptions(check: WrittenCheck, all: WrittenRule[]): WrittenCheck {
  const { rule, line } = check;
  if (rule.kind !== 'deny-command' || rule.without) return check;
  const next = all[all.indexOf(line) + 1];
  const texts = [line.passage.text, next && QUALIFIES.test(next.passage.text) ? next.passage.text : ''];
  const [, ...later] = texts.flatMap((text) => sentencesOf(plainProse(text))).flatMap(clausesOf);
  const named = later.filter((words) => !NEGATION.test(words)).flatMap(spansIn);
  const options = named.filter((code) => /^--?[\w-]+$/.test(code) && !rule.command.split(' ').includes(code));
  return options.length ? { ...check, rule: { ...rule, except: [...(rule.except ?? []), ...options] } } : check;
}

/** Where the files themselves use longer forms of a denied command, as `npm link`, those are its exceptions. */
function sparing(check: WrittenCheck, against: Endorsed[]): WrittenCheck[] {
  const { rule } = check;
  if (rule.kind === 'forbid-text') return sparingText(check, rule, against);
  if (rule.kind !== 'deny-command') return [];
  const length = rule.command.split(' ').length + 1;
  const except = [...new Set(against.map(({ code }) => code.split(/\s+/).slice(0, length).join(' ')))];
  const isLonger = (command: string): boolean => command.startsWith(`${rule.command} `) && /^[\w :.=-]+$/.test(command);
  // An option or a package after the very command is no other use of it, unless the line says that it is allowed.
  const isOtherUse = length === 2 || against.every(({ shown, code }) => !shown && code.split(' ').length === length);
  if (!isOtherUse || except.length > MOST_EXCEPTIONS || !except.every(isLonger)) return [];
  return [{ ...check, rule: { ...rule, except: [...(rule.except ?? []), ...except] } }];
}

/** The passages just after a rule that make an exception to it: its own items, and those that open with the word. */
function exceptionsAfter(line: WrittenRule, all: WrittenRule[]): string[] {
  const at = all.indexOf(line);
  return all.slice(at + 1, at + 1 + NEARBY).flatMap(({ passage, source }) => {
    const words = plainProse(passage.text);
    const isNear = source === line.source && passage.headings.length >= line.passage.headings.length;
    const isOwn = passage.lead === line.passage;
    return isNear && (OPENS_EXCEPTION.test(words) || (isOwn && isHedge(words))) ? words : [];
  });
}

/** "Exception: `scripts/` may use it" names a place. Anything less plain leaves no rule. */
function excepted(check: WrittenCheck, words: string, setting: Setting): WrittenCheck[] {
  const place =
    /^(?:the )?(?:only )?exceptions?(?::| is| are) (?:files in |in )?(`[^`]+`(?:(?:,|,? and|,? or) `[^`]+`)*|tests|test files)(?: (?:may|can|is|are)\b[^`]*(?:`[^`]+`)?)?\.?$/i.exec(
      words,
    )?.[1];
  return place ? withException([check], place, setting).map((one) => ({ ...check, ...one })) : [];
}

const overlap = (a: WrittenRule, b: WrittenRule): boolean => {
  const [one = '', other = ''] = [a, b].map(({ source }) => (source.folder ? `${source.folder}/` : ''));
  return one.startsWith(other) || other.startsWith(one);
};

const clash = (a: WrittenCheck, b: WrittenCheck): boolean =>
  overlap(a.line, b.line) &&
  a.rule.kind === 'deny-command' &&
  !a.rule.without &&
  a.rule.command !== '*' &&
  b.allows.some((command) => forbids({ ...a.rule, inFolder: undefined } as Rule, command));

/** The checks that nothing else in the files contradicts, with the exceptions that the files make. */
export function reconciled(checks: WrittenCheck[], all: WrittenRule[], setting: Setting): WrittenCheck[] {
  if (!checks.length) return [];
  const endorsed = all.flatMap(endorsedIn);
  const isApart = (a: WrittenCheck, b: WrittenCheck): boolean =>
    a.rule.action === 'ask' || (a.line === b.line && a !== b);
  const contradicted = (check: WrittenCheck): boolean =>
    checks.some(
      (other) =>
        (!isApart(check, other) && clash(check, other)) ||
        (!isApart(other, check) && other.line !== check.line && clash(other, check)),
    );
  return checks
    .filter((check) => !contradicted(check))
    .map((check) => sparingOptions(check, all))
    .flatMap((check) =>
      exceptionsAfter(check.line, all).reduce(
        (left, words) => left.flatMap((one) => excepted(one, words, setting)),
        [check],
      ),
    )
    .flatMap((check) => {
      const against = endorsed.filter((one) => overlap(one.line, check.line) && goesAgainst(check.rule, one));
      return against.length ? sparing(check, against) : check;
    });
}
