import Slugger from 'github-slugger';
import MarkdownIt, { type StateInline, type Token } from 'markdown-it';

// What a page holds, as GitHub would read it. Lines count from 1.

interface Placed {
  line: number;
  text: string;
}

export interface Outline {
  /** The first heading. */
  heading: string;
  anchors: Set<string>;
  /** The destinations of links and images. */
  links: Placed[];
  /** The labels of `[text][label]` that nothing defines. */
  undefinedLabels: Placed[];
  /** Names in "the `name` skill" or "the skill `name`". */
  skills: Placed[];
  /** `line` is that of the first line of code. */
  fences: (Placed & { language: string })[];
}

/** Where in its block's text an inline token was made. The parser itself keeps lines only for blocks. */
const offsets = new WeakMap<Token, number>();

const REFERENCE = /(?<![\p{L}\d_\])])\[([^[\]]{1,999})\]\[([^[\]]{0,999})\](?![([])/uy;
/** Not an index or a class of characters, as in `[i][0]` or `[a-z][a-z]`. */
const LABEL = /^(?!.$|.-.(?:.-.|$))\p{L}[\p{L}\p{M}\d ._-]*$/u;

/** It is tried where the rule for links has found none, and takes no text. */
function undefinedReference(state: StateInline, silent: boolean): boolean {
  if (silent || state.src[state.pos] !== '[') return false;
  REFERENCE.lastIndex = state.pos;
  const [, text, given] = REFERENCE.exec(state.src) ?? [];
  const label = given || text || '';
  if (LABEL.test(label)) state.push('undefined_reference', '', 0).info = label;
  return false;
}

function makeParser(): InstanceType<typeof MarkdownIt> {
  const parser = new MarkdownIt({ html: true });
  // Nothing is rendered, so every destination is wanted, and as it was written.
  parser.validateLink = () => true;
  parser.normalizeLink = (link) => link;
  parser.inline.ruler.after('link', 'undefined_reference', undefinedReference);
  parser.inline.State = class extends parser.inline.State {
    override push(...made: Parameters<StateInline['push']>): Token {
      const token = super.push(...made);
      offsets.set(token, this.pos);
      return token;
    }
  };
  return parser;
}

const PARSER = makeParser();

/** Gives the line of each position in a text. They must be asked for in order. */
function lineCounter(text: string, first: number): (at: number) => number {
  let [line, next] = [first, text.indexOf('\n')];
  return (at) => {
    for (; next >= 0 && next < at; next = text.indexOf('\n', next + 1)) line++;
    return line;
  };
}

const NOT_MARKUP = /<!--[\s\S]*?(?:-->|$)|<(pre|code|script|style)\b[\s\S]*?(?:<\/\1>|$)/gi;
const TAG = /<([a-z][a-z\d]*)\b([^<>]*)>/gi;
const ATTRIBUTE = /\s(href|src|id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))/gi;
const SKILL_NAME = /^[/$]?([a-z\d]+(?:-[a-z\d]+)*)$/;

/** The name in the code span at `at`, if the words around it call it a skill. */
function skillNamedAt(tokens: Token[], at: number): string | undefined {
  const wordsAt = (at: number): string => (tokens[at]?.type === 'softbreak' ? ' ' : (tokens[at]?.content ?? ''));
  const [before, after] = [wordsAt(at - 2) + wordsAt(at - 1), wordsAt(at + 1) + wordsAt(at + 2)];
  const isSkill = /^ skill\b(?!-)/.test(after) || /\bthe skill $/i.test(before);
  return isSkill ? SKILL_NAME.exec(wordsAt(at))?.[1] : undefined;
}

class Reader {
  readonly outline: Outline = {
    heading: '',
    anchors: new Set(),
    links: [],
    undefinedLabels: [],
    skills: [],
    fences: [],
  };
  readonly #slugger = new Slugger();

  heading(text: string): void {
    this.outline.heading ||= text;
    this.outline.anchors.add(this.#slugger.slug(text));
  }

  html(source: string, first: number): void {
    const html = source.replace(NOT_MARKUP, (hidden) => hidden.replace(/[^\n]/g, ''));
    const lineAt = lineCounter(html, first);
    for (const { 0: whole, 1: tag = '', 2: attributes = '', index } of html.matchAll(TAG)) {
      if (/^h[1-6]$/i.test(tag)) {
        const [inner = ''] = html.slice(index + whole.length, index + whole.length + 2000).split(/<\/h/i);
        this.heading(PARSER.utils.unescapeAll(inner.replace(/<[^<>]*>/g, '')).trim());
      }
      for (const [, name = '', ...forms] of attributes.matchAll(ATTRIBUTE)) {
        const text = PARSER.utils.unescapeAll(forms.find((form) => form !== undefined) ?? '');
        if (/^(?:id|name)$/i.test(name)) this.outline.anchors.add(text);
        else this.outline.links.push({ line: lineAt(index), text });
      }
    }
  }

  inline({ content, children }: Token, first: number): void {
    const lineAt = lineCounter(content, first);
    const tokens = children ?? [];
    tokens.forEach((token, at) => {
      const line = lineAt(offsets.get(token) ?? 0);
      if (token.type === 'link_open' || token.type === 'image') {
        const text = String(token.attrGet('href') ?? token.attrGet('src'));
        this.outline.links.push({ line, text });
      } else if (token.type === 'html_inline') this.html(token.content, line);
      else if (token.type === 'undefined_reference') this.outline.undefinedLabels.push({ line, text: token.info });
      else if (token.type === 'code_inline') {
        const name = skillNamedAt(tokens, at);
        if (name) this.outline.skills.push({ line, text: name });
      }
    });
  }
}

const shownText = ({ children }: Token): string =>
  (children ?? []).map(({ type, content }) => (type === 'text' || type === 'code_inline' ? content : '')).join('');

export function outlineOf(markdown: string): Outline {
  const reader = new Reader();
  // GitHub's footnotes are not in the parser, which would take their text for the destination of a link.
  const tokens = PARSER.parse(markdown.replace(/^([ >]*)(?=\[\^[^\]\s]+\]:)/gm, '$1\\'), {});
  let line = 1;
  tokens.forEach((token, at) => {
    // A table's cell has no line of its own, and follows its row.
    if (token.map) line = token.map[0] + 1;
    if (token.type === 'html_block') reader.html(token.content, line);
    else if (token.type === 'fence') {
      const [language = ''] = token.info.trim().toLowerCase().split(/\s/);
      reader.outline.fences.push({ line: line + 1, text: token.content, language });
    } else if (token.type === 'inline') {
      if (tokens[at - 1]?.type === 'heading_open') reader.heading(shownText(token));
      reader.inline(token, line);
    }
  });
  return reader.outline;
}
