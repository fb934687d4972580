import type { Context } from '../../base/context.ts';
import { codeOf, failed, isSystemError, ReinsError } from '../../base/errors.ts';
import type { Outcome } from '../../base/operation.ts';
import { runAttached } from '../../base/process.ts';
import { brief, shellWord } from '../../base/text.ts';
import { findCheckout } from '../../git/git.ts';
import { Repository } from '../../git/repository.ts';
import { takeSlot } from '../jobs/test-slots.ts';

interface Input {
  words: string[];
  json?: boolean;
}

interface Result extends Outcome {
  waitedMs: number;
}

/** With the exit codes that a shell gives. */
function notStarted(error: unknown, words: string[]): unknown {
  if (!isSystemError(error)) return error;
  const [program = ''] = words;
  const name = `"${brief(program, 80)}"`;
  if (codeOf(error) !== 'ENOENT')
    return new ReinsError('not_executable', 126, `${name} cannot be run (${codeOf(error)}).`);
  const isShellLine = words.length === 1 && /\s/.test(program);
  const next = isShellLine ? `reins queue -- sh -c ${shellWord(program)}` : null;
  return new ReinsError('no_such_program', 127, `There is no program called ${name}.`, next);
}

export async function run({ words, json }: Input, context: Context): Promise<Result> {
  const [program, ...args] = words;
  if (!program) throw failed('usage', 'The command is empty.', 'reins queue --help');
  const { cwd, env } = context;
  const checkout = findCheckout(cwd);
  // A package's test script may hold this command, and be run from a copy without Git.
  const slot = checkout && (await takeSlot(new Repository(checkout, env), { onWait: context.progress }));
  try {
    const exitCode = await runAttached(program, args, { cwd, env: { ...env, ...slot?.env }, json });
    const warnings = slot?.warnings ?? [`This ran without a test slot, as ${cwd} is not in a Git repository.`];
    return { exitCode, waitedMs: slot?.waitedMs ?? 0, warnings, next: null };
  } catch (error) {
    throw notStarted(error, words);
  } finally {
    slot?.release();
  }
}

/** Standard output is the command's alone. */
export const render = (): string => '';
