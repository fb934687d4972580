/** How a shell command ended. Gemini CLI says so only in the text that it gives the model. */
export interface ShellEnd {
  exitCode?: number;
  /** It ran out of time, or a signal ended it. */
  killed: boolean;
  background: boolean;
  cancelled: boolean;
  output: string;
}

const FRAME = /^<untrusted_context>\n|\n<\/untrusted_context>(?:\s*<hook_context>[\s\S]*)?\s*$/g;
const HEAD = /^(?:Command: [\s\S]*?\nDirectory: .*\n)?Output: /;
/** The lines after the output, last first. Any may be missing, and the output itself may hold lines like them. */
const TRAILER = ['Process Group PGID', 'Background PIDs', 'Signal', 'Exit Code'] as const;

export function parseShellResponse(response: string): ShellEnd {
  const text = response.replace(FRAME, '');
  let output = text
    .replace(HEAD, '')
    .replace(/\n\n<hook_context>[\s\S]*<\/hook_context>$/, '')
    .trimEnd();
  const noted: Partial<Record<(typeof TRAILER)[number], number>> = {};
  for (const name of TRAILER) {
    const start = output.lastIndexOf('\n');
    if (start < 0 || !output.startsWith(`${name}: `, start + 1)) continue;
    const value = Number.parseInt(output.slice(start + name.length + 3), 10);
    if (!Number.isNaN(value)) noted[name] = value;
    output = output.slice(0, start);
  }
  return {
    exitCode: noted['Exit Code'],
    killed: Boolean(noted.Signal) || text.startsWith('Command was automatically cancelled'),
    background: /^Command (?:moved to|is running in) background/.test(text),
    cancelled: text.startsWith('Command was cancelled by user'),
    output: output.replace(/\nError: \(none\)$/, ''),
  };
}
