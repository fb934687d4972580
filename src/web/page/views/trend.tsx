import type { VNode } from 'preact';
import type { Trend as Data } from '../../../inbox/trend.ts';
import { counted } from '../../../inbox/wording.ts';
import { useView } from '../api.ts';
import { clientName, date, day, inWords } from '../format.ts';
import { Await, Badge, Empty, Select, Sheet, Tabs, Warnings } from '../parts/basics.tsx';
import { Prose } from '../parts/prose.tsx';
import { WeeklyChart } from '../parts/weekly-chart.tsx';
import { go, href, type Route } from '../route.ts';
import { ALL_MISTAKES } from './mistakes/list.tsx';

/** Where the chart ends, and what it leaves out. */
const Extent = ({ trend: { weeks, current, earlier } }: { trend: Data }): VNode => (
  <p class="muted">
    {current
      ? 'The last week is not over.'
      : `No mistake is recent, so this ends with the week of the latest, ${date(weeks.at(-1)?.start ?? 0)}.`}{' '}
    {earlier > 0 && <a href={ALL_MISTAKES}>{counted(earlier, 'mistake')} came before the first week.</a>}
  </p>
);

function Chart({ trend, options }: { trend: Data; options: Route['options'] }): VNode {
  const { client, category } = options;
  const by = options.by === 'client' ? 'client' : 'category';
  const relative = options.per === 'sessions';
  const changed = (change: Route['options']): string => href('trend', null, { ...options, ...change });
  const cells = trend.weeks.flatMap(({ mistakes }) => mistakes);
  const named = (values: string[], name: (value: string) => string): [string, string][] =>
    [...new Set(values)].sort().map((value) => [value, name(value)]);
  return (
    <section class="card padded">
      <div class="toolbar">
        <Tabs
          label="Grouping"
          choices={[
            { label: 'By category', target: changed({ by: undefined }), current: by === 'category' },
            { label: 'By client', target: changed({ by: 'client' }), current: by === 'client' },
          ]}
        />
        <Tabs
          label="Measure"
          choices={[
            { label: 'Count', target: changed({ per: undefined }), current: !relative },
            { label: 'In 10 sessions', target: changed({ per: 'sessions' }), current: relative },
          ]}
        />
        <span class="spacer" />
        <Select
          label="Category"
          value={category}
          options={[
            ['', 'All categories'],
            ...named(
              cells.map((cell) => cell.category),
              inWords,
            ),
          ]}
          onChange={(value) => go(changed({ category: value }), true)}
        />
        <Select
          label="Client"
          value={client}
          options={[
            ['', 'All clients'],
            ...named(
              cells.map((cell) => cell.client),
              clientName,
            ),
          ]}
          onChange={(value) => go(changed({ client: value }), true)}
        />
      </div>
      <WeeklyChart trend={trend} by={by} client={client} category={category} relative={relative} />
      <Extent trend={trend} />
      {relative && by === 'client' && !client && (
        <p class="muted">These are parts of ten sessions of all clients. Choose one client for its own rate.</p>
      )}
    </section>
  );
}

const Accepted = ({ accepted }: Pick<Data, 'accepted'>): VNode => (
  <section class="card digest">
    <header>
      <h2>Accepted in this period</h2>
    </header>
    <ul>
      {accepted.toReversed().map(({ id, kind, body, time }) => (
        <li key={id}>
          <a href={href('review', id)}>
            <span>
              <Badge tone={kind === 'guard' ? 'accent' : 'plain'}>{inWords(kind)}</Badge>
            </span>
            <span class="text">
              <Prose text={body} />
            </span>
            <span class="muted">{day(time)}</span>
          </a>
        </li>
      ))}
    </ul>
  </section>
);

export const Trend = ({ route }: { route: Route }): VNode => (
  <Sheet title="Trend" lead="Mistakes a week, and the days on which you accepted a note or a guard.">
    <Await view={useView('trend', {})}>
      {(trend) => (
        <>
          {trend.weeks.some(({ mistakes }) => mistakes.length) ? (
            <Chart trend={trend} options={route.options} />
          ) : (
            <Empty icon="trend" title="No mistakes to chart">
              <p>
                reins keeps each session's counts, so this chart goes on growing after a client deletes its transcripts.
              </p>
            </Empty>
          )}
          {trend.accepted.length > 0 && <Accepted accepted={trend.accepted} />}
          <Warnings list={trend.warnings} />
        </>
      )}
    </Await>
  </Sheet>
);
