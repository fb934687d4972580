import { fstatSync, readSync, writeSync } from 'node:fs';
import { decodeText } from '../base/encoding.ts';
import { codeOf, isSystemError, messageOf, ReinsError } from '../base/errors.ts';
import { CLIENT_NAMES } from '../clients/names.ts';
import type { respond as Respond } from '../hooks/respond.ts';
import { bareContext } from './bare-context.ts';

// A hook uses descriptors, because making process.stdin and process.stdout takes a fifth of its budget.

const CHUNK = 64 * 1024;
const MOST_CHUNKS = 1024;
const PATIENCE_MS = 5000;

/** A pipe that was handed over as non-blocking may not be ready. */
function patiently(transfer: () => number): number {
  for (let waited = 0; ; waited++) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN' || waited > PATIENCE_MS) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function readInput(): string {
  if (fstatSync(0).isCharacterDevice()) return '';
  const chunks: Buffer[] = [];
  while (chunks.length < MOST_CHUNKS) {
    const chunk = Buffer.allocUnsafe(CHUNK);
    const size = patiently(() => readSync(0, chunk));
    if (!size) break;
    chunks.push(chunk.subarray(0, size));
  }
  return decodeText(Buffer.concat(chunks));
}

function print(descriptor: number, line: string): void {
  const bytes = Buffer.from(`${line}\n`);
  for (let at = 0; at < bytes.length; ) at += patiently(() => writeSync(descriptor, bytes, at));
}

/** Never fails: several clients take a hook's exit code as an order to stop. */
export async function answerHook(args: string[], respond: typeof Respond): Promise<void> {
  process.on('uncaughtException', () => process.exit(0));
  const [, name, event = ''] = args;
  const context = bareContext();
  try {
    const client = CLIENT_NAMES.find((known) => known === name);
    const input = readInput();
    const [user, plugin] = [args.includes('--user'), args.includes('--plugin')];
    const reply = client && (await respond({ client, event, user, plugin, input }, context));
    if (reply) print(1, JSON.stringify(reply));
    else if (!client) print(2, `reins: a hook's client must be one of ${CLIENT_NAMES.join(', ')}.`);
  } catch (error) {
    const expected = error instanceof ReinsError || isSystemError(error);
    print(2, `reins: ${messageOf(expected ? error : (await import('./crash.ts')).recordCrash(error, args, context))}`);
  }
  // All is written, and the agent need not wait while Node tidies up.
  process.exit(0);
}
