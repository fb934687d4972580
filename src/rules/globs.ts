import { matcher } from '../base/patterns.ts';
import { remembering } from '../base/remembering.ts';

const compiled = remembering((glob) => matcher([glob]));
const plainWordsOf = remembering((glob) => glob.replace(/[[{\\].*/, '').split(/[*?/]+/));

/** Compiling a glob is slow, and a path that lacks one of its plain words cannot match. */
export function covers(glob: string, path: string): boolean {
  // `*.lock` is not about `.git/index.lock`.
  if (path.startsWith('.git/') && !/\.git\b/.test(glob)) return false;
  const composed = path.normalize();
  return plainWordsOf(glob).every((word) => word === '.' || composed.includes(word)) && compiled(glob)(path);
}

/** The folders that every match starts with. Empty for a glob that matches at any depth. */
export const baseOf = (glob: string): string =>
  /^\/.+\/$/.test(glob) ? '' : glob.replace(/^\.?\//, '').replace(/\/?[^/]*[*?[{].*$|\/$/, '');

/** Whether a name fits a pattern in which `*` stands for anything. */
export const fits = (pattern: string, name: string): boolean =>
  pattern.includes('*') ? compiled(`./${pattern.replaceAll('/', ':')}`)(name.replaceAll('/', ':')) : pattern === name;

/** Files that are read and not run. */
export const DOCUMENTS = '*.{md,mdx,mdc,txt,rst,adoc}';
export const TESTS = ['**/{test,tests,__tests__,spec,e2e}/**', '**/*{.test,.spec,_test}.*', '**/test_*.py'];

/** A description with words in place of those globs. */
export const inPlainWords = (description: string): string =>
  description.replaceAll(DOCUMENTS, 'documents').replaceAll(TESTS.join(', '), 'tests');
