import type { Fields } from '../base/json.ts';

// The clients agree on what their tools do, and differ only in what they call the arguments.
export const PATH = [
  'file_path',
  'filePath',
  'path',
  'absolute_path',
  'notebook_path',
  'target_file',
  'relative_path',
  'pathInProject',
];
export const BEFORE = ['old_string', 'oldString', 'old_str', 'oldText'];
export const AFTER = [
  'new_string',
  'newString',
  'new_str',
  'newText',
  'content',
  'contents',
  'file_text',
  'new_source',
  'code_edit',
  'code',
  'text',
  'body',
  'repl',
];
export const PATCH = ['patch', 'patchText', 'input'];
export const FOLDER = ['workdir', 'cwd', 'working_directory', 'dir_path', 'directory'];
export const TASK = ['prompt', 'message', 'objective'];
export const SUBJECT = ['command', 'pattern', 'query', 'search_term', 'url', 'skill', 'name', 'subject'];

export function first(input: Fields, keys: string[]): string {
  for (const key in input) if (keys.includes(key) && typeof input[key] === 'string') return input[key];
  return '';
}
