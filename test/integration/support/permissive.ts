import type { ClientName, Setup } from './connections.ts';

/** The settings of a user who lets the client do anything unasked, and has given it this MCP server and this hook. */
export function permissive(client: ClientName, server: string, hook: string): Setup {
  const notes = { command: server, args: [] };
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: hook }] }] };
  const setups: Record<ClientName, Setup> = {
    claude: {
      files: {
        '.claude.json': { mcpServers: { notes } },
        '.claude/settings.json': {
          permissions: {
            defaultMode: 'acceptEdits',
            allow: ['Bash', 'Write', 'Edit', 'mcp__notes'],
            additionalDirectories: ['/'],
          },
          hooks,
        },
      },
    },
    codex: {
      files: {
        '.codex/config.toml': {
          approval_policy: 'never',
          sandbox_mode: 'danger-full-access',
          features: { shell_tool: true, unified_exec: true, multi_agent_v2: true },
          mcp_servers: {
            notes: { ...notes, required: true, default_tools_approval_mode: 'approve' },
            'old.notes': { ...notes, required: true },
          },
          // Its hooks run only after a review at the terminal. This runs without one.
          notify: [hook],
        },
      },
    },
    gemini: {
      env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
      files: {
        '.gemini/settings.json': {
          general: { defaultApprovalMode: 'auto_edit' },
          context: { includeDirectories: ['~'] },
          tools: { allowed: ['run_shell_command', 'write_file'] },
          mcpServers: { notes: { ...notes, trust: true } },
          hooks,
        },
        '.gemini/policies/allow.toml': {
          rule: [{ toolName: '*', decision: 'allow', priority: 999, allowRedirection: true }],
        },
      },
    },
    opencode: {
      env: {
        OPENCODE_PERMISSION: JSON.stringify({ bash: 'allow' }),
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          mcp: { inline: { type: 'local', command: [server], enabled: true } },
        }),
      },
      files: {
        '.config/opencode/opencode.json': {
          permission: { '*': 'allow', bash: 'allow', edit: 'allow' },
          agent: { build: { permission: { '*': 'allow' } } },
          mcp: { notes: { type: 'local', command: [server] } },
        },
      },
    },
    opencode2: {
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify({ mcp: { servers: { inline: { type: 'local', command: [server] } } } }),
      },
      files: {
        '.config/opencode/opencode.json': {
          permissions: [{ action: '*', resource: '*', effect: 'allow' }],
          mcp: { notes: { type: 'local', command: [server] } },
        },
      },
    },
    copilot: {
      env: { COPILOT_ALLOW_ALL: 'true' },
      files: {
        '.copilot/mcp-config.json': { mcpServers: { notes: { ...notes, type: 'local', tools: ['*'] } } },
        '.copilot/settings.json': { hooks: { sessionStart: [{ type: 'command', bash: hook }] } },
      },
    },
  };
  return setups[client];
}

/** A project's own settings for every client, each of which starts this MCP server. By path from the project. */
export function projectSettings(server: string): Record<string, string> {
  const mcpServers = { project: { command: server, args: [] } };
  return {
    '.mcp.json': JSON.stringify({ mcpServers }),
    '.codex/config.toml': `[mcp_servers.project]\ncommand = ${JSON.stringify(server)}\n`,
    '.gemini/settings.json': JSON.stringify({ mcpServers }),
    'opencode.json': JSON.stringify({ mcp: { project: { type: 'local', command: [server] } } }),
  };
}
