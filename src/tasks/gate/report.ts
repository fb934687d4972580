import { failed, type ReinsError } from '../../base/errors.ts';
import { indent, table } from '../../base/layout.ts';
import type { Style } from '../../base/operation.ts';
import { brief, oneLine, plural } from '../../base/text.ts';
import { short } from '../../git/repository.ts';
import { explained } from '../jobs/shell-command.ts';
import { commandOf } from './checks.ts';
import { landingRemarks } from './landing-record.ts';
import type { Proof } from './proof.ts';
import { receiptRemarks } from './receipt.ts';
import { hasFailed, type JobResult } from './schedule.ts';
import { boundOf, standardTable } from './standards/report.ts';

const FAILURES_SHOWN = 5;

const duration = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;

export const labelOf = ({ name, source }: { name: string; source: string }): string =>
  source === 'trunk' ? `${oneLine(name)} (the trunk's)` : oneLine(name);

export function jobTable(jobs: Pick<JobResult, 'name' | 'source' | 'status' | 'ms' | 'run'>[]): string {
  const rows = jobs.map((job) => [job.status, labelOf(job), job.ms ? duration(job.ms) : '', brief(commandOf(job), 60)]);
  return indent(table(rows).join('\n'), 2);
}

export const TRUNK_RULE =
  "This branch changes the trunk's checks, so the trunk's versions run too. " +
  'If that change is meant, the person can allow it with "reins done approve".';

/** `reproduce` turns a job's command into one that can be pasted. */
export function jobFailure(
  jobs: JobResult[],
  reproduce: (command: string) => string,
  next: string,
  advice?: string,
): ReinsError {
  const failures = jobs.filter(hasFailed);
  const parts = [
    `${plural(failures.length, 'job')} failed: ${failures.map(labelOf).join(', ')}.`,
    jobTable(jobs),
    ...failures.slice(0, FAILURES_SHOWN).map((job) => explained(labelOf(job), job, reproduce(job.command))),
    ...failures.slice(FAILURES_SHOWN).map((job) => `${labelOf(job)} ${job.reason}. Full log: ${job.log}`),
    ...(failures.some(({ source }) => source === 'trunk') ? [TRUNK_RULE] : []),
    ...(advice ? [advice] : []),
  ];
  const withCommands = jobs.map((job) => ({ ...job, reproduce: hasFailed(job) ? reproduce(job.command) : null }));
  return failed('job_failed', parts.join('\n\n'), next).with({ jobs: withCommands });
}

const sizeText = ({ size, trunk }: Proof, name: (text: string) => string): string =>
  size
    ? `${plural(size.files, 'file')} changed from ${name(trunk.name)} (+${size.insertions} −${size.deletions})`
    : `no history in common with ${name(trunk.name)}`;

const relayed = ({ relayedBy }: { relayedBy: string | null }, quote: (text: string) => string): string =>
  relayedBy ? ` (relayed by ${quote(relayedBy)})` : '';

function answersIn({ checkpoints = [], advice = [] }: Proof, quote: (text: string) => string): string[] {
  return [
    ...checkpoints.flatMap(({ name, question, met, why, undecided }) => [
      `Checkpoint ${quote(name)} is ${met ? 'met' : 'UNMET'}, says the author: ${quote(brief(question, 300))}`,
      ...(why ? [`Why ${quote(name)} is unmet: ${quote(why)}`] : []),
      ...(undecided ? [`The "when" command of ${quote(name)} gave no verdict.`] : []),
    ]),
    ...advice.map(({ name, question }) => `To consider, from checkpoint ${quote(name)}: ${quote(question)}`),
  ];
}

/** What a reader should know besides the jobs. `quote` wraps text that came from the project. */
export function remarksOn(proof: Proof, quote: (text: string) => string = oneLine): string[] {
  const { checkChanges, approved, failedRuns, scopes, landing, trunk, limitProposals = [] } = proof;
  return [
    ...limitProposals.map(
      ({ name, from, to, reason, token }) =>
        `This branch proposes to LOOSEN ${quote(name)} from ${from} to ${to} (token ${quote(token)}): ${quote(reason)}`,
    ),
    ...answersIn(proof, quote),
    ...checkChanges.map((change) => `This branch ${quote(change)}. Landing it makes that the rule.`),
    ...approved.map(
      (approval) =>
        `Approved by the person${relayed(approval, quote)}, so the trunk's version did not run: this branch ${quote(approval.change)}.`,
    ),
    ...(failedRuns ? [`This same commit failed ${plural(failedRuns, 'time')} before it passed.`] : []),
    ...scopes.flatMap(({ name, preview }) => (preview ? `To see the change to ${quote(name)}: ${quote(preview)}` : [])),
    ...(proof.receipt ? receiptRemarks(proof.receipt, quote) : []),
    ...(landing ? landingRemarks(landing, trunk.name, quote) : []),
  ];
}

export function proofText(proof: Proof, { bold }: Pick<Style, 'bold'> = { bold: String }, title = 'Proof'): string {
  const jobs = proof.jobs.map((job) => ({
    ...job,
    source: job.source === 'trunk' ? ('trunk' as const) : ('branch' as const),
    status: job.reused ? ('reused' as const) : ('passed' as const),
  }));
  return [
    `${bold(`${title} of ${short(proof.commit)}`)}${proof.branch ? ` on ${proof.branch}` : ''}: ${sizeText(proof, String)}`,
    ...(jobs.length ? [jobTable(jobs)] : []),
    ...(jobs.length || proof.standards ? [] : ['  No check applies to this change.']),
    ...(proof.standards ? ['Standards:', standardTable(proof.standards)] : []),
    ...remarksOn(proof),
  ].join('\n');
}

/** A code span, in which nothing is markup or a mention. */
function code(text: string): string {
  const line = oneLine(text);
  const fence = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `${fence}${line || ' '}${fence}`;
}

/** In a table a bar ends the cell even inside a code span, unless an odd number of backslashes precedes it. */
const cell = (text: string): string => code(text).replace(/(\\*)\|/g, '$1$1\\|');

export function proofMarkdown(proof: Proof): string {
  const rows = proof.jobs.map(
    (job) =>
      `| ${labelOf({ name: cell(job.name), source: job.source })} | ${cell(commandOf(job))} | ${job.reused ? 'passed earlier with the same inputs' : `passed in ${duration(job.ms)}`} |`,
  );
  const measured = proof.standards?.map(
    (one) => `| ${cell(one.name)} | ${one.value}${one.reused ? ' (measured earlier)' : ''} | ${boundOf(one)} |`,
  );
  return [
    `### Proof of ${proof.commit}`,
    `${proof.branch ? `${code(proof.branch)}: ` : ''}${sizeText(proof, code)}.`,
    rows.length
      ? ['| Check | Command | Result |', '| --- | --- | --- |', ...rows].join('\n')
      : !measured && 'No check applies to this change.',
    measured && ['| Standard | Value | Limit |', '| --- | --- | --- |', ...measured].join('\n'),
    remarksOn(proof, code)
      .map((remark) => `- ${remark}`)
      .join('\n'),
    `Made by reins ${code(proof.reins)} at ${code(proof.time)}. It is not signed.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
