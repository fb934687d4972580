import { type Fields, string } from '../base/json.ts';
import type { Place } from '../base/locations.ts';
import type { Tools } from './action.ts';
import type { ClientName } from './names.ts';

/** What an event means to reins, whatever its client calls it. */
export type Moment = 'start' | 'prompt' | 'before-tool' | 'after-tool' | 'stop' | 'end';

/** What a client told a hook. Whatever it left out is empty. */
export interface HookCall {
  session: string;
  cwd: string;
  /** Where else the session may be working, for a client that has several folders open and does not say in which. */
  otherRoots?: string[];
  transcript: string;
  /** The tool that is about to be called, and its arguments. */
  tool: string;
  args: unknown;
  /** What was submitted as a prompt. Empty for a subagent's, which no person wrote. */
  prompt?: string;
  /** The reply that ends the turn. */
  message?: string;
  /** Whether a hook has already kept this turn going. Absent if the client does not say. */
  continued?: boolean;
  /** The client cannot tell yet whether calls will follow the message. */
  mayGoOn?: boolean;
  /** Context at the start would do harm in this run, so it waits for the prompt. */
  startsAtPrompt?: boolean;
  /** The rules that ask before a decision are not loaded in this session, so the hook takes their place. */
  lacksPermissionRules?: boolean;
}

/** A project's settings, or with a null `root` the user's. */
export interface Level extends Place {
  root: string | null;
}

/** A client that runs a hook which was written in another's form. */
export interface Borrower {
  client: ClientName;
  dialect: Dialect;
  /** Where it would have hooks of its own, which then answer in place of the borrowed ones. */
  hooksFile?(level: Level): string;
}

/** How one client talks to its hooks. Every hook loads this, so it imports next to nothing. */
export interface Dialect {
  /** By the client's own names. */
  events: Record<string, Moment>;
  tools: Tools;
  /** Who is calling, if it is not the client itself in its own form. */
  borrower?(input: Fields, place: Place): Borrower | null;
  /** Null when the hook is not meant for this session. */
  read(input: Fields, place: Place): HookCall | null;
  /** The reply that adds text to the model's context. A client with an `after-tool` event drops what comes before a tool. */
  context(event: string, text: string): object;
  /** What to add to that reply for the person to see. Absent where a hook has no sure way to show anything. */
  tell?(text: string): object;
  /** For a client without `tell`: a whole reply to a prompt that shows the person a line. */
  tellAtPrompt?(text: string): object;
  /** The reply that refuses a tool call, and tells the model why. */
  deny(reason: string): object;
  /** The reply that keeps a turn from ending, and tells the model why. */
  carryOn(reason: string): object;
  /** When a hook runs, the transcript may still lack the calls before. */
  writesLate?: true;
  /** For a client that writes its transcript late: what the last line holds once the turn is all there. */
  stopMark?: string;
  /** Its transcript cannot be relied on to say whether a command succeeded. */
  omitsResults?: true;
  /** The most characters of it that the model gets. */
  contextLimit?: number;
  /** For a client with no event after a compaction: what its transcript then holds. */
  compactionMark?: string;
  /** The reply that has the client ask the person. Absent, or null, where that would hang or let the call run. */
  ask?(reason: string, event: string): object | null;
  /** Its files take no permission rules, so the hook asks before a decision. */
  lacksPermissionRules?: true;
  /** For a client whose rules match only some spellings, and whose hook cannot ask: whether those rules are in place. */
  hasPrefixRules?(place: Place): boolean;
}

/** The shapes that Claude Code, Codex and Gemini share. */
export const commonShapes = {
  read: (input: Fields): HookCall => ({
    session: string(input.session_id),
    cwd: string(input.cwd),
    transcript: string(input.transcript_path),
    tool: string(input.tool_name),
    args: input.tool_input,
    prompt: input.agent_id ? '' : string(input.prompt),
    message: string(input.last_assistant_message ?? input.prompt_response),
    continued: typeof input.stop_hook_active === 'boolean' ? input.stop_hook_active : undefined,
  }),
  context: (hookEventName: string, additionalContext: string): object => ({
    hookSpecificOutput: { hookEventName, additionalContext },
  }),
  tell: (systemMessage: string): object => ({ systemMessage }),
  deny: (permissionDecisionReason: string): object => ({
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason },
  }),
  carryOn: (reason: string): object => ({ decision: 'block', reason }),
};

/** How Claude Code is told to ask the person. */
export const askAsClaude = (permissionDecisionReason: string): object => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'ask', permissionDecisionReason },
});
