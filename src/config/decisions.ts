/**
 * The commands that carry out a person's decision. Setup makes each client ask before its agent runs one, or any
 * command with `--yes`. A test holds this list to the operations that take that flag.
 */
export const DECIDING_COMMANDS = [
  'review accept',
  'review reject',
  'review undo',
  'homework submit',
  'homework dismiss',
  'memory expire',
  'memory import',
  'own merge',
  'forget',
  'accept',
  'grant',
  'revoke',
  'guard allow',
  'guard disable',
  'guard enable',
  'done approve',
  'worktree drop',
  'worktree prune',
  'setup',
  'uninstall',
];

/** Whether these arguments of reins ask for a decision. */
export function decides(args: readonly string[]): boolean {
  const line = `${args.filter((arg) => !arg.startsWith('-')).join(' ')} `;
  return args.includes('--yes') || DECIDING_COMMANDS.some((command) => line.startsWith(`${command} `));
}
