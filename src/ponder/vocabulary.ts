/** The fixed words of the protocol. Command declarations load this file, so it imports nothing. */

/** The version of the commands and their JSON. */
export const PROTOCOL = '1.0.0';
/** The version of every stored file and ledger record. */
export const FORMAT = 1;
/** The folder that holds a project's audits. */
export const STORE = '.ponder';

export const LENSES = ['ui', 'architecture', 'docs', 'tests', 'product', 'copy', 'code', 'security'] as const;
export const VOICES = ['skeptic', 'builder', 'dreamer', 'empath'] as const;
export const OPS = ['add', 'edit', 'change', 'delete', 'unit-add', 'unit-edit', 'unit-delete'] as const;
/** Most severe first. */
export const SEVERITIES = ['must', 'should', 'could', 'note'] as const;
/** Smallest first. */
export const EFFORTS = ['xs', 's', 'm', 'l', 'xl'] as const;
export const FINDING_STATUSES = ['open', 'resolved', 'deferred', 'retracted'] as const;
export const DECISIONS = ['continue', 'stop', 'escalate'] as const;
export const PHASES = ['predict', 'survey', 'appraise', 'deliberate', 'revise', 'judge', 'decide', 'done'] as const;
export const STATUSES = ['open', 'converged', 'stopped', 'aborted', 'applied'] as const;
export const REPORT_FORMATS = ['markdown', 'html', 'sarif'] as const;

export type Voice = (typeof VOICES)[number];
export type Op = (typeof OPS)[number];
export type Severity = (typeof SEVERITIES)[number];
export type Effort = (typeof EFFORTS)[number];
export type FindingStatus = (typeof FINDING_STATUSES)[number];
export type Decision = (typeof DECISIONS)[number];
export type Phase = (typeof PHASES)[number];
export type ReportFormat = (typeof REPORT_FORMATS)[number];
export type Status = (typeof STATUSES)[number];
