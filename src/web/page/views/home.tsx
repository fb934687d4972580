import type { ComponentChildren, VNode } from 'preact';
import type { Inbox } from '../../../inbox/inbox.ts';
import {
  auditProgress,
  breachSpread,
  counted,
  coverage,
  noteTrouble,
  noteWords,
  overruling,
  placeOf,
  quietWeek,
  rulesToShow,
  support,
  taskStanding,
  workDone,
} from '../../../inbox/wording.ts';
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

interface CardProps {
  view: IconName;
  title: string;
  lines: Line[];
  /** Where the whole list is, if not at the view's own address. */
  all?: string;
}

function Card({ view, title, lines, all = href(view) }: CardProps): VNode | null {
  if (!lines.length) return null;
  return (
    <section class="card digest">
      <header>
        <Icon name={view} />
        <h2>{title}</h2>
        <a href={all}>{lines.length > ROWS ? `All ${lines.length}` : `Open ${view}`}</a>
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

/** The Mistakes view has a period of its own, which must hold the mistake. */
const mistakeHref = ({ idleSince, days }: Inbox, id: string): string =>
  href('mistakes', id, idleSince ? { days: `${days}` } : {});

const mistakesIn = ({ mistakes, worstMistake }: Inbox): Inbox['mistakes'] => (worstMistake ? [worstMistake] : mistakes);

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
      view="guards"
      title="Guards in the way"
      lines={inbox.obstacles.map((guard) => ({
        target: href('guards', guard.id),
        badge: <Badge tone="warn">Overruled</Badge>,
        text: guard.description,
        aside: overruling(guard),
      }))}
    />
    <Card
      view="guards"
      title="Guards this week"
      lines={inbox.week.map((guard) => ({
        target: href('guards', guard.id),
        badge: <Badge>{inWords(workDone(guard))}</Badge>,
        text: guard.description,
        aside: <When time={guard.last} />,
      }))}
    />
    <Card
      view="rules"
      title={rulesToShow(inbox).title}
      lines={rulesToShow(inbox).rules.map((rule) => ({
        target: href('rules', placeOf(rule)),
        badge: rule.breaches ? <Badge tone="warn">{counted(rule.breaches, 'time')}</Badge> : <Badge>No guard</Badge>,
        text: <Prose text={rule.text} />,
        aside: breachSpread(rule),
      }))}
    />
    <Card
      view="review"
      title="You keep asking for"
      lines={inbox.asks.map(({ request, sessions }) => ({
        target: href('review'),
        badge: <Badge>{counted(sessions, 'session')}</Badge>,
        text: <Prose text={request} />,
      }))}
    />
    <Card
      view="mistakes"
      title={inbox.worstMistake ? 'Worst mistake' : 'Serious mistakes'}
      all={inbox.idleSince ? ALL_MISTAKES : undefined}
      lines={mistakesIn(inbox).map(({ id, severity, title, lastSeen, count }) => ({
        target: mistakeHref(inbox, id),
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
        text: <Prose text={noteWords(note)} />,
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
function stepFor(inbox: Inbox): { text: string; label: string; target: string } | null {
  const { tasks, proposals, guards, mistakes, obstacles, rules, asks } = inbox;
  const task = tasks.find(({ waiting }) => waiting);
  if (task)
    return { text: `${task.id} waits for you to land it.`, label: 'Open the task', target: href('tasks', task.id) };
  if (obstacles[0])
    return { text: 'You keep overruling a guard.', label: 'Open the guard', target: href('guards', obstacles[0].id) };
  if (proposals.length)
    return { text: `Decide on ${counted(proposals.length, 'proposal')}.`, label: 'Review', target: href('review') };
  if (guards.length) return { text: 'Get your guards running.', label: 'See how', target: href('guards') };
  const hasRecentMistake = mistakes.length > 0 && !inbox.idleSince;
  if (rules.length && !hasRecentMistake)
    return { text: 'Turn your written rules into guards.', label: 'Open the rules', target: href('rules') };
  if (!mistakes[0])
    return asks.length
      ? { text: 'Turn what you keep asking for into notes.', label: 'Review', target: href('review') }
      : null;
  const text = 'Keep the worst mistake from happening again, or dismiss it.';
  return { text, label: 'Decide on it', target: mistakeHref(inbox, mistakes[0].id) };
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

function AllClear({ inbox: { sessions, lesserMistakes, days, idleSince } }: { inbox: Inbox }): VNode {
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
        {lesserMistakes > 0 && (
          <a href={idleSince ? ALL_MISTAKES : href('mistakes')}>See {counted(lesserMistakes, 'lesser mistake')}.</a>
        )}
      </p>
      <FindProposals />
    </Empty>
  );
}

export function Home(): VNode {
  const view = useView('inbox', {});
  const lead = view.data && [view.data.project, coverage(view.data, Date.now())].filter(Boolean).join(' · ');
  return (
    <Sheet title="Inbox" lead={lead}>
      <Await view={view}>
        {(inbox) => {
          const { proposals, notes, guards, audits, findings, tasks, unread, warnings } = inbox;
          const toKnow = [mistakesIn(inbox), inbox.rules, inbox.asks, inbox.week, inbox.obstacles];
          const isClear = [...toKnow, proposals, notes, guards, audits, findings, tasks, unread].every(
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
              {quietWeek(inbox) && <p class="muted">{quietWeek(inbox)}</p>}
              <Weeks />
              <Warnings list={warnings} />
            </>
          );
        }}
      </Await>
    </Sheet>
  );
}
