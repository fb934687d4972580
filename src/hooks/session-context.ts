import type { Context } from '../base/context.ts';
import { privateNotesText, within } from '../notes/context.ts';
import { reminder } from '../ponder/reminder.ts';
import { brokenGuardsNotice } from './broken-guards.ts';
import { CONTEXT_MARK } from './compaction.ts';

/** A source that fails does not silence the others. */
async function unlessFailing<T>(source: () => T | Promise<T>): Promise<T | null> {
  try {
    return await source();
  } catch {
    return null;
  }
}

async function textsIn(context: Context, limit: number): Promise<string[]> {
  const texts = await Promise.all([() => reminder(context), () => privateNotesText(context, limit)].map(unlessFailing));
  return texts.flatMap((text) => text?.trim() || []);
}

/** What an agent should know at the start and after a compaction, and the `notice` that the person should. */
export async function sessionContext(roots: Context[], limit = Infinity): Promise<{ text: string; notice?: string }> {
  const notice = await unlessFailing(() => brokenGuardsNotice(roots));
  const [own = [], ...others] = await Promise.all(roots.map((root) => textsIn(root, limit)));
  const elsewhere = others.flatMap((texts, at) =>
    texts.filter((text) => !own.includes(text)).map((text) => `For work in ${roots[at + 1]?.cwd}:\n${text}`),
  );
  const texts = [...(notice ? [notice.agent] : []), ...own, ...elsewhere];
  return { text: texts.length ? within(`${CONTEXT_MARK}\n${texts.join('\n\n')}`, limit) : '', notice: notice?.person };
}
