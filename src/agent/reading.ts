import type * as v from 'valibot';
import type { Context } from '../base/context.ts';
import { readText } from '../base/files.ts';
import { packageFile } from '../base/package.ts';
import { askAgent, type Question } from './driver.ts';

/** Which agent reads, and how long it has for a page. */
export type Reader = Pick<Question<v.GenericSchema>, 'client' | 'timeoutMs'>;

/** What the agent is to do with every page, and the form of its reply. */
export interface Assignment<Schema extends v.GenericSchema> extends Pick<Question<Schema>, 'schema' | 'requested'> {
  task: string;
  /** A file of the package: the guide that the skill gives for the same work. */
  guide: string;
  /** Follows the page, so that the page does not have the last word. */
  closing: string;
}

export interface Page<Reply> {
  text: string;
  /** Shown while the agent reads. */
  progress: string;
  /** Verifies the reply and keeps what holds. */
  take(reply: Reply): Promise<void>;
  /** If this returns a remark on the first reply, the page is sent once more with it. */
  secondTry?(): string | null;
}

/** Has the user's agent read one page after another. Each reply is taken before the next page is paid for. */
export async function readPages<Schema extends v.GenericSchema>(
  context: Context,
  { client, timeoutMs }: Reader,
  { task, guide, closing, schema, requested }: Assignment<Schema>,
  pages: Iterable<Page<v.InferOutput<Schema>>>,
): Promise<void> {
  const guidance = readText(packageFile(guide));
  try {
    for (const page of pages) {
      const ask = (...remarks: string[]): Promise<v.InferOutput<Schema>> => {
        const prompt = [task, guidance, page.text, closing, ...remarks].join('\n\n');
        return askAgent(context, { client, timeoutMs, prompt, schema, requested });
      };
      context.progress(page.progress);
      await page.take(await ask());
      const remark = page.secondTry?.();
      if (remark) await page.take(await ask(remark));
    }
  } finally {
    context.progress('');
  }
}
