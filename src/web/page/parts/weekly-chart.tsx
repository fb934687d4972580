import type { VNode } from 'preact';
import type { Trend, Week } from '../../../inbox/trend.ts';
import { counted } from '../../../inbox/wording.ts';
import { clientName, day, inWords, sum } from '../format.ts';
import { Table } from './basics.tsx';

/** More colours than this cannot be told apart. The table has every series. */
const COLOURS = 6;
const OTHERS = 'Others';
const MOST_LABELS = 7;

export type Grouping = 'category' | 'client';

interface Props {
  trend: Trend;
  by: Grouping;
  /** Only this client's, or this category's. */
  client?: string;
  category?: string;
  /** As mistakes in ten sessions, so that a busy week does not look like a bad one. */
  relative?: boolean;
  small?: boolean;
}

interface Column {
  week: Week;
  sessions: number;
  /** One for each series. */
  values: number[];
}

/** The series, largest first, and each week's figures. */
function tabulate({ trend, by, client, category, relative }: Props): { names: string[]; columns: Column[] } {
  const cellsOf = ({ mistakes }: Week): Week['mistakes'] =>
    mistakes.filter((cell) => (!client || cell.client === client) && (!category || cell.category === category));
  const total = (cells: Week['mistakes'], key: string): number =>
    sum(cells.map((cell) => (cell[by] === key ? cell.count : 0)));
  const all = trend.weeks.flatMap(cellsOf);
  const keys = [...new Set(all.map((cell) => cell[by]))].sort(
    (a, b) => total(all, b) - total(all, a) || (a < b ? -1 : 1),
  );
  const columns = trend.weeks.map((week) => {
    const sessions = client ? (week.sessions[client] ?? 0) : sum(Object.values(week.sessions));
    const scale = relative ? 10 / Math.max(1, sessions) : 1;
    return { week, sessions, values: keys.map((key) => total(cellsOf(week), key) * scale) };
  });
  return { names: keys.map(by === 'client' ? clientName : inWords), columns };
}

const figure = (value: number): string => value.toLocaleString('en', { maximumFractionDigits: 1 });

/** A top for the axis whose quarters are whole, round numbers. */
function ceiling(most: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, most / 4)));
  const steps = [1, 2, 3, 4, 5, 6, 8, 10].map((step) => step * power);
  return 4 * (steps.find((step) => step * 4 >= most) ?? 10 * power);
}

/** Stacked bars, with a mark on each day that a note or a guard was accepted. The table is its equivalent. */
export function WeeklyChart(props: Props): VNode {
  const { trend, by, small, relative } = props;
  const { names, columns } = tabulate(props);
  const folds = names.length > COLOURS + 1;
  const series = folds ? [...names.slice(0, COLOURS), OTHERS] : names;
  const partsOf = ({ values }: Column): number[] =>
    folds ? [...values.slice(0, COLOURS), sum(values.slice(COLOURS))] : values;
  const top = ceiling(Math.max(...columns.map(({ values }) => sum(values))));
  const [from = 0, to = 1] = [trend.weeks[0]?.start, trend.weeks.at(-1)?.end];
  const labelEvery = Math.ceil(columns.length / MOST_LABELS);
  const days = Map.groupBy(trend.accepted, ({ time }) => day(time));
  const unit = relative ? 'Mistakes in ten sessions' : 'Mistakes';

  return (
    <figure class={`weekly ${small ? 'small' : ''}`}>
      <div class="plot" role="img" aria-label={`${unit} each week, by ${by}. The table in Trend has the figures.`}>
        {[0, 1, 2, 3, 4].map((quarter) => (
          <div key={quarter} class="rule" style={{ bottom: `${quarter * 25}%` }}>
            <span>{figure((top * quarter) / 4)}</span>
          </div>
        ))}
        {columns.map((column, at) => (
          <div key={column.week.start} class={`week ${at >= columns.length / 2 ? 'late' : ''}`}>
            <div class="bar" style={{ height: `${(sum(column.values) / top) * 100}%` }}>
              {partsOf(column).map(
                (value, index) =>
                  value > 0 && <i key={index} class={`series-${index}`} style={{ flexGrow: value * 100 }} />,
              )}
            </div>
            {(columns.length - 1 - at) % labelEvery === 0 && <span class="label">{day(column.week.start)}</span>}
            <div class="tip">
              <b>Week of {day(column.week.start)}</b>
              <span class="muted">{counted(column.sessions, 'session')}</span>
              {partsOf(column).map(
                (value, index) =>
                  value > 0 && (
                    <span key={index}>
                      <i class={`swatch series-${index}`} />
                      {series[index]}
                      <b>{figure(value)}</b>
                    </span>
                  ),
              )}
            </div>
          </div>
        ))}
        {[...days].map(([date, accepted]) => (
          <div
            key={date}
            class={`milestone ${accepted.some(({ kind }) => kind === 'guard') ? 'guard' : 'note'}`}
            style={{ left: `${Math.min(1, ((accepted[0]?.time ?? from) - from) / (to - from)) * 100}%` }}
          >
            <i title={accepted.map(({ kind, body }) => `${date}, ${kind}: ${body.slice(0, 120)}`).join('\n')} />
          </div>
        ))}
      </div>
      <figcaption class="legend">
        {series.map((name, index) => (
          <span key={name}>
            <i class={`swatch series-${index}`} />
            {name}
          </span>
        ))}
        {(['note', 'guard'] as const).map(
          (kind) =>
            trend.accepted.some((one) => one.kind === kind) && (
              <span key={kind}>
                <i class={`pin ${kind}`} />
                {inWords(kind)} accepted
              </span>
            ),
        )}
      </figcaption>
      {!small && (
        <details class="as-table">
          <summary>Show as a table</summary>
          <Table
            caption={`${unit} each week, by ${by}`}
            headings={['Week of', 'Sessions', 'All', ...names]}
            rows={columns
              .toReversed()
              .map(({ week, sessions, values }) => [
                day(week.start),
                ...[sessions, sum(values), ...values].map(figure),
              ])}
          />
        </details>
      )}
    </figure>
  );
}
