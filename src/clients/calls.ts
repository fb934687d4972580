import { type FileEdit, linesOf, newLines } from '../shell/file-change.ts';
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
  removed?: () => string;
  wholeFile?: boolean;
  commentsOnly?: boolean;
  decoded: ToolCall;
}

const removedBy = ({ replacements = [], removed }: FileEdit): string =>
  removed ?? replacements.map(({ before, after }) => newLines(linesOf(after), linesOf(before))).join('\n');

/** The agent asks the person something in a dialog. */
export const isQuestion = ({ tool }: { tool: string }): boolean =>
  /^(?:ask_?user|question$|request_user_input)/i.test(tool);

export function callOf(decoded: ToolCall): Call {
  const { kind: action, subject: text, changes } = decoded;
  if (action === 'shell') return { action, text, purpose: purposeOf(text), decoded };
  if (action !== 'edit') return { action, text, decoded };
  const paths = changes.map(({ path }) => path);
  const edits = changes.filter((change) => change.kind === 'edit');
  const added = edits.flatMap((edit) => edit.added || []).join('\n');
  const [only, other] = edits.flatMap(({ path, replacements = [] }) => replacements.map((one) => ({ path, ...one })));
  const commentsOnly = changesOnlyComments(added, other ? undefined : only);
  const removed = (): string => edits.map(removedBy).join('\n');
  const wholeFile = edits.length > 0 && edits.every(({ content }) => content !== undefined);
  return { action, text: paths.join(', '), paths, added, removed, wholeFile, commentsOnly, decoded };
}

export const describeCall = (tools: Tools, tool: string, input: unknown): Call =>
  callOf(decodeCall(tools, tool, input));

/** Whether it matters where the call is made: it changes things, or asks Git about the repository there. */
export const dependsOnFolder = ({ action, purpose, text }: Call): boolean =>
  action === 'edit' || purpose?.viewing === false || (action === 'shell' && text.includes('git '));
