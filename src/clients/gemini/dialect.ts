import { commonShapes, type Dialect } from '../dialect.ts';
import { isCommandRun } from './command-run.ts';

export const dialect: Dialect = {
  ...commonShapes,
  // PreCompress is of no use: it fires before every call of the model, and cannot add context.
  events: { SessionStart: 'start', BeforeAgent: 'prompt', SessionEnd: 'end' },
  // It puts a start hook's text before the prompt, which is then no longer a command.
  read: (input) => ({ ...commonShapes.read(input), startsAtPrompt: isCommandRun() }),
  compactionMark: '<state_snapshot>',
};
