import { posix } from 'node:path';
import { type Fields, fields, items, string } from '../base/json.ts';
import { shellWord } from '../base/text.ts';
import { addedBy, type FileChange, type Replacement } from '../shell/file-change.ts';
import { changesOfPatch } from '../shell/patches.ts';
import type { ShellDialect } from '../shell/step.ts';
import { isWindowsPath, portablePath } from '../shell/words.ts';
import { AFTER, BEFORE, FOLDER, first, PATCH, PATH, SUBJECT, TASK } from './arguments.ts';
import type { ToolKind } from './events.ts';

// The one place where a tool call is decoded. A hook and a transcript's reader both come here, and so cannot disagree.

/** What a client's tools do, under every name that its hooks or its transcripts give them. */
export interface Tools {
  /** Those that run Bash on any system. */
  bash?: string[];
  powershell?: string[];
  /** Those that run the system's own shell. */
  shell?: string[];
  read: string[];
  edit: string[];
  delete?: string[];
  delegate: string[];
}

/** A call as its arguments describe it. Nothing in it is redacted. */
export interface ToolCall {
  tool: string;
  kind: ToolKind;
  /** The command, the file that is read, a subagent's task, or what another tool is about. */
  subject: string;
  /** Set if `subject` is a command line. */
  shell?: ShellDialect | 'native';
  /** The folder that the call asks to run in. */
  workdir: string;
  changes: FileChange[];
  input: Fields;
}

/** What an agent tries: a call, and where it is made. Every path is absolute, in the form that `portablePath` gives. */
export interface Action extends Omit<ToolCall, 'shell' | 'workdir'> {
  shell?: ShellDialect;
  folder: string;
  /** The branch that is checked out there, if that is known. */
  branch?: string;
}

// A server names its tools as it likes, so one that works on files is known by its verb and its arguments.
const SERVER_EDITS =
  /(?:write|edit|create|replace|insert|append|patch|update|save)_?(?:[a-z]+_)*(?:file|text|block|symbol|line|regex|content)/i;
const SERVER_DELETES = /(?:delete|remove)_?(?:file|directory|folder)/i;
const SERVER_MOVES = /(?:move|rename)_?(?:file|directory|folder)/i;
const SERVER_READS = /(?:read|get)_?(?:text_)?file/i;
const SERVER_RUNS = /(?:run|exec|execute|start)_?(?:[a-z]+_)?(?:command|process|shell|terminal)/i;
/** With one of these, the file is on somebody's server. */
const ELSEWHERE = ['owner', 'repo', 'project_id', 'bucket', 'host'];

/** Codex applies a patch itself when the model sends one to the shell. */
const PATCH_COMMAND = /^(?:cd (\S+) && )?apply_?patch\b/;

/** A command line from a string, or from a list of words such as `["bash", "-lc", "npm test"]`. */
export function commandLine(command: unknown): string {
  if (!Array.isArray(command)) return string(command);
  const inline = command.length === 3 && (command[1] === '-lc' || command[1] === '-c' || command[1] === '-Command');
  return inline ? string(command[2]) : command.map((word) => shellWord(string(word))).join(' ');
}

function replacementIn(edit: Fields): Replacement {
  const [before = '', after = ''] = [BEFORE, AFTER].map((keys) => first(edit, keys).replaceAll('\r\n', '\n'));
  return { before, after, everywhere: Boolean(edit.replace_all || edit.replaceAll || edit.allow_multiple) };
}

function editsIn(input: Fields, given: unknown): FileChange[] {
  const path = first(input, PATH);
  if (!path && input.replacements) return items(input.replacements).flatMap((one) => editsIn(fields(one), ''));
  if (!path) return changesOfPatch(string(given) || first(input, [...PATCH, 'command']));
  const edits = items(input.edits).map(fields);
  if (edits.length || first(input, BEFORE)) {
    const replacements = (edits.length ? edits : [input]).map(replacementIn);
    return [
      { kind: 'edit', path, replacements, added: replacements.map(addedBy).filter(Boolean).join('\n'), existed: true },
    ];
  }
  const added = first(input, AFTER);
  const isWhole = input.command !== 'insert' && ['content', 'contents', 'file_text'].some((key) => key in input);
  return [{ kind: 'edit', path, added, ...(isWhole && { content: added }) }];
}

