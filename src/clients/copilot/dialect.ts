import { join } from 'node:path';
import { string, tryParse } from '../../base/json.ts';
import { folderFrom } from '../../base/locations.ts';
import { commonShapes, type Dialect } from '../dialect.ts';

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
  read({ sessionId, parentAgentId, cwd, prompt, toolName, toolArgs, transcriptPath, stop_hook_active }, place) {
    // A subagent has an id of its own, and its calls are in its parent's transcript.
    const session = string(parentAgentId) || string(sessionId);
    const isSentBack = typeof stop_hook_active === 'boolean' ? stop_hook_active : undefined;
    const sessions = join(folderFrom(place, 'COPILOT_HOME', '.copilot'), 'session-state');
    return {
      session,
      cwd: string(cwd),
      transcript: string(transcriptPath) || (/^[\w-]+$/.test(session) ? join(sessions, session, 'events.jsonl') : ''),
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
