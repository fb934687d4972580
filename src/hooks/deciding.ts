import { decides } from '../config/decisions.ts';
import { invocationsOf } from '../shell/invocations.ts';

const PROGRAM = /(?:^|[\\/])reins(?:\.(?:js|cmd|ps1|exe)|@\S+)?$/i;

/** Whether a shell command runs reins, itself or through a launcher such as npx, for a decision. */
export const asksForDecision = (command: string): boolean =>
  invocationsOf(command).some(({ program, args }) => {
    const words = [program, ...args];
    const at = words.findIndex((word) => PROGRAM.test(word));
    return at >= 0 && decides(words.slice(at + 1));
  });
