import type { WrittenRule } from '../../instructions/rulebook.ts';
import { DOCUMENTS, TESTS } from '../../rules/globs.ts';
import type { Rule } from '../../rules/rule.ts';
import { languageOf } from '../compile/places.ts';

/** A glob as a file in this folder means it. It may be written from there, or from the top of the project. */
function under(folder: string, glob: string): string {
  if (glob.startsWith(`${folder}/`)) return glob;
  return `${folder}/${/^\*[^/*]/.test(glob) ? `**/${glob}` : glob}`;
}

/** Under "Testing" or "Python", a rule on code is about that code. */
function pathsByHeading({ passage: { headings } }: WrittenRule): string[] {
  const heading = headings.at(-1) ?? '';
  if (/\btest(?:s|ing)?\b/i.test(heading) && !/\band\b|&/.test(heading)) return TESTS;
  const languages = heading
    .split(/[\s/&,()]+/)
    .flatMap((word) => (/^components$/i.test(word) ? [] : (languageOf(word) ?? [])));
  return [...new Set(languages)];
}

function inFolder(rule: Rule, folder: string): Rule | null {
  const within = (globs: string[] = []): string[] =>
    globs.length ? globs.map((glob) => under(folder, glob)) : [`${folder}/**`];
  switch (rule.kind) {
    case 'deny-command':
      // Git's commands are about the whole repository, wherever they are run.
      return /^(?:git|gh) /.test(rule.command) || rule.inFolder ? null : { ...rule, inFolder: [`${folder}/**`] };
    case 'protect-path':
      return { ...rule, glob: under(folder, rule.glob) };
    case 'forbid-text':
    case 'require-command':
      return { ...rule, paths: within(rule.paths) };
    default:
      return null;
  }
}

function forPaths(rule: Rule, paths: string[]): Rule | null {
  if (rule.kind === 'protect-path') return rule;
  if (rule.kind !== 'forbid-text' && rule.kind !== 'require-command') return null;
  // One list cannot say "both", and the line's own is the nearer to what it means.
  const isOwn = rule.paths?.some((glob) => !/^\*\.\S+$/.test(glob) || glob === DOCUMENTS);
  return isOwn ? rule : { ...rule, paths };
}

/** The rule as far as its file and its heading let it reach. Null if a guard cannot be held to that. */
export function scoped(given: Rule, line: WrittenRule): Rule | null {
  const { paths, source } = line;
  const isOpen = given.kind === 'forbid-text' && !given.paths.length && given.except !== TESTS;
  const rule = isOpen ? { ...given, paths: pathsByHeading(line) } : given;
  if (paths) return paths.length ? forPaths(rule, paths) : null;
  return source.folder ? inFolder(rule, source.folder) : rule;
}
