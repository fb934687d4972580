export type Env = Readonly<Record<string, string | undefined>>;

/** The person's terminal. */
export interface Terminal {
  /** In columns. */
  width: number;
  show(text: string): void;
  confirm(question: string): Promise<boolean>;
  /** What they type, or null if they cancel. They start from `draft`. */
  ask(question: string, draft?: string): Promise<string | null>;
  /** The first of `keys` that they press, with no Enter; null if they cancel. */
  key(prompt: string, keys: string): Promise<string | null>;
}

/** Everything an operation knows about the world it runs in. */
export interface Context {
  cwd: string;
  env: Env;
  /** The user's home folder. */
  home: string;
  /** Milliseconds since 1970. */
  now(): number;
  /** Null when nobody can be asked. */
  terminal: Terminal | null;
  /** Replaces the line of progress; empty text clears it. Does nothing without a terminal. */
  progress(text: string): void;
  /** What the features want worked out for each session: each a `Digest`, of history/digest.ts. */
  digests(): Promise<object[]>;
  /** Why the command line would refuse these arguments, or null. It runs nothing. */
  usageFault?(args: string[]): Promise<string | null>;
  /** Null when standard input is a terminal. */
  stdin: AsyncIterable<Uint8Array> | null;
}
