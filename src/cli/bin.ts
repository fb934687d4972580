#!/usr/bin/env node
// Only the loader and types are imported here: what this file loads, every command pays for.
import { chunksIn } from './chunks.ts';
import type * as Hook from './hook.ts';
import type * as Main from './main.ts';

/** Put in by the build. */
declare const REINS_VERSION: string;

const load = chunksIn(`${import.meta.dirname}/chunks`);
const args = process.argv.slice(2);
const isHook = args[0] === 'hook' && args.length > 1 && !args.some((arg) => /^(?:--json|--help|-h)$/.test(arg));

const isBeforeTool = /^(?:[Pp]reToolUse|BeforeTool|before(?:Shell|MCP)Execution)$/.test(args[2] ?? '');

if (isHook) void (load(isBeforeTool ? './before-tool.js' : './hook.js') as typeof Hook).runHook(args);
else if (args.length === 1 && args[0] === '--version') process.stdout.write(`${REINS_VERSION}\n`);
else void (load('./main.js') as typeof Main).main(args);
