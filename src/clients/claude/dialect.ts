import { string } from '../../base/json.ts';
import { commonShapes, type Dialect } from '../dialect.ts';

export const dialect: Dialect = {
  ...commonShapes,
  events: {
    SessionStart: 'start',
    UserPromptSubmit: 'prompt',
    PreToolUse: 'before-tool',
    Stop: 'stop',
    SessionEnd: 'end',
  },
  tools: {
    bash: ['Bash', 'Monitor'],
    powershell: ['PowerShell'],
    read: ['Read', 'Grep'],
    edit: ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'],
    delegate: ['Task', 'Agent'],
  },
  ask: (permissionDecisionReason, hookEventName) => ({
    hookSpecificOutput: { hookEventName, permissionDecision: 'ask', permissionDecisionReason },
  }),
  writesLate: true,
  // Past this it swaps the text for a short preview.
  contextLimit: 10_000,
  read(input, { env }) {
    // Copilot and Cursor run these hooks too. A variable alone does not tell: either may have started this Claude.
    const transcript = string(input.transcript_path);
    const copilot = input.source === 'new' || transcript.endsWith('/events.jsonl') || (env.COPILOT_CLI && !transcript);
    const cursor = input.cursor_version || input.conversation_id;
    if (copilot || cursor) return null;
    // A subagent's hook is given the transcript of its session, which does not hold its calls.
    const own = input.agent_id
      ? transcript.replace(/\.jsonl$/, () => `/subagents/agent-${input.agent_id}.jsonl`)
      : transcript;
    return { ...commonShapes.read(input), transcript: own };
  },
};
