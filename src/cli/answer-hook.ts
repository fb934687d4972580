import { isSystemError, messageOf, ReinsError } from '../base/errors.ts';
import { MIB, readStream } from '../base/files.ts';
import { CLIENT_NAMES } from '../clients/names.ts';
import type { respond as Respond } from '../hooks/respond.ts';
import { bareContext } from './bare-context.ts';

/** Never fails: several clients take a hook's exit code as an order to stop. */
export async function answerHook(args: string[], respond: typeof Respond): Promise<void> {
  process.on('uncaughtException', () => process.exit(0));
  const [, name, event = ''] = args;
  const context = bareContext();
  try {
    const client = CLIENT_NAMES.find((known) => known === name);
    const input = process.stdin.isTTY ? '' : await readStream(process.stdin, 64 * MIB);
    const reply = client && (await respond({ client, event, user: args.includes('--user'), input }, context));
    if (reply) console.log(JSON.stringify(reply));
    else if (!client) console.error(`reins: a hook's client must be one of ${CLIENT_NAMES.join(', ')}.`);
  } catch (error) {
    const expected = error instanceof ReinsError || isSystemError(error);
    console.error(
      `reins: ${messageOf(expected ? error : (await import('./crash.ts')).recordCrash(error, args, context))}`,
    );
  }
}
