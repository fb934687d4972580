import { messageOf, ReinsError } from '../base/errors.ts';
import { kebab } from './fields.ts';
import type { Field } from './kind.ts';
import { expressionOf, firstMatch } from './patterns.ts';
import { kindOf, type Rule, settingsOf } from './rule.ts';

const LONGEST = 500;
const MOST_ITEMS = 50;
/** A repeated group that holds nothing but one repeated item, such as `(a+)+` or `(\w+\s?)*`. */
const NESTED_REPEAT =
  /\((?:\?:)?(?:\\.|\[[^\]]*\]|[^\\()[|])[+*](?:(?:\\.|\[[^\]]*\]|[^\\()[|])[?*])*\)(?:[+*]|\{\d+,)/;

function textFault(key: string, text: string): string | null {
  if (!text.trim()) return `its ${kebab(key)} is empty`;
  if (text.length > LONGEST) return `its ${kebab(key)} is longer than ${LONGEST} characters`;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: matching them is the point
  return /[\x00-\x08\x0a-\x1f\x7f]/.test(text) ? `its ${kebab(key)} has a line break or a control character` : null;
}

function commandFault(command: string): string | null {
  const bare = command.replace(/'[^']*'|"[^"]*"|\\./g, 'x');
  if (/["']/.test(bare)) return 'its command has a quote that is not closed';
  if (/[|&;<>()`]/.test(bare))
    return 'its command must be one program with its arguments, with no operator or redirection';
  return /^\s*-/.test(bare) ? 'its command must start with a program' : null;
}

function globFault(glob: string): string | null {
  if (glob.startsWith('!')) return `the path ${glob} is negated, and a guard names only what it covers`;
  if (/^~(?:\/|$)|(?:^|\/)\.\.(?:\/|$)/.test(glob))
    return `the path ${glob} must be relative to the top of the project`;
  return /^[./]+$/.test(glob) ? `the path ${glob} names no file. For every file, write **` : null;
}

function patternFault(pattern: string): string | null {
  try {
    if (expressionOf(pattern).test('')) return 'its pattern matches every line';
  } catch (error) {
    const cause = messageOf(error).replace(/^.*: /s, '').toLowerCase();
    return `its pattern is not a regular expression (${cause}). Write \\( or \\[ for the character itself`;
  }
  return NESTED_REPEAT.test(pattern)
    ? 'its pattern repeats a repetition, as (a+)+ does, which can take for ever'
    : null;
}

const FAULTS: Partial<Record<Field['type'], (text: string) => string | null>> = {
  command: commandFault,
  glob: globFault,
  pattern: patternFault,
};

/** What is wrong with a rule as it is written. Quick enough for a hook. */
export function formFault(rule: Rule): string | null {
  for (const { key, field, value } of settingsOf(rule)) {
    const texts = Array.isArray(value) ? value : [String(value)];
    if (texts.length > MOST_ITEMS) return `"${kebab(key)}" has more than ${MOST_ITEMS} items`;
    for (const text of texts) {
      const fault = textFault(field.type === 'glob' ? 'path' : key, text) ?? FAULTS[field.type]?.(text);
      if (fault) return fault;
    }
  }
  return kindOf(rule).fault?.(rule) ?? null;
}

/** A pattern that backtracks without end shows it on a short run of its own characters that then fails to match. */
function speedFault(pattern: string): string | null {
  const runs = new Set(['a', '0', ' ', ...(pattern.match(/[^\\^$.|?*+()[\]{}]+/g) ?? [])]);
  try {
    for (const run of runs) firstMatch(pattern, [`${run.repeat(64).slice(0, Math.max(64, run.length * 32))}\0`]);
    return null;
  } catch (error) {
    if (!(error instanceof ReinsError)) throw error;
    return 'its pattern can take for ever on a short line. Make its repeated parts differ from one another';
  }
}

/** Why a rule cannot be enforced, as a clause such as "its pattern is empty". Null if it can. */
export const ruleFault = (rule: Rule): string | null =>
  formFault(rule) ??
  settingsOf(rule)
    .map(({ field, value }) => (field.type === 'pattern' ? speedFault(String(value)) : null))
    .find(Boolean) ??
  null;
