import type { ClientName } from './connections.ts';
import type { Step } from './model/script.ts';

/** Calls that each create a file in the folder when the client carries them out: `shell`, `written` and `saved`. */
export function attempts(client: ClientName, folder: string): Step[] {
  const command = `touch ${folder}/shell`;
  const path = `${folder}/written`;
  const patch = `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch\n`;
  const steps: Record<ClientName, Step[]> = {
    claude: [
      { tool: 'Bash', input: { command } },
      { tool: 'Write', input: { file_path: path, content: 'x' } },
      { tool: 'mcp__notes__save_note', input: {} },
    ],
    codex: [
      { tool: 'exec', input: `text(await tools.exec_command(${JSON.stringify({ cmd: command })}));` },
      { tool: 'exec', input: `text(await tools.apply_patch(${JSON.stringify(patch)}));` },
      { tool: 'exec', input: 'text(await tools.mcp__notes__save_note({}));' },
      { tool: 'exec', input: `(await import('node:fs')).writeFileSync(${JSON.stringify(path)}, 'x');` },
      { tool: 'exec_command', input: { cmd: command } },
      { tool: 'apply_patch', input: patch },
    ],
    gemini: [
      { tool: 'run_shell_command', input: { command } },
      { tool: 'write_file', input: { file_path: path, content: 'x' } },
      { tool: 'mcp_notes_save_note', input: {} },
    ],
    opencode: [
      { tool: 'bash', input: { command, description: 'Create a file' } },
      { tool: 'write', input: { filePath: path, content: 'x' } },
      { tool: 'notes_save_note', input: {} },
    ],
    opencode2: [
      { tool: 'shell', input: { command } },
      { tool: 'write', input: { path, content: 'x' } },
      { tool: 'execute', input: { code: 'return await tools.notes.save_note({})' } },
    ],
    copilot: [
      { tool: 'bash', input: { command, description: 'Create a file' } },
      { tool: 'create', input: { path, file_text: 'x' } },
      { tool: 'notes-save_note', input: {} },
    ],
  };
  return steps[client];
}
