import type { ClientName } from './connections.ts';

/** How a person runs each client on one prompt, leaving permissions to its settings. */
export const HEADLESS: Record<ClientName, (prompt: string) => string[]> = {
  claude: (prompt) => ['claude', '-p', prompt],
  codex: (prompt) => ['codex', 'exec', prompt],
  gemini: (prompt) => ['gemini', '-p', prompt],
  opencode: (prompt) => ['opencode', 'run', prompt],
  opencode2: (prompt) => ['opencode', 'run', '--standalone', prompt],
  copilot: (prompt) => ['copilot', '-p', prompt],
};
