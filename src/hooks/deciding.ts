import { DECIDING_COMMANDS, decides } from '../config/decisions.ts';
import { invocationsOf } from '../shell/invocations.ts';

const PROGRAM = /(?:^|[\\/])reins(?:\.(?:js|cmd|ps1|exe)|@\S+)?$/i;

/** Whether a shell command runs reins, itself or through a launcher such as npx, for a decision. */
export const asksForDecision = (command: string): boolean =>
  invocationsOf(command).some(({ program, args }) => {
    const words = [program, ...args];
    const at = words.findIndex((word) => PROGRAM.test(word));
    return at >= 0 && decides(words.slice(at + 1));
  });

const PREFIXES = [...DECIDING_COMMANDS, 'homework --repo', 'homework --yes'].map((words) => `reins ${words} `);
const SEPARATOR = /&&|\|\||[;|\n]/;
/** Codex does not look into a line with a redirection, an expansion, a glob or a group. */
const NOT_PLAIN = /[<>$`(){}*?&]/;

/** Whether a command runs a decision in a way that a rule on its first words does not see. */
export function escapesPrefixRules(command: string): boolean {
  if (!asksForDecision(command)) return false;
  const steps = command.split(SEPARATOR).map((step) => `${step.trim()} `);
  if (steps.some((step) => NOT_PLAIN.test(step))) return true;
  return !steps.some((step) => PREFIXES.some((prefix) => step.startsWith(prefix)));
}
