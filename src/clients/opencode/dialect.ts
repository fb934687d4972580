import { commonShapes, type Dialect } from '../dialect.ts';

/** OpenCode has no hook commands. The plugin in plugin.ts makes these calls. */
export const dialect: Dialect = {
  ...commonShapes,
  events: {
    SessionStart: 'start',
    UserPromptSubmit: 'prompt',
    PreToolUse: 'before-tool',
    // The same, from a version that lets a plugin ask.
    BeforeTool: 'before-tool',
    Stop: 'stop',
    SessionEnd: 'end',
  },
  tools: {
    shell: ['bash', 'shell'],
    read: ['read', 'grep'],
    edit: ['edit', 'multiedit', 'write', 'patch', 'apply_patch'],
    delegate: ['task', 'subagent'],
  },
  read: (input) => ({ ...commonShapes.read(input), mayGoOn: 'last_assistant_message' in input }),
  context: (_, additionalContext) => ({ additionalContext }),
  tell: undefined,
  tellAtPrompt: commonShapes.tell,
  deny: (reason) => ({ decision: 'deny', reason }),
  ask: (reason, event) => (event === 'BeforeTool' ? { decision: 'ask', reason } : null),
  // Version 1 has rules. In version 2 one would outrank the person's own denial, which a plugin's question cannot.
  lacksPermissionRules: true,
};
