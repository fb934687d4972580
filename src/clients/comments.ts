import type { Replacement } from '../shell/file-change.ts';

const COMMENT_LINES = /^(?:[ \t]*(?:\/\/|# |\/?\*).*(?:\n|$)){1,20}$/;
const LONGEST_COMPARED = 4000;

const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`/;
const TRAILING_COMMA = /,(?=\s*[)\]}])/;
/** Matches a string, which it captures, or else something that means nothing to a program. */
const keepingStrings = (...noise: RegExp[]): RegExp =>
  new RegExp([`(${STRING.source})`, ...noise.map(({ source }) => source)].join('|'), 'gm');

const LANGUAGES: [files: RegExp, noise: RegExp][] = [
  [
    /\.(?:[cm]?[jt]sx?|go|rs|java|kts?|swift|scala|cs|php|[ch](?:pp)?|cc|dart)$/,
    keepingStrings(/(?<!\S)\/\/.*|\/\*[^*]*\*\//, /\s/, TRAILING_COMMA, /;(?=[ \t]*(?:$|\/\/))/),
  ],
  // Line breaks and indentation have meaning here.
  [/\.(?:py|rb|sh|ya?ml|toml)$/, keepingStrings(/^[ \t]*(?:#.*)?(?:\n|$)/, /[ \t]+(?:#.*)?$/)],
];

/** Whether an edit added whole lines of comment and nothing else, or changed only comments and layout. */
export function changesOnlyComments(added: string, replacement?: Replacement & { path: string }): boolean {
  if (COMMENT_LINES.test(added)) return true;
  if (!replacement?.before || replacement.before.length + added.length > LONGEST_COMPARED) return false;
  const { path, before, after } = replacement;
  // Most edits bring a new name, which is much quicker to see.
  const firstName = /^\s*(\w+(?:[ .]\w+)*)/m.exec(added)?.[1];
  if (firstName && !firstName.split(/[ .]/).every((word) => before.includes(word))) return false;
  const noise = LANGUAGES.find(([files]) => files.test(path))?.[1];
  return noise !== undefined && before.replace(noise, '$1').trimEnd() === after.replace(noise, '$1').trimEnd();
}
