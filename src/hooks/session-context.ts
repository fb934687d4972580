import type { Context } from '../base/context.ts';
import { privateNotesText } from '../notes/context.ts';
import { reminder } from '../ponder/reminder.ts';

/** Opens what a hook delivers, so that a transcript shows whether it has arrived. */
export const CONTEXT_MARK = '[reins:context]';

const CUT = '(There is more. Run "reins memory context --private" now to read it all.)';

/** Drops whole lines from the end, but for the last, which closes the notes. */
function within(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const ending = `\n${CUT}${text.slice(text.lastIndexOf('\n')).slice(0, 100)}`;
  return text.slice(0, text.lastIndexOf('\n', limit - ending.length)) + ending;
}

/** What an agent should know at the start and after a compaction. A source that fails does not silence the other. */
export async function sessionContext(context: Context, limit = Number.POSITIVE_INFINITY): Promise<string> {
  const sources = await Promise.allSettled([reminder, privateNotesText].map(async (source) => source(context)));
  const texts = sources.flatMap((source) => (source.status === 'fulfilled' && source.value.trim()) || []);
  return texts.length ? within(`${CONTEXT_MARK}\n${texts.join('\n\n')}`, limit) : '';
}
