#!/usr/bin/env node
import type { runHook } from './hook.ts';
// What this file loads, every command pays for.
import { loadQuick } from './quick.ts';
import type { runRefresh } from './refresh.ts';

/** Put in by the build. */
declare const REINS_VERSION: string;

const quick = <Exports>(name: string): Exports => loadQuick(`${import.meta.dirname}/quick/${name}.cjs`);

const args = process.argv.slice(2);
const isHook = args[0] === 'hook' && args.length > 2 && !args.some((arg) => /^(?:--json|--help|-h)$/.test(arg));

if (isHook) await quick<{ runHook: typeof runHook }>('hook').runHook(args);
else if (args[0] === 'refresh') await quick<{ runRefresh: typeof runRefresh }>('refresh').runRefresh(args);
else if (args.length === 1 && args[0] === '--version') process.stdout.write(`${REINS_VERSION}\n`);
else await (await import('./program.ts')).runProgram(args);
