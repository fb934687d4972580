/** What a guard forbids. It is data: a guard runs no code. */
export type Rule =
  | { kind: 'deny-command'; command: string }
  | { kind: 'protect-path'; glob: string }
  /** With no `paths`, in any file. */
  | { kind: 'forbid-text'; pattern: string; paths: string[] }
  | { kind: 'verify-claims' };
