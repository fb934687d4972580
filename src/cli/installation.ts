import * as v from 'valibot';
import { choice } from '../base/inputs.ts';
import { defineOperation, type Group, type Operation } from '../base/operation.ts';
import { doctorOperation } from '../doctor/operation.ts';
import { hookOperation, keepOperation } from '../hooks/operation.ts';
import { mcpOperation } from '../mcp/operation.ts';
import { footprintOperations } from '../setup/index.ts';
import { operationsOf } from './parse.ts';

const completionOperation = (operations: () => Operation[]): Operation =>
  defineOperation({
    name: 'completion',
    minor: true,
    summary: 'Print the script that completes commands and options in your shell.',
    details: "Load it from your shell's start-up file; in zsh, after compinit.",
    input: v.object({
      shell: choice(['bash', 'zsh', 'fish'], 'Your shell.'),
      words: v.optional(
        v.pipe(
          v.array(v.string()),
          v.description('For the script: the words so far, after "--". It prints what the last could become.'),
          v.metadata({ placeholder: 'WORD...' }),
        ),
        [],
      ),
    }),
    positionals: ['shell', 'words'],
    examples: ['reins completion bash', 'reins completion zsh', 'reins completion fish'],
    load: async () => (await import('./completion.ts')).completing(operations()),
  });

/** The commands that put reins into a project and its agents. `groups` gives every operation, these included. */
export function installationOperations(groups: () => Group[]): Operation[] {
  const operations = (): Operation[] => operationsOf(groups());
  return [
    ...footprintOperations,
    doctorOperation(operations),
    hookOperation,
    keepOperation,
    mcpOperation(operations),
    completionOperation(operations),
  ];
}
