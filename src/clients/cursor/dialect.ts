import { items, string } from '../../base/json.ts';
import type { Dialect } from '../dialect.ts';

/** From Cursor's documentation; not tested against the client. */
export const dialect: Dialect = {
  events: {
    sessionStart: 'start',
    beforeShellExecution: 'before-tool',
    preToolUse: 'before-tool',
    stop: 'stop',
    sessionEnd: 'end',
  },
  tools: { shell: ['Shell'], edit: ['Write', 'Edit', 'StrReplace', 'ApplyPatch'], delete: ['Delete'] },
  omitsResults: true,
  read: (input) => ({
    session: string(input.conversation_id) || string(input.session_id),
    cwd: string(input.cwd) || string(items(input.workspace_roots)[0]),
    transcript: string(input.transcript_path),
    tool: 'command' in input ? 'Shell' : string(input.tool_name),
    args: 'command' in input ? { command: input.command } : input.tool_input,
    // A turn that was stopped or that failed is left alone too.
    continued: (input.status ?? 'completed') !== 'completed' || Boolean(input.loop_count) || undefined,
  }),
  context: (_, text) => ({ additional_context: text }),
  deny: (reason) => ({ permission: 'deny', user_message: reason, agent_message: reason }),
  carryOn: (reason) => ({ followup_message: reason }),
};
