#!/usr/bin/env node
// Nothing is imported here, so that a hook loads only its own code.
const args = process.argv.slice(2);
const isHook = args[0] === 'hook' && args.length > 1 && !args.some((arg) => /^(?:--json|--help|-h)$/.test(arg));
const isBeforeTool = /^(?:[Pp]reToolUse|BeforeTool|before(?:Shell|MCP)Execution)$/.test(args[2] ?? '');

async function start(): Promise<void> {
  if (!isHook) return (await import('./main.ts')).main(args);
  if (isBeforeTool) return (await import('./before-tool.ts')).runHook(args);
  return (await import('./answer-hook.ts')).answerHook(args, (await import('../hooks/respond.ts')).respond);
}

void start();
