import { itemsOf, unmask } from '../../language/sentences.ts';
import { TESTS } from '../../rules/globs.ts';
import type { Setting } from './check.ts';

// Which words name a file or a folder.

export const EXTENSION =
  /\.(?:[cm]?[jt]sx?|json[cl]?|ya?ml|toml|lockb?|md|py|rb|go|rs|java|kt|swift|sql|sh|css|html|xml|ini|cfg|conf|txt|prisma|proto|graphql|tf|gradle|snap|sum|mod|csv|dart|pbxproj|po)$/;
const FRAMEWORK = /^(?:node|next|nuxt|vue|react|three|d3|express|chart|moment)\.js$/i;
const BARE_FILE = /^(?:\.[a-z][\w.-]*|Dockerfile|Makefile|Gemfile|LICENSE|CODEOWNERS)$/;
const USUAL_FOLDER =
  /^(?:src|lib|apps?|packages|db|docs|tests?|config|scripts|public|internal|infra|vendor|node_modules|dist|\.github|\.git)$/;
/** In "the … folder", these say which folder without naming it. */
const NOT_A_NAME =
  /^(?:th(?:e|is|at|ose|ese)|an?|any|my|our|your|their|its|each|every|no|one|same|other|another|root|top|parent|home|current|working|wrong|whole|entire|old|new|main|project|repo|source|output|original|existing|first|last|system|hidden|user)$/i;
const PLACE =
  /^(?<within>(?:anything|(?:the |any )?(?:files?|code|contents?)) (?:in|under|inside|within|of) )?(?:the |our |my |any )?(?<mark>["'`]?)(?<name>[\w.*@/{},-]+)\k<mark>(?: (?:(?<folder>folder|directory|dir)|files?))?$/i;

const LOCK_FILES = '**/{*.lock,package-lock.json,pnpm-lock.yaml}';

const LANGUAGES: [name: RegExp, glob: string][] = [
  [/^(?:typescript|ts)$/i, '*.{ts,tsx,mts,cts}'],
  [/^(?:javascript|js)$/i, '*.{js,jsx,mjs,cjs}'],
  [/^(?:Go|[Gg]olang)$/, '*.go'],
  [/^python$/i, '*.py'],
  [/^rust$/i, '*.rs'],
  [/^ruby$/i, '*.rb'],
  [/^swift$/i, '*.swift'],
  [/^(?:react |ui )?components$/i, '*.{tsx,jsx,vue,svelte}'],
];

/** The files of a language, for words such as "Go files". */
export function languageOf(words: string): string | undefined {
  const name = words.replace(/^(?:any|all|the|a|new) /i, '').replace(/(?: source)? (?:files?|code)$/i, '');
  return LANGUAGES.find(([said]) => said.test(name))?.[1];
}

function isFolder(
  name: string,
  given: string,
  { mark, folder, within }: Record<string, string | undefined>,
  setting: Setting,
): boolean {
  const [top = '', below] = name.split('/');
  if (folder || given.endsWith('/') || (mark && setting.hasFolder(name))) return true;
  if (USUAL_FOLDER.test(top) && (below !== undefined || within || /^[.v]|_|^dist/.test(top))) return true;
  return Boolean(mark && (below !== undefined || within));
}

const isName = (name: string): boolean =>
  /\w/.test(name) && !/^\/|\.\.|^@|^[^{]*,/.test(name) && !NOT_A_NAME.test(name) && !FRAMEWORK.test(name);

const isFileName = (name: string): boolean =>
  !USUAL_FOLDER.test(name) && (EXTENSION.test(name) || BARE_FILE.test(name));

/** A lone name may be anywhere in the tree, and a path only where it says. */
const atAnyDepth = (name: string, given: string): string =>
  name.includes('/') || given.startsWith('./') ? name : `**/${name}`;

/** Such a name deeper in the tree is another folder: `src/x/lib` is not "lib". */
const isAtTop = (name: string, setting: Setting): boolean =>
  (USUAL_FOLDER.test(name) || setting.hasFolder(name)) && name !== 'node_modules';

/** A glob for words such as "the migrations folder". `within`: they follow "in", so a lone name may be a folder. */
export function globOf(masked: string, setting: Setting, within = false): string | null {
  if (/^(?:the |any )?lock ?files?$/i.test(masked)) return LOCK_FILES;
  const parts = PLACE.exec(unmask(masked))?.groups ?? {};
  const given = parts.name ?? '';
  const name = given.replace(/^\.\/|\/$/g, '');
  if (!isName(name)) return null;
  const anywhere = atAnyDepth(name, given);
  if (name.includes('*')) return given.endsWith('/') ? `${anywhere}/**` : anywhere;
  // "`.sql` files" are all those of a kind.
  if (/^\.\w+$/.test(name) && EXTENSION.test(name)) return `**/*${name}`;
  if (!parts.folder && !given.endsWith('/') && isFileName(name)) return anywhere;
  if (!isFolder(name, given, within ? { ...parts, within: 'in' } : parts, setting)) return null;
  return isAtTop(name, setting) ? `${name}/**` : `${anywhere}/**`;
}

/** The globs for a list of places, such as "src or lib", "tests" or "Python files". Null if one is not understood. */
export function globsOf(list: string, setting: Setting): string[] | null {
  const globs = itemsOf(list).map((words) =>
    /^(?:the |unit |any |e2e )?(?:tests|test (?:files|code))$/i.test(words)
      ? TESTS
      : (languageOf(words) ?? globOf(words, setting, true)),
  );
  return globs.every((glob) => glob !== null) ? globs.flat() : null;
}
