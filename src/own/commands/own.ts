import type { Context } from '../../base/context.ts';
import { failed, refused } from '../../base/errors.ts';
import type { Implementation, Outcome, Style } from '../../base/operation.ts';
import { type ClientName, HEADLESS_CLIENTS } from '../../clients/names.ts';
import type { Flaggers } from '../survey/survey.ts';
import { type Closing, describeClosing } from './close.ts';

interface Input {
  agent?: ClientName;
  since?: string;
  timeout: number;
}

export interface Held extends Outcome {
  /** `not-held`: no agent was named, or there was nothing to ask about. */
  debrief: 'closed' | 'paused' | 'not-held';
  closing: Closing | null;
}

const INTRODUCTION = `A debrief is four questions about your own code, starting with what an agent wrote for you.

  In this terminal   reins own --agent ${HEADLESS_CLIENTS.join('|')}
  In your agent      invoke its "own" skill`;

async function run({ agent, since, timeout }: Input, context: Context, flaggers: Flaggers): Promise<Held> {
  if (!agent && since)
    throw failed('usage', '--since goes with --agent, or with "reins own start".', 'reins own --help');
  if (!agent) return { debrief: 'not-held', closing: null, warnings: [], next: 'reins own --agent <client>' };
  const { terminal } = context;
  if (!terminal) {
    throw refused(
      'no_terminal',
      'With --agent the person answers at a terminal, and there is none. An agent holds a debrief through the own skill.',
      'reins own start',
    );
  }
  const { interview } = await import('../interview/interview.ts');
  return interview({ context, terminal, client: agent, timeoutMs: timeout * 1000 }, since, flaggers);
}

function render({ debrief, closing }: Held, style: Style, { agent }: Input): string {
  if (closing) return describeClosing(closing, style);
  if (debrief === 'paused') return 'Paused. Your answers so far are recorded, and the next run carries on from here.';
  return agent
    ? 'There is nothing to ask about yet. Commit some work, or look further back with --since.'
    : INTRODUCTION;
}

export const implementation = (flaggers: Flaggers): Implementation<Input, Held> => ({
  run: (input, context) => run(input, context, flaggers),
  render,
});
