import { join } from 'node:path';
import type { Context } from '../../base/context.ts';
import { ReinsError, refused } from '../../base/errors.ts';
import { withLock } from '../../base/lock.ts';
import type { Style } from '../../base/operation.ts';
import { plural, shellWord } from '../../base/text.ts';
import type { ClientName } from '../../clients/names.ts';
import { filesInScope, type Scope } from '../evidence/scope.ts';
import { commandFor } from '../next.ts';
import { Bridge } from '../oca/bridge.ts';
import { countFindings, coverageOf } from '../rules/coverage.ts';
import { requireOpen } from '../rules/phases.ts';
import { Agent, RUN_FOLDER } from '../run/agent.ts';
import { Runner } from '../run/runner.ts';
import type { Audit } from '../store/audit.ts';
import { findAudit, type Target } from '../store/catalogue.ts';
import { readLedger } from '../store/ledger.ts';
import { coverageLine, findingsLine, paragraphs, section, sheet } from '../wording.ts';
import { writeReport } from './report.ts';

interface Input extends Target, Scope {
  agent: ClientName;
  parallel: number;
  timeout: number;
  maxCalls: number;
}

const lacksUnits = ({ session: { pass, phase } }: Audit): boolean =>
  pass === 1 && ['predict', 'survey'].includes(phase);

/** The same failure, with the command that goes on from it. */
function resumable(error: ReinsError, audit: Audit, input: Input, context: Context): ReinsError {
  const { agent, scan = [], diff, parallel, timeout, maxCalls } = input;
  const scope = [
    ...scan.map((folder) => `--scan ${shellWord(folder)}`),
    ...(diff ? [`--diff ${shellWord(diff)}`] : []),
  ];
  const limits = `--parallel ${parallel} --timeout ${timeout} --max-calls ${maxCalls}`;
  const words = ['run --agent', agent, ...(lacksUnits(audit) ? scope : []), limits].join(' ');
  return new ReinsError(error.kind, error.exitCode, error.message, commandFor(audit, words, context));
}

export async function run(input: Input, context: Context) {
  const { agent: client, scan, diff, parallel, timeout, maxCalls } = input;
  const audit = findAudit(input, context);
  requireOpen(audit.session);
  // A mistyped scope should be found before any call is paid for.
  if (lacksUnits(audit)) filesInScope(input, audit.project, context.env);

  const agent = new Agent(audit, context, { client, parallel, maxCalls, timeoutMs: timeout * 1000 });
  const runner = new Runner(audit, { agent, bridge: new Bridge(context), scope: { scan, diff }, context });
  if (!lacksUnits(audit) && (scan || diff))
    runner.warnings.push('The units were listed already, so --scan and --diff did nothing.');
  const onWait = (): never => {
    throw refused('already_running', `Another "ponder run" is working on ${audit.slug}.`, 'reins ponder status');
  };
  try {
    await withLock(audit.file(join(RUN_FOLDER, '.lock')), () => runner.finish(), { onWait });
  } catch (error) {
    const isAgents =
      error instanceof ReinsError && (error.kind.startsWith('agent_') || error.kind === 'too_many_calls');
    throw isAgents ? resumable(error, audit, input, context) : error;
  }

  const { session, path, next } = await writeReport(audit, 'markdown', undefined, context);
  const { state } = readLedger(audit);
  const { status, pass, outcome } = audit.session;
  return {
    session,
    status,
    pass,
    outcome,
    unit: audit.noun,
    ...coverageOf(state),
    findings: countFindings(state),
    report: path,
    agent: { client, calls: agent.calls, reused: agent.reused, refused: runner.refused },
    warnings: runner.warnings,
    next,
  };
}

export function render(result: Awaited<ReturnType<typeof run>>, style: Style): string {
  const { session, status, pass, outcome, unit, findings, agent, report } = result;
  const reused = agent.reused ? `, and ${plural(agent.reused, 'saved reply', 'saved replies')}` : '';
  const rows = [
    ['result', `${status} in pass ${pass}${status === 'converged' ? '' : ` (${outcome?.reason}), without converging`}`],
    ['coverage', coverageLine(result, unit)],
    ['findings', findingsLine(findings)],
    ['agent', `${plural(agent.calls, 'call')} of ${agent.client}${reused}`],
    ['report', report],
  ] as const;
  return paragraphs(
    sheet(`ponder run - ${session}`, rows, style),
    section("Refused of the agent's proposals:", agent.refused, 10),
  );
}
