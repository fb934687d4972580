import { escapeRegExp } from '../../base/text.ts';
import { itemsOf, unmask } from '../../language/sentences.ts';
import { DOCUMENTS, TESTS } from '../../rules/globs.ts';
import type { ForbidText } from '../../rules/kinds/forbid-text.ts';
import type { ProtectPath } from '../../rules/kinds/protect-path.ts';
import { type Check, checking, clause, type Form, forEvery, type Setting, SPAN } from './check.ts';
import { characterPattern, codeRuleOf, forbidding, importPattern } from './code.ts';
import { codeOf } from './commands.ts';
import { globOf, globsOf } from './places.ts';

const EDIT = '(?:hand[- ]|manually |directly )?(?:touch|edit|modify|chang(?:e|(?=ing))|alter|update)(?:ing)?';
const EDITING = `(?:read(?:,| or) )?${EDIT}(?:(?:,? or |, |/)(?:${EDIT}|delete|remove|create|rename|write))*`;
/** A tool makes these again, so deleting or restoring them does no harm. */
const REMADE = /(?:^|\/)(?:dist|build|out|target|coverage|node_modules|\.next)\/|lock|\.snap$/;
/** Rust keeps its tests in the same file as the code, so a path cannot tell them apart. */
const RUST = /unwrap|expect|\w!/;
const MIGRATIONS = '**/migrations/**';
const TOOL_NAME =
  /^(?:mcp__[\w*-]+|Web(?:Fetch|Search)|TodoWrite|TaskCreate|NotebookEdit|EnterPlanMode|EnterWorktree)$/;

function protecting(glob: string | null, { written }: Setting, more: Partial<ProtectPath> = {}): Check[] {
  return glob
    ? [checking({ kind: 'protect-path', glob, ...(written && REMADE.test(glob) && { editsOnly: true }), ...more })]
    : [];
}

