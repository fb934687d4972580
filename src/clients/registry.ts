import type { Env } from '../base/context.ts';
import { claude } from './claude/index.ts';
import type { Client } from './client.ts';
import { codex } from './codex/index.ts';
import { copilot } from './copilot/index.ts';
import { cursor } from './cursor/index.ts';
import { gemini } from './gemini/index.ts';
import type { ClientName } from './names.ts';
import { opencode } from './opencode/index.ts';

export const CLIENTS: Record<ClientName, Client> = { claude, codex, gemini, opencode, copilot, cursor };

/** The variables that move or add to where each client keeps its sessions. */
export const HISTORY_VARIABLES: Record<ClientName, string[]> = {
  claude: ['CLAUDE_CONFIG_DIR'],
  codex: ['CODEX_HOME'],
  gemini: ['GEMINI_CLI_HOME'],
  opencode: ['XDG_DATA_HOME', 'OPENCODE_DB'],
  copilot: ['COPILOT_HOME'],
  cursor: ['CURSOR_DATA_DIR'],
};

export interface Caller {
  client: ClientName;
  session: string | null;
}

/** The agents whose markers are in the environment. There are several when one agent started another. */
export function callingAgents(env: Env): Caller[] {
  return Object.values(CLIENTS).flatMap(({ name, markers, sessionVariables }) => {
    const session = sessionVariables.map((variable) => env[variable]).find(Boolean) ?? null;
    return session || markers.some((marker) => env[marker]) ? { client: name, session } : [];
  });
}
