import type { Transcript } from './transcript.ts';

export type ClientName = 'claude' | 'codex';

export interface SessionStart {
  id: string;
  cwd: string;
  start: number;
}

export interface CallOptions {
  /** The exit code. */
  code?: number;
  /** Claude Code only: the result is a list of blocks, as an MCP tool's is. */
  blocks?: boolean;
  /** Claude Code only: a tool other than the shell. */
  tool?: string;
}

/** Writes a session in one client's format. Each method returns the line that holds the text. */
export interface Writer {
  file: Transcript;
  user(text: string): number;
  assistant(text: string): number;
  /** Context that the client adds in the user's role. */
  injected(text: string): number;
  /** What a compaction leaves. */
  summary(text: string): number;
  tool(command: string, output: string, options?: CallOptions): number;
}
