import { commonShapes, type Dialect } from '../dialect.ts';

/** OpenCode has no hook commands. The plugin in plugin.ts makes these calls. */
export const dialect: Dialect = {
  ...commonShapes,
  events: { SessionStart: 'start', PreToolUse: 'before-tool', Stop: 'stop', SessionEnd: 'end' },
  tools: {
    shell: ['bash', 'shell'],
    read: ['read', 'grep'],
    edit: ['edit', 'multiedit', 'write', 'patch', 'apply_patch'],
    delegate: ['task'],
  },
  read: (input) => ({ ...commonShapes.read(input), mayGoOn: 'last_assistant_message' in input }),
  context: (_, additionalContext) => ({ additionalContext }),
  tell: undefined,
  deny: (reason) => ({ decision: 'deny', reason }),
};
