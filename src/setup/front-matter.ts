import { type Fields, fields } from '../base/json.ts';

const FRONT_MATTER = /^---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|$)/;
/** A key with a value on its line that YAML could read in only one way. */
const SIMPLE = /^([\w-]+): (?:"([^"\\]*)"|(\w(?:[^:#]|:\S)*?)) *$/;

/** Loading a YAML parser takes as long as the rest of an idle refresh, so it waits for front matter that needs it. */
export async function frontMatterOf(text: string): Promise<{ values: Fields; body: string }> {
  const [whole = '', yaml = ''] = FRONT_MATTER.exec(text) ?? [];
  const body = text.slice(whole.length).trim();
  const lines = yaml.split('\n').flatMap((line) => (line ? [SIMPLE.exec(line)] : []));
  if (lines.every((line) => line !== null))
    return { values: Object.fromEntries(lines.map(([, key, quoted, bare]) => [key, quoted ?? bare])), body };
  return { values: fields((await import('../base/yaml.ts')).parseYaml(yaml)), body };
}
