import type { VNode } from 'preact';
import type { ListedRule, ListedRules } from '../../../inbox/rules.ts';
import { counted } from '../../../inbox/wording.ts';
import { useView } from '../api.ts';
import { clientName, date } from '../format.ts';
import {
  Await,
  Badge,
  Callout,
  Command,
  Empty,
  Facts,
  type Figure,
  Figures,
  Section,
  Tabs,
  Warnings,
} from '../parts/basics.tsx';
import { Checks, StandingBadge } from '../parts/check.tsx';
import { Quotes } from '../parts/evidence.tsx';
import { Prose } from '../parts/prose.tsx';
import { Row, Split } from '../parts/split.tsx';
import { href, type Route } from '../route.ts';

const FILES_NAMED = 2;

function figuresOf({ breaches, written, wanted, stopped }: ListedRule): Figure[] {
  const tone = (count: number): Figure['tone'] => (count ? 'bad' : 'plain');
  const broken: Figure[] = written
    ? [
        { value: written.since, label: `since it was written, ${date(written.at)}`, tone: tone(written.since) },
        { value: written.before, label: 'before it was written' },
      ]
    : [{ value: breaches, label: 'in all; Git cannot date the line', tone: tone(breaches) }];
  const excused: Figure[] = [
    { value: wanted, label: 'more that you asked for or approved' },
    { value: stopped, label: 'more that a guard stopped', tone: 'good' },
  ];
  return [...broken, ...excused.filter(({ value }) => value)];
}

function Breaches({ rule, searched }: { rule: ListedRule; searched: number }): VNode {
  const { breaches, sessions, evidence, unreadBy, file } = rule;
  if (!searched) return <p class="muted">There is no history to try it on yet.</p>;
  return (
    <Section title="Breaches" aside={`in ${sessions || 'none'} of ${counted(searched, 'session')}`}>
      <Figures items={figuresOf(rule)} />
      {unreadBy.length > 0 && (
        <Callout tone="warn">
          {unreadBy.map(clientName).join(' and ')} broke it, and {unreadBy.length > 1 ? 'do' : 'does'} not load {file}.
        </Callout>
      )}
      {breaches > 0 && (
        <Quotes
          items={evidence}
          total={breaches}
          show={({ quote, prompt, stance }) => (
            <>
              <span class="what">
                <code>{quote}</code>
                {prompt && (
                  <span class="muted">
                    After: <q dir="auto">{prompt}</q>
                  </span>
                )}
              </span>
              {stance === 'refused' && <Badge tone="good">Refused</Badge>}
            </>
          )}
        />
      )}
    </Section>
  );
}

const NoCheck = ({ agent }: Pick<ListedRules, 'agent'>): VNode => (
  <Callout tone="plain">
    <p>
      reins cannot make a check of these words by itself. Your agent can write checks for the rules that a tool call can
      break. Each is tested, and then waits in Review. Tell your agent to dream, or run:
    </p>
    <Command text={`reins dream --agent ${agent ?? 'claude'}`} />
  </Callout>
);

interface DetailProps {
  rule: ListedRule;
  report: ListedRules;
  /** Some guard cannot load, or some client does not run them. */
  lapsed: boolean;
}

const Detail = ({ rule, report, lapsed }: DetailProps): VNode => (
  <article>
    <header>
      <div class="top">
        <StandingBadge rule={rule} />
        <Facts items={rule.places} />
      </div>
      <h2 dir="auto" class={rule.text.length < 140 ? '' : 'long'}>
        <Prose text={rule.text} />
      </h2>
    </header>
    {rule.enforceable ? (
      <>
        <Section title={rule.checks.length === 1 ? 'Check' : 'Checks'}>
          <Checks rule={rule} />
          {lapsed && rule.checks.some(({ state }) => state === 'enforced') && (
            <Callout tone="warn">
              <p>
                Not every guard is running, so an agent may still get past this one.{' '}
                <a href={href('guards')}>See what to do.</a>
              </p>
            </Callout>
          )}
        </Section>
        <Breaches rule={rule} searched={report.searched} />
      </>
    ) : (
      <NoCheck agent={report.agent} />
    )}
  </article>
);

function summaryOf({ files, counts, searched }: ListedRules): string {
  const named = files.length > FILES_NAMED ? counted(files.length, 'instruction file') : files.join(' and ');
  const found = `${counted(counts.rules, 'rule')} in ${named}.`;
  if (!counts.enforceable || !searched) return found;
  return `${found} In ${counted(searched, 'session')}, agents broke ${counts.broken || 'none'} of the ${counts.enforceable} with a check.`;
}

function Nothing({ report, repository }: { report: ListedRules; repository: boolean }): VNode {
  const { project, files, counts, agent } = report;
  if (counts.rules && counts.unchecked)
    return (
      <Empty icon="rules" title="No rule has a check yet">
        <NoCheck agent={agent} />
      </Empty>
    );
  if (counts.rules)
    return (
      <Empty icon="check" title="Every rule has a check">
        <p>A rule that reins cannot check is listed here.</p>
      </Empty>
    );
  return (
    <Empty icon="rules" title={files.length ? `No rules in ${files.join(', ')}` : 'No instruction file'}>
      <p>
        Write a rule in CLAUDE.md or AGENTS.md, such as “Always run <code>npm test</code> before committing”, and this
        shows how often your agents break it.
      </p>
      {!repository && (
        <p>{project} is not in a Git repository. For a project's rules, start reins ui in that project.</p>
      )}
    </Empty>
  );
}

function List({ route, report }: { route: Route; report: ListedRules }): VNode {
  const { rules, counts, warnings } = report;
  const inbox = useView('inbox', {}).data;
  // A guard's link may name any of the lines that say the rule.
  const linked = rules.find(({ places }) => places.includes(route.id ?? ''));
  const asked = route.options.check ?? (counts.enforceable ? 'yes' : 'no');
  const checked = linked?.enforceable ?? asked !== 'no';
  const idOf = ({ places }: ListedRule): string => places[0] ?? '';
  const tabs = [
    { label: 'Checked', target: href('rules', null, { check: 'yes' }), current: checked, count: counts.enforceable },
    { label: 'No check', target: href('rules', null, { check: 'no' }), current: !checked, count: counts.unchecked },
  ];
  return (
    <Split
      title="Rules"
      route={{ ...route, id: linked ? idOf(linked) : route.id, options: { check: checked ? undefined : 'no' } }}
      controls={
        <>
          {counts.rules > 0 && <p class="muted summary">{summaryOf(report)}</p>}
          {counts.rules > 0 && <Tabs label="Which rules" choices={tabs} />}
          <Warnings list={warnings} />
        </>
      }
      items={rules.filter(({ enforceable }) => enforceable === checked)}
      idOf={idOf}
      row={(rule) => (
        <Row
          top={
            checked && [
              <StandingBadge key="standing" rule={rule} />,
              report.searched > 0 && (rule.breaches ? `broken ${counted(rule.breaches, 'time')}` : 'not broken'),
            ]
          }
          title={<Prose text={rule.text.slice(0, 300)} />}
          facts={<Facts items={[idOf(rule), rule.places.length > 1 && `and ${rule.places.length - 1} more`]} />}
        />
      )}
      detail={(rule) => <Detail rule={rule} report={report} lapsed={Boolean(inbox?.guards.length)} />}
      empty={<Nothing report={report} repository={inbox?.repository ?? true} />}
    />
  );
}

export const Rules = ({ route }: { route: Route }): VNode => (
  <Await view={useView('rules', {})}>{(report) => <List route={route} report={report} />}</Await>
);
