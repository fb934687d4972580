/** Each is also the name of its program. */
export const HEADLESS_CLIENTS = ['claude', 'codex', 'gemini', 'opencode', 'copilot'] as const;

export const CLIENT_NAMES = [...HEADLESS_CLIENTS, 'cursor'] as const;

export type ClientName = (typeof CLIENT_NAMES)[number];

/** Opens every prompt that reins sends, so that it never takes its own words for a person's. */
export const OWN_PROMPT_MARKER = '[reins:automated]';