const protectingAll = (list: string, setting: Setting): Check[] =>
  forEvery(itemsOf(list.replace(/^(?:the )?(?:auto-?)?generated (?=files (?:in|under)|`)/, '')), (item) =>
    protecting(globOf(item, setting), setting),
  );

/** Where a rule on code holds, for words such as "in production code". Null if they are not understood. */
function reachOf(word: string, place: string, setting: Setting): Partial<ForbidText> | null {
  if (/^(?:the |any |new |committed |our )*(?:code|codebase|files?)$/.test(place)) return {};
  if (/^(?:production|non-test|library|application|app|runtime|source)(?: code| paths| files)?$/.test(place))
    return { except: TESTS };
  const globs = globsOf(place, setting);
  return globs && (word.startsWith('outside') ? { except: globs } : { paths: globs });
}

function placed(words: string, setting: Setting, ruleOf: (item: string) => ForbidText | null): Check[] {
  const [, list = words, word = '', place] =
    /^(.+?) (?:anywhere |inline )?(in|under|inside|to|outside(?: of)?) (.+)$/.exec(words) ?? [];
  const reach = place ? reachOf(word, place, setting) : {};
  return forEvery(itemsOf(list), (item) => {
    const rule = ruleOf(item);
    if (!rule || !reach) return [];
    const except = [...(rule.except ?? []), ...(reach.except ?? [])];
    const isUnsure = reach.except === TESTS && RUST.test(rule.pattern);
    return [checking({ ...rule, ...reach, ...(except.length > 0 && { except }), ...(isUnsure && { action: 'warn' }) })];
  });
}

const forbiddenCode = (words: string, setting: Setting): Check[] =>
  placed(words, setting, (item) => codeRuleOf(item, setting));

export const FILE_FORMS: Form[] = [
  {
    name: 'a tool',
    pattern: clause('never (?:use|call) (?:the )?(.+?)( tools?)?'),
    checks: ([list = '']) =>
      forEvery(itemsOf(list), (item) => {
        const tool = codeOf(item) ?? item;
        return TOOL_NAME.test(tool) ? [checking({ kind: 'deny-tool', tool })] : [];
      }),
    matches: ['never use the `WebFetch` tool', 'never use `mcp__chrome__*` tools'],
    rejects: ['never use build tools'],
  },
  {
    name: 'migrations that exist',
    pattern: clause(
      `never ${EDITING} (?:an? )?(?:existing|old|(?:already[- ])?(?:applied|committed|merged)) (?:migrations?(?: files?)?|files?(?= ))(?: (?:in|under) (.+))?`,
    ),
    checks([place], setting) {
      return protecting(place ? globOf(place, setting, true) : MIGRATIONS, setting, { existingOnly: true });
    },
    matches: ['never edit existing migrations', 'never modify or delete existing files in `db/migrate/`'],
    rejects: ['never edit existing files', 'never edit existing tests'],
  },
  {
    name: 'files that a tool writes',
    pattern: clause(
      'never (?:hand[- ]?write|(?:write|create)(?: or (?:edit|modify))? (?:manual|custom)|manually (?:write|create)(?: or (?:edit|modify))?) (.+)',
    ),
    checks([words = ''], setting) {
      const [said, isSql] = /^(?:(`?\.?sql`? )|database )?migrations?(?: files?)?$/i.exec(unmask(words)) ?? [];
      const glob = said ? `${MIGRATIONS}${isSql ? '/*.sql' : ''}` : globOf(words, setting);
      return protecting(glob, setting, { editsOnly: true });
    },
    matches: ['never hand-write migrations', 'never manually create `.sql` files'],
    rejects: ['never hand-write types'],
  },
  {
    name: 'a path',
    pattern: clause(`never ${EDITING} (.+)`),
    checks: ([list = ''], setting) => protectingAll(list, setting),
    matches: ['never edit files in src/generated/', 'never modify `.env` or package-lock.json'],
    rejects: ['never edit tests', 'never change the public API', 'never edit /etc/hosts'],
  },
  {
    name: 'a path that is off limits',
    pattern: clause(
      'leave (.+) alone|(?:stay|keep) out of (.+)|(.+) (?:is|are) off[- ]limits|(.+?) (?:must|should) (?:not|never) be (?:manually |hand-)?(?:edited|modified|changed|touched)',
    ),
    checks(parts, setting) {
      // "Vendor is off limits" has its capital from opening the sentence.
      const list = parts
        .find(Boolean)
        ?.replace(/^(?!\w+file\b)[A-Z](?=[a-z]+(?: |$))/, (letter) => letter.toLowerCase());
      return protectingAll(list ?? '', setting);
    },
    matches: ['leave db/schema.rb alone', '`src/gen/` must not be edited'],
    rejects: ['leave me alone'],
  },
  {
    name: 'a package',
    pattern: clause(
      `never (?:import(?: from)?|use the(?= .* (?:package|library|module)$)) (${SPAN}.*?)(?: package| library| module)?`,
    ),
    checks: ([words = ''], setting) =>
      placed(words, setting, (item) => {
        const pattern = importPattern(codeOf(item) ?? '');
        return pattern ? forbidding(pattern, [], setting) : null;
      }),
    matches: [
      'never import `lodash`',
      'never use the `moment` package',
      'never import from `@app/db` outside `server/`',
    ],
    rejects: ['never import `styles.css`', 'never import `db` in hot paths'],
  },
  {
    name: 'a piece of code',
    pattern: clause(`never (?:(?:use|using|call|add|adding|write|put|introduce|leave|commit) )?(.+?)(?: on ${SPAN})?`),
    checks: ([words = ''], setting) => forbiddenCode(words, setting),
    matches: [
      'never console.log in src/',
      'never use `.unwrap()` in production code',
      'never add `# type: ignore` comments',
    ],
    rejects: ['never use `null`', 'never use `moment.js`', 'never use `useEffect` for data fetching'],
  },
  {
    name: 'one piece of code in place of another',
    pattern: clause(
      'use (?!.*\\b(?:in|for|on|under|when)\\b.*(?:not|never|instead|rather))(?:.+?)(?:,? \\(?(?:and )?(?:not|never)|,? instead of|,? rather than) (.+?)\\)?',
    ),
    checks: ([words = ''], setting) => forbiddenCode(words, setting),
    matches: ['use the logger instead of console.log', 'use `unknown`, not `any`'],
    rejects: ['use console.error, not console.log, for errors', 'use `Map` for lookups, not `Object.keys`'],
  },
  {
    name: 'a character',
    pattern: clause(
      'never (?:use |add )?([a-z -]+?)(?: in (code|docs|documentation)(?:,? (?:or|and) (docs|documentation|comments))?)?',
    ),
    checks([what = '', ...places], { written }) {
      const pattern = written && characterPattern(what);
      const [inCode, inDocuments] = [/code/i, /doc/i].map((said) => places.some((place) => said.test(place ?? '')));
      const reach = inCode && !inDocuments ? { except: [DOCUMENTS] } : {};
      // With no place, it may be about the agent's replies alone.
      const firmness = places.some(Boolean) ? {} : { action: 'warn' as const };
      const paths = inDocuments && !inCode ? [DOCUMENTS] : [];
      return pattern ? [checking({ kind: 'forbid-text', pattern, paths, ...reach, ...firmness })] : [];
    },
    matches: ['never use emojis in code or documentation', 'never em dashes'],
    rejects: ['never use emojis in the sidebar'],
  },
  {
    name: 'a word in documents',
    pattern: clause('never use the (?:word|term|phrase)s? ("[^"]+"(?:(?:,|,? or) "[^"]+")*)'),
    checks([list = '']) {
      const words = (list.match(/"[^"]+"/g) ?? []).map((word) =>
        escapeRegExp(word.slice(1, -1)).replace(/^\w.*\w$/, '\\b$&\\b'),
      );
      return [
        checking({
          kind: 'forbid-text',
          pattern: words.join('|'),
          paths: [DOCUMENTS],
          except: ['**/{AGENTS,CLAUDE,GEMINI}.md'],
        }),
      ];
    },
    matches: ['never use the words "simply" or "just"'],
    rejects: ['never use the word simply in a hurry'],
  },
];
