import { resolve } from 'node:path';
import { readOptional } from '../base/files.ts';
import { type Fields, fields, items, string } from '../base/json.ts';
import { shellWord } from '../base/text.ts';
import { AFTER, BEFORE, FOLDER, first, PATCH, PATH } from '../clients/arguments.ts';
import type { Dialect, HookCall } from '../clients/dialect.ts';
import { type Attempt, newLines } from '../rules/attempt.ts';
import { changesOfPatch } from '../rules/patches.ts';

const linesOf = (text: string): string[] => text.split(/\r?\n/);

/** A replacement may be part of a line, so it is carried out on the file's text to see the lines that it makes. */
function addedBy(edits: Fields[], path: string): string {
  const original = readOptional(path) ?? '';
  let text = original;
  const unplaced: string[] = [];
  for (const edit of edits) {
    const [before = '', after = ''] = [BEFORE, AFTER].map((keys) => first(edit, keys).replaceAll('\r\n', '\n'));
    const everywhere = edit.replace_all || edit.replaceAll || edit.allow_multiple;
    if (!before || !text.includes(before)) unplaced.push(newLines(linesOf(before), linesOf(after)));
    else text = everywhere ? text.replaceAll(before, () => after) : text.replace(before, () => after);
  }
  return [newLines(linesOf(original), linesOf(text)), ...unplaced].filter(Boolean).join('\n');
}

/** What a tool call is about to do. Nothing, for a tool that only reads. */
export function attemptsOfCall({ tool, args }: HookCall, { tools }: Dialect, cwd: string, home: string): Attempt[] {
  const input = fields(args);
  const absolute = (path: string): string =>
    resolve(
      cwd,
      path.replace(/^~(?=\/|$)/, () => home),
    );
  if (tools.shell.includes(tool)) {
    const given = input.command ?? input.cmd;
    const command = string(given) || items(given).map(string).map(shellWord).join(' ');
    return [{ kind: 'command', command, cwd: absolute(first(input, FOLDER)) }];
  }
  const named = first(input, PATH);
  const path = absolute(named);
  if (named && tools.delete?.includes(tool)) return [{ kind: 'delete', path }];
  if (!tools.edit.includes(tool) || input.command === 'view') return [];
  if (!named) {
    const patch = string(args) || first(input, [...PATCH, 'command']);
    return changesOfPatch(patch).map((change) => ({ ...change, path: absolute(change.path) }));
  }
  const edits = items(input.edits).map(fields);
  return edits.length || first(input, BEFORE)
    ? [{ kind: 'edit', path, added: addedBy(edits.length ? edits : [input], path) }]
    : [{ kind: 'edit', path, added: first(input, AFTER), whole: input.command !== 'insert' }];
}
