import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { MistakeSummary } from '../../../../inbox/mistakes.ts';
import { counted, RECENT_DAYS } from '../../../../inbox/wording.ts';
import { useView } from '../../api.ts';
import { clientName, inWords } from '../../format.ts';
import { useKeys } from '../../keys.ts';
import { Await, Command, Empty, Facts, Select, Warnings, When } from '../../parts/basics.tsx';
import { Prose } from '../../parts/prose.tsx';
import { Row, Split } from '../../parts/split.tsx';
import { go, href, type Route, wholeOr } from '../../route.ts';
import { Detail, SeverityBadge } from './detail.tsx';
import { Dismissed } from './dismissed.tsx';

const ALL_TIME = 36_500;
const PERIODS = [1, 7, RECENT_DAYS, 30, 90, 365, ALL_TIME];

export const ALL_MISTAKES = href('mistakes', null, { days: `${ALL_TIME}` });

/** Every word is in something that its row shows. */
function matches({ title, category, severity, clients }: MistakeSummary, search: string): boolean {
  const text = [title, category, inWords(category), severity, ...clients.map(clientName)].join(' ').toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

function List({ route }: { route: Route }): VNode {
  const { category, client, search = '' } = route.options;
  const days = wholeOr(route.options.days, RECENT_DAYS);
  const view = useView('mistakes', { days });
  const { mistakes = [], sessions, warnings = [] } = view.data ?? {};
  const dismissed = useView('dismissed', {}).data?.dismissed.length;
  const field = useRef<HTMLInputElement>(null);
  useKeys({ '/': () => field.current?.focus() });
  const narrow = (options: Route['options']): void =>
    go(href('mistakes', null, { ...route.options, at: undefined, ...options }), true);
  const among = (values: string[], chosen: string | undefined, name: (value: string) => string): [string, string][] =>
    [...new Set([...values, ...(chosen ? [chosen] : [])])].sort().map((value) => [value, name(value)]);
  const items = mistakes.filter(
    (one) =>
      (!category || one.category === category) && (!client || one.clients.includes(client)) && matches(one, search),
  );
  function neighbourOf({ id }: MistakeSummary): string | undefined {
    const at = items.findIndex((one) => one.id === id);
    return (items[at + 1] ?? items[at - 1])?.id;
  }
  const controls = (
    <div class="filters">
      <input
        ref={field}
        type="search"
        aria-label="Search the mistakes"
        placeholder="Search"
        value={search}
        onInput={(event) => narrow({ search: event.currentTarget.value })}
        onKeyDown={(event) => (event.key === 'Enter' || event.key === 'Escape') && event.currentTarget.blur()}
      />
      <Select
        label="Period"
        value={`${days}`}
        options={[...new Set([...PERIODS, days])].map((period) => [
          `${period}`,
          period === ALL_TIME ? 'All time' : `Last ${counted(period, 'day')}`,
        ])}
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
      {dismissed ? <a href={href('mistakes', null, { dismissed: 'yes' })}>{dismissed} dismissed</a> : null}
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
          {sessions?.total ? (
            <a href={ALL_MISTAKES}>Look at this project's {counted(sessions.total, 'older session')}.</a>
          ) : (
            'False claims of success, destructive commands, leaked secrets and your corrections will show here, each in its conversation.'
          )}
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
      detail={(summary) => <Detail summary={summary} days={days} route={route} next={neighbourOf(summary)} />}
      empty={<Await view={view}>{nothing}</Await>}
    />
  );
}

export const Mistakes = ({ route }: { route: Route }): VNode =>
  route.options.dismissed ? <Dismissed /> : <List route={route} />;
