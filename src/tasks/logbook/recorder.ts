import * as v from 'valibot';
import type { Context } from '../../base/context.ts';
import { EXIT, isSystemError, messageOf, ReinsError } from '../../base/errors.ts';
import { type Fields, fields, items, string } from '../../base/json.ts';
import { redact } from '../../base/redact.ts';
import { brief, clipMiddle, plain } from '../../base/text.ts';
import { openRepository, type Repository } from '../../git/repository.ts';
import { branchOf } from '../checkouts.ts';
import { newHandle } from '../jobs/handles.ts';
import type { Happening, ObservedJob } from '../jobs/observer.ts';
import { giveUpInheritedSlot } from '../jobs/test-slots.ts';
import { type Entry, measurementSchema } from './entry.ts';
import { fingerprintOf } from './fingerprint.ts';
import { expireJournals, type Journal, markRunning, saveJournal } from './journal.ts';
import { isRecording, Logbook } from './store.ts';

const REPORT_KEYS = 12;
const DETAIL_LIMIT = 20_000;

type Row = Journal['jobs'][number];
type Result = NonNullable<Journal['result']>;

/** How a command ended. `text` is what it prints. */
export type Ending = { result: Fields; text(): string } | { error: unknown };

const harmless = (text: string, limit: number): string => brief(redact(plain(text)), limit);

const reportOf = (given: Fields): Row['report'] =>
  Object.fromEntries(
    Object.entries(given)
      .flatMap(([key, value]): [string, string | number | boolean][] => {
        if (typeof value === 'string') return [[harmless(key, 40), harmless(value, 200)]];
        return typeof value === 'boolean' || Number.isFinite(value) ? [[harmless(key, 40), value as number]] : [];
      })
      .slice(0, REPORT_KEYS),
  );

function resultOf(ending: Ending): Result {
  if ('result' in ending)
    return { ok: true, error: null, code: EXIT.ok, detail: ending.text(), next: string(ending.result.next) || null };
  const { error } = ending;
  const detail = messageOf(error);
  if (error instanceof ReinsError)
    return { ok: false, error: error.kind, code: error.exitCode, detail, next: error.next };
  const [kind, code] = isSystemError(error) ? ['system_error', EXIT.failed] : ['internal_error', EXIT.crash];
  return { ok: false, error: kind, code, detail, next: null };
}

const OUTCOMES: Record<number, Entry['outcome']> = {
  [EXIT.ok]: 'passed',
  [EXIT.failed]: 'failed',
  [EXIT.crash]: 'crashed',
};

/** What the logbook takes from a command's payload. The schema drops every other field of a measurement. */
function factsIn(verb: string, payload: Fields): Pick<Entry, 'measurements' | 'started' | 'landed'> {
  const readings = items(payload.standards ?? fields(payload.proof).standards).filter((item) => !fields(item).reused);
  // A repeated accept also names a landing that was over, but no longer knows whether it was a merge.
  const landings = items(payload.landings).filter((landing) => fields(landing).integrated !== null);
  return {
    measurements: readings.flatMap((item) => (v.is(measurementSchema, item) ? v.parse(measurementSchema, item) : [])),
    started: (verb === 'start' && string(payload.id)) || null,
    landed: landings.map((landing) => string(fields(landing).task) || null),
  };
}

/** Keeps one command's journal, and adds its entry to the logbook. No failure of its own reaches the command. */
export class Recorder {
  readonly warnings: string[] = [];
  readonly #context: Context;
  readonly #repository: Repository;
  readonly #journal: Journal;
  readonly #jobs = new Map<ObservedJob, { row: Row; tree: string | null }>();
  readonly #ci: boolean;
  /** Asked at the start: a task's checkout is gone once it has landed. */
  readonly #recording: Promise<boolean>;
  #release: (() => void) | undefined;
  #waitedMs = 0;
  #scheduling = false;

  /** Null outside a repository. */
  static open(context: Context, verb: string, input: Fields, began: number): Recorder | null {
    try {
      return new Recorder(context, verb, input, began);
    } catch {
      return null;
    }
  }

