import { type Attempt, PROSE, startsWith } from './attempts.ts';
import { missingProgram } from './errors.ts';
import { OVERRIDE } from './fixes.ts';

// A note goes into every later session, where an agent may copy its command. It leaves out what only did harm there.

const SECRET_VARIABLE = /^(\w*(?:PASS|PWD|SECRET|TOKEN|KEY|DATABASE_URL)\w*)=/i;
const CONNECTION = /^(?:postgres(?:ql)?|mysql|mongodb(?:\+srv)?|rediss?):\/\/|^(?:--)?host=/;
const HOST_OPTION = /^(?:-h|-H|--host)$/;

/** "Force pushes are not allowed" is about `--force`. */
function isNamedIn(error: string, word: string): boolean {
  const name = word.replace(/^-+|=.*/g, '');
  return error
    .toLowerCase()
    .split(/[^\w.-]+|(?<!\w)-+/)
    .includes(name.toLowerCase());
}

function isHost(arg: string, before = ''): boolean {
  return CONNECTION.test(arg) || (HOST_OPTION.test(before) && /^[\w-]+(?:\.[\w-]+)+$/.test(arg));
}

/** The attempt without the overrides, credentials and hosts that its error is not about. `other` is shown beside it. */
export function relevantPart(attempt: Attempt, error: string, other?: Attempt): Attempt {
  const isOverride = (word: string): boolean => /^--|=/.test(word) && OVERRIDE.test(word) && !isNamedIn(error, word);
  const prefix = attempt.prefix.flatMap((word) => {
    const secret = SECRET_VARIABLE.exec(word)?.[1];
    if (!secret) return isOverride(word) ? [] : word;
    const isTheDifference = other !== undefined && !other.prefix.includes(word);
    return isTheDifference ? `${secret}=${PROSE}` : [];
  });
  const args = attempt.args
    .map((arg, index) => (isHost(arg, attempt.args[index - 1]) && !isNamedIn(error, arg) ? PROSE : arg))
    .filter((arg) => !isOverride(arg) || /^--(?:version|help)$/.test(arg));
  return { ...attempt, prefix, args };
}

/** The program, if the error says that there is none. Whatever else its command said played no part. */
export function absentProgram(attempt: Attempt, error: string): string | undefined {
  const missing = missingProgram(error);
  return startsWith(attempt, missing) ? missing : undefined;
}
