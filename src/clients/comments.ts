const COMMENT_LINES = /^(?:[ \t]*(?:\/\/|# |\/?\*).*(?:\n|$)){1,20}$/;
const COMMENT_MARKERS: [files: RegExp, marker: string][] = [
  [/\.(?:[cm]?[jt]sx?|go|rs|java|kts?|swift|scala|cs|php|[ch](?:pp)?|cc|dart)$/, '//'],
  [/\.(?:py|rb|sh|ya?ml|toml)$/, '# '],
];

/** A comment has space before it, and is not within quotes. */
function codeOf(text: string, marker: string): string {
  const commented = new RegExp(`^((?:[^'"\`]|'[^']*'|"[^"]*")*?)(?<!\\S)${marker}.*`);
  return text
    .split('\n')
    .map((line) => line.replace(commented, '$1').trimEnd())
    .filter(Boolean)
    .join('\n');
}

/** The text that an edit replaced, and what it put there. Patches and whole files do not give them. */
export interface Replacement {
  path: string;
  before: string;
  after: string;
}

/** Whether an edit added whole lines of comment and nothing else, or changed only the comments after some code. */
export function changesOnlyComments(added: string, replacement?: Replacement): boolean {
  if (COMMENT_LINES.test(added)) return true;
  if (!replacement?.before || replacement.before.length + added.length > 4000) return false;
  const { path, before, after } = replacement;
  const marker = COMMENT_MARKERS.find(([files]) => files.test(path))?.[1];
  if (!marker || !added.split('\n').every((line) => line.includes(marker))) return false;
  return codeOf(before, marker) === codeOf(after, marker);
}
