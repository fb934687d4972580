import { plural } from '../../../base/text.ts';
import type { Finding, Unit } from '../../model.ts';
import type { Report } from '../model.ts';
import { html, type Markup } from './markup.ts';

const EMPTY = html`<td></td>`;

function cell(findings: Finding[]): Markup {
  const worst = findings.reduce((a, b) => (b.score < a.score ? b : a));
  const others = findings.length > 1 ? `, and ${plural(findings.length - 1, 'more finding')}` : '';
  return html`<td><a class="score s${worst.score}" href="#${worst.id}" title="${worst.title}${others}">${worst.score}</a></td>`;
}

function cellsOf(findings: Finding[], dimensions: string[]): Markup[] {
  const scored = findings.map(({ dimension }) => dimension);
  return dimensions.map((name) =>
    scored.includes(name) ? cell(findings.filter(({ dimension }) => dimension === name)) : EMPTY,
  );
}

/** The lowest score that each unit has on each dimension. The units with the most pressing findings come first. */
export function scoreGrid({ session, units, groups, coverage }: Report): Markup {
  const { dimensions, scale, unit: noun } = session.rubric;
  const ungraded = new Set(coverage.ungraded);
  const found = new Map(groups.map(({ unit, findings }) => [unit.id, findings]));
  const others = units.filter(({ id, removalKind }) => !found.has(id) && !ungraded.has(id) && !removalKind);
  const ordered = [...units.filter(({ id }) => ungraded.has(id)), ...groups.map(({ unit }) => unit), ...others];

  const row = ({ id, label }: Unit): Markup => {
    const cells = ungraded.has(id)
      ? html`<td class="ungraded" colspan="${dimensions.length}">Not graded</td>`
      : cellsOf(found.get(id) ?? [], dimensions);
    return html`<tr><th scope="row" dir="auto">${label}</th>${cells}</tr>\n`;
  };
  const rungs = Object.entries(scale).map(
    ([score, name]) => html`<span><i class="score s${score}">${score}</i>${name}</span>`,
  );
  return html`<p class="quiet-text">Each cell is the lowest score given, and leads to its finding. An empty cell has no finding.</p>
<div class="frame tall" role="region" aria-label="Scores" tabindex="0"><table class="grid">
<thead><tr><th scope="col">${noun}</th>${dimensions.map((name) => html`<th scope="col"><span>${name}</span></th>`)}</tr></thead>
<tbody>${ordered.map(row)}</tbody></table></div>
<p class="legend">${rungs}</p>`;
}
