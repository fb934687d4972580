import { readFileSync } from 'node:fs';

/** The hook's shell, and Gemini above it. One more allows for a shim. */
const ANCESTORS = 3;

/**
 * Whether the Gemini that called this hook was started as `gemini -p "/command"`. It tells its hooks nothing of that,
 * so this reads its command line, which only Linux shows cheaply.
 */
export function isCommandRun(): boolean {
  try {
    for (let pid = process.ppid, level = 0; level < ANCESTORS && pid > 1; level++) {
      const line = readFileSync(`/proc/${pid}/cmdline`, 'utf8');
      if (/gemini[^\0]*\0(?:.*\0)?(?:-p\0|--prompt[\0=])\//s.test(line)) return true;
      pid = Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
    }
  } catch {
    // Another system, or the process has gone.
  }
  return false;
}
