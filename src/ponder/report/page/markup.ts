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

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join('');
  if (content === false || content === null || content === undefined) return '';
  return plain(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Whatever is put into the template is escaped, unless this function made it. Quote every attribute. */
export const html = (parts: TemplateStringsArray, ...values: Content[]): Markup =>
  new Markup(parts.map((part, index) => part + sourceOf(values[index])).join(''));

/** A wide table scrolls within its own frame, which the keyboard can reach. */
export const table = (label: string, heading: Content[], rows: Content[][]): Markup =>
  html`<div class="frame" role="region" aria-label="${label}" tabindex="0"><table>
<thead><tr>${heading.map((cell) => html`<th scope="col">${cell}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>\n`)}</tbody></table></div>`;