  private constructor(context: Context, verb: string, input: Fields, began: number) {
    const repository = openRepository(context);
    const started = new Date(began).toISOString();
    const [handle, checkout, branch] = [newHandle('R1'), repository.root, branchOf(repository)];
    this.#context = context;
    this.#repository = repository;
    this.#ci = input.ci === true || !/^(?:|0|false)$/i.test(context.env.CI ?? '');
    this.#recording = isRecording(repository).catch(() => false);
    this.#journal = {
      handle,
      verb,
      checkout,
      branch,
      pid: process.pid,
      started,
      updated: started,
      phase: 'Starting',
      jobs: [],
      result: null,
    };
    try {
      this.#release = markRunning(repository, handle);
      expireJournals(repository, began);
    } catch {
      // Without the lock, only the result is written: anything earlier would read as a death.
    }
    this.#save();
  }

  /** A line of progress. */
  said(text: string): void {
    const isWaiting = text.startsWith('Waiting for ');
    try {
      if (isWaiting) giveUpInheritedSlot(this.#repository);
    } catch {
      // Where tickets cannot be removed, none can be made either.
    }
    // The scheduler's line is only a summary of the jobs, which are recorded one by one.
    if (!text) this.#scheduling = false;
    else if (isWaiting) this.#enter(text.split(';')[0] ?? text);
    else if (!this.#scheduling) this.#enter(harmless(text, 200));
  }

  async saw(happening: Happening): Promise<void> {
    if (happening.kind === 'warned') {
      if (!this.warnings.includes(happening.warning)) this.warnings.push(happening.warning);
    } else if (happening.kind === 'waited') {
      this.#waitedMs += happening.ms;
    } else if (happening.kind === 'planned') {
      await this.#plan(happening.repository, happening.jobs);
    } else {
      const row = this.#jobs.get(happening.job)?.row;
      if (!row) return;
      this.#update(row, happening);
    }
    this.#save();
  }

  async #plan(repository: Repository, jobs: ObservedJob[]): Promise<void> {
    this.#scheduling = true;
    const tree = (await this.#recording) ? await fingerprintOf(repository).catch(() => null) : null;
    for (const job of jobs) {
      const row = { name: job.name, status: 'pending', started: null, ms: 0, reason: '', log: null, report: null };
      this.#journal.jobs.push(row);
      this.#jobs.set(job, { row, tree });
    }
  }

  #update(row: Row, happening: Extract<Happening, { job: ObservedJob }>): void {
    if (happening.kind === 'reported') row.report = reportOf(happening.report);
    else if (happening.kind === 'started') {
      Object.assign(row, { status: 'running', started: new Date(this.#context.now()).toISOString() });
      this.#journal.phase = `Running the ${happening.job.stage} stage`;
    } else {
      const { status, ms, reason, log } = happening;
      Object.assign(row, { status, ms, reason, log });
    }
  }

  async finish(ending: Ending): Promise<void> {
    try {
      const result = resultOf(ending);
      const payload = 'result' in ending ? ending.result : fields(fields(ending.error).payload);
      const isRepeat = this.#journal.verb === 'done' && payload.reused === true;
      // First, so that a command that reads as finished has nothing more to write.
      if (!isRepeat && (await this.#recording)) await this.#log(result, payload).catch(() => {});
      this.#journal.result = { ...result, detail: redact(clipMiddle(plain(result.detail), DETAIL_LIMIT)) };
      this.#journal.phase = 'Finished';
      this.#save();
    } finally {
      this.#release?.();
    }
  }

  #log({ code, error }: Result, payload: Fields): Promise<void> {
    const { started, verb, branch } = this.#journal;
    const now = this.#context.now();
    return new Logbook(this.#repository).append(now, (digest) => ({
      time: started,
      verb,
      branch,
      outcome: OUTCOMES[code] ?? 'refused',
      error,
      ms: Math.max(0, now - Date.parse(started)),
      waitedMs: this.#waitedMs,
      ci: this.#ci,
      jobs: [...this.#jobs].map(([{ name, stage, run }, { row, tree }]) => ({
        name,
        stage,
        status: row.status,
        ms: row.ms,
        job: digest(JSON.stringify([name, run])),
        tree: tree && digest(tree),
      })),
      ...factsIn(verb, payload),
    }));
  }

  #enter(phase: string): void {
    if (phase === this.#journal.phase) return;
    this.#journal.phase = phase;
    this.#save();
  }

  #save(): void {
    if (!this.#release && !this.#journal.result) return;
    try {
      this.#journal.updated = new Date(this.#context.now()).toISOString();
      saveJournal(this.#repository, this.#journal);
    } catch {
      // A sandbox may forbid it, or the disk be full.
    }
  }
}
