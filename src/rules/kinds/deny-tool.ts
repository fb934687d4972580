import { remembering } from '../../base/remembering.ts';
import type { Action } from '../../clients/action.ts';
import { fits } from '../globs.ts';
import type { RuleKind } from '../kind.ts';

export interface DenyTool {
  kind: 'deny-tool';
  /** As any client spells it. `*` stands for anything, and `Skill(review)` for one use of a tool. */
  tool: string;
}

const MCP = /^mcp[_:]+/i;

/** Each client joins a server's name to its tool's in its own way: `mcp__db__query`, `mcp_db_query`, `db-query`. */
const wordsOf = (name: string): string =>
  name
    .replace(MCP, '')
    .toLowerCase()
    .replace(/[^a-z\d*]+/g, '_');

/** What may come before a name. A plugin's server has a prefix, and a server's tool may be named without its server. */
function prefixFor(name: string): string {
  if (MCP.test(name)) return '(?:plugin_.*_)?';
  // One word, such as "write", names only a client's own tool.
  return wordsOf(name).includes('_') ? '(?:.*_)?' : '';
}

/** `WebFetch` is `web_fetch`, but `git_*` is not `github_push`. */
const expressionFor = remembering((name) => {
  // Claude Code's permission rules name a whole server so.
  const words = wordsOf(/^mcp__(?!.*(?:__|\*$))/.test(name) ? `${name}__*` : name);
  const loose = words.replace(/(?<=[a-z\d])_?(?=[a-z\d])/g, '_?').replace(/\*+/g, '.*');
  return new RegExp(`^${prefixFor(name)}${loose}$`);
});

export function isTool({ tool, subject }: Action, wanted: string): boolean {
  const [, name = wanted, use] = /^(.+?)\((.*)\)$/.exec(wanted) ?? [];
  if (!tool || (/^mcp[_:]+\*/i.test(name) && !MCP.test(tool)) || !expressionFor(name).test(wordsOf(tool))) return false;
  return use === undefined || fits(use, subject) || subject.endsWith(`:${use}`);
}

export const opensPullRequest = (action: Action): boolean =>
  action.kind === 'other' && /create_(?:pull|merge)_request$/.test(action.tool);

export const denyTool: RuleKind<DenyTool> = {
  name: 'deny-tool',
  fields: { tool: { type: 'text', required: true } },
  describe: ({ tool }) => `deny the tool ${tool}`,
  fault: ({ tool }) => (/^[^(]*[a-z]/i.test(tool) ? undefined : 'its tool has no name'),
  evaluate({ tool }, { action }) {
    const subject = `${action.tool} ${action.subject}`.trim();
    return isTool(action, tool) ? [{ subject, path: null, effect: `It would call ${action.tool}` }] : [];
  },
};
