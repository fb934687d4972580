import { MIB } from '../base/files.ts';

// V8's flags hold for every thread. Once they have changed it takes no more stored bytecode, so only a long read does this.

const v8 = (): typeof import('node:v8') => process.getBuiltinModule('node:v8');

/**
 * A read lasts about a second and keeps every core busy, so V8's background work does not pay for itself: inlining,
 * polishing the bytecode of patterns that run once, and collecting on several threads. V8 12 has no such budget.
 */
export function tuneForRead(): void {
  const budget = process.versions.v8.startsWith('11.') ? ' --interrupt-budget=800000' : '';
  v8().setFlagsFromString(`--no-turbo-inlining --no-regexp-peephole-optimization --no-parallel-scavenge${budget}`);
}

/** Left alone, V8 doubles each thread's young generation beyond this, and reads no faster. */
const ENOUGH_YOUNG = 16 * MIB;

export function capYoungGeneration(): void {
  const young = v8()
    .getHeapSpaceStatistics()
    .find(({ space_name }) => space_name === 'new_space');
  if (young && young.space_size >= ENOUGH_YOUNG) v8().setFlagsFromString('--semi-space-growth-factor=1');
}

/** For a server, which lives on after the read. */
export const uncapYoungGeneration = (): void => v8().setFlagsFromString('--semi-space-growth-factor=2');
