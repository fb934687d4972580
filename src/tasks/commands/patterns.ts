import type { Context } from '../../base/context.ts';
import { messageOf } from '../../base/errors.ts';
import { indent, table } from '../../base/layout.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { oneLine, plural } from '../../base/text.ts';
import { openRepository } from '../../git/repository.ts';
import { lasting } from '../jobs/durations.ts';
import { isEverydayWork, type Patterns, patternsIn } from '../logbook/patterns.ts';
import { type Stats, statsOf } from '../logbook/stats.ts';
import { isRecording, Logbook } from '../logbook/store.ts';

const DEFAULT_DAYS = 90;
const ROWS_SHOWN = 20;

interface Input {
  stats: boolean;
  days?: number;
  logbookFile?: string;
}

interface Result extends Outcome, Patterns {
  /** With --stats. */
  stats: Stats | null;
  /** How many entries were counted, and how many in the period were from CI or setup. */
  runs: number;
  ignored: number;
  days: number | null;
  /** The archive that was read. */
  archive: string | null;
  archives: string[];
  recording: boolean;
}

const LABELS: Record<Patterns['findings'][number]['kind'], string> = {
  flaky_job: 'flaky',
  repeated_red: 'repeated red',
  slow_job: 'slow',
  duration_trend: 'duration trend',
  standard_trend: 'standard trend',
};

export async function run({ stats, logbookFile, ...input }: Input, context: Context): Promise<Result> {
  const here = openRepository(context);
  const logbook = new Logbook(here);
  // A report still answers where it cannot write.
  const unrecovered = await logbook.recover().then(
    () => [],
    (error) => [`A seal or reset of the logbook was cut short, and cannot be finished here: ${messageOf(error)}`],
  );
  const { entries, warnings } = logbook.read(logbookFile);
  const days = input.days ?? (logbookFile ? null : DEFAULT_DAYS);
  const recent = entries.filter(({ time }) => !days || context.now() - Date.parse(time) <= days * 86_400_000);
  const counted = recent.filter(isEverydayWork);
  const same = `${logbookFile ? ` --logbook-file ${logbookFile}` : ''}${input.days ? ` --days ${input.days}` : ''}`;
  return {
    ...patternsIn(counted),
    stats: stats ? statsOf(counted) : null,
    runs: counted.length,
    ignored: recent.length - counted.length,
    days,
    archive: logbookFile ?? null,
    archives: logbook.archives(),
    recording: await isRecording(here),
    warnings: [...unrecovered, ...warnings],
    next: counted.length ? `reins patterns${stats ? '' : ' --stats'}${same}` : 'reins status',
  };
}

function capped(rows: string[][]): string {
  const cut = rows.length > ROWS_SHOWN ? [`… and ${rows.length - ROWS_SHOWN} more, which --json lists`] : [];
  return indent([...table(rows.slice(0, ROWS_SHOWN)), ...cut].join('\n'), 2);
}

function statsText({ started, landings, cycle, done, greenStreak, waitedMs, jobs }: Stats): string[] {
  const totals = [
    ['Tasks started', `${started}`],
    ['Landings', `${landings}`],
    [
      'Start to landing',
      cycle.medianMs === null
        ? 'none on record'
        : `${lasting(cycle.medianMs)}, the median of ${plural(cycle.tasks, 'task')}`,
    ],
    ['Runs of done', `${done.passed} passed, ${done.failed} failed`],
    ['Green streak', `${greenStreak.current} now, ${greenStreak.longest} at its longest`],
    ...(waitedMs ? [['Waits for a test slot', `${lasting(waitedMs)} in all`]] : []),
  ];
  const rows = jobs.map(({ name, runs, failures, medianMs }) => [
    oneLine(name),
    `${runs}`,
    `${failures}`,
    medianMs === null ? '' : lasting(medianMs),
  ]);
  return [capped(totals), ...(rows.length ? [capped([['Job', 'Runs', 'Failed', 'Median pass'], ...rows])] : [])];
}

function patternsText({ findings, insufficient }: Patterns): string[] {
  const lacking = insufficient.map(({ kind, needs }) => [LABELS[kind], `needs ${needs}`]);
  return [
    findings.length ? capped(findings.map(({ kind, summary }) => [LABELS[kind], summary])) : 'No pattern was found.',
    ...(lacking.length ? [`The evidence is insufficient for:\n${capped(lacking)}`] : []),
  ];
}

export function render(result: Result, { bold }: Style): string {
  const { stats, runs, ignored, days, archive, archives, recording } = result;
  const period = `${archive ? ` in ${archive}` : ''}${days ? ` in the last ${plural(days, 'day')}` : ''}`;
  const empty = 'The evidence is insufficient. Each prepare, test, done and accept adds to it.';
  const analysis = stats ? statsText(stats) : patternsText(result);
  return [
    `${bold(`${plural(runs, 'run')} on record${period}`)}${ignored ? `, besides ${ignored} from CI or setup` : ''}.`,
    ...(runs ? analysis : [empty]),
    ...(recording ? [] : ['Nothing is being recorded: reins.toml has record_logbook = false.']),
    ...(archives.length && !archive
      ? [`Archives, for --logbook-file:\n${capped(archives.toReversed().map((name) => [name]))}`]
      : []),
  ].join('\n\n');
}
