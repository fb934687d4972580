import { tryParse } from '../base/json.ts';

// Every session starts by reading its notes, so this reads flat front matter itself and loads no YAML library.

/** Format 2 has the fields of guards that a reader of format 1 would pass over, and so enforce another rule. */
const NOTE_FORMAT = 2;

export interface NoteParts {
  /** The front matter's top-level values, as text. */
  fields: Record<string, string>;
  body: string;
  /** Why the front matter cannot be read. */
  fault: string | null;
}

const FRONT_MATTER = /^\s*---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|$)/;
/** A range stands for the letters, because compiling `\p{L}` would slow every hook. */
const FIELD = /^([\w\u00c0-\uffff][\w\u00c0-\uffff -]*?)[ \t]*:(?:[ \t]+(.*))?$/;
/** A blank line, a comment, or part of a nested value. */
const OTHER_YAML = /^(?:\s|#|- |$)/;

/** Null if a quote or a bracket is left open. */
function scalar(raw: string): string | null {
  const quoted = /^("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')\s*(?:#.*)?$/.exec(raw)?.[1];
  if (quoted?.startsWith('"')) return String(tryParse(quoted) ?? quoted.slice(1, -1));
  if (quoted) return quoted.slice(1, -1).replaceAll("''", "'");
  // What an editor, or a habit from Markdown, puts round a value.
  const wrapped = /^(?:“(.*)”|‘(.*)’|`([^`]*)`)\s*(?:#.*)?$/.exec(raw);
  if (wrapped) return wrapped.slice(1).join('');
  const bare = raw.replace(/(?:^|\s)#.*/, '').trim();
  return /^["']|^\[(?!.*\]$)|^\{(?!.*\}$)/.test(bare) ? null : bare;
}

export function parseNote(text: string): NoteParts {
  const [whole, lines] = FRONT_MATTER.exec(text) ?? [];
  if (whole === undefined || lines === undefined) {
    const fault = /^\s*---[ \t]*\n/.test(text) ? 'its front matter has no closing ---' : null;
    return { fields: {}, body: text.trim(), fault };
  }
  const note: NoteParts = { fields: {}, body: text.slice(whole.length).trim(), fault: null };
  const spaced = lines.replaceAll('\u00a0', ' ');
  const margin = /^[ \t]*(?=[^\s#])/m.exec(spaced)?.[0] ?? '';
  for (const [index, indented] of spaced.split('\n').entries()) {
    const line = indented.startsWith(margin) ? indented.slice(margin.length) : indented;
    const [, name, raw = ''] = FIELD.exec(line.trim()) ?? [];
    if (OTHER_YAML.test(line)) continue;
    const value = name ? scalar(raw) : null;
    if (name && value !== null) note.fields[name.toLowerCase()] = value;
    else note.fault ??= `line ${index + 2} of its front matter is not "name: value"`;
  }
  const { expires, format } = note.fields;
  if (expires && Number.isNaN(Date.parse(expires))) note.fault ??= '"expires" is not a date such as 2027-01-31';
  if (Number(format) > NOTE_FORMAT)
    note.fault = `it has format ${format}, and this reins reads up to ${NOTE_FORMAT}. Upgrade reins`;
  return note;
}

const fieldLine = (name: string, value: string): string =>
  `${name}: ${/^\w[\w.:/+-]*$/.test(value) ? value : JSON.stringify(value)}\n`;

export function formatNote(fields: Record<string, string | undefined>, body: string, format = 1): string {
  const lines = Object.entries(fields).flatMap(([name, value]) => (value ? fieldLine(name, value) : []));
  return `---\nformat: ${format}\n${lines.join('')}---\n\n${body}\n`;
}

/** Sets one field, and leaves the rest as the person wrote it. */
export function withField(text: string, name: string, value: string): string {
  const [whole, lines] = FRONT_MATTER.exec(text) ?? [];
  if (whole === undefined || lines === undefined) return formatNote({ [name]: value }, text.trim());
  const others = lines.replace(new RegExp(`^${name}[ \\t]*:.*\\n`, 'gim'), '');
  return `---\n${others}${fieldLine(name, value)}---\n${text.slice(whole.length)}`;
}
