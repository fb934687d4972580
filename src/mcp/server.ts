import { McpServer, type StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Context } from '../base/context.ts';
import type { Operation } from '../base/operation.ts';
import { version } from '../base/package.ts';
import { callTool } from './call.ts';
import { type Tool, toolsFor } from './tools.ts';

/** Claude Code and Codex show the model this, and no tool's description, until it looks for a tool. */
const INSTRUCTIONS =
  "reins reads this project's past agent sessions. Use it to search the person's approved notes, to propose a note, to look up an earlier session, or to get the next step of an open audit. Accepting and filing are for the person, with the reins command.";

const inputSchemaOf = ({ schema, jsonSchema }: Tool): StandardSchemaWithJSON<Record<string, unknown>> =>
  ({
    '~standard': { ...schema['~standard'], jsonSchema: { input: () => jsonSchema, output: () => jsonSchema } },
  }) as StandardSchemaWithJSON<Record<string, unknown>>;

function serverWith(tools: Tool[], context: Context): McpServer {
  const server = new McpServer({ name: 'reins', version: version() }, { instructions: INSTRUCTIONS });
  for (const tool of tools) {
    const annotations = {
      readOnlyHint: tool.readOnly,
      destructiveHint: false,
      idempotentHint: true,
      openWorldHint: false,
    };
    server.registerTool(
      tool.name,
      { description: tool.description, inputSchema: inputSchemaOf(tool), annotations },
      async (input, { mcpReq }) => {
        const envelope = await callTool(tool, input, context, mcpReq.signal);
        return {
          content: [{ type: 'text', text: JSON.stringify(envelope) }],
          structuredContent: envelope,
          isError: !envelope.ok,
        };
      },
    );
  }
  return server;
}

/** Starts serving. The process lives for as long as its input is open. */
export function serve(operations: Operation[], context: Context): void {
  const tools = toolsFor(operations);
  serveStdio(() => serverWith(tools, context));
}
