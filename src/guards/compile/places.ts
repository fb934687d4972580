// Which words name a file, a folder or a piece of code.

const EXTENSION =
  /\.(?:[cm]?[jt]sx?|json[cl]?|ya?ml|toml|lock|md|py|rb|go|rs|java|kt|swift|sql|sh|css|html|xml|ini|cfg|conf|txt|prisma|proto|graphql|tf|gradle|snap|sum|mod|csv)$/;
const FRAMEWORK = /^(?:node|next|nuxt|vue|react|three|d3|express|chart|moment)\.js$/i;
const BARE_FILE = /^(?:\.[a-z][\w.-]*|Dockerfile|Makefile|Gemfile|LICENSE|CODEOWNERS)$/;
const USUAL_FOLDER =
  /^(?:src|lib|apps?|packages|db|docs|tests?|config|scripts|public|internal|infra|vendor|node_modules|dist|\.github|\.git)$/;
/** In "the … folder", these say which folder without naming it. */
const NOT_A_NAME =
  /^(?:th(?:e|is|at|ose|ese)|an?|any|my|our|your|their|its|each|every|no|one|same|other|another|root|top|parent|home|current|working|wrong|whole|entire|old|new|main|project|repo|source|output|original|existing|first|last|system|hidden|user)$/i;
const PLACE =
  /^(?<within>(?:anything|(?:the |any )?(?:files?|code)) (?:in|under|inside) )?(?:the |our |my |any )?(?<mark>["'`]?)(?<name>[\w.*@/-]+)\k<mark>(?: (?:(?<folder>folder|directory|dir)|files?))?$/i;
const LOCK_FILES = '**/{*.lock,package-lock.json,pnpm-lock.yaml}';

/** A glob for words such as "the migrations folder". `within`: they follow "in", so a lone name may be a folder. */
export function globOf(words: string, within = false): string | null {
  if (/^(?:the |any )?lock ?files?$/i.test(words)) return LOCK_FILES;
  const { name: given = '', mark, folder, within: inside } = PLACE.exec(words)?.groups ?? {};
  const name = given.replace(/^\.\/|\/$/g, '');
  if (!/\w/.test(name) || /^\/|\.\./.test(name) || NOT_A_NAME.test(name) || FRAMEWORK.test(name)) return null;
  const [top = '', below] = name.split('/');
  const anywhere = below === undefined && !given.startsWith('./') ? `**/${name}` : name;
  if (name.includes('*')) return anywhere;
  const saidFolder = Boolean(folder) || given.endsWith('/');
  if (!saidFolder && !USUAL_FOLDER.test(name) && (EXTENSION.test(name) || BARE_FILE.test(name))) return anywhere;
  const usual = USUAL_FOLDER.test(top) && (below !== undefined || within || inside || /^[.v]|_|^dist/.test(top));
  const marked = mark && (below !== undefined || inside || within);
  if (!saidFolder && !usual && !marked) return null;
  // Such a name deeper in the tree is another folder: `src/x/lib` is not "lib".
  return USUAL_FOLDER.test(name) && name !== 'node_modules' ? `${name}/**` : `${anywhere}/**`;
}

const escaped = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

/** Code that people forbid by a name that is also a word. */
const KNOWN_CODE: [RegExp, string][] = [
  [/^console[. ]logs?(?:\(\))?(?: statements?| calls?)?$/i, '\\bconsole\\.log\\b'],
  [/^debugger statements?$/i, '^\\s*debugger\\b'],
  [/^print(?:\(\)(?: statements?| calls?)?| statements?| calls)$/i, '(?<![\\w.])print\\('],
  [/^@?ts-ignores?(?: comments?)?$/i, '@ts-ignore\\b'],
  [/^eslint-disables?(?: comments?)?$/i, '\\beslint-disable\\b'],
  [/^\.only(?:\(\))?$/, '\\b(?:it|test|describe)\\.only\\b'],
  [/^as any(?: casts?)?$/, '\\bas any\\s*(?:[^\\w\\s]|$)'],
];
/** A call, a macro, a member or a directive. A plain name could stand in any sentence of a comment. */
const CODE = /^(?:\.?[A-Za-z_][\w.:]*(?:!|!?\(\))|[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+|@[a-z]+-[a-z-]+|!important)$/;

/** A pattern for words such as "console.log calls". */
export function patternOf(words: string): string | null {
  const bare = words.replace(/^(?:an?|any) /, '');
  const known = KNOWN_CODE.find(([name]) => name.test(bare.replaceAll('`', '')));
  if (known) return known[1];
  const [, mark, code = ''] = /^(`?)([^`\s]+)\1(?: statements?| calls?)?$/.exec(bare) ?? [];
  if (!CODE.test(code) || EXTENSION.test(code) || !(mark || code.endsWith('()'))) return null;
  const text = code.replace(/\)$/, '');
  return `${/^\w/.test(text) ? '\\b' : ''}${escaped(text)}${/\w$/.test(text) ? '\\b' : ''}`;
}
