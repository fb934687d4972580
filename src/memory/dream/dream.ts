import type { Context } from '../../base/context.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { plural } from '../../base/text.ts';
import type { ClientName } from '../../clients/names.ts';
import { carriedGuards } from '../../guards/sources/carried.ts';
import type { Refusal } from '../../guards/written/handed-in.ts';
import { withHistory } from '../../history/history.ts';
import { explainNothing, sessionsIn } from '../../history/select.ts';
import type { Session } from '../../history/session.ts';
import { type Skipped, skipWarnings } from '../../history/skipped.ts';
import { isCounted, Survey } from '../../history/window.ts';
import { stage } from '../../notes/staging.ts';
import { scopeName } from '../describe.ts';
import { observe, refreshTallies } from '../observed.ts';
import type { AgentReading } from './by-agent.ts';
import { failureClaims, preferenceClaims } from './claims.ts';
import { failureGuards } from './failure-guards.ts';
import { dreamGuards, isWrittenDown, readWritten } from './guards.ts';
import { type Receipt, receiptLines, receiptOf, reviewCommand, stagedList } from './receipt.ts';

interface Input {
  allProjects: boolean;
  maxSessions: number;
  maxProposals?: number;
  agent?: ClientName;
  timeout: number;
  maxPages: number;
}

interface Result extends Outcome, Receipt {
  /** Null for all. */
  project: string | null;
  /** `window` is how many of the sessions prevalence is counted over. */
  read: { sessions: number; humanMessages: number; automated: number; window: number };
  agent: AgentReading | null;
  /** With `--agent`: what it made of the written rules that had no check. */
  rules: { read: number; staged: number; refused: Refusal[] } | null;
  skipped: Skipped[];
}

export async function run(input: Input, context: Context): Promise<Result> {
  const { allProjects, maxSessions, maxProposals, agent: client } = input;
  const seen = await withHistory(context, (history) => {
    const inScope = sessionsIn(history, { allProjects }, context.now());
    const sessions = inScope.filter(isCounted);
    const skipped = history.skipped(inScope);
    return {
      sessions,
      all: history.sessions,
      here: history.here,
      skipped,
      project: allProjects ? null : history.here.name,
      survey: new Survey(history.sessions, maxSessions),
      observed: observe(history),
      nothing: sessions.length ? null : explainNothing(history, { allProjects }, 'reins dream'),
      warnings: [...history.warnings, ...skipWarnings(skipped)],
    };
  });
  const { sessions, project, survey, observed, nothing, skipped } = seen;
  const unkept = await refreshTallies(context, observed);
  const inScope = <Item>(found: Map<Session, Item>): [Session, Item][] =>
    [...found].filter(([session]) => project === null || session.project.name === project);
  const written = await readWritten(context, [seen.here, ...sessions.map((session) => session.project)]);
  const found = [
    ...preferenceClaims(inScope(observed.statements)),
    ...failureClaims(inScope(observed.mishaps), survey),
  ];
  const options = client && { client, timeoutMs: input.timeout * 1000, maxPages: input.maxPages };
  const byAgent = options && (await (await import('./by-agent.ts')).readByAgent(context, sessions, options));
  const said = [...found, ...(byAgent?.claims ?? [])];
  const claims = said.filter((claim) => !isWrittenDown(claim, written));
  const outcome = await stage(context, claims, survey, maxProposals);
  outcome.suppressed.known += said.length - claims.length;
  // Messages whose claims were cut by the limit have to be read again.
  if (!outcome.suppressed.overLimit) await byAgent?.markRead();
  if (byAgent?.failure) throw byAgent.failure;

  const guardClaims = [
    ...written.claims,
    ...failureGuards(inScope(observed.mishaps), survey, outcome.store.proposals, context.env),
    ...carriedGuards(claims, outcome, survey),
  ];
  const scope = { project, sessions: seen.all, maxProposals };
  const guards = await dreamGuards(context, outcome, scope, { claims: guardClaims, outdated: written.outdated });
  const ofRules =
    options &&
    (await (await import('../../guards/written/by-agent.ts')).guardsByAgent(context, seen.here, seen.all, options));
  const receipt = receiptOf(outcome, project, [...guards, ...(ofRules?.staged ?? [])]);
  const spoken = sessions.filter(({ automated }) => !automated);
  return {
    project,
    read: {
      sessions: sessions.length,
      humanMessages: spoken.reduce((sum, { humanMessages }) => sum + humanMessages, 0),
      automated: sessions.length - spoken.length,
      window: survey.window(project).size,
    },
    ...receipt,
    agent: byAgent?.reading ?? null,
    rules: ofRules ? { read: ofRules.rules, staged: ofRules.staged.length, refused: ofRules.refused } : null,
    skipped,
    warnings: [
      ...seen.warnings,
      ...(nothing ? [nothing.message] : []),
      ...unkept,
      ...outcome.warnings,
      ...written.warnings,
      ...(ofRules?.refused ?? []).map(
        (refusal) => `Refused the agent's guard for ${refusal.file}:${refusal.line}: ${refusal.problems.join('; ')}`,
      ),
      ...(byAgent?.warnings ?? []),
    ],
    next:
      receipt.staged || receipt.guards.length || receipt.earlier.pending
        ? reviewCommand(allProjects)
        : (nothing?.next ?? null),
  };
}

export function render(result: Result, style: Style): string {
  const { read, agent, rules, project } = result;
  const automated = read.automated ? ` (${read.automated} automated)` : '';
  const window = read.window < read.sessions ? ` Prevalence is counted over ${read.window} of the sessions.` : '';
  const byAgent =
    agent &&
    `${agent.client} read ${plural(agent.messages, 'message')}: ${plural(agent.verified, 'claim')} verified, ` +
      `${agent.refused.length} refused${agent.unread ? `, ${plural(agent.unread, 'message')} left for another run` : ''}.`;
  const lines = [
    `${style.bold('Dream')}: ${scopeName(project, style)}`,
    `Read ${plural(read.sessions, 'session')}${automated} and ${plural(read.humanMessages, 'message')} of yours.${window}`,
    ...(byAgent ? [byAgent] : []),
    ...(rules?.read
      ? [
          `${agent?.client} read ${plural(rules.read, 'written rule')} with no check: ${plural(rules.staged, 'guard')} staged, ${rules.refused.length} refused.`,
        ]
      : []),
    ...receiptLines(result),
    ...(!agent && !result.staged && !result.guards.length && !result.waiting && read.humanMessages
      ? [style.dim('Code finds only what is stated as a rule. An agent can read for the rest: use --agent.')]
      : []),
  ];
  return [lines.join('\n'), stagedList(result, style)].filter(Boolean).join('\n\n');
}
