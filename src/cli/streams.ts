import { fstatSync, writeSync } from 'node:fs';
import { codeOf, EXIT } from '../base/errors.ts';

// Making process.stdout for a pipe loads a tenth of what Node needs to start, so plain writes come first.

type Name = 'stdout' | 'stderr';
const DESCRIPTORS = { stdout: 1, stderr: 2 };

export const isTerminal = (name: Name): boolean =>
  fstatSync(DESCRIPTORS[name]).isCharacterDevice() && process[name].isTTY;

/** A reader that has seen enough, such as `head`, is not a failure. */
export const leaveAfter = (error: unknown): never =>
  process.exit(codeOf(error) === 'EPIPE' ? process.exitCode : EXIT.failed);

export function print(name: Name, text: string): void {
  let rest = Buffer.from(text);
  try {
    while (rest.length && !isTerminal(name)) rest = rest.subarray(writeSync(DESCRIPTORS[name], rest));
  } catch (error) {
    // A pipe that does not block is full, and the stream knows how to wait for it.
    if (codeOf(error) !== 'EAGAIN') leaveAfter(error);
  }
  if (rest.length) process[name].on('error', leaveAfter).write(rest);
}
