import type { Context } from '../base/context.ts';
import type { Group, Implementation } from '../base/operation.ts';
import { shellWord } from '../base/text.ts';
import { callingAgents } from '../clients/registry.ts';
import { type Inbox, readInbox } from '../inbox/inbox.ts';
import { screen } from '../inbox/screen.ts';
import { outlivingWorktree } from '../inbox/tasks.ts';
import { execute, type Printed } from './execute.ts';

/** A pager, a script, CI and an agent with a terminal of its own all expect the command to end by itself. */
const isWatched = ({ env, terminal }: Context): boolean =>
  terminal !== null &&
  process.stdout.isTTY &&
  !process.argv.includes('--json') &&
  !env.CI &&
  callingAgents(env).length === 0;

function show({ stdout, stderr }: Printed): void {
  if (stderr) process.stderr.write(`${stderr}\n`);
  if (stdout) process.stdout.write(`${stdout}\n`);
}

/** The inbox. With tasks, and a person who is watching, it is printed at once and followed by the desk's keys. */
export function inboxAtDesk(groups: Group[]): Implementation<{ days: number }, Inbox> {
  let now = 0;
  let printed = false;
  const render: Implementation<unknown, Inbox>['render'] = (inbox, style) => (printed ? '' : screen(inbox, style, now));
  return {
    render,
    async run({ days }, context) {
      now = context.now();
      const inbox = await readInbox(context, days);
      const terminal = inbox.tasks.length && isWatched(context) && context.terminal;
      if (!terminal) return inbox;

      context.progress('');
      const display = {
        json: false,
        colour: !context.env.NO_COLOR && context.env.TERM !== 'dumb',
        width: terminal.width,
      };
      const asRead = groups.map(({ title, operations }) => ({
        title,
        operations: operations.map((operation) => ({ ...operation, load: async () => ({ run: () => inbox, render }) })),
      })) as Group[];
      show(await execute(asRead, ['inbox'], context, display));
      printed = true;

      const atDesk = outlivingWorktree(context);
      const run = async (args: string[]): Promise<void> => {
        const result = await execute(groups, args, atDesk, display);
        context.progress('');
        show(result);
      };
      await (await import('../inbox/desk.ts')).workAtDesk({ context: atDesk, terminal, run });
      return { ...inbox, warnings: [], next: atDesk.cwd === context.cwd ? null : `cd ${shellWord(atDesk.cwd)}` };
    },
  };
}
