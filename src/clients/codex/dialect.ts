import { commonShapes, type Dialect } from '../dialect.ts';

export const dialect: Dialect = {
  ...commonShapes,
  events: { SessionStart: 'start', PreToolUse: 'before-tool', Stop: 'stop', SessionEnd: 'end' },
  tools: { shell: ['Bash'], edit: ['apply_patch'] },
};
