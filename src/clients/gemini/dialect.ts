import { commonShapes, type Dialect } from '../dialect.ts';

export const dialect: Dialect = {
  ...commonShapes,
  // PreCompress is of no use: it fires before every call of the model, and cannot add context.
  events: { SessionStart: 'start', BeforeAgent: 'prompt', SessionEnd: 'end' },
  compactionMark: '<state_snapshot>',
};
