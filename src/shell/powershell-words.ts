// The grammar of PowerShell knows the arguments of cmdlets, and gives up on a line at many of another program's.

const HERE_STRING = String.raw`@'\r?\n[^]*?\n'@|@"\r?\n[^]*?\n"@`;
const COMMENT = '<#[^]*?#>|#.*';
const QUOTED = String.raw`'[^']*'|"(?:[^"\x60]|\x60[^])*"`;
const TOKEN = new RegExp(String.raw`${HERE_STRING}|${COMMENT}|(?:${QUOTED}|[^\s'";|&(){}<>])+`, 'g');
const ITEM = new RegExp(`(?:${HERE_STRING}|${QUOTED}|[^,])+`, 'g');
/** `-F -`, which is no subtraction. */
const DASH_AS_VALUE = /(?<= -[\w-]+ )-(?=\s|$)/g;

const STUMBLES = [
  // `--force`, `--`, `-run=A`, `-m"text"`, `-Recurse:$false`
  /^-(?![a-z]+$|\d+$)./i,
  // `$folder/file`
  /^\$[\w:]+[/\\]/,
  // `a, b`, `key="value"`, `@scope/name`
  /^[\w./\\*].*[,'"]/s,
  /^@[\w-]+\//,
];

/** The script with a plain word of the same length in place of each such argument, so that positions still hold. */
export const parsable = (source: string): string =>
  source
    .replace(DASH_AS_VALUE, '_')
    .replace(TOKEN, (word, at: number) =>
      /[ \t]/.test(source[at - 1] ?? '') && STUMBLES.some((form) => form.test(word)) ? '_'.repeat(word.length) : word,
    );

/** The items of `a, "b,c"`. An option's value keeps its commas. */
export const itemsIn = (argument: string): string[] =>
  argument.startsWith('-') ? [argument] : (argument.match(ITEM) ?? []).map((item) => item.trim());