function serverCall(call: ToolCall): ToolCall {
  const { tool, input } = call;
  const path = first(input, [...PATH, 'source']);
  if (SERVER_RUNS.test(tool) && string(input.command))
    return { ...call, subject: string(input.command), shell: 'native' };
  if (!path || ELSEWHERE.some((key) => key in input)) return call;
  if (SERVER_READS.test(tool)) return { ...call, kind: 'read', subject: path };
  if (SERVER_DELETES.test(tool)) return { ...call, changes: [{ kind: 'delete', path }] };
  if (SERVER_MOVES.test(tool)) {
    const target = first(input, ['destination', 'new_path', 'newPath', 'target']);
    return {
      ...call,
      changes: [
        { kind: 'delete', path },
        { kind: 'edit', path: target || path, added: '' },
      ],
    };
  }
  return SERVER_EDITS.test(tool) && !input.dryRun ? { ...call, changes: editsIn(input, '') } : call;
}

function shellOf(tools: Tools, tool: string): ToolCall['shell'] {
  if (tools.bash?.includes(tool)) return 'bash';
  if (tools.powershell?.includes(tool)) return 'powershell';
  return tools.shell?.includes(tool) ? 'native' : undefined;
}

function commandCall(call: ToolCall, line: string, shell: ToolCall['shell']): ToolCall {
  const patching = line.includes('*** Begin Patch') && PATCH_COMMAND.exec(line);
  return patching
    ? { ...call, kind: 'edit', workdir: patching[1] ?? call.workdir, changes: changesOfPatch(line) }
    : { ...call, kind: 'shell', subject: line, shell };
}

export function decodeCall(tools: Tools, tool: string, given: unknown): ToolCall {
  const input = fields(given);
  const call: ToolCall = { tool, kind: 'other', subject: '', workdir: first(input, FOLDER), changes: [], input };
  const shell = shellOf(tools, tool);
  if (shell) return commandCall(call, commandLine(input.command ?? input.cmd ?? given), shell);
  const edits = tools.edit.includes(tool);
  if (tools.read.includes(tool) || (edits && input.command === 'view'))
    return { ...call, kind: 'read', subject: first(input, PATH) || first(input, SUBJECT) };
  if (edits) return { ...call, kind: 'edit', changes: editsIn(input, given) };
  if (tools.delete?.includes(tool))
    return { ...call, kind: 'edit', changes: [{ kind: 'delete', path: first(input, PATH) }] };
  if (tools.delegate.includes(tool)) return { ...call, kind: 'delegate', subject: first(input, TASK) };
  return serverCall({ ...call, subject: first(input, SUBJECT) || first(input, PATH) });
}

function pathUnder(folder: string, given: string): string {
  const path = portablePath(given);
  return /^(?:\/|~\/|~$)/.test(path) ? posix.normalize(path) : posix.join(folder, path);
}

/** `cwd` is where the client says that its shell is now. Claude Code's stays where the last call left it. */
export function actionOf({ workdir, shell, ...call }: ToolCall, cwd: string, branch?: string): Action {
  const folder = pathUnder(portablePath(cwd), workdir || '.');
  const native = isWindowsPath(cwd) ? 'powershell' : 'bash';
  return {
    ...call,
    subject: call.kind === 'read' ? pathUnder(folder, call.subject) : call.subject,
    shell: shell === 'native' ? native : shell,
    changes: call.changes.map((change) => ({ ...change, path: pathUnder(folder, change.path) })),
    folder,
    branch,
  };
}

/** Tells one call from the others of its session, for the clients that give a hook no id. */
export const targetOf = ({ subject, changes }: Action): string =>
  [subject, ...changes.map(({ path }) => path)].join('\n');
