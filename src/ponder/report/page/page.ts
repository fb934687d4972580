import { plural } from '../../../base/text.ts';
import type { LedgerRecord } from '../../model.ts';
import { SEVERITIES, VOICES } from '../../vocabulary.ts';
import { counted, describePhantom, figure, many, shareFigure } from '../../wording.ts';
import {
  capitalised,
  caveatsOf,
  ENDINGS,
  evidenceCounts,
  type Report,
  type ReportedFinding,
  type ReportedPass,
  retractionOf,
  SIGNAL_HEADINGS,
  signalCells,
  type UnitFindings,
} from '../model.ts';
import { convergenceChart } from './chart.ts';
import { scoreGrid } from './grid.ts';
import { type Content, html, type Markup, table } from './markup.ts';
import { STYLE } from './style.ts';

const quote = (text: string): Markup => html`<blockquote dir="auto">${text}</blockquote>`;

const nothing = (text: string): Markup => html`<p class="quiet-text">${text}</p>`;

const notes = (items: Markup[]): Markup | null =>
  items.length ? html`<ul class="notes">${items.map((item) => html`<li>${item}</li>\n`)}</ul>` : null;

function header(report: Report): Markup {
  const { slug, session, coverage, counts, groups } = report;
  const { subject, lens, rubric, outcome, pass, phase, maxPasses, updatedAt } = session;
  const { verified, unverified, changed } = evidenceCounts(report);
  const musts = groups.flatMap(({ findings }) => findings).filter((f) => f.status === 'open' && f.severity === 'must');
  const status = outcome?.status ?? 'open';
  const ending = outcome ? ENDINGS.get(outcome.reason) : `Pass ${pass} owes ${phase}. These findings are not final.`;
  const tiles = [
    [
      'Coverage',
      shareFigure(coverage.coverage),
      `${coverage.units.graded} of ${counted(coverage.units.enumerated, rubric.unit)} graded`,
    ],
    ['Open findings', counts.open, `${musts.length} must · ${counts.retracted} retracted`],
    ['Evidence verified', verified, `${unverified} unverified · ${changed} changed`],
    ['Passes', pass, `of at most ${maxPasses}`],
  ];
  return html`<header><p class="facts"><code>${slug}</code><span>${lens} lens</span><span>${updatedAt.slice(0, 10)}</span></p>
<h1>Audit of <bdi>${subject}</bdi></h1>
<p><span class="tag ${status}">${status}</span> ${ending}</p>${outcome && quote(outcome.why)}
<dl class="tiles">${tiles.map(([name, value, note]) => html`<div><dt>${name}</dt><dd><b>${value}</b>${note}</dd></div>`)}</dl></header>`;
}

function convergence({ passes }: Report): Markup {
  const points = passes.flatMap(({ pass, judged, decided }) => (judged ? { ...judged, pass, decided } : []));
  if (!points.length) return nothing('No pass has been judged.');
  const rows = points.map(({ pass, signals, verdict, reason, decided }): Content[] => [
    pass,
    ...signalCells(signals),
    html`${verdict}&nbsp;<span class="quiet-text">(${reason})</span>`,
    decided?.override ? html`<b>${decided.decision}&nbsp;(override)</b>` : (decided?.decision ?? '-'),
  ]);
  return html`${convergenceChart(points)}${table('Signals', ['Pass', ...SIGNAL_HEADINGS, 'Advice', 'Decision'], rows)}`;
}

const VERIFIED = html`<span>&check; verified</span>`;

function findingCard(finding: ReportedFinding): Markup {
  const { id, title, severity, dimension, score, confidence, effort, status, detail, evidence, recommendation } =
    finding;
  const verified = finding.evidenceCheck.verified && VERIFIED;
  return html`<article class="${severity}" id="${id}">
<p class="facts"><span class="tag">${severity}</span><a href="#${id}">${id}</a>${status !== 'open' && html`<b>${status}</b>`}<span>${dimension}</span><span>score ${score}/5</span><span>confidence ${confidence}</span>${effort && html`<span>effort ${effort}</span>`}</p>
<h4 dir="auto">${title}</h4>${detail && html`<p class="text" dir="auto">${detail}</p>`}
<p class="facts">${evidence.map((place) => html`<code>${place}</code>`)}${verified}</p>${finding.quote && html`<pre>${finding.quote}</pre>`}
${caveatsOf(finding).map((caveat) => html`<p class="caveat">${caveat}</p>`)}${recommendation && html`<p class="text"><b>Do:</b> ${recommendation}</p>`}
</article>\n`;
}

