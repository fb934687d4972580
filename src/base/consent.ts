import type { Context } from './context.ts';
import { refused } from './errors.ts';

interface Decision {
  /** The person passed `--yes`. */
  yes: boolean;
  /** What they see before they are asked. */
  preview: string;
  question: string;
  /** For when nobody can be asked: a command that shows what would happen. */
  next?: string;
}

/** Whether the person agrees. With no terminal and no `--yes`, the command is refused. */
export async function consent({ terminal }: Context, { yes, preview, question, next }: Decision): Promise<boolean> {
  if (yes) return true;
  if (!terminal) {
    throw refused(
      'confirmation_required',
      `${question} That is for a person to decide, and there is no terminal to ask on. ` +
        'Run the command in a terminal, or add --yes once they have agreed.',
      next,
    );
  }
  terminal.show(preview);
  return terminal.confirm(question);
}
