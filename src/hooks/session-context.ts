import type { Context } from '../base/context.ts';
import { privateNotesText } from '../notes/context.ts';
import { reminder } from '../ponder/reminder.ts';
import { brokenGuardsNotice } from './broken-guards.ts';

/** Opens what a hook delivers, so that a transcript shows whether it has arrived. */
export const CONTEXT_MARK = '[reins:context]';

const CUT = '(There is more. Run "reins memory context --private" now to read it all.)';

/** Drops whole lines from the end, but for the last, which closes the notes. */
function within(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const ending = `\n${CUT}${text.slice(text.lastIndexOf('\n')).slice(0, 100)}`;
  return text.slice(0, text.lastIndexOf('\n', limit - ending.length)) + ending;
}

/** A source that fails does not silence the others. */
async function unlessFailing<T>(source: () => T | Promise<T>): Promise<T | null> {
  try {
    return await source();
  } catch {
    return null;
  }
}

async function textsIn(context: Context): Promise<string[]> {
  const texts = await Promise.all([reminder, privateNotesText].map((source) => unlessFailing(() => source(context))));
  return texts.flatMap((text) => text?.trim() || []);
}

/** What an agent should know at the start and after a compaction, and the `notice` that the person should. */
export async function sessionContext(roots: Context[], limit = Infinity): Promise<{ text: string; notice?: string }> {
  const notice = await unlessFailing(() => brokenGuardsNotice(roots));
  const [own = [], ...others] = await Promise.all(roots.map(textsIn));
  const elsewhere = others.flatMap((texts, at) =>
    texts.filter((text) => !own.includes(text)).map((text) => `For work in ${roots[at + 1]?.cwd}:\n${text}`),
  );
  const texts = [...(notice ? [notice.agent] : []), ...own, ...elsewhere];
  return { text: texts.length ? within(`${CONTEXT_MARK}\n${texts.join('\n\n')}`, limit) : '', notice: notice?.person };
}
