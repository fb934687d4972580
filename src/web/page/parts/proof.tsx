import type { VNode } from 'preact';
import type { Proof } from '../../../tasks/gate/proof.ts';
import type { Receipt } from '../../../tasks/gate/receipt.ts';
import { shortCommit, sum } from '../format.ts';
import { Badge, Facts, type Figure, Figures, Section, Table, When } from './basics.tsx';

function claimsTone({ contradicted, noRun, editedSince, borneOut }: Receipt['claims']): Figure['tone'] {
  if (contradicted) return 'bad';
  if (noRun || editedSince) return 'warn';
  return borneOut ? 'good' : 'plain';
}

function receiptFigures({ claims, tests, guards, findings, incomplete }: Receipt): Figure[] {
  const total = (files: Receipt['findings']): number => sum(files.map(({ count }) => count));
  const doubted = claims.contradicted + claims.noRun + claims.editedSince;
  const made = claims.borneOut + claims.unknown + doubted;
  const weakened = total(tests.deleted) + total(tests.skipped);
  const musts = total(findings);
  // A count that may be too low must not read as a clean bill.
  const atLeast = (part: Receipt['incomplete'][number], figure: Figure): Figure =>
    incomplete.includes(part) ? { ...figure, value: `${figure.value}?`, tone: 'warn' } : figure;
  return [
    atLeast('history', {
      value: made ? `${claims.borneOut} of ${made}` : 0,
      label: made ? 'claims borne out' : 'claims of success',
      tone: claimsTone(claims),
    }),
    atLeast('tests', { value: weakened, label: 'tests deleted or skipped', tone: weakened ? 'warn' : 'plain' }),
    atLeast('guards', { value: guards.blocks, label: 'attempts blocked by guards' }),
    { value: musts, label: 'open must findings', tone: musts ? 'bad' : 'plain' },
  ];
}

const took = (ms: number): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

export const ProofView = ({ proof, remarks }: { proof: Proof; remarks: string[] }): VNode => (
  <>
    {(proof.receipt || remarks.length > 0) && (
      <Section title="Receipt">
        {proof.receipt && <Figures items={receiptFigures(proof.receipt)} />}
        <ul class="remarks">
          {proof.receipt?.sessions.count === 0 && <li>No agent session was found for this branch.</li>}
          {remarks.map((remark) => (
            <li key={remark}>{remark}</li>
          ))}
        </ul>
      </Section>
    )}
    <Section title="Proof" aside={<Facts items={[shortCommit(proof.commit), <When key="when" time={proof.time} />]} />}>
      {proof.jobs.length ? (
        <Table
          caption="The checks that passed"
          headings={['Check', 'Command', 'Result']}
          words={[1]}
          rows={proof.jobs.map(({ name, source, run, ms, reused }) => [
            source === 'trunk' ? `${name} (the trunk's)` : name,
            <code key="run">{run.join(' && ')}</code>,
            <Badge key="result" tone="good">
              {reused ? 'Passed earlier' : `Passed in ${took(ms)}`}
            </Badge>,
          ])}
        />
      ) : (
        <p class="muted">No check applies to this change.</p>
      )}
      {proof.standards?.length ? (
        <Table
          caption="The standards that were measured"
          headings={['Standard', 'Measured', 'Limit']}
          rows={proof.standards.map(({ name, direction, limit, value }) => [
            name,
            value,
            `at ${direction === 'up' ? 'least' : 'most'} ${limit}`,
          ])}
        />
      ) : null}
    </Section>
  </>
);
