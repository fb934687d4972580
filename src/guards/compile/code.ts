import { escapeRegExp } from '../../base/text.ts';
import { spansIn, unmask } from '../../language/sentences.ts';
import { DOCUMENTS } from '../../rules/globs.ts';
import type { ForbidText } from '../../rules/kinds/forbid-text.ts';
import type { Rule } from '../../rules/rule.ts';
import type { Setting } from './check.ts';
import { EXTENSION } from './places.ts';

// Which words name a piece of code that a pattern can find.

/** A framework takes the default export of these. */
const LOADED_BY_TOOLS = ['*.{config,stories,d}.*', '**/{app,pages,routes}/**'];
const TYPESCRIPT = ['*.{ts,tsx,mts,cts}'];

/** Code that people forbid by a name that is also a word. */
const KNOWN_CODE: { said: RegExp; pattern: string; paths?: string[]; except?: string[] }[] = [
  { said: /^console[. ]logs?(?:\(\))?$/i, pattern: '\\bconsole\\.log\\b' },
  { said: /^(?:`debugger`|debugger statements?)$/i, pattern: '^\\s*debugger\\b' },
  { said: /^(?:`print`|print\(\)|print (?:statements?|calls))$/i, pattern: '(?<![\\w.])print\\(' },
  { said: /^(?:\/\/ ?)?@?ts-ignores?$/i, pattern: '@ts-ignore\\b' },
  { said: /^(?:\/\/ ?)?eslint-disables?$/i, pattern: '\\beslint-disable\\b' },
  { said: /^\.only(?:\(\))?$/, pattern: '\\b(?:it|test|describe)\\.only\\b' },
  { said: /^\.skip(?:\(\))?$/, pattern: '\\b(?:it|test|describe)\\.skip\\b' },
  { said: /^as any$/, pattern: '\\bas any\\s*(?:[^\\w\\s]|$)' },
  { said: /^(?:`any`|any types?)$/, pattern: '(?:: |\\bas |<|\\| )any\\s*(?:[^\\w\\s]|$)|, any>', paths: TYPESCRIPT },
  { said: /^`var`$/, pattern: '^\\s*var \\w', paths: ['*.{js,jsx,mjs,ts,tsx}'], except: ['*.d.ts'] },
  { said: /^(?:`enum`|typescript enums)$/i, pattern: '^\\s*(?:export )?(?:const )?enum \\w', paths: TYPESCRIPT },
  { said: /^interface\{\}$/, pattern: '\\binterface\\{\\}', paths: ['*.go'] },
  { said: /^(?:export default|default exports)$/i, pattern: '^export default\\b', except: LOADED_BY_TOOLS },
  { said: /^`eval`$/, pattern: '(?<![\\w.])eval\\(' },
  { said: /^(?:bare )?`except:`$/, pattern: '^\\s*except:', paths: ['*.py'] },
  { said: /^(?:from \S+ )?import \*$|^(?:wildcard|star) imports$/, pattern: '^from \\S+ import \\*', paths: ['*.py'] },
  { said: /^Optional\[.*\]$/, pattern: '\\bOptional\\[', paths: ['*.py'] },
];

/** Characters that people forbid by name. Patterns see a picture as two halves. */
const CHARACTERS: [said: RegExp, pattern: string][] = [
  [/^emojis?$/i, '[\\uD83C-\\uD83E][\\uDC00-\\uDFFF]|[✅❌✨⚡⭐❗]|\\uFE0F'],
  [/^em[- ]?dash(?:es)?$/i, '—'],
];

export const characterPattern = (words: string): string | undefined =>
  CHARACTERS.find(([said]) => said.test(words))?.[1];

