import * as v from 'valibot';

// All that the logbook may hold: names, outcomes and numbers. Never code, output, paths or the text of a command.

export const FORMAT = 1;

const text = v.string();
const ms = v.pipe(v.number(), v.minValue(0));

const jobSchema = v.object({
  name: text,
  stage: text,
  status: text,
  ms,
  /** A keyed digest of its name and commands. */
  job: text,
  /** A keyed digest of the files that it ran on. Null if they could not be told. */
  tree: v.nullable(text),
});

export const measurementSchema = v.object({ name: text, direction: v.picklist(['up', 'down']), value: v.number() });

const entrySchema = v.object({
  /** When it began. */
  time: v.pipe(text, v.isoTimestamp()),
  verb: text,
  branch: v.nullable(text),
  outcome: v.picklist(['passed', 'failed', 'refused', 'crashed']),
  /** The failure's stable name. */
  error: v.nullable(text),
  ms,
  /** For a test slot. */
  waitedMs: ms,
  ci: v.boolean(),
  jobs: v.array(jobSchema),
  measurements: v.array(measurementSchema),
  /** The task that it started. */
  started: v.nullable(text),
  /** The tasks that it landed, with null for a plain branch. */
  landed: v.array(v.nullable(text)),
});

export type Entry = v.InferOutput<typeof entrySchema>;
export type JobEntry = v.InferOutput<typeof jobSchema>;

export const isEntry = (value: unknown): value is Entry => v.is(entrySchema, value);

export const isRed = ({ status }: JobEntry): boolean => ['failed', 'timeout', 'overflow'].includes(status);

export function median(values: number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return low === undefined || high === undefined ? null : Math.round((low + high) / 2);
}
