import { plain } from '../../../base/text.ts';

/** HTML that is safe as it stands. Only `html` makes it. */
class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type { Markup };

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

/** Anything but printable ASCII that means nothing to HTML. */
const NEEDS_CARE = /[^ !#-%(-;=?-~]/;

const escaped = (text: string): string =>
  plain(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

function sourceOf(content: Content): string {
  if (typeof content === 'string') return NEEDS_CARE.test(content) ? escaped(content) : content;
  if (content instanceof Markup) return content.source;
  if (content === false || content === null || content === undefined) return '';
  // Joining also flattens, which leaves the collector one string in place of a tree of pieces.
  return typeof content === 'number' ? `${content}` : content.map(sourceOf).join('');
}

/** Whatever is put into the template is escaped, unless this function made it. Quote every attribute. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  let source = parts[0] as string;
  for (let index = 1; index < parts.length; index++) source = source + sourceOf(values[index - 1]) + parts[index];
  return new Markup(source);
}

/** A wide table scrolls within its own frame, which the keyboard can reach. */
export const table = (label: string, heading: Content[], rows: Content[][]): Markup =>
  html`<div class="frame" role="region" aria-label="${label}" tabindex="0"><table>
<thead><tr>${heading.map((cell) => html`<th scope="col">${cell}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>\n`)}</tbody></table></div>`;
