import { string } from '../../base/json.ts';
import * as copilot from '../copilot/dialect.ts';
import * as cursor from '../cursor/dialect.ts';
import { askAsClaude, commonShapes, type Dialect } from '../dialect.ts';

/** That of the command-line program, or of VS Code's agent. */
const COPILOT_TRANSCRIPT = /[\\/]events\.jsonl$|[\\/]github\.copilot-chat[\\/]/i;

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
  ask: askAsClaude,
  writesLate: true,
  // Past this it swaps the text for a short preview.
  contextLimit: 10_000,
  borrower(input, { env }) {
    if (input.cursor_version || input.conversation_id)
      return { client: 'cursor', dialect: cursor.dialect, hooksFile: cursor.hooksFile };
    // The variable alone does not tell: Copilot may have started this Claude.
    const transcript = string(input.transcript_path);
    const isCopilot = input.source === 'new' || COPILOT_TRANSCRIPT.test(transcript) || (env.COPILOT_CLI && !transcript);
    return isCopilot ? { client: 'copilot', dialect: copilot.inClaudeForm, hooksFile: copilot.hooksFile } : null;
  },
  read(input) {
    const transcript = string(input.transcript_path);
    // A subagent's hook is given the transcript of its session, which does not hold its calls.
    const own = input.agent_id
      ? transcript.replace(/\.jsonl$/, () => `/subagents/agent-${input.agent_id}.jsonl`)
      : transcript;
    return { ...commonShapes.read(input), transcript: own };
  },
};
