import type { Signals } from '../../model.ts';
import { QUIET_CHURN } from '../../rules/verdict.ts';
import { figure } from '../../wording.ts';
import { html, type Markup } from './markup.ts';

const SERIES = ['coverage', 'churn', 'novelty', 'thrash'] as const;
const MOST_LABELS = 12;

interface Point {
  pass: number;
  signals: Signals;
}

/** Positions are percentages and there is no viewBox, so the chart fills any width and its text keeps its size. */
export function convergenceChart(points: Point[]): Markup {
  const top = Math.max(1, ...points.flatMap(({ signals }) => SERIES.map((name) => Math.ceil(signals[name] ?? 0))));
  const x = (index: number): string => `${(((index + 0.5) / points.length) * 100).toFixed(2)}%`;
  const y = (value: number): string => `${(100 - (value / top) * 100).toFixed(2)}%`;
  const labelEvery = Math.ceil(points.length / MOST_LABELS);

  const rules = [0, 0.25, 0.5, 0.75, 1].map((part) => {
    const at = y(part * top);
    return html`<line class="rule" x1="0" x2="100%" y1="${at}" y2="${at}"/><text x="-8" y="${at}" dy="4" text-anchor="end">${figure(part * top)}</text>`;
  });
  const labels = points.map(
    ({ pass }, index) =>
      index % labelEvery === 0 &&
      html`<text x="${x(index)}" y="100%" dy="22" text-anchor="middle">${points.length > 5 ? pass : `Pass ${pass}`}</text>`,
  );
  const lines = SERIES.toReversed().map((name) => {
    const marks = points.map(({ pass, signals }, index) => {
      const [value, before] = [signals[name], points[index - 1]?.signals[name] ?? null];
      if (value === null) return null;
      return html`${before !== null && html`<line x1="${x(index - 1)}" y1="${y(before)}" x2="${x(index)}" y2="${y(value)}"/>`}<circle cx="${x(index)}" cy="${y(value)}" r="4"><title>Pass ${pass}: ${name} ${figure(value)}</title></circle>`;
    });
    return html`<g class="series ${name}">${marks}</g>`;
  });
  const legend = SERIES.map(
    (name) =>
      html`<span><svg width="26" height="10" aria-hidden="true"><g class="series ${name}"><line x1="0" y1="5" x2="26" y2="5"/></g></svg>${name}</span>`,
  );
  return html`<figure class="chart">
<svg class="plot" role="img" aria-label="Coverage, churn, novelty and thrash in each pass. The table below has the figures.">
<rect class="quiet" x="0" y="${y(QUIET_CHURN)}" width="100%" height="${((QUIET_CHURN / top) * 100).toFixed(2)}%"/>${rules}${labels}${lines}</svg>
<figcaption class="legend">${legend}<span><i class="swatch quiet"></i>quiet: churn under ${figure(QUIET_CHURN)}</span></figcaption>
</figure>`;
}
