import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { auditProgress } from '../../../inbox/wording.ts';
import type { AuditDetail, AuditSummary } from '../../../ponder/index.ts';
import { useView } from '../api.ts';
import { inWords, percent } from '../format.ts';
import {
  Await,
  Badge,
  Callout,
  Command,
  Empty,
  Facts,
  Figures,
  Section,
  Table,
  type Tone,
  Warnings,
  When,
} from '../parts/basics.tsx';
import { Row, Split } from '../parts/split.tsx';
import type { Route } from '../route.ts';

const SERIES = ['coverage', 'churn', 'novelty', 'thrash'] as const;
const BATCH = 30;

/** By an audit's status, or a finding's severity. */
const TONES: Record<string, Tone> = { open: 'accent', converged: 'good', must: 'bad', should: 'warn' };

const StatusBadge = ({ status }: Pick<AuditSummary, 'status'>): VNode => (
  <Badge tone={TONES[status] ?? 'plain'}>{inWords(status)}</Badge>
);

function Convergence({ passes, quietChurn }: Pick<AuditDetail, 'passes' | 'quietChurn'>): VNode {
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
    </figure>
  );
}

function Findings({ findings }: Pick<AuditDetail, 'findings'>): VNode {
  const [shown, setShown] = useState(BATCH);
  return (
    <div class="quotes">
      {findings.slice(0, shown).map(({ id, severity, title, detail, evidence, quote, recommendation, caveats }) => (
        <details key={id}>
          <summary>
            <span class="what">
              <span dir="auto">{title}</span>
              <span class="muted">{evidence.join(', ')}</span>
            </span>
            <Badge tone={TONES[severity] ?? 'plain'}>{inWords(severity)}</Badge>
          </summary>
          <div class="finding">
            <p dir="auto">{detail}</p>
            {quote && <pre>{quote}</pre>}
            {recommendation && (
              <p>
                <b>What to do.</b> {recommendation}
              </p>
            )}
            {caveats.length > 0 && <Callout tone="warn">{caveats.join(' ')}</Callout>}
          </div>
        </details>
      ))}
      {shown < findings.length && (
        <button type="button" class="more" onClick={() => setShown(shown + BATCH)}>
          Show more ({findings.length - shown} left)
        </button>
      )}
    </div>
  );
}

function Detail({ audit }: { audit: AuditSummary }): VNode {
  const { slug, subject, lens, status, pass, maxPasses, tally, updatedAt, owes } = audit;
  const view = useView('audit', { slug });
  return (
    <article>
      <header>
        <div class="top">
          <StatusBadge status={status} />
          <Facts items={[slug, `${lens} lens`, <When key="when" time={updatedAt} />]} />
        </div>
        <h2 dir="auto">{subject}</h2>
        <p class="lead">
          {owes ? `Pass ${pass} owes ${owes.phase}, so these findings are not final.` : view.data?.ending}
        </p>
        {(owes || view.data) && <Command text={owes?.command ?? view.data?.reportCommand ?? ''} />}
      </header>
      <Figures
        items={[
          { value: `${pass} of ${maxPasses}`, label: 'passes' },
          {
            value: tally.coverage < 1 && tally.coverage > 0.99 ? '99%' : percent(tally.coverage),
            label: `covered: ${tally.graded} of ${tally.enumerated}`,
          },
          { value: tally.openMust, label: 'must be fixed', tone: tally.openMust ? 'bad' : 'plain' },
        ]}
      />
      <Await view={view}>
        {({ passes, quietChurn, findings }) => (
          <>
            <Section title="Convergence">
              {passes.length ? (
                <Convergence passes={passes} quietChurn={quietChurn} />
              ) : (
                <p class="muted">No pass has been judged yet.</p>
              )}
            </Section>
            {findings.length > 0 && (
              <Section title="Open findings" aside={findings.length}>
                <Findings findings={findings} />
              </Section>
            )}
          </>
        )}
      </Await>
    </article>
  );
}

export const Audits = ({ route }: { route: Route }): VNode => (
  <Await view={useView('audits', {})}>
    {({ audits, warnings }) => (
      <Split
        title="Audits"
        route={route}
        controls={<Warnings list={warnings} />}
        items={audits.toSorted((a, b) => Number(b.status === 'open') - Number(a.status === 'open'))}
        idOf={({ slug }) => slug}
        row={(audit) => (
          <Row
            top={[<StatusBadge key="status" status={audit.status} />, audit.slug]}
            title={audit.subject}
            facts={<Facts items={[auditProgress(audit)]} />}
          />
        )}
        detail={(audit) => <Detail audit={audit} />}
        empty={
          <Empty icon="audits" title="No audits yet">
            <p>
              An audit has an agent look at every unit of a subject, pass after pass, until its findings settle. Ask
              your agent to ponder something, or start one:
            </p>
            <Command text={'reins ponder start "our error handling" --lens code'} />
          </Empty>
        }
      />
    )}
  </Await>
);
