import * as v from 'valibot';
import { MIB, readStream } from '../base/files.ts';
import { choice, flag, text } from '../base/inputs.ts';
import { defineOperation, type Implementation, type Outcome } from '../base/operation.ts';
import { CLIENT_NAMES } from '../clients/names.ts';
import type { HookRequest } from './occasion.ts';

/**
 * Clients reach the same code by a shorter way, in cli/hook.ts. This one serves help and `--json`, and shows
 * failures.
 */
export const hookOperation = defineOperation({
  name: 'hook',
  minor: true,
  summary: 'Answer an event of an agent. Its client runs this, not you.',
  details:
    'It reads the event from standard input, and exits with 0 whatever happens. With --json it reports failures.',
  input: v.object({
    client: v.pipe(choice(CLIENT_NAMES, `One of ${CLIENT_NAMES.join(', ')}.`), v.metadata({ placeholder: 'CLIENT' })),
    event: text('EVENT', "The client's own name for the event."),
    user: flag('This hook was installed by "setup --user".'),
    plugin: flag('This hook came with the plugin.'),
  }),
  positionals: ['client', 'event'],
  examples: ['reins hook claude SessionStart < event.json'],
  async load(): Promise<Implementation<Omit<HookRequest, 'input'>, Outcome & { reply: object | null }>> {
    const { respond } = await import('./respond.ts');
    return {
      async run(request, context) {
        const input = context.stdin ? await readStream(context.stdin, 64 * MIB) : '';
        return { reply: await respond({ ...request, input }, context), warnings: [], next: null };
      },
      render: ({ reply }) => (reply ? JSON.stringify(reply) : ''),
    };
  },
});

export const keepOperation = defineOperation({
  name: 'keep',
  minor: true,
  summary: "Record this project's findings and counts, so that they outlive the transcripts.",
  details:
    'The hooks start it in the background when a session ends, once an hour while agents work, and to backtest the guard of a rule that you have just stated. REINS_KEEP=off stops that.',
  input: v.object({}),
  examples: ['reins keep'],
  load: () => import('./keep.ts'),
});
