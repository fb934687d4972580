import type { Context } from '../base/context.ts';
import { failed, isSystemError, messageOf, ReinsError } from '../base/errors.ts';
import type { Outcome, Style } from '../base/operation.ts';
import { shellWord } from '../base/text.ts';
import type { ClientName } from '../clients/names.ts';
import { localTime } from '../history/describe.ts';
import { daysSince, sessionsIn } from '../history/select.ts';
import { listed } from '../memory/describe.ts';
import type { Proposal } from '../notes/proposals.ts';
import { advisedFindings } from './advice.ts';
import { draftOf } from './draft.ts';
import { type Draft, saveDraft } from './drafts.ts';
import { type Counts, countsOf, type Finding, type Language, rank, type Severity } from './finding.ts';
import { type Gathered, gather, type Selection } from './gather.ts';
import type { AgentReading } from './reading/by-agent.ts';
import { render as renderFindings } from './render.ts';
import { requireRepository, settingsFor } from './settings.ts';
import { WORDINGS } from './wording/index.ts';

export interface Input extends Selection {
  severity?: Severity;
  dryRun: boolean;
  lang?: Language;
  agent?: ClientName;
  timeout: number;
  maxPages: number;
  repo?: string;
  yes: boolean;
  all: boolean;
  propose: boolean;
}

export interface Result extends Outcome, Pick<Gathered, 'skipped' | 'lookedIn' | 'read'> {
  findings: Finding[];
  counts: Counts;
  draft: string | null;
  /** The address of the issue, if one was filed. */
  issue: string | null;
  filing: 'filed' | 'already-filed' | 'declined' | 'dry-run' | 'not-requested';
  lang: Language;
  /** `session` is set when one session was asked for, and `project` unless all were. */
  scope: {
    project: string | null;
    session: string | null;
    client: ClientName | null;
    sessions: number;
    humanMessages: number;
    belowSeverity: number;
  };
  agent: AgentReading | null;
  /** With `--propose`: the proposals that now wait for these findings. */
  proposals: Proposal[];
}

function scopeOf({ single, sessions, here }: Gathered, { allProjects }: Input, belowSeverity: number): Result['scope'] {
  return {
    project: single?.project.name ?? (allProjects ? null : here.name),
    session: single?.id ?? null,
    client: single?.client ?? null,
    sessions: sessions.length,
    humanMessages: sessions.reduce((sum, { humanMessages, automated }) => sum + (automated ? 0 : humanMessages), 0),
    belowSeverity,
  };
}

/** Interruptions and apologies alone make no issue, unless the person asks for one. */
function isWorthFiling(findings: Finding[], { dryRun, repo, yes }: Input): boolean {
  const asked = dryRun || yes || repo !== undefined;
  return findings.some(({ severity }) => asked || severity !== 'low');
}

/** A report is still worth having where its draft cannot be saved, as in a sandbox. */
function keepDraft(context: Context, result: Result, severity: Severity | undefined): Draft | null {
  const { findings, counts, scope, lang } = result;
  const words = WORDINGS[lang];
  const date = localTime(context.now()).slice(0, 10);
  const sentences = [
    `${words.read(scope.sessions, scope.humanMessages)}.`,
    ...(severity ? [words.filtered(severity, scope.belowSeverity)] : []),
  ];
  const { text, included } = draftOf({ date, findings, counts, scope: sentences }, words, context.home);
  try {
    return saveDraft(context, date, text, included);
  } catch (error) {
    if (!isSystemError(error)) throw error;
    result.warnings.push(
      `The draft could not be saved (${messageOf(error)}). Set REINS_HOME to a folder that can be written.`,
    );
    return null;
  }
}

const WEEK_DAYS = 7;

/** The command that covers the last week; or all of the project's sessions, if that week had none. */
function overPeriod({ all, here }: Gathered, days: number, now: number): string | null {
  const ages = sessionsIn({ sessions: all, here }, {}, now).map(({ ended }) => daysSince(ended, now));
  const [youngest] = ages;
  if (youngest === undefined) return null;
  return `reins homework --days ${youngest <= days ? days : ages.at(-1)}`;
}

