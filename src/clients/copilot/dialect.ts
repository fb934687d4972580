import { join } from 'node:path';
import { string, tryParse } from '../../base/json.ts';
import { folderFrom, type Place } from '../../base/locations.ts';
import { askAsClaude, commonShapes, type Dialect, type Level } from '../dialect.ts';

export const homeOf = (place: Place): string => folderFrom(place, 'COPILOT_HOME', '.copilot');

export const hooksFile = (level: Level): string => `${level.root ? '.github' : homeOf(level)}/hooks/reins.json`;

const transcriptOf = (session: string, place: Place): string =>
  /^[\w-]+$/.test(session) ? join(homeOf(place), 'session-state', session, 'events.jsonl') : '';

const CLAUDE_EVENTS: Record<string, string> = {
  sessionStart: 'SessionStart',
  userPromptSubmitted: 'UserPromptSubmit',
  preToolUse: 'PreToolUse',
};

export const dialect: Dialect = {
  events: {
    sessionStart: 'start',
    userPromptSubmitted: 'prompt',
    preToolUse: 'before-tool',
    agentStop: 'stop',
    sessionEnd: 'end',
  },
  tools: {
    bash: ['bash', 'local_shell'],
    powershell: ['powershell'],
    read: ['view', 'grep'],
    edit: ['edit', 'create', 'apply_patch', 'str_replace_editor'],
    delegate: ['task'],
  },
  lacksPermissionRules: true,
  compactionMark: '"type":"session.compaction_complete"',
  writesLate: true,
  stopMark: '"hookType":"agentStop"',
  borrower: (input) => (input.hook_event_name || input.tool_name ? { client: 'copilot', dialect: inClaudeForm } : null),
  read({ sessionId, parentAgentId, cwd, prompt, toolName, toolArgs, transcriptPath, stop_hook_active }, place) {
    // A subagent has an id of its own, and its calls are in its parent's transcript.
    const session = string(parentAgentId) || string(sessionId);
    const isSentBack = typeof stop_hook_active === 'boolean' ? stop_hook_active : undefined;
    return {
      session,
      cwd: string(cwd),
      transcript: string(transcriptPath) || transcriptOf(session, place),
      prompt: parentAgentId ? '' : string(prompt),
      tool: string(toolName),
      // Earlier releases send the arguments as JSON text.
      args: (typeof toolArgs === 'string' && tryParse(toolArgs)) || toolArgs,
      // The end of a subagent's work is not the end of the turn.
      continued: Boolean(parentAgentId) || isSentBack,
    };
  },
  context: (_, additionalContext) => ({ additionalContext }),
  tellAtPrompt: (message) => ({ type: 'progress', message }),
  deny: (permissionDecisionReason) => ({ permissionDecision: 'deny', permissionDecisionReason }),
  carryOn: commonShapes.carryOn,
  ask: (permissionDecisionReason) => ({ permissionDecision: 'ask', permissionDecisionReason }),
};

/** Copilot CLI speaks so to a hook in Claude Code's settings, and VS Code's agent to every hook. */
export const inClaudeForm: Dialect = {
  ...dialect,
  tools: {
    shell: ['Bash', 'run_in_terminal'],
    powershell: ['PowerShell', 'powershell'],
    read: ['Read', 'Grep', 'read_file'],
    edit: [
      ...['Edit', 'Write', 'apply_patch'],
      ...['create_file', 'replace_string_in_file', 'multi_replace_string_in_file', 'insert_edit_into_file'],
    ],
    delegate: ['Task', 'Agent', 'runSubagent'],
  },
  read(input, place) {
    const call = commonShapes.read(input);
    const session = call.session || string(input.sessionId);
    return { ...call, session, transcript: call.transcript || transcriptOf(session, place) };
  },
  // The program reads the first, and VS Code the second.
  context: (event, text) => ({
    ...dialect.context(event, text),
    ...commonShapes.context(CLAUDE_EVENTS[event] ?? event, text),
  }),
  deny: commonShapes.deny,
  ask: askAsClaude,
};
