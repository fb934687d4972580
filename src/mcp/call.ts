import type { Context } from '../base/context.ts';
import { EXIT } from '../base/errors.ts';
import { type Fields, isFields, tryParse } from '../base/json.ts';
import { packageFile } from '../base/package.ts';
import { run } from '../base/process.ts';
import { redact } from '../base/redact.ts';
import { brief, shellWord } from '../base/text.ts';
import type { Tool } from './tools.ts';

const TIMEOUT_MS = 600_000;
const MOST_CHARACTERS = 40_000;

/** Shortens the longest list until the envelope fits, and says how to get the rest. */
function capped(envelope: Fields, command: string): Fields {
  const result = { ...envelope };
  const omitted: Record<string, number> = {};
  const sizeOf = (value: unknown): number => JSON.stringify(value).length;
  while (sizeOf(result) > MOST_CHARACTERS) {
    const lists = Object.entries(result).filter(
      (entry): entry is [string, unknown[]] => Array.isArray(entry[1]) && entry[1].length > 0,
    );
    const [longest] = lists.sort(([, a], [, b]) => sizeOf(b) - sizeOf(a));
    if (!longest) break;
    const [key, list] = longest;
    const kept = Math.floor(list.length * 0.75);
    result[key] = list.slice(0, kept);
    omitted[key] = (omitted[key] ?? 0) + list.length - kept;
  }
  return Object.keys(omitted).length ? { ...result, cut: { omitted, command } } : result;
}

/** Runs the tool's command as a process of its own, so that cancelling ends its work and a crash spares the server. */
export async function callTool(
  tool: Tool,
  input: Record<string, unknown>,
  context: Context,
  signal: AbortSignal,
): Promise<Fields> {
  const args = tool.argsFor(input);
  const failure = (error: string, code: number, detail: string): Fields => ({
    ok: false,
    error,
    detail,
    code,
    next: null,
  });
  if (args.some((arg) => arg.includes('\0')) || args.join('').length > 30_000)
    return failure('usage', EXIT.failed, 'The input has a NUL character, or more than 30,000 characters.');
  const options = { cwd: context.cwd, env: context.env, timeoutMs: TIMEOUT_MS, signal, input: tool.stdinFor(input) };
  const { ended, stdout, stderr } = await run(process.execPath, [packageFile('dist/reins.js'), ...args], options);
  const envelope = tryParse(stdout);
  const command = ['reins', ...args].map(shellWord).join(' ');
  if (isFields(envelope)) return capped(envelope, command);
  if (ended === 'exited' || ended === 'missing')
    return failure('internal_error', EXIT.crash, `reins ended without an answer. ${brief(redact(stderr), 300)}`);
  return failure(
    ended,
    ended === 'timeout' ? EXIT.expired : EXIT.failed,
    `The call was stopped. Run it in a shell: ${command}`,
  );
}
