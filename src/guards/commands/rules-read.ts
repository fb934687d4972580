import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import type { Outcome } from '../../base/operation.ts';
import { projectAt } from '../../git/project.ts';
import { MEMORY_TAG } from '../../notes/context.ts';
import { layoutOf, pagesOf, worthReading } from '../written/pages.ts';
import { checkedRules } from '../written/survey.ts';

/** With the project's layout, under what every client shows of a command's output. */
const PAGE_BYTES = 14_000;

interface Result extends Outcome {
  page: number;
  /** 0 when every rule has a check. */
  pages: number;
  text: string;
}

export async function run({ page }: { page: number }, context: Context): Promise<Result> {
  const project = projectAt(context.cwd, context.env);
  const checked = await checkedRules(context, project);
  const { warnings } = checked.book;
  const pages = pagesOf(checked, worthReading(checked), PAGE_BYTES);
  if (!pages.length) return { page, pages: 0, text: '', warnings, next: 'reins dream' };
  if (page > pages.length) throw failed('usage', `The last page is ${pages.length}.`, 'reins rules read');
  return {
    page,
    pages: pages.length,
    text: [...(page === 1 ? [layoutOf(project.root ?? '', context)] : []), pages[page - 1]].join('\n\n'),
    warnings,
    next: page < pages.length ? `reins rules read --page ${page + 1}` : 'reins rules add',
  };
}

export function render({ page, pages, text }: Result): string {
  if (!pages) return 'There is no written rule without a check.';
  return [
    `<${MEMORY_TAG}-reading>`,
    `# Page ${page} of ${pages} of the instruction files`,
    'Each passage starts with L and its line. Long sections that only describe are left out.\n',
    text,
    `</${MEMORY_TAG}-reading>`,
  ].join('\n');
}
