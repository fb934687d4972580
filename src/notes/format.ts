import { entriesOf, frontMatterOf, opensFrontMatter, scalar } from '../base/front-matter.ts';

/** Format 2 has the fields of guards that a reader of format 1 would pass over, and so enforce another rule. */
const NOTE_FORMAT = 2;

export interface NoteParts {
  /** The front matter's top-level values, as text. */
  fields: Record<string, string>;
  body: string;
  /** Why the front matter cannot be read. */
  fault: string | null;
}

export function parseNote(text: string): NoteParts {
  const front = frontMatterOf(text);
  if (!front) {
    const fault = opensFrontMatter(text) ? 'its front matter has no closing ---' : null;
    return { fields: {}, body: text.trim(), fault };
  }
  const note: NoteParts = { fields: {}, body: front.body.trim(), fault: null };
  for (const { line, name, raw } of entriesOf(front)) {
    const value = scalar(raw);
    if (name && value !== null) note.fields[name.toLowerCase()] = value;
    else note.fault ??= `line ${line} of its front matter is not "name: value"`;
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
  const front = frontMatterOf(text);
  if (!front) return formatNote({ [name]: value }, text.trim());
  const others = front.source.slice(front.line).replace(new RegExp(`^${name}[ \\t]*:.*\\n`, 'gim'), '');
  return `---\n${others}${fieldLine(name, value)}---\n${front.body}`;
}
