import * as v from 'valibot';
import { defineOperation, type Operation } from '../base/operation.ts';

export const mcpOperation = (operations: () => Operation[]): Operation =>
  defineOperation({
    name: 'mcp',
    minor: true,
    summary: 'Serve the reporting commands as MCP tools. Its client runs this, not you.',
    details: 'It talks on standard input and output until the client closes them. No tool accepts, submits or deletes.',
    input: v.object({}),
    examples: ['reins mcp'],
    async load() {
      const { serve } = await import('./server.ts');
      return {
        run(_, context) {
          serve(operations(), context);
          return { warnings: [], next: null };
        },
        render: () => '',
      };
    },
  });
