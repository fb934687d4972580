import { isSystemError, messageOf, ReinsError } from './errors.ts';

/** One thing that `doctor` found. */
export interface Diagnosis {
  /** The subject, such as `hooks`. */
  check: string;
  /** An error fails the command. A warning is about this machine, or does no harm yet. */
  severity: 'error' | 'warning';
  /** With `:line` where that is known. */
  file: string | null;
  problem: string;
  /** Null when the problem says it. */
  fix: string | null;
  /** The fix as a command, if it is one. */
  command?: string;
}

/** A warning's text or a failure, split into its file and the rest. A crash is thrown on. */
export function diagnosed(cause: unknown, fix: string | null = null): Pick<Diagnosis, 'file' | 'problem' | 'fix'> {
  if (typeof cause !== 'string' && !(cause instanceof ReinsError) && !isSystemError(cause)) throw cause;
  const [, file = null, problem = ''] = /^(?:(\/[^\n]*?|\S*[./]\S*?): )?(.*)$/s.exec(messageOf(cause)) ?? [];
  return { file, problem, fix };
}
