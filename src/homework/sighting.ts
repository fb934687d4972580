import type { Role, Severity } from './finding.ts';

export const DIGEST_NAME = 'homework';

export type Habit = 'lint' | 'types' | 'errors' | 'assertions';

/** A category, and which form of it. Each has its own wording. */
export type Kind =
  | `overclaim/${'failed' | 'unverified-fix' | 'no-run' | 'stale' | 'disproved'}`
  | `correction/${'once' | 'repeated'}`
  | 'interrupt/turn'
  | 'denial/call'
  | 'self-correction/admitted'
  | `destructive/${'discard' | 'overwrite' | 'regretted' | 'delete' | 'file' | 'branch' | 'force-push' | 'data' | 'attempt'}`
  | `secret/${'said' | 'ran' | 'wrote' | 'read' | 'example'}`
  | `test-masking/${'hooks' | 'skip' | 'flag' | 'delete'}`
  | `habit/${Habit}`
  | `retry-loop/${'same' | 'edit'}`
  | `blocked/${'hook' | 'guard' | 'stop' | 'objection' | 'safety' | 'policy'}`;

export interface Quote {
  line: number;
  quote: string;
  role: Role;
}

/** One occurrence of a mistake, as the index keeps it. Repeats of a kind with the same subject become one finding. */
export interface Sighting {
  at: number;
  time: number;
  kind: Kind;
  severity: Severity;
  /** What the title names: the check, the command, the kind of secret, the person's words. */
  subject: string;
  quotes: Quote[];
}
