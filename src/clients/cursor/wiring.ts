import { HOOK_SECONDS, hookEntries, mcpEntry, sharedSkills, type Wiring } from '../wiring.ts';
import { dialect, folderOf, hooksFile } from './dialect.ts';

/** A command and an MCP call each have an event of their own, and are not to be judged twice. */
const OTHER_TOOLS = '^(?!Shell$|MCP:)';

/** From Cursor's documentation; not tested against the client. */
export const wiring: Wiring = {
  signs: (site) => [folderOf(site), ...(site.root ? ['.cursorrules'] : [])],
  instructions: {
    own: 'AGENTS.md',
    loads: () => ['AGENTS.md', 'CLAUDE.md'],
    also: ({ root }) => (root ? ['.cursor/rules/', '.cursorrules'] : []),
    nested: ['AGENTS.md'],
    importsIn: [],
  },
  skillFolders: (site) => [sharedSkills(site), `${folderOf(site)}/skills`],
  hooksFile,
  artifacts: (request) => [
    {
      kind: 'json',
      path: wiring.hooksFile(request.site),
      purpose: 'Hooks.',
      scaffold: { version: 1 },
      entries: hookEntries('cursor', dialect, request, ({ portable }, _, event) => ({
        command: portable,
        ...(event === 'preToolUse' && { matcher: OTHER_TOOLS }),
        timeout: HOOK_SECONDS,
      })),
    },
    { kind: 'json', path: `${folderOf(request.site)}/mcp.json`, purpose: 'The MCP server.', entries: [mcpEntry()] },
  ],
  troubles: () => [],
};
