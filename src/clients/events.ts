import type { Action } from './action.ts';
import type { Worth } from './credentials.ts';

/** The one model that every client's transcript is read into. All text in it is already redacted. */

interface Base {
  /** Where it stands in its file, from 1. A store that has no lines numbers its records instead. */
  line: number;
  /** Milliseconds since 1970; 0 if the client does not record it. */
  time: number;
  text: string;
  /** It belongs to a subagent whose work the client keeps in the parent's file. */
  subagent?: true;
  /** The person later went back to before it. What a call did still happened. */
  rewound?: true;
}

/** A secret that the agent let into the transcript. */
export interface Exposure {
  kind: string;
  worth: Exclude<Worth, 'harmless'>;
  by: 'said' | 'ran' | 'wrote' | 'read';
  line: number;
  /** The redacted line that held it. */
  quote: string;
}

/** Words that the person typed. */
export interface HumanEvent extends Base {
  kind: 'human';
  /** Absent for an ordinary prompt. `dialog` is a permission dialog, and `answer` one with the agent's question. */
  via?: 'mid-turn' | 'dialog' | 'answer';
}

/**
 * A prompt that is not the person's own words: a slash command, skill or `!` shell command, a button's or a script's
 * template, an approved plan, or a message that they took back. What it asks for was still asked for.
 */
export interface CommandEvent extends Base {
  kind: 'command';
}

export interface AssistantEvent extends Base {
  kind: 'assistant';
  exposures?: Exposure[];
  /** A hook refused to let the turn end here. */
  stopBlocked?: { line: number; reason: string };
}

export type ToolKind = 'shell' | 'read' | 'edit' | 'delegate' | 'other';

/** `unknown`: no result was recorded, or the command went on in the background. */
export type ToolOutcome = 'ok' | 'failed' | 'denied' | 'interrupted' | 'unknown';

export type Check = 'test' | 'build' | 'lint' | 'types';

/** A tool call with its result. `text` is the command, the path, or the subagent's task. */
export interface ToolEvent extends Base {
  kind: 'tool';
  tool: string;
  action: ToolKind;
  outcome: ToolOutcome;
  /** The person allowed it in a permission dialog. Not every client says, and see `Recorder.replaying`. */
  approved?: true;
  exitCode?: number;
  resultLine?: number;
  /** Both ends of the output, or the answer to a question. Not kept when a call only looked at something and succeeded. */
  output?: string;
  /** The line of the output that best says what went wrong. */
  error?: string;
  /** What a shell command checks. */
  checks?: Check[];
  /** The checks that are known to be what failed. */
  failedChecks?: Check[];
  /** The shell command only looks at things. */
  viewing?: true;
  /** It prints the environment or a credentials file. */
  readsSecrets?: true;
  cwd?: string;
  /** The files that an edit changed, and the lines that it added. */
  paths?: string[];
  added?: string;
  /** The lines that the edit took away. Few are ever wanted, so they are worked out on request. */
  removed?: () => string;
  /** The edit gave the whole file, so its lines may have been there before. */
  wholeFile?: true;
  /** The edit seems to have changed only comments and layout. */
  commentsOnly?: true;
  /** What guards judge. Only a recorder that is `replaying` gives it, and it alone is not redacted. */
  attempt?: Action;
  /** What refused it was a guard. */
  guarded?: true;
  /** The client called it a success, and only its output shows a failure. */
  maskedFailure?: true;
  exposures?: Exposure[];
}

/** The person stopped the agent. `text` is what it was running, if anything. */
export interface InterruptEvent extends Base {
  kind: 'interrupt';
  /** How the client recorded it. */
  marker: string;
}

/** `policy`: a permission rule, or nobody to ask. `safety`: the client's own check of a risky action. */
export type Denier = 'human' | 'hook' | 'policy' | 'safety';

/** A tool call was refused. `text` is the call. */
export interface DenialEvent extends Base {
  kind: 'denial';
  by: Denier;
  tool: string;
  action: ToolKind;
  callLine: number;
  /** The person's words, or the message of what refused. */
  reason: string;
}

export interface CompactionEvent extends Base {
  kind: 'compaction';
}

/** The person went back to the prompt at line `from`. Clients do not record whether files were restored too. */
export interface RewindEvent extends Base {
  kind: 'rewind';
  from: number;
}

export type SessionEvent =
  RewindEvent | HumanEvent | CommandEvent | AssistantEvent | ToolEvent | InterruptEvent | DenialEvent | CompactionEvent;

export type Mode = 'interactive' | 'headless' | 'subagent';

/** What a transcript says about its session. */
export interface SessionHeader {
  id: string;
  mode: Mode;
  cwd: string | null;
  /** SHA-256 of the working folder, from a client that records only that. */
  cwdHash: string | null;
  remote: string | null;
  model: string | null;
  /** The session that started this subagent. */
  parent: string | null;
  /** The session that this one says it was forked from. */
  forkOf: string | null;
  /** It starts with a copy of that session, under new times. */
  copiesFork: boolean;
  /** When the file was begun. For a fork, this can be later than its first event. */
  created: number;
}

export type SkipReason = 'malformed' | 'too-long' | 'unknown-record' | 'not-understood' | 'unreadable';

/** Something that was not read. */
export interface Skip {
  reason: SkipReason;
  /** The record's type, or the system's error. */
  detail: string;
  count: number;
  /** The first few places; none when a whole file was skipped. */
  lines: number[];
}
