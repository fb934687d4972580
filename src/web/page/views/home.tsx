import type { ComponentChildren, VNode } from 'preact';
import type { Inbox } from '../../../inbox/inbox.ts';
import { auditProgress, counted, noteTrouble, support, taskStanding } from '../../../inbox/wording.ts';
import { useView } from '../api.ts';
import { date, inWords } from '../format.ts';
import { Await, Badge, Callout, Command, Empty, Sheet, Warnings, When } from '../parts/basics.tsx';
import { Icon, type IconName } from '../parts/icon.tsx';
import { FindProposals, KindBadge } from '../parts/proposal.tsx';
import { Prose, Said } from '../parts/prose.tsx';
import { RuleTitle } from '../parts/rule.tsx';
import { WeeklyChart } from '../parts/weekly-chart.tsx';
import { href } from '../route.ts';
import { SeverityBadge } from './mistakes/detail.tsx';
import { ALL_MISTAKES } from './mistakes/list.tsx';
import { StateBadge } from './tasks.tsx';

const ROWS = 4;

interface Line {
  target: string;
  badge: ComponentChildren;
  text: ComponentChildren;
  aside?: ComponentChildren;
  /** The words that a proposal rests on. */
  said?: string;
}

function Card({ view, title, lines }: { view: IconName; title: string; lines: Line[] }): VNode | null {
  if (!lines.length) return null;
  return (
    <section class="card digest">
      <header>
        <Icon name={view} />
        <h2>{title}</h2>
        <a href={href(view)}>{lines.length > ROWS ? `All ${lines.length}` : `Open ${view}`}</a>
      </header>
      <ul>
        {lines.slice(0, ROWS).map(({ target, badge, text, aside, said }, at) => (
          <li key={at}>
            <a href={target}>
              <span>{badge}</span>
              <span class="text">{text}</span>
              <span class="muted">{aside}</span>
              <Said words={said} />
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}

const Cards = ({ inbox }: { inbox: Inbox }): VNode => (
  <>
    <Card
      view="tasks"
      title="Tasks"
      lines={inbox.tasks.map((task) => ({
        target: href('tasks', task.id),
        badge: <StateBadge task={task} />,
        text: task.title,
        aside: taskStanding(task),
      }))}
    />
    <Card
      view="guards"
      title="Guards not enforced"
      lines={inbox.guards.map(({ severity, problem, file }) => ({
        target: href('guards'),
        badge: <Badge tone={severity === 'error' ? 'bad' : 'warn'}>{inWords(severity)}</Badge>,
        text: problem,
        aside: file?.split('/').at(-1),
      }))}
    />
    <Card
      view="mistakes"
      title="Serious mistakes"
      lines={inbox.mistakes.map(({ id, severity, title, lastSeen, count }) => ({
        target: href('mistakes', id),
        badge: <SeverityBadge severity={severity} />,
        text: <Prose text={title} />,
        aside: [count > 1 && `${count} times, `, <When key="when" time={lastSeen} />],
      }))}
    />
    <Card
      view="review"
      title="Proposals waiting"
      lines={inbox.proposals.map((proposal) => ({
        target: href('review', proposal.id),
        badge: <KindBadge kind={proposal.kind} />,
        text: proposal.rule ? (
          <RuleTitle rule={proposal.rule} description={proposal.description} />
        ) : (
          <Prose text={proposal.body} />
        ),
        aside: support(proposal),
        said: proposal.said,
      }))}
    />
    <Card
      view="notes"
      title="Notes not working"
      lines={inbox.notes.map((note) => ({
        target: href(note.guard ? 'guards' : 'notes'),
        badge: <Badge tone="bad">{note.verdict === 'PERSISTING' ? 'Persisting' : 'Unreadable'}</Badge>,
        text: <Prose text={note.body || note.name} />,
        aside: noteTrouble(note),
      }))}
    />
    <Card
      view="audits"
      title="Open audits"
      lines={inbox.audits.map((audit) => ({
        target: href('audits', audit.slug),
        badge: <Badge>{inWords(audit.lens)}</Badge>,
        text: audit.subject,
        aside: auditProgress(audit),
      }))}
    />
    <Card
      view="audits"
      title="Audit findings to fix"
      lines={inbox.findings.map(({ audit, id, severity, title }) => ({
        target: href('audits', audit),
        badge: <Badge tone={severity === 'must' ? 'bad' : 'warn'}>{inWords(severity)}</Badge>,
        text: title,
        aside: `${audit} ${id}`,
      }))}
    />
  </>
);

/** The first that applies of what waits for the person. */
function stepFor({
  tasks,
  proposals,
  guards,
  mistakes,
}: Inbox): { text: string; label: string; target: string } | null {
  const task = tasks.find(({ waiting }) => waiting);
  if (task)
    return { text: `${task.id} waits for you to land it.`, label: 'Open the task', target: href('tasks', task.id) };
  if (proposals.length)
    return { text: `Decide on ${counted(proposals.length, 'proposal')}.`, label: 'Review', target: href('review') };
  if (guards.length) return { text: 'Get your guards running.', label: 'See how', target: href('guards') };
  if (!mistakes[0]) return null;
  const text = 'Keep the worst mistake from happening again, or dismiss it.';
  return { text, label: 'Decide on it', target: href('mistakes', mistakes[0].id) };
}

function NextStep({ inbox }: { inbox: Inbox }): VNode | null {
  const step = stepFor(inbox);
  return (
    step && (
      <div class="callout accent next">
        <p>
          <b>Next:</b> {step.text}
        </p>
        <a class="button primary" href={step.target}>
          {step.label}
        </a>
      </div>
    )
  );
}

function Weeks(): VNode | null {
  const trend = useView('trend', {}).data;
  if (!trend?.weeks.some(({ mistakes }) => mistakes.length)) return null;
  return (
    <section class="card digest">
      <header>
        <Icon name="trend" />
        <h2>Mistakes a week{trend.current ? '' : `, until ${date((trend.weeks.at(-1)?.end ?? 0) - 1)}`}</h2>
        <a href={href('trend')}>Open trend</a>
      </header>
      <WeeklyChart trend={trend} by="category" small />
    </section>
  );
}

function AllClear({ inbox: { sessions, lesserMistakes, days } }: { inbox: Inbox }): VNode {
  if (!sessions?.total)
    return (
      <Empty icon="inbox" title="No agent has worked here yet">
        <p>
          reins reads the history that Claude Code, Codex, Gemini CLI, OpenCode, Copilot CLI and Cursor already keep.
          Work with one in this project, and come back. To see what it finds in an invented history:
        </p>
        <Command text="reins demo" />
      </Empty>
    );
  return (
    <Empty icon="check" title="Nothing needs you">
      <p>
        No serious mistake in the last {counted(days, 'day')}, and nothing waits for a decision.{' '}
        {lesserMistakes > 0 && <a href={href('mistakes')}>See {counted(lesserMistakes, 'lesser mistake')}.</a>}
        {!sessions.recent && <a href={ALL_MISTAKES}>Look at {counted(sessions.total, 'older session')}.</a>}
      </p>
      <FindProposals />
    </Empty>
  );
}

export function Home(): VNode {
  const view = useView('inbox', {});
  const { project, sessions, days } = view.data ?? {};
  const activity =
    sessions?.total && days ? ` · ${counted(sessions.recent, 'session')} in the last ${counted(days, 'day')}` : '';
  return (
    <Sheet title="Inbox" lead={project && project + activity}>
      <Await view={view}>
        {(inbox) => {
          const { mistakes, proposals, notes, guards, audits, findings, tasks, unread, warnings } = inbox;
          const isClear = [mistakes, proposals, notes, guards, audits, findings, tasks, unread].every(
            ({ length }) => !length,
          );
          return (
            <>
              {unread.map(({ section, problem }) => (
                <Callout key={section} tone="bad">
                  <p>
                    <b>The {section} could not be read.</b> {problem}
                  </p>
                  <Command text="reins doctor" />
                </Callout>
              ))}
              <NextStep inbox={inbox} />
              {isClear ? <AllClear inbox={inbox} /> : <Cards inbox={inbox} />}
              <Weeks />
              <Warnings list={warnings} />
            </>
          );
        }}
      </Await>
    </Sheet>
  );
}
