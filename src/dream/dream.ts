import type { Context } from '../base/context.ts';
import type { Outcome, Style } from '../base/operation.ts';
import { plural } from '../base/text.ts';
import type { ClientName } from '../clients/names.ts';
import { carriedGuards } from '../guards/sources/carried.ts';
import type { Refusal } from '../guards/written/handed-in.ts';
import { type History, withHistory } from '../history/history.ts';
import { explainNothing, sessionsIn } from '../history/select.ts';
import type { Session } from '../history/session.ts';
import { type Skipped, skipWarnings } from '../history/skipped.ts';
import { isCounted, Survey } from '../history/window.ts';
import { scopeName } from '../memory/describe.ts';
import { failureClaims } from '../memory/dream/claims.ts';
import { failureGuards } from '../memory/dream/failure-guards.ts';
import { dreamGuards, isWrittenDown, isWrittenGuard, readWritten } from '../memory/dream/guards.ts';
import { type Receipt, receiptLines, receiptOf, reviewCommand, stagedList } from '../memory/dream/receipt.ts';
import { lessonClaims } from '../memory/lessons/lessons.ts';
import { observe, refreshTallies } from '../memory/observed.ts';
import { remarksIn } from '../memory/remarks.ts';
import { readMemory } from '../notes/memory.ts';
import type { Claim } from '../notes/precedents.ts';
import { stage } from '../notes/staging.ts';
import type { AgentReading, Read } from './by-agent.ts';
import { knownLessons } from './guide.ts';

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
  /** The lessons that were found, and left out because the instruction files have them. */
  written: Pick<Claim, 'body' | 'evidence'>[];
  agent: AgentReading | null;
  /** With `--agent`: what it made of the written rules that had no check. */
  rules: { read: number; staged: number; refused: Refusal[] } | null;
  skipped: Skipped[];
}

/** All that a dream takes from the index. */
function lookThrough(history: History, { allProjects, maxSessions }: Input, now: number) {
  const inScope = sessionsIn(history, { allProjects }, now);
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
    remarks: remarksIn(history, sessions),
    nothing: sessions.length ? null : explainNothing(history, { allProjects }, 'reins dream'),
    warnings: [...history.warnings, ...skipWarnings(skipped)],
  };
}

type Seen = ReturnType<typeof lookThrough>;

/** Has the agent that was named read the messages, or the usual one if the person agrees. */
async function askAgent(
  context: Context,
  { sessions, here }: Seen,
  known: string[],
  input: Input,
): Promise<Read | null> {
  const { agent, maxPages } = input;
  const { terminal, env } = context;
  if (!agent && !terminal) return null;
  const { offerReading, usualAgent } = await import('./offer.ts');
  const client = agent ?? usualAgent(sessions, env);
  if (!client) return null;
  const { unreadIn } = await import('../memory/reading/unread.ts');
  const unread = await withHistory(context, (history) =>
    unreadIn(context, history, sessionsIn(history, { allProjects: input.allProjects }, context.now())),
  );
  if (!agent && terminal && !(await offerReading(terminal, client, unread, maxPages))) return null;
  const { readByAgent } = await import('./by-agent.ts');
  return readByAgent(context, { unread, sessions, here, known }, { client, timeoutMs: input.timeout * 1000, maxPages });
}

async function askForGuards(context: Context, { here, all }: Seen, { agent: client, timeout }: Input) {
  if (!client) return null;
  const { guardsByAgent } = await import('../guards/written/by-agent.ts');
  return guardsByAgent(context, here, all, { client, timeoutMs: timeout * 1000 });
}

function countsOf({ sessions, survey, project }: Seen): Result['read'] {
  const spoken = sessions.filter(({ automated }) => !automated);
  return {
    sessions: sessions.length,
    humanMessages: spoken.reduce((sum, { humanMessages }) => sum + humanMessages, 0),
    automated: sessions.length - spoken.length,
    window: survey.window(project).size,
  };
}

