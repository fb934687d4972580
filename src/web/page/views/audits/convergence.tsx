import type { VNode } from 'preact';
import type { AuditDetail } from '../../../../ponder/index.ts';
import { inWords } from '../../format.ts';
import { Table } from '../../parts/basics.tsx';

const SERIES = ['coverage', 'churn', 'novelty', 'thrash'] as const;

export function Convergence({ passes, quietChurn }: Pick<AuditDetail, 'passes' | 'quietChurn'>): VNode {
  const top = Math.max(1, ...passes.flatMap(({ signals }) => SERIES.map((name) => Math.ceil(signals[name] ?? 0))));
  const x = (index: number): string => `${((index + 0.5) / passes.length) * 100}%`;
  const y = (value: number): string => `${100 - (value / top) * 100}%`;
  const labelEvery = Math.ceil(passes.length / 8);
  return (
    <figure class="convergence">
      <svg role="img" aria-label="Coverage, churn, novelty and thrash in each pass. The table below has the figures.">
        <rect class="quiet" y={y(quietChurn)} width="100%" height={`${(quietChurn / top) * 100}%`} />
        {[0, 0.5, 1].map((part) => (
          <g key={part}>
            <line class="grid" x2="100%" y1={y(part * top)} y2={y(part * top)} />
            <text x="-8" y={y(part * top)} dy="4" text-anchor="end">
              {part * top}
            </text>
          </g>
        ))}
        {passes.map(
          ({ pass }, at) =>
            at % labelEvery === 0 && (
              <text key={pass} x={x(at)} y="100%" dy="20" text-anchor="middle">
                Pass {pass}
              </text>
            ),
        )}
        {SERIES.map((name, index) => (
          <g key={name} class={`line series-${index}`}>
            {passes.map(({ pass, signals }, at) => {
              const [value, before] = [signals[name], passes[at - 1]?.signals[name] ?? null];
              return (
                value !== null && (
                  <g key={pass}>
                    {before !== null && <line x1={x(at - 1)} y1={y(before)} x2={x(at)} y2={y(value)} />}
                    <circle cx={x(at)} cy={y(value)} r="3.5" />
                  </g>
                )
              );
            })}
          </g>
        ))}
      </svg>
      <figcaption class="legend">
        {SERIES.map((name, index) => (
          <span key={name}>
            <i class={`swatch series-${index}`} />
            {inWords(name)}
          </span>
        ))}
        <span>
          <i class="swatch quiet" />
          Quiet: churn under {quietChurn}
        </span>
      </figcaption>
      <Table
        caption="The signals of each pass"
        headings={['Pass', ...SERIES.map(inWords), 'Advice', 'Decision']}
        words={[5, 6]}
        rows={passes.map(({ pass, signals, advice, decision }) => [
          pass,
          ...SERIES.map((name) => signals[name]?.toFixed(2) ?? '–'),
          advice,
          decision ?? 'not yet',
        ])}
      />
      <ul class="remarks">
        {passes.map(
          ({ pass, decision, why }) =>
            why && (
              <li key={pass} dir="auto">
                Pass {pass}, {decision}: {why}
              </li>
            ),
        )}
      </ul>
    </figure>
  );
}