/** Widening the search, or else reading around the worst finding. */
function lookFurther({ findings, scope }: Result, gathered: Gathered, input: Input, now: number): string | null {
  const { nothing, existing } = gathered;
  const evidence = findings[0]?.evidence.find(({ session }) => existing.has(session));
  if (evidence) return `reins sessions show ${shellWord(evidence.session)} --from ${Math.max(1, evidence.line - 20)}`;
  if (nothing) return (input.days && !input.allProjects && overPeriod(gathered, input.days, now)) || nothing.next;
  return scope.session && !input.session ? overPeriod(gathered, WEEK_DAYS, now) : null;
}

async function offerToFile(context: Context, result: Result, draft: Draft, repo: string, input: Input): Promise<void> {
  const { fileIssue, previewOf, submitCommand } = await import('./filing.ts');
  result.next = submitCommand(draft, repo);
  // A repository in the configuration is where to file, not a request to file every time a script runs.
  const wanted = input.repo !== undefined || input.yes;
  if (input.dryRun || !(wanted || context.terminal)) return;
  try {
    const preview = await previewOf(context, draft, repo);
    result.issue = await fileIssue(context, draft, preview, input);
    if (input.yes) result.warnings.push(...preview.cautions);
    result.filing = result.issue ? 'filed' : 'declined';
    if (result.issue) result.next = null;
  } catch (error) {
    if (wanted || !(error instanceof ReinsError)) throw error;
    if (error.kind === 'already_filed') result.filing = 'already-filed';
    result.warnings.push(error.message);
    result.next = error.next;
  }
}

async function askForFindings(
  context: Context,
  { sessions, here, existing }: Gathered,
  { agent: client, timeout, maxPages }: Input,
  language: Language,
): Promise<{ reading: AgentReading; warnings: string[] } | null> {
  if (!client) return null;
  const { readByAgent } = await import('./reading/by-agent.ts');
  const readable = sessions.filter(({ id }) => existing.has(id));
  return readByAgent(context, readable, here, { client, timeoutMs: timeout * 1000, maxPages, language });
}

const reviewCommand = ({ allProjects, session }: Input): string =>
  `reins review${allProjects || session ? ' --all-projects' : ''}`;

function checkUsage(input: Input): void {
  if (input.session && (input.days || input.allProjects))
    throw failed(
      'usage',
      '--session names one session, so it cannot go with --days or --all-projects.',
      'reins homework --help',
    );
}

export async function run(input: Input, context: Context): Promise<Result> {
  checkUsage(input);
  const { repo, lang = 'en', ...config } = await settingsFor(context, input);
  if (input.yes && !input.dryRun) requireRepository(repo);

  const gathered = await gather(context, input);
  const { skipped, lookedIn, read, nothing } = gathered;
  const byAgent = await askForFindings(context, gathered, input, lang);
  const all = await advisedFindings(context, gathered, input, WORDINGS[lang]);
  const findings = all.findings.filter(({ severity }) => rank(severity) <= rank(input.severity ?? 'low'));
  const proposed = input.propose ? await (await import('./propose.ts')).proposeFindings(context, findings, lang) : null;
  const result: Result = {
    findings,
    counts: countsOf(findings),
    draft: null,
    issue: null,
    filing: input.dryRun ? 'dry-run' : 'not-requested',
    lang,
    scope: scopeOf(gathered, input, all.findings.length - findings.length),
    agent: byAgent?.reading ?? null,
    proposals: proposed?.proposals ?? [],
    skipped,
    lookedIn,
    read,
    warnings: [
      ...config.warnings,
      ...gathered.warnings,
      ...(nothing ? [nothing.message] : []),
      ...(byAgent?.warnings ?? []),
      ...all.warnings,
      ...(proposed?.warnings ?? []),
    ],
    next: null,
  };
  result.next = result.proposals.length ? reviewCommand(input) : lookFurther(result, gathered, input, context.now());
  const draft = isWorthFiling(findings, input) ? keepDraft(context, result, input.severity) : null;
  result.draft = draft?.path ?? null;
  if (draft && repo) await offerToFile(context, result, draft, repo, input);
  return result;
}

const PROPOSED = {
  en: (count: number) => (count ? `Waiting for review: ${count}` : 'These findings have no new lesson to propose.'),
  ko: (count: number) => (count ? `검토 대기: ${count}` : '새로 제안할 내용이 없습니다.'),
};

export function render(result: Result, style: Style, input: Input): string {
  const report = renderFindings(result, style, input);
  if (!input.propose) return report;
  const lines = result.proposals.map((proposal) => listed(proposal, style));
  return [`${report}\n`, PROPOSED[result.lang](lines.length), ...lines].join('\n');
}
