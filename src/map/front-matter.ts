import { messageOf } from '../base/errors.ts';
import { fields, isFields, items, number } from '../base/json.ts';
import { oneLine } from '../base/text.ts';
import { parseYaml } from '../base/yaml.ts';

export interface FrontMatter {
  title: string;
  description: string;
  /** False too if it is malformed: what could not be read may have said so. */
  publish: boolean;
  /** The page with blank lines in place of its front matter, so that lines keep their numbers. */
  body: string;
  fault: { line: number; problem: string } | null;
}

const OPENING = /^---[ \t]*\n/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*$/m;

export function frontMatterOf(text: string): FrontMatter {
  const page: FrontMatter = { title: '', description: '', publish: true, body: text, fault: null };
  const malformed = (line: number, why: string): FrontMatter => ({
    ...page,
    publish: false,
    fault: { line, problem: `The front matter ${why}.` },
  });
  const start = OPENING.exec(text)?.[0].length;
  if (!start) return page;
  const closing = CLOSING.exec(text.slice(start));
  if (!closing) return malformed(1, 'has no closing "---"');
  const yaml = text.slice(start, start + closing.index);
  const end = start + closing.index + closing[0].length;
  page.body = text.slice(0, end).replace(/[^\n]/g, '') + text.slice(end);

  let values: unknown;
  try {
    values = parseYaml(yaml) ?? {};
  } catch (error) {
    const line = number(fields(items(fields(error).linePos)[0]).line) ?? 0;
    const why = messageOf(error).replace(/(?: at line \d+|\n)[\s\S]*/, '');
    return malformed(Math.min(line + 1, yaml.split('\n').length), `is not valid YAML: ${why}`);
  }
  if (!isFields(values)) return malformed(2, 'must be lines of "key: value"');
  const lineOf = (key: string): number => yaml.split('\n').findIndex((line) => line.startsWith(key)) + 2;
  const { publish = true } = values;
  if (typeof publish !== 'boolean') return malformed(lineOf('publish'), 'must give "publish" as true or false');
  for (const key of ['title', 'description'] as const) {
    const value = values[key] ?? '';
    if (typeof value === 'object') return malformed(lineOf(key), `must give "${key}" as text`);
    page[key] = oneLine(String(value));
  }
  return { ...page, publish };
}
