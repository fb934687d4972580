import MarkdownIt, { type Token } from 'markdown-it';
import { blanked, type Entry, entriesOf, type FrontMatter, frontMatterOf } from '../base/front-matter.ts';
import { oneLine } from '../base/text.ts';

// An instruction file as the pieces that can each hold a rule. Lines count from 1.

export interface Passage {
  /** `code` is one line of a block of shell commands, and `comment` a comment in one. */
  form: 'prose' | 'heading' | 'code' | 'comment';
  /** On one line, with its inline Markdown. */
  text: string;
  line: number;
  lastLine: number;
  /** The headings above it, outermost first. */
  headings: string[];
  /** What introduces it: the item that it is nested in, or the words before its list or its block. */
  lead?: Passage;
  /** The lines of the code block that it introduces. */
  code?: string[];
}

const parser = new MarkdownIt({ html: false }).disable(['code', 'reference', 'inline']);

const SCOPE_FIELDS = ['paths', 'globs', 'applyTo'];
const EVERY_FILE = ['*', '**', '**/*'];
const COMMENT = /<!--[\s\S]*?-->/g;
const SHELL_LANGUAGE = /^(?:(?:ba|z|fi)?sh|shell|console|powershell|pwsh|text|)$/i;
const NEXT_RULE = /(?<=[.!。]\**)[ \t]*\n(?=[^a-z])|\n(?=\s*(?:[•✅❌⚠🚫]|\*\*))/u;
const ONLY_IMPORTS = /^@\S+(?: @\S+)*$/;

export const introduces = ({ text }: Passage): boolean => /[:：][*_]*$/.test(text);

/** The files that `@path` brings in. In code it is only an example. */
export const importsIn = (markdown: string): string[] =>
  [...markdown.replace(/^(`{3,})[\s\S]*?^\1|`[^`\n]*`/gm, '').matchAll(/(?:^|\s)@([\w~.][\w./-]*\w)/g)].map(
    (match) => match[1] ?? '',
  );

/** Two dividers with rules between them are not front matter. */
function frontMatterIn(markdown: string): FrontMatter | null {
  const front = frontMatterOf(markdown);
  return front && /^\s*(?:[\w-]+:|$)/.test(front.source) ? front : null;
}

/** Cursor writes `globs: *.ts, *.{js,jsx}`, which is not YAML. */
const globsIn = ({ raw, items }: Entry): string[] =>
  [raw.replace(/^\[(.*)\]$/, '$1'), ...items].join(',').match(/(?:\{[^}]*\}|[^\s,"'])+/g) ?? [];

/** The paths that the front matter limits the file to, under any client's name for them. */
export function scopeIn(markdown: string): string[] | undefined {
  const front = frontMatterIn(markdown);
  const entries = front ? entriesOf(front) : [];
  const scope = entries.find(({ name }) => SCOPE_FIELDS.includes(name ?? ''));
  const globs = scope ? globsIn(scope) : [];
  const isAlways = entries.some(({ name, raw }) => name === 'alwaysApply' && raw.startsWith('true'));
  // Cursor loads such a file only when its description fits the task.
  if (!isAlways && !globs.length && entries.some(({ name }) => name === 'alwaysApply')) return [];
  const isEverywhere = isAlways || globs.some((glob) => EVERY_FILE.includes(glob));
  return globs.length && !isEverywhere ? globs : undefined;
}

class Outline {
  readonly passages: Passage[] = [];
  readonly #lines: string[];
  #headings: string[] = [];
  /** For each list that is open, what introduces it and the words of its present item. */
  readonly #lists: { lead?: Passage; item?: Passage }[] = [];
  /** The words just before the block in hand. */
  #previous: Passage | undefined;
  #inTableHead = false;

  constructor(source: string) {
    this.#lines = source.split('\n');
  }

  read(token: Token, next: Token | undefined): void {
    const [start = 0] = token.map ?? [];
    const { type } = token;
    if (type === 'heading_open') this.#heading(token, next?.content ?? '', start);
    else if (type === 'paragraph_open') this.#paragraph(next?.content ?? '', start);
    else if (type === 'fence') this.#fence(token, start);
    else if (type === 'thead_open' || type === 'thead_close') this.#inTableHead = type === 'thead_open';
    else if (type === 'tr_open' && !this.#inTableHead) this.#add('prose', this.#lines[start] ?? '', start);
    else this.#followLists(type);
  }

  #followLists(type: string): void {
    const list = this.#lists.at(-1);
    if (type.endsWith('_list_open')) this.#lists.push({ lead: list?.item ?? this.#introduction() });
    else if (type === 'list_item_open' && list) list.item = undefined;
    else if (type.endsWith('_list_close')) {
      this.#lists.pop();
      this.#previous = undefined;
    }
  }

  /** A line in bold serves as a heading, with or without a colon. */
  #introduction(): Passage | undefined {
    const previous = this.#previous;
    const leads =
      previous && (previous.form === 'heading' || introduces(previous) || /^\*\*[^*]+\*\*$/.test(previous.text));
    return leads ? previous : undefined;
  }

  #heading({ tag, markup }: Token, text: string, start: number): void {
    // A sentence above `---` is a rule that a divider follows, whatever Markdown makes of it.
    if (!markup.startsWith('#') && /[.!]$/.test(text)) {
      this.#paragraph(text, start);
      return;
    }
    this.#headings = this.#headings.slice(0, Number(tag[1]) - 1);
    this.#previous = this.#add('heading', text, start);
    this.#headings = [...this.#headings, oneLine(text)];
  }

  /** People often write one rule to a line, with no bullet. */
  #paragraph(content: string, start: number): void {
    const list = this.#lists.at(-1);
    let line = start;
    for (const text of list ? [content] : content.split(NEXT_RULE)) {
      this.#previous = this.#add('prose', text.replace(/^(?:•|\[[ xX]\])\s+/, ''), line, list?.item ?? list?.lead);
      line += text.split('\n').length;
    }
    if (list) list.item ??= this.#previous;
  }

  #fence({ content, info }: Token, start: number): void {
    const lead = this.#introduction();
    const lines = content.replace(/\n$/, '').split('\n');
    if (lead?.form === 'prose') lead.code = lines;
    this.#previous = undefined;
    if (!SHELL_LANGUAGE.test(info.trim())) return;
    let comment: Passage | undefined;
    for (const [index, line] of lines.entries()) {
      const [, command = '', remark] = /^\s*(?:\$ )?(.*?)(?:(?:^|\s)#+ (.*))?$/.exec(line) ?? [];
      const at = start + 1 + index;
      if (command.trim()) this.#add('code', line.replace(/^\s*\$ /, ''), at, comment ?? lead);
      else comment = remark ? this.#add('comment', remark, at, lead) : undefined;
    }
  }

  #add(form: Passage['form'], text: string, start: number, lead?: Passage): Passage {
    const place = { line: start + 1, lastLine: start + text.split('\n').length };
    const passage = { form, text: oneLine(text), ...place, headings: this.#headings, lead };
    if (!ONLY_IMPORTS.test(passage.text)) this.passages.push(passage);
    return passage;
  }
}

export function passagesIn(markdown: string): Passage[] {
  const text = markdown.normalize().replaceAll('\u00a0', ' ');
  const front = frontMatterIn(text);
  const source = (front ? blanked(front.head) + front.body : text).replace(COMMENT, blanked);
  const outline = new Outline(source);
  const tokens = parser.parse(source, {});
  for (const [index, token] of tokens.entries()) outline.read(token, tokens[index + 1]);
  return outline.passages;
}
