import type { Action } from '../../clients/action.ts';
import { fits } from '../globs.ts';
import type { RuleKind } from '../kind.ts';

export interface DenyTool {
  kind: 'deny-tool';
  /** As any client spells it. `*` stands for anything, and `Skill(review)` for one use of a tool. */
  tool: string;
}

/** Each client joins a server's name to its tool's in its own way: `mcp__db__query`, `mcp_db_query`, `db-query`. */
const wordsOf = (name: string): string[] =>
  name
    .toLowerCase()
    .replace(/^mcp[_:]+/, '')
    .split(/[^a-z\d*]+/);

export function isTool({ tool, subject }: Action, wanted: string): boolean {
  const [, name = wanted, use] = /^(.+?)\((.*)\)$/.exec(wanted) ?? [];
  if (use !== undefined && !fits(use, subject) && !subject.endsWith(`:${use}`)) return false;
  // Claude Code's permission rules name a whole server so.
  const pattern = wordsOf(/^mcp__(?!.*__)/.test(name) ? `${name}__*` : name);
  const words = wordsOf(tool);
  // A server's tool may be named without its server, but one word such as "write" names only a client's own.
  const starts = pattern.length > 1 ? words.map((_, at) => at) : [0];
  return tool !== '' && starts.some((at) => fits(pattern.join(''), words.slice(at).join('')));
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
