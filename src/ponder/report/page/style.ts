import { html } from './markup.ts';

export const STYLE = html`
:root {
  color-scheme: light dark;
  --page: #f7f7f5; --card: #fff; --ink: #1c1f24; --soft: #5b626d; --line: #dfe1e4; --wash: #f0f1f2; --link: #1f5fbf;
  --s1: #f3aea8; --s2: #f9d4b0; --s3: #ecebe4; --s4: #c3e3e0; --s5: #8fcfca;
  --must: #b3261e; --should: #945400; --could: #1f5fbf; --note: #5b626d; --good: #13706a; --novel: #8a45b8;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #14161a; --card: #1c1f24; --ink: #e7e9ec; --soft: #9ea6b2; --line: #31363e; --wash: #252930; --link: #86b6ff;
    --s1: #8c2d27; --s2: #714619; --s3: #393d44; --s4: #1f4c4a; --s5: #146560;
    --must: #ff948c; --should: #f0b35c; --could: #86b6ff; --note: #9ea6b2; --good: #62d0c7; --novel: #cfa0f2;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 16px/1.5 system-ui, sans-serif; }
main { max-width: 62rem; margin: auto; padding: 2.5rem 1rem 4rem; overflow-wrap: anywhere; }
h1 { margin: .2rem 0 .6rem; font-size: clamp(1.5rem, 5vw, 2.1rem); line-height: 1.2; }
h2 { margin: 2.8rem 0 .8rem; font-size: 1.3rem; }
h3 { margin: 1.8rem 0 .5rem; font-size: 1.05rem; }
h4 { margin: .3rem 0; font-size: 1rem; }
p { margin: .5rem 0; }
a { color: var(--link); }
code, pre { font: .85rem/1.5 ui-monospace, monospace; }
pre { margin: .5rem 0; padding: .6rem .8rem; border-radius: 6px; background: var(--wash); white-space: pre-wrap; }
blockquote { margin: .5rem 0; padding-left: .8rem; border-left: 3px solid var(--line); }
blockquote, .text { white-space: pre-line; }
nav, .legend, .filters, .facts { display: flex; flex-wrap: wrap; align-items: center; gap: .4rem 1.1rem; }
.quiet-text, .legend, .facts, h3 code { color: var(--soft); font-size: .875rem; font-weight: 400; }
.facts { gap: .1rem .8rem; margin: 0; }
.legend span { display: inline-flex; align-items: center; gap: .4rem; }
.tag { padding: 0 .55rem; border: 1px solid; border-radius: 1rem; color: var(--tone, var(--soft)); font-size: .85rem; font-weight: 600; }
.must, .aborted { --tone: var(--must); } .should, .stopped { --tone: var(--should); }
.could, .open { --tone: var(--could); } .note { --tone: var(--note); } .converged { --tone: var(--good); }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(9.5rem, 1fr)); gap: .7rem; margin: 1.4rem 0; }
.tiles > div, .chart, .frame, article, details { border: 1px solid var(--line); border-radius: 8px; background: var(--card); }
.tiles > div { padding: .7rem .9rem; }
.tiles dt, .tiles dd { margin: 0; color: var(--soft); font-size: .875rem; }
.tiles b { display: block; color: var(--ink); font-size: 1.7rem; line-height: 1.3; }
.chart { margin: 0 0 .7rem; padding: 1.5rem 1rem .9rem 3.2rem; }
.plot { display: block; width: 100%; height: 13rem; margin-bottom: 2.4rem; overflow: visible; }
.plot text { fill: var(--soft); font-size: .75rem; }
.rule { stroke: var(--line); }
.quiet { fill: var(--good); background: var(--good); opacity: .16; }
.swatch { width: 26px; height: 10px; }
.series { fill: currentColor; } .series line { stroke: currentColor; stroke-width: 2; }
.coverage { color: var(--good); } .coverage line { stroke-dasharray: 10 3 2 3; }
.churn { color: var(--link); } .churn line { stroke-width: 3; }
.novelty { color: var(--novel); } .novelty line { stroke-dasharray: 6 4; }
.thrash { color: var(--must); } .thrash line { stroke-dasharray: 2 3; }
.frame { overflow: auto; } .tall { max-height: 85vh; }
table { width: 100%; border-spacing: 0; font-size: .875rem; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
table:not(.grid) { white-space: nowrap; }
th, td { padding: .4rem .7rem; text-align: left; vertical-align: top; }
thead th { color: var(--soft); font-weight: 500; }
tbody th, tbody td { border-top: 1px solid var(--line); }
.grid thead th { position: sticky; top: 0; z-index: 2; background: var(--card); vertical-align: bottom; }
.grid thead th + th { padding: .7rem 0 .5rem; text-align: center; }
.grid thead span { display: inline-block; max-height: 12rem; writing-mode: vertical-rl; rotate: 180deg; text-align: left; }
.grid tr > :first-child { position: sticky; left: 0; width: 38%; min-width: 8.5rem; background: var(--card); font-weight: 500; overflow-wrap: anywhere; }
.grid thead tr > :first-child { z-index: 3; }
.grid tbody th, .grid td { vertical-align: middle; }
.grid td { padding: 3px; text-align: center; }
.grid .ungraded { color: var(--must); font-weight: 600; text-align: left; }
.score { display: block; min-width: 1.6rem; border-radius: 4px; color: var(--ink); font-style: normal; font-weight: 600; line-height: 1.6rem; text-align: center; text-decoration: none; }
.s1 { background: var(--s1); } .s2 { background: var(--s2); } .s3 { background: var(--s3); }
.s4 { background: var(--s4); } .s5 { background: var(--s5); }
.filters { margin: 0; padding: 0; border: 0; } .filters label { padding: .3rem 0; cursor: pointer; }
article { margin: .6rem 0; padding: .8rem 1rem; border-left: 4px solid var(--tone); scroll-margin: 4rem; }
article:target { outline: 2px solid var(--link); }
.caveat { color: var(--should); font-size: .9rem; }
details { margin: .6rem 0; padding: .6rem 1rem; } summary { cursor: pointer; }
.notes { padding-left: 1.2rem; } .notes li { margin: .7rem 0; }
main:has(#show-must:not(:checked)) article.must:not(:target),
main:has(#show-should:not(:checked)) article.should:not(:target),
main:has(#show-could:not(:checked)) article.could:not(:target),
main:has(#show-note:not(:checked)) article.note:not(:target) { display: none; }
.unit { display: none; }
main:has(#show-must:checked) .unit.has-must, main:has(#show-should:checked) .unit.has-should,
main:has(#show-could:checked) .unit.has-could, main:has(#show-note:checked) .unit.has-note,
.unit:has(:target) { display: block; }
@supports not selector(:has(a)) { .unit { display: block; } .filters { display: none; } }
@media print { nav, .filters { display: none; } .tall { max-height: none; } article { break-inside: avoid; } }
`;
