import { messageOf } from '../base/errors.ts';
import { blanked, entriesOf, opensFrontMatter, frontMatterOf as split } from '../base/front-matter.ts';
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

export function frontMatterOf(text: string): FrontMatter {
  const page: FrontMatter = { title: '', description: '', publish: true, body: text, fault: null };
  const malformed = (line: number, why: string): FrontMatter => ({
    ...page,
    publish: false,
    fault: { line, problem: `The front matter ${why}.` },
  });
  // After a blank line, dashes are a divider.
  if (!text.startsWith('---') || !opensFrontMatter(text)) return page;
  const front = split(text);
  if (!front) return malformed(1, 'has no closing "---"');
  page.body = blanked(front.head) + front.body;

  let values: unknown;
  try {
    values = parseYaml(front.source) ?? {};
  } catch (error) {
    const line = number(fields(items(fields(error).linePos)[0]).line) ?? 1;
    const why = messageOf(error).replace(/(?: at line \d+|\n)[\s\S]*/, '');
    return malformed(Math.min(line, blanked(front.source).length), `is not valid YAML: ${why}`);
  }
  if (!isFields(values)) return malformed(2, 'must be lines of "key: value"');
  const lineOf = (key: string): number => entriesOf(front).find(({ name }) => name === key)?.line ?? 1;
  const { publish = true } = values;
  if (typeof publish !== 'boolean') return malformed(lineOf('publish'), 'must give "publish" as true or false');
  for (const key of ['title', 'description'] as const) {
    const value = values[key] ?? '';
    if (typeof value === 'object') return malformed(lineOf(key), `must give "${key}" as text`);
    page[key] = oneLine(String(value));
  }
  return { ...page, publish };
}
