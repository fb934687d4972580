import { type Fields, fields, items, string } from '../base/json.ts';
import { shellWord } from '../base/text.ts';
import { AFTER, BEFORE, FOLDER, first, PATCH, PATH, SUBJECT, TASK } from './arguments.ts';
import { type Purpose, purposeOf } from './commands.ts';
import { changesOnlyComments, type Replacement } from './comments.ts';
import type { Action } from './events.ts';

/** A tool call as a client recorded it, before redaction. */
export interface Call {
  tool: string;
  action: Action;
  text: string;
  purpose?: Purpose;
  cwd?: string;
  paths?: string[];
  added?: string;
  commentsOnly?: boolean;
}

/** What each of a client's tools does. Any other is `other`. */
export type ToolTable = ReadonlyMap<string, Action>;

export const toolTable = (tools: Partial<Record<Action, string[]>>): ToolTable =>
  new Map(Object.entries(tools).flatMap(([action, names]) => names.map((name) => [name, action as Action] as const)));

/** A command line from a string, or from a list of words such as `["bash", "-lc", "npm test"]`. */
export function commandLine(command: unknown): string {
  if (!Array.isArray(command)) return string(command);
  const inline = command.length === 3 && (command[1] === '-lc' || command[1] === '-c' || command[1] === '-Command');
  return inline ? string(command[2]) : command.map((word) => shellWord(string(word))).join(' ');
}

function addedLines(edit: Fields): string {
  const before = first(edit, BEFORE);
  const after = first(edit, AFTER);
  if (!before || !after) return after;
  const old = new Set(before.split('\n'));
  return after
    .split('\n')
    .filter((line) => !old.has(line))
    .join('\n');
}

export const linesAddedBy = (diff: string): string => diff.match(/(?<=^\+)(?!\+\+ ).*/gm)?.join('\n') ?? '';

export const editCall = (tool: string, paths: string[], added: string, replacement?: Replacement): Call => ({
  tool,
  action: 'edit',
  text: paths.join(', '),
  paths,
  added,
  commentsOnly: changesOnlyComments(added, replacement),
});

export const shellCall = (tool: string, text: string, cwd = ''): Call => ({
  tool,
  action: 'shell',
  text,
  purpose: purposeOf(text),
  cwd,
});

export const changesThings = ({ action, purpose }: Call): boolean => action === 'edit' || purpose?.viewing === false;

function patchCall(tool: string, patch: string): Call {
  return editCall(tool, patch.match(/(?<=^\*\*\* (?:Add|Update|Delete) File: ).+/gm) ?? [], linesAddedBy(patch));
}

export function describeCall(tools: ToolTable, tool: string, rawInput: unknown): Call {
  const action = tools.get(tool) ?? 'other';
  const input = fields(rawInput);
  switch (action) {
    case 'shell': {
      const text = commandLine(input.command ?? input.cmd ?? rawInput);
      if (text.startsWith('apply_patch') && text.includes('*** Begin Patch')) return patchCall(tool, text);
      return shellCall(tool, text, first(input, FOLDER));
    }
    case 'edit': {
      const path = first(input, PATH);
      if (!path) return patchCall(tool, string(rawInput) || first(input, PATCH));
      const edits = items(input.edits).map(fields);
      if (edits.length) return editCall(tool, [path], edits.map(addedLines).filter(Boolean).join('\n'));
      return editCall(tool, [path], addedLines(input), {
        path,
        before: first(input, BEFORE),
        after: first(input, AFTER),
      });
    }
    case 'read':
      return { tool, action, text: first(input, PATH) || first(input, SUBJECT) };
    default:
      return { tool, action, text: first(input, action === 'delegate' ? TASK : SUBJECT) || first(input, PATH) };
  }
}