/** Each could not stand in a sentence by chance, as a plain word could. */
const DISTINCTIVE = [
  /^\.?[A-Za-z_][\w.:]*(?:!|!?\(\))$/, // a call or a macro
  /^(?:[A-Za-z_]\w*)?(?:(?:\.|::)[A-Za-z_]\w*)+\*?$|^[a-z]+\.\*$/, // a member
  /^[A-Za-z][a-z\d]+[A-Z]\w*$|^[A-Z][A-Z_]{5,}$/, // camelCase, or a keyword in capitals
  /^@[a-z]+-[a-z-]+$|^!important$|^(?:#|\/\/) ?[a-z][\w: -]+$/, // a directive
  /^(?:[a-z]+-){2,}\*$/, // a family of class names
  /^as [a-z]+(?: as)?$/, // a cast
];
const IS_DIRECTIVE = /^@|^#|^\/\/|eslint|@ts-/;
/** "`unwrap()` calls", "the `any` type". */
const KIND_OF_CODE =
  /^(?:an? |any |the |raw |bare |direct |new )?(.+?)(?: (?:statement|call|comment|type|cast|macro|function|method|keyword|hook|directive|table|field|assertion)s?)?$/;

function patternOf(code: string): string {
  const text = code.replace(/\)$/, '');
  const body = escapeRegExp(text.replace(/\*$/, '')).replace(/^(#|\/\/) ?/, '$1 ?');
  // In Rust, `#[expect(…)]` is no call.
  if (text === 'expect(') return '(?<![\\w[])expect\\(';
  return `${/^\w/.test(text) ? '\\b' : ''}${body}${/\w$/.test(text) ? '\\b' : ''}`;
}

/** A written rule is about the project's code, and not about a page or a comment that mentions it. */
export function forbidding(pattern: string, paths: string[], { written }: Setting, inComments = false): ForbidText {
  const rule: ForbidText = { kind: 'forbid-text', pattern, paths };
  if (!written) return rule;
  return inComments ? { ...rule, except: [DOCUMENTS] } : { ...rule, codeOnly: true };
}

/** The rule against words such as "console.log calls". */
export function codeRuleOf(masked: string, setting: Setting): ForbidText | null {
  const words = unmask(masked);
  const name = KIND_OF_CODE.exec(words)?.[1] ?? words;
  const code = name.replace(/^`(.*)`$/, '$1');
  const known = KNOWN_CODE.find(({ said }) => [words, name, code].some((one) => said.test(one)));
  if (known) {
    const rule = forbidding(known.pattern, known.paths ?? [], setting, IS_DIRECTIVE.test(known.pattern));
    return known.except ? { ...rule, except: known.except } : rule;
  }
  const isMarked = code !== name || code.endsWith('()');
  if (!isMarked || EXTENSION.test(code) || /^\.env|^mcp__/.test(code) || !DISTINCTIVE.some((shape) => shape.test(code)))
    return null;
  return forbidding(patternOf(code), [], setting, IS_DIRECTIVE.test(code));
}

/** The pattern of a line that imports this package. */
export function importPattern(name: string): string | null {
  if (!/^@?[a-z][\w./@:-]*\*?$/.test(name) || EXTENSION.test(name)) return null;
  const module = escapeRegExp(name.replace(/\/?\*$/, ''));
  return `(?:\\bfrom |\\bimport |\\brequire\\()['"]?${module}(?:['"/ ]|$)`;
}

/** "Never use this directly, use `@/lib/db`": the module that wraps a thing has to use it. */
export function sparingWrapper(rule: Rule, masked: string): Rule {
  if (rule.kind !== 'forbid-text') return rule;
  const instead = /\bdirectly\b.*?\b(?:use|through|via|import)\b(.*)/i.exec(masked)?.[1] ?? '';
  const modules = spansIn(instead).flatMap(
    (code) => /^(?=.*\/)[@~.]*\/?([\w/.-]+?)(?:\.\w+|\/)?$/.exec(code)?.[1] ?? [],
  );
  const except = [...(rule.except ?? []), ...modules.flatMap((name) => [`**/${name}.*`, `**/${name}/**`])];
  return modules.length ? { ...rule, except } : rule;
}
