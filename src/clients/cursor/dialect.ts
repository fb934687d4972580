import { type Fields, items, string, tryParse } from '../../base/json.ts';
import type { Dialect, HookCall, Level } from '../dialect.ts';

export const folderOf = ({ root, home }: Level): string => (root ? '.cursor' : `${home}/.cursor`);

export const hooksFile = (level: Level): string => `${folderOf(level)}/hooks.json`;

/** Before an MCP call, `command` is the line that started the server. */
function toolIn({ command, tool_name, tool_input, mcp_server_name = '' }: Fields): Pick<HookCall, 'tool' | 'args'> {
  if (typeof tool_input === 'string')
    return { tool: `mcp__${mcp_server_name}__${tool_name}`, args: tryParse(tool_input) };
  return tool_name
    ? { tool: string(tool_name), args: tool_input }
    : { tool: command ? 'Shell' : '', args: { command } };
}

/** From Cursor's documentation; not tested against the client. */
export const dialect: Dialect = {
  events: {
    sessionStart: 'start',
    beforeSubmitPrompt: 'prompt',
    beforeShellExecution: 'before-tool',
    beforeMCPExecution: 'before-tool',
    preToolUse: 'before-tool',
    postToolUse: 'after-tool',
    stop: 'stop',
    sessionEnd: 'end',
  },
  tools: {
    shell: ['Shell', 'Bash', 'run_terminal_cmd'],
    read: ['Read', 'ReadFile', 'read_file', 'Grep'],
    edit: ['Write', 'Edit', 'StrReplace', 'ApplyPatch', 'edit_file', 'search_replace'],
    delete: ['Delete'],
    delegate: ['Task'],
  },
  omitsResults: true,
  writesLate: true,
  lacksPermissionRules: true,
  read: (input) => ({
    session: string(input.conversation_id) || string(input.session_id),
    cwd: string(input.cwd) || string(items(input.workspace_roots)[0]),
    otherRoots: input.cwd ? [] : items(input.workspace_roots).slice(1).map(string).filter(Boolean),
    transcript: string(input.transcript_path),
    prompt: string(input.prompt),
    ...toolIn(input),
    // A turn that was stopped or that failed is left alone too.
    continued: (input.status ?? 'completed') !== 'completed' || Boolean(input.loop_count) || undefined,
  }),
  context: (_, text) => ({ additional_context: text }),
  deny: (reason) => ({ permission: 'deny', user_message: reason, agent_message: reason }),
  ask: (reason, event) =>
    event === 'preToolUse' ? null : { permission: 'ask', user_message: reason, agent_message: reason },
  carryOn: (reason) => ({ followup_message: reason }),
};
