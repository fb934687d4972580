export const EXIT = { ok: 0, failed: 1, refused: 2, crash: 70, expired: 124 } as const;

/** A failure that the person can act on. Anything else that is thrown is a crash. */
export class ReinsError extends Error {
  /** A stable name for scripts, such as `unknown_session`. */
  readonly kind: string;
  readonly exitCode: number;
  /** The command to run next. */
  readonly next: string | null;
  /** More fields for the JSON envelope. */
  payload: object = {};

  constructor(kind: string, exitCode: number, message: string, next: string | null = null) {
    super(message);
    this.kind = kind;
    this.exitCode = exitCode;
    this.next = next;
  }

  with(payload: object): this {
    this.payload = payload;
    return this;
  }
}

/** Bad input or a failed check. */
export const failed = (kind: string, message: string, next?: string): ReinsError =>
  new ReinsError(kind, EXIT.failed, message, next);

/** Valid, but not in the present state. */
export const refused = (kind: string, message: string, next?: string): ReinsError =>
  new ReinsError(kind, EXIT.refused, message, next);

export const expired = (kind: string, message: string, next?: string): ReinsError =>
  new ReinsError(kind, EXIT.expired, message, next);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The system's name for an error, such as `ENOENT`. */
export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | null)?.code;

/** True for an error from the operating system rather than from a fault in the program. */
export const isSystemError = (error: unknown): boolean => error instanceof Error && 'syscall' in error;

/** For a write that a command can do without, as it must in a sandbox. */
export function ifWritable<T>(write: () => T): T | undefined {
  try {
    return write();
  } catch (error) {
    if (!isSystemError(error)) throw error;
    return undefined;
  }
}
