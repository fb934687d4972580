import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { MistakeSummary } from '../../../inbox/mistakes.ts';
import { counted, RECENT_DAYS } from '../../../inbox/wording.ts';
import { useView } from '../api.ts';
import { clientName, inWords, moment } from '../format.ts';
import { useKeys } from '../keys.ts';
import {
  Await,
  Badge,
  Button,
  Callout,
  Command,
  Empty,
  Facts,
  Section,
  Select,
  Warnings,
  When,
} from '../parts/basics.tsx';
import { Conversation } from '../parts/conversation.tsx';
import { Prose } from '../parts/prose.tsx';
import { Row, Split } from '../parts/split.tsx';
import { go, href, type Route } from '../route.ts';

const PERIODS = [1, 7, RECENT_DAYS, 30, 90, 365];
const TONES = { critical: 'bad', high: 'warn', medium: 'plain', low: 'plain' } as const;
const SOURCES = { transcript: null, agent: 'found by an agent', recall: 'recalled by an agent, with no quote' };

export const SeverityBadge = ({ severity }: Pick<MistakeSummary, 'severity'>): VNode => (
  <Badge tone={TONES[severity]}>{inWords(severity)}</Badge>
);

const wholeOr = (text: string | undefined, fallback: number): number =>
  /^[1-9]\d{0,4}$/.test(text ?? '') ? Number(text) : fallback;

function Detail({ summary, days, route }: { summary: MistakeSummary; days: number; route: Route }): VNode {
  const { id, severity, category, title, count, clients } = summary;
  const view = useView('mistake', { id, days, at: wholeOr(route.options.at, 1) - 1 });
  // The buttons that step through the occurrences stay, and keep the focus, while the next is fetched.
  const latest = useRef(view);
  if (view.data || view.failure) latest.current = view;
  return (
    <article>
      <header>
        <div class="top">
          <SeverityBadge severity={severity} />
          <Facts items={[inWords(category), counted(count, 'time'), clients.map(clientName).join(', ')]} />
        </div>
        <h2 dir="auto">
          <Prose text={title} />
        </h2>
      </header>
      <Await view={latest.current}>
        {({ symptom, cause, proposal, rules, source, at, occurrences, occurrence }) => {
          const step = (by: number) => (): void =>
            go(href('mistakes', id, { ...route.options, at: `${((at + by + occurrences) % occurrences) + 1}` }), true);
          return (
            <>
              <p class="lead">
                <Prose text={`${symptom} ${cause}`} /> {SOURCES[source] && <Badge>{SOURCES[source]}</Badge>}
              </p>
              <Callout tone="accent">
                <p>
                  <b>What to do.</b> <Prose text={proposal} />
                </p>
              </Callout>
              {rules.length > 0 && (
                <Section title={rules.length === 1 ? 'The rule that it concerns' : 'The rules that it concerns'}>
                  {rules.map((rule) => (
                    <blockquote key={rule.id} dir="auto">
                      <Prose text={rule.text} />{' '}
                      <span class="muted">
                        {rule.file}:{rule.line}
                      </span>
                    </blockquote>
                  ))}
                </Section>
              )}
              {occurrence && (
                <Section
                  title="In its conversation"
                  aside={
                    <span class="stepper">
                      <Facts items={[moment(occurrence.time), occurrences > 1 && `${at + 1} of ${occurrences}`]} />
                      {occurrences > 1 && (
                        <>
                          <Button shortcut="p" onClick={step(-1)}>
                            Newer
                          </Button>
                          <Button shortcut="n" onClick={step(1)}>
                            Older
                          </Button>
                        </>
                      )}
                    </span>
                  }
                >
                  <Conversation key={at} session={occurrence.session} evidence={occurrence.evidence} />
                </Section>
              )}
            </>
          );
        }}
      </Await>
    </article>
  );
}

export function Mistakes({ route }: { route: Route }): VNode {
  const { category, client } = route.options;
  const days = wholeOr(route.options.days, RECENT_DAYS);
  const view = useView('mistakes', { days });
  const { mistakes = [], sessions, warnings = [] } = view.data ?? {};
  const [search, setSearch] = useState('');
  const field = useRef<HTMLInputElement>(null);
  useKeys({ '/': () => field.current?.focus() });
  const narrow = (options: Route['options']): void =>
    go(href('mistakes', null, { ...route.options, at: undefined, ...options }), true);
  const among = (values: string[], chosen: string | undefined, name: (value: string) => string): [string, string][] =>
    [...new Set([...values, ...(chosen ? [chosen] : [])])].sort().map((value) => [value, name(value)]);
  const items = mistakes.filter(
    (one) =>
      (!category || one.category === category) &&
      (!client || one.clients.includes(client)) &&
      one.title.toLowerCase().includes(search.trim().toLowerCase()),
  );
  const controls = (
    <div class="filters">
      <input
        ref={field}
        type="search"
        aria-label="Search the mistakes"
        placeholder="Search"
        value={search}
        onInput={(event) => {
          setSearch(event.currentTarget.value);
          narrow({});
        }}
        onKeyDown={(event) => (event.key === 'Enter' || event.key === 'Escape') && event.currentTarget.blur()}
      />
      <Select
        label="Period"
        value={`${days}`}
        options={[...new Set([...PERIODS, days])].map((period) => [`${period}`, `Last ${counted(period, 'day')}`])}
        onChange={(value) => narrow({ days: value })}
      />
      <Select
        label="Category"
        value={category}
        options={[
          ['', 'All categories'],
          ...among(
            mistakes.map((one) => one.category),
            category,
            inWords,
          ),
        ]}
        onChange={(value) => narrow({ category: value })}
      />
      <Select
        label="Client"
        value={client}
        options={[
          ['', 'All clients'],
          ...among(
            mistakes.flatMap((one) => one.clients),
            client,
            clientName,
          ),
        ]}
        onChange={(value) => narrow({ client: value })}
      />
      <Warnings list={warnings} />
    </div>
  );
  function nothing(): VNode {
    if (mistakes.length)
      return (
        <Empty icon="audits" title="No mistake matches">
          <p>Clear the search, or choose another category or client.</p>
        </Empty>
      );
    if (sessions?.recent)
      return (
        <Empty icon="check" title={`No mistakes in ${counted(sessions.recent, 'session')}`}>
          <p>That is what code can see. An agent that reads the sessions can find more:</p>
          <Command text={`reins homework --days ${days} --agent claude`} />
        </Empty>
      );
    return (
      <Empty icon="mistakes" title={`No sessions in the last ${counted(days, 'day')}`}>
        <p>
          {sessions?.total
            ? `This project has ${counted(sessions.total, 'older session')}. Choose a longer period.`
            : 'False claims of success, destructive commands, leaked secrets and your corrections will show here, each in its conversation.'}
        </p>
      </Empty>
    );
  }
  return (
    <Split
      title="Mistakes"
      route={route}
      controls={controls}
      items={items}
      idOf={({ id }) => id}
      row={({ severity, category: kind, title, count, lastSeen }) => (
        <Row
          top={[<SeverityBadge key="severity" severity={severity} />, inWords(kind)]}
          title={<Prose text={title} />}
          facts={<Facts items={[count > 1 && `${count} times`, <When key="when" time={lastSeen} />]} />}
        />
      )}
      detail={(summary) => <Detail summary={summary} days={days} route={route} />}
      empty={<Await view={view}>{nothing}</Await>}
    />
  );
}
