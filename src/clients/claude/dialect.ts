import { commonShapes, type Dialect } from '../dialect.ts';

export const dialect: Dialect = {
  ...commonShapes,
  events: { SessionStart: 'start', SessionEnd: 'end' },
  // Past this it swaps the text for a short preview.
  contextLimit: 10_000,
  read(input, { env }) {
    // Copilot and Cursor run these hooks too. A variable alone does not tell: either may have started this Claude.
    const copilot = input.source === 'new' || (env.COPILOT_CLI && !input.transcript_path);
    const cursor = input.cursor_version || input.conversation_id;
    return copilot || cursor ? null : commonShapes.read(input);
  },
};
