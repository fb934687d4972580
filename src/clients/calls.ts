import { decodeCall, type ToolCall, type Tools } from './action.ts';
import { type Purpose, purposeOf } from './commands.ts';
import { changesOnlyComments } from './comments.ts';
import type { ToolKind } from './events.ts';

/** A tool call as history keeps it, before redaction. */
export interface Call {
  action: ToolKind;
  text: string;
  purpose?: Purpose;
  paths?: string[];
  added?: string;
  commentsOnly?: boolean;
  decoded: ToolCall;
}

export function callOf(decoded: ToolCall): Call {
  const { kind: action, subject: text, changes } = decoded;
  if (action === 'shell') return { action, text, purpose: purposeOf(text), decoded };
  if (action !== 'edit') return { action, text, decoded };
  const paths = changes.map(({ path }) => path);
  const edits = changes.filter((change) => change.kind === 'edit');
  const added = edits.flatMap((edit) => edit.added || []).join('\n');
  const [only, other] = edits.flatMap(({ path, replacements = [] }) => replacements.map((one) => ({ path, ...one })));
  const commentsOnly = changesOnlyComments(added, other ? undefined : only);
  return { action, text: paths.join(', '), paths, added, commentsOnly, decoded };
}

export const describeCall = (tools: Tools, tool: string, input: unknown): Call =>
  callOf(decodeCall(tools, tool, input));

/** Whether it matters where the call is made: it changes things, or asks Git about the repository there. */
export const dependsOnFolder = ({ action, purpose, text }: Call): boolean =>
  action === 'edit' || purpose?.viewing === false || (action === 'shell' && text.includes('git '));
