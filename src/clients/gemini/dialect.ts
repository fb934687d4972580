import { commonShapes, type Dialect } from '../dialect.ts';
import { isCommandRun } from './command-run.ts';
import { FOR_SUBFOLDERS, hasUserPolicy, missesProjectHooks } from './subfolders.ts';

/** It has no `ask`: `gemini -p` would wait for an answer for ever, and a hook is not told how Gemini was started. */
export const dialect: Dialect = {
  ...commonShapes,
  // PreCompress is of no use: it fires before every call of the model, and cannot add context.
  events: {
    SessionStart: 'start',
    BeforeAgent: 'prompt',
    BeforeTool: 'before-tool',
    AfterTool: 'after-tool',
    AfterAgent: 'stop',
    SessionEnd: 'end',
  },
  tools: {
    shell: ['run_shell_command'],
    read: ['read_file'],
    edit: ['replace', 'write_file'],
    delegate: ['invoke_agent', 'delegate_to_agent', 'codebase_investigator', 'generalist'],
  },
  read(input, place) {
    const call = commonShapes.read(input);
    const standsIn = Boolean(place.env[FOR_SUBFOLDERS]);
    if (standsIn && !missesProjectHooks(call.cwd || place.cwd)) return null;
    // It puts a start hook's text before the prompt, which is then no longer a command.
    const startsAtPrompt = !input.tool_name && isCommandRun();
    return { ...call, startsAtPrompt, lacksPermissionRules: standsIn && !hasUserPolicy(place) };
  },
  deny: (reason) => ({ decision: 'deny', reason }),
  compactionMark: '<state_snapshot>',
};
