import { commonShapes, type Dialect } from '../dialect.ts';
import { hasRules } from './folders.ts';

/** It has no `ask`: Codex takes that answer for a failed hook, and runs the command. */
export const dialect: Dialect = {
  ...commonShapes,
  events: {
    SessionStart: 'start',
    UserPromptSubmit: 'prompt',
    PreToolUse: 'before-tool',
    Stop: 'stop',
    SessionEnd: 'end',
  },
  hasPrefixRules: hasRules,
  tools: {
    shell: ['Bash', 'shell', 'shell_command', 'exec_command', 'local_shell', 'container.exec'],
    read: ['read_file'],
    edit: ['apply_patch'],
    delegate: ['spawn_agent'],
  },
};
