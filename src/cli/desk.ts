import type { Context, Terminal } from '../base/context.ts';
import { refused } from '../base/errors.ts';
import type { Group, Implementation } from '../base/operation.ts';
import { plain, shellWord } from '../base/text.ts';
import { callingAgents } from '../clients/registry.ts';
import type { Ending } from '../inbox/guide/guide.ts';
import { type Inbox, readInbox } from '../inbox/inbox.ts';
import { screen } from '../inbox/screen.ts';
import { outlivingWorktree } from '../inbox/tasks.ts';
import { type Display, execute, type Printed } from './execute.ts';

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

interface Input {
  days?: number;
  guide: boolean;
}

const displayOn = ({ env }: Context, { width }: Terminal): Display => ({
  json: false,
  colour: !env.NO_COLOR && env.TERM !== 'dumb',
  width,
});

/** Prints an inbox that has been read, as the command would at its end. */
async function showInbox(groups: Group[], inbox: Inbox, context: Context, terminal: Terminal): Promise<void> {
  const implementation: Implementation<unknown, Inbox> = {
    run: () => inbox,
    render: (result, style) => screen(result, style, context.now()),
  };
  const asRead = groups.map(({ title, operations }) => ({
    title,
    operations: operations.map((operation) => ({ ...operation, load: async () => implementation })),
  })) as Group[];
  context.progress('');
  show(await execute(asRead, ['inbox'], context, displayOn(context, terminal)));
}

/** Returns the command that gets the person out of a worktree that has gone, if they stood in one. */
async function sitAtDesk(groups: Group[], context: Context, terminal: Terminal): Promise<string | null> {
  const atDesk = outlivingWorktree(context);
  const run = async (args: string[]): Promise<void> => {
    const result = await execute(groups, args, atDesk, displayOn(context, terminal));
    context.progress('');
    show(result);
  };
  await (await import('../inbox/desk.ts')).workAtDesk({ context: atDesk, terminal, run });
  return atDesk.cwd === context.cwd ? null : `cd ${shellWord(atDesk.cwd)}`;
}

/** Prints the inbox and goes on to the guide or the desk's keys. Null, with nothing printed, if neither is due. */
async function sequelTo(
  groups: Group[],
  inbox: Inbox,
  { guide: isAsked }: Input,
  context: Context,
  terminal: Terminal,
): Promise<Ending | null> {
  const stage = isAsked ? 'choosing' : await (await import('../inbox/guide/offer.ts')).stageFor(context, inbox);
  if (stage) {
    await showInbox(groups, { ...inbox, next: null }, context, terminal);
    const { guide, offerGuide } = await import('../inbox/guide/guide.ts');
    const { text, next } = await (isAsked ? guide : offerGuide)(context, terminal, stage);
    return { text: `\n${plain(text)}`, next };
  }
  if (!inbox.tasks.length) return null;
  await showInbox(groups, inbox, context, terminal);
  return { text: '', next: await sitAtDesk(groups, context, terminal) };
}

const NOBODY_TO_GUIDE = 'The guide asks a person, and there is no terminal to ask on.';

/** The inbox. For a person who is watching, the guide or the desk's keys may follow it. */
export function inboxAtDesk(groups: Group[]): Implementation<Input, Inbox> {
  let now = 0;
  let sequel: Ending | null = null;
  return {
    render: (inbox, style) => sequel?.text ?? screen(inbox, style, now),
    async run(input, context) {
      now = context.now();
      const terminal = isWatched(context) ? context.terminal : null;
      if (input.guide && !terminal) throw refused('confirmation_required', NOBODY_TO_GUIDE, 'reins dream');
      const inbox = await readInbox(context, input.days);
      sequel = terminal && (await sequelTo(groups, inbox, input, context, terminal));
      return sequel ? { ...inbox, warnings: [], next: sequel.next } : inbox;
    },
  };
}