function unitSection({ unit, findings }: UnitFindings): Markup {
  const { id, label, path, removedInPass } = unit;
  const classes = [...new Set(findings.map(({ severity }) => ` has-${severity}`))];
  const place = label !== path && html` <code>${path ?? id}</code>`;
  return html`<section class="unit${classes}"><h3><bdi>${label}</bdi>${place}${removedInPass && html` <span class="tag">removed in pass ${removedInPass}</span>`}</h3>
${findings.map(findingCard)}</section>\n`;
}

function findings({ groups }: Report): Markup {
  if (!groups.length) return nothing('There are no findings.');
  const all = groups.flatMap((group) => group.findings);
  const filters = SEVERITIES.map((name) => {
    const { length } = all.filter(({ severity }) => severity === name);
    return html`<label><input type="checkbox" id="show-${name}" checked> ${name} <span class="quiet-text">${length}</span></label>`;
  });
  return html`<fieldset class="filters" aria-label="Severities to show">${filters}</fieldset>${groups.map(unitSection)}`;
}

function amendmentOf(record: LedgerRecord): string | null {
  if (record.op === 'unit-add') return 'added';
  if (record.op === 'unit-edit') {
    const settings = Object.entries(record.set).map(([name, value]) => `${name} to ${JSON.stringify(value)}`);
    return `corrected its ${settings.join(', ')}`;
  }
  if (record.op !== 'unit-delete') return null;
  return record.phantom ? `a phantom, ${describePhantom(record)}` : `removed (${record.removalKind})`;
}

const amendments = ({ records }: Report): Markup | null =>
  notes(
    records.flatMap((record) => {
      const what = amendmentOf(record);
      if (!what || record.op === 'unit-seed') return [];
      return html`<code>${record.target}</code> in pass ${record.pass}, ${what}${quote(record.why)}`;
    }),
  );

const retractions = ({ retracted }: Report): Markup | null =>
  notes(
    retracted.map((finding) => {
      const { pass, perspective, why } = retractionOf(finding);
      return html`${finding.id} <s dir="auto">${finding.title}</s> <span class="quiet-text">pass ${pass}, ${perspective}</span>${quote(why)}`;
    }),
  );

function passStory({ pass, prediction, deliberation, decided }: ReportedPass): Markup | [] {
  if (!prediction) return [];
  const speeches = VOICES.map((voice) => {
    const speech = deliberation?.[voice];
    return speech && html`<h4>${capitalised(voice)}</h4>${quote(speech.argument)}`;
  });
  const heard = deliberation?.skipped ? 'deliberation skipped' : plural(speeches.filter(Boolean).length, 'voice');
  const decision =
    decided && `decided ${decided.decision}${decided.override ? `, against the advice to ${decided.verdict}` : ''}`;
  return html`<details><summary><b>Pass ${pass}</b> · ${heard}${decision && ` · ${decision}`}</summary>
<h4>Predicted churn ${figure(prediction.churn)}</h4>${quote(prediction.claim)}
${deliberation?.question && html`<h4>Question</h4>${quote(deliberation.question)}`}${speeches}
${deliberation?.skipped && html`<h4>Why nobody was heard</h4>${quote(deliberation.why ?? '')}`}
${decided && html`<h4>Decision</h4>${quote(decided.why)}`}</details>\n`;
}

/** One page that loads nothing and runs nothing. */
export function reportPage(report: Report): string {
  const { subject, rubric } = report.session;
  const stories = report.passes.flatMap(passStory);
  const sections: [id: string, heading: string, content: Content][] = [
    ['convergence', 'Convergence', convergence(report)],
    ['scores', 'Scores', report.units.length ? scoreGrid(report) : nothing(`No ${many(rubric.unit)} are listed yet.`)],
    ['findings', 'Findings', findings(report)],
    ['retracted', 'Retracted', retractions(report)],
    ['inventory', 'Changes to the inventory', amendments(report)],
    ['passes', 'Pass by pass', stories.length ? stories : null],
  ];
  const shown = sections.filter(([, , content]) => content);
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Audit of ${subject}</title>
<style>${STYLE}</style></head>
<body><main>${header(report)}
<nav aria-label="Sections">${shown.map(([id, heading]) => html`<a href="#${id}">${heading}</a>`)}</nav>
${shown.map(([id, heading, content]) => html`<section id="${id}"><h2>${heading}</h2>\n${content}</section>\n`)}</main></body></html>
`.source;
}
