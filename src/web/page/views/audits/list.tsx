import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { auditProgress } from '../../../../inbox/wording.ts';
import type { AuditDetail, AuditSummary } from '../../../../ponder/index.ts';
import { useView } from '../../api.ts';
import { inWords, percent } from '../../format.ts';
import {
  Await,
  Badge,
  Callout,
  Command,
  Empty,
  Facts,
  Figures,
  Section,
  type Tone,
  Warnings,
  When,
} from '../../parts/basics.tsx';
import { Row, Split } from '../../parts/split.tsx';
import type { Route } from '../../route.ts';
import { Convergence } from './convergence.tsx';

const BATCH = 30;
const CLOSED = ['deferred', 'resolved', 'retracted'];

/** By an audit's status, or a finding's severity. */
const TONES: Record<string, Tone> = { open: 'accent', converged: 'good', must: 'bad', should: 'warn' };

const StatusBadge = ({ status }: Pick<AuditSummary, 'status'>): VNode => (
  <Badge tone={TONES[status] ?? 'plain'}>{inWords(status)}</Badge>
);

function Findings({ findings }: Pick<AuditDetail, 'findings'>): VNode {
  const [shown, setShown] = useState(BATCH);
  return (
    <div class="quotes">
      {findings
        .slice(0, shown)
        .map(({ id, status, why, severity, title, detail, evidence, quote, recommendation, caveats }) => (
          <details key={id}>
            <summary>
              <span class="what">
                <span dir="auto">{title}</span>
                <span class="muted">
                  <Facts items={[id, evidence.join(', ')]} />
                </span>
                {status !== 'open' && (
                  <span class="muted" dir="auto">
                    {inWords(status)}
                    {why && `: ${why}`}
                  </span>
                )}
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

const Ungraded = ({ ungraded }: Pick<AuditDetail, 'ungraded'>): VNode => (
  <Section title="Not graded yet" aside={ungraded.length}>
    <ul class="remarks">
      {ungraded.slice(0, BATCH).map(({ id, label, path }) => (
        <li key={id} dir="auto">
          {label} <Facts items={[id, path !== label && path]} />
        </li>
      ))}
      {ungraded.length > BATCH && <li class="muted">and {ungraded.length - BATCH} more</li>}
    </ul>
  </Section>
);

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
        {({ passes, quietChurn, findings, closed, ungraded }) => (
          <>
            {ungraded.length > 0 && <Ungraded ungraded={ungraded} />}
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
            {CLOSED.map((state) => {
              const alike = closed.filter((one) => one.status === state);
              return (
                alike.length > 0 && (
                  <Section key={state} title={`${inWords(state)} findings`} aside={alike.length}>
                    <Findings findings={alike} />
                  </Section>
                )
              );
            })}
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
