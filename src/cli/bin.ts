#!/usr/bin/env node
// Nothing is imported up here: what this file loads, every command pays for.

/** Put in by the build. */
declare const REINS_VERSION: string;

const args = process.argv.slice(2);
const isHook = args[0] === 'hook' && args.length > 2 && !args.some((arg) => /^(?:--json|--help|-h)$/.test(arg));

if (isHook) {
  // The build makes that file of hook.ts.
  const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);
  await (require('./hook.cjs') as typeof import('./hook.ts')).runHook(args);
} else if (args.length === 1 && args[0] === '--version') process.stdout.write(`${REINS_VERSION}\n`);
else await (await import('./main.ts')).main(args);

export {};
