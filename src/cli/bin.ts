#!/usr/bin/env node
// Only types are imported up here: what this file loads, every command pays for.
import type { runHook } from './hook.ts';
import type { runRefresh } from './refresh.ts';

/** Put in by the build. */
declare const REINS_VERSION: string;

/** The build makes one file each of hook.ts and refresh.ts, for speed. */
const quick = (name: string): unknown =>
  process.getBuiltinModule('node:module').createRequire(import.meta.url)(`./quick/${name}.cjs`);

const args = process.argv.slice(2);
const isHook = args[0] === 'hook' && args.length > 2 && !args.some((arg) => /^(?:--json|--help|-h)$/.test(arg));

if (isHook) await (quick('hook') as { runHook: typeof runHook }).runHook(args);
else if (args[0] === 'refresh') await (quick('refresh') as { runRefresh: typeof runRefresh }).runRefresh(args);
else if (args.length === 1 && args[0] === '--version') process.stdout.write(`${REINS_VERSION}\n`);
else await (await import('./program.ts')).runProgram(args);