export async function run(input: Input, context: Context): Promise<Result> {
  const { allProjects, maxProposals } = input;
  const seen = await withHistory(context, (history) => lookThrough(history, input, context.now()));
  const { sessions, project, survey, observed, nothing, skipped } = seen;
  const unkept = await refreshTallies(context, observed);
  const inScope = <Item>(found: Map<Session, Item>): [Session, Item][] =>
    [...found].filter(([session]) => project === null || session.project.name === project);
  const written = await readWritten(context, [seen.here, ...sessions.map((session) => session.project)]);
  const { proposals: earlier } = await readMemory(context);
  const lessons = lessonClaims(inScope(observed.statements), seen.remarks, earlier);
  const known = [...knownLessons(earlier, project), ...lessons.map(({ body }) => body)];
  const byAgent = await askAgent(context, seen, known, input);

  const found = [...lessons, ...failureClaims(inScope(observed.mishaps), survey), ...(byAgent?.claims ?? [])];
  const writtenDown = found.filter((claim) => isWrittenDown(claim, written));
  const claims = found.filter((claim) => !writtenDown.includes(claim));
  const outcome = await stage(context, claims, survey, maxProposals);
  outcome.suppressed.known += writtenDown.length;
  // Messages whose claims were cut by the limit have to be read again.
  if (!outcome.suppressed.overLimit) await byAgent?.markRead();
  if (byAgent?.failure) throw byAgent.failure;

  const guardClaims = [
    ...written.claims,
    ...failureGuards(inScope(observed.mishaps), survey, outcome.store.proposals, context.env),
    ...carriedGuards(claims, outcome, survey).filter((guard) => !isWrittenGuard(guard, written)),
  ];
  const scope = { project, sessions: seen.all, maxProposals };
  const guards = await dreamGuards(context, outcome, scope, { claims: guardClaims, outdated: written.outdated });
  const ofRules = await askForGuards(context, seen, input);
  const receipt = receiptOf(outcome, project, [...guards, ...(ofRules?.staged ?? [])]);
  return {
    project,
    read: countsOf(seen),
    ...receipt,
    written: writtenDown.map(({ body, evidence }) => ({ body, evidence })),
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

function agentLines({ agent, rules }: Result): string[] {
  if (!agent) return [];
  const outcomes = [
    `${plural(agent.verified, 'claim')} verified`,
    agent.findings && `${plural(agent.findings, 'finding')} added to "reins homework"`,
    `${agent.refused.length} refused`,
    agent.unread && `${plural(agent.unread, 'message')} left for another run`,
  ];
  const lines = [`${agent.client} read ${plural(agent.messages, 'message')}: ${outcomes.filter(Boolean).join(', ')}.`];
  if (rules?.read)
    lines.push(
      `${agent.client} read ${plural(rules.read, 'written rule')} with no check: ${plural(rules.staged, 'guard')} staged, ${rules.refused.length} refused.`,
    );
  return lines;
}

export function render(result: Result, style: Style): string {
  const { read, agent, project } = result;
  const automated = read.automated ? ` (${read.automated} automated)` : '';
  const window = read.window < read.sessions ? ` Prevalence is counted over ${read.window} of the sessions.` : '';
  const lines = [
    `${style.bold('Dream')}: ${scopeName(project, style)}`,
    `Read ${plural(read.sessions, 'session')}${automated} and ${plural(read.humanMessages, 'message')} of yours.${window}`,
    ...agentLines(result),
    ...receiptLines(result),
    ...(!agent && !result.staged && !result.guards.length && !result.waiting && read.humanMessages
      ? [
          style.dim(
            'Code finds what you state as a rule or keep asking for. An agent can read for the rest: use --agent.',
          ),
        ]
      : []),
  ];
  return [lines.join('\n'), stagedList(result, style)].filter(Boolean).join('\n\n');
}
