import { commonShapes, type Dialect } from '../dialect.ts';

/** OpenCode has no hook commands. The plugin in wiring.ts makes these calls. */
export const dialect: Dialect = {
  events: { SessionStart: 'start', SessionEnd: 'end' },
  read: commonShapes.read,
  context: (_, additionalContext) => ({ additionalContext }),
};
