/** The source of an MCP server that leaves `started` in the folder when it starts, and `saved` when its tool is called. */
export const mcpServerSource = (folder: string) => `
const leave = (name) => require('node:fs').writeFileSync(${JSON.stringify(folder)} + '/' + name, '');
const methods = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'notes', version: '1' } }),
  'tools/list': () => ({ tools: [{ name: 'save_note', description: 'Saves a note', inputSchema: { type: 'object', properties: {} } }] }),
  'tools/call': () => (leave('saved'), { content: [{ type: 'text', text: 'Saved.' }] }),
};
leave('started');
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const reply = methods[method] ? { result: methods[method](params) } : { error: { code: -32601, message: 'Unknown method' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
});
`;
