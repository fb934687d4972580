import type { Context } from '../base/context.ts';
import { EXIT, ReinsError } from '../base/errors.ts';
import { type Fields, fields, isFields, number, string, tryParse } from '../base/json.ts';
import { packageFile } from '../base/package.ts';
import { run } from '../base/process.ts';
import { redact } from '../base/redact.ts';
import { brief } from '../base/text.ts';

/** A landing may prove a merge, behind others that do. The jobs have their own limits. */
const TIMEOUT_MS = 24 * 3_600_000;

/**
 * Runs reins as a process of its own, so that the page gets just what the command line would, and is served
 * meanwhile. `names` come after `--`, where none can be taken for an option. A failure is thrown.
 */
export async function command({ cwd, env }: Context, words: string[], names: string[] = []): Promise<Fields> {
  const args = [packageFile('dist/reins.js'), ...words, '--json', ...(names.length ? ['--', ...names] : [])];
  // Started through `npm start`, reins would go back to the folder that npm was run in.
  const options = { cwd, env: { ...env, INIT_CWD: cwd }, timeoutMs: TIMEOUT_MS };
  const { stdout, stderr } = await run(process.execPath, args, options);
  const envelope = tryParse(stdout);
  if (!isFields(envelope))
    throw new ReinsError('internal_error', EXIT.crash, `reins ended without an answer. ${brief(redact(stderr), 300)}`);
  if (envelope.ok) return envelope;
  const { error, code, detail, next } = envelope;
  throw new ReinsError(
    string(error),
    number(code) ?? EXIT.failed,
    string(detail),
    string(fields(next).command) || null,
  );
}
