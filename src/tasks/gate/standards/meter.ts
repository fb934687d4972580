import { readFileSync } from 'node:fs';
import * as v from 'valibot';
import { sha256 } from '../../../base/hash.ts';
import { matcher } from '../../../base/patterns.ts';
import { keepNewest, removeRecord, StateFile } from '../../../base/state-file.ts';
import { GATE_STATE } from '../../../config/owned/gate.ts';
import type { Repository } from '../../../git/repository.ts';
import type { TaskConfig } from '../../config.ts';
import { type Check, checksOf, sameCommands } from '../checks.ts';
import type { Measurement } from '../proof.ts';
import { digestOf, holds, type Standard } from './definition.ts';
import { metricsIn, type Reading, readingOf, valueFrom } from './readings.ts';

const KEPT = 512;
const RECORD = new StateFile(v.object({ reading: v.array(v.number()) }), { disposable: true });

interface Bench {
  repository: Repository;
  config: TaskConfig;
  /** The commit that the working tree is, if readings may be kept for it. */
  commit: string | null;
  /** Whether those kept earlier may stand. */
  reuse: boolean;
}

/** Takes the readings of some standards from one run of jobs. Standards and jobs with the same commands share a run. */
export class Meter {
  readonly #repository: Repository;
  readonly #standards: Standard[];
  readonly #paths = new Map<Standard, string>();
  readonly #kept = new Map<Standard, number>();
  readonly #fresh = new Map<Standard, Reading>();

  constructor({ repository, config, commit, reuse }: Bench, standards: Standard[]) {
    this.#repository = repository;
    this.#standards = standards;
    if (!commit || !standards.length) return;
    const tree = repository.list(['ls-tree', '-r', '-z', '--full-tree', commit]);
    // A measurement is often of what the build made.
    const builds = checksOf(config).flatMap(({ stage, run }) => (stage === 'build' ? run : []));
    for (const standard of standards) {
      const isInput = standard.inputs && matcher(standard.inputs);
      const files = isInput ? tree.filter((entry) => isInput(entry.slice(entry.indexOf('\t') + 1))) : tree;
      if (!files.length) continue;
      const key = sha256(JSON.stringify([digestOf(standard), builds, files]));
      const path = repository.shared(GATE_STATE.measurements, `${key}.json`);
      this.#paths.set(standard, path);
      const reading = reuse && RECORD.read(path)?.reading;
      const value = reading ? valueFrom(repository, standard, reading) : null;
      // Like a failed job, a breach is tried again: its cause may have been outside the commit.
      if (value !== null && holds(standard, value)) this.#kept.set(standard, value);
    }
  }

  get #wanting(): Standard[] {
    return this.#standards.filter((standard) => !this.#kept.has(standard));
  }

  /** Whether a standard needs this check's output, so that no earlier pass can stand for it. */
  needs(check: Check): boolean {
    return this.#wanting.some((standard) => sameCommands(standard, check));
  }

  /** The checks, and a job for each reading that none of them gives. */
  joinedTo(checks: Check[]): Check[] {
    const all = [...checks];
    for (const { name, run, seconds } of this.#wanting)
      if (!all.some((check) => sameCommands(check, { run })))
        all.push({ name: `standards.${name}`, source: 'branch', stage: 'check', run, seconds, needs: [] });
    return all;
  }

  /** Reads the log of a check that passed. Returns why it fails all the same, or null. */
  read(check: Check, log: string): string | null {
    const served = this.#standards.filter((standard) => sameCommands(standard, check));
    if (!served.length) return null;
    const metrics = metricsIn(readFileSync(log));
    for (const standard of served) {
      const reading = readingOf(standard, metrics);
      if (typeof reading === 'string') return reading;
      this.#fresh.set(standard, reading);
    }
    return null;
  }

  /** After a check has failed, what it once printed no longer stands. */
  forget(check: Pick<Check, 'run'>): void {
    for (const [standard, path] of this.#paths) if (sameCommands(standard, check)) removeRecord(path);
  }

  /** Call it only once the working tree is known not to have changed. */
  keep(): void {
    for (const [standard, reading] of this.#fresh) {
      const path = this.#paths.get(standard);
      if (path) RECORD.write(path, { reading });
    }
    if (this.#fresh.size) keepNewest(this.#repository.shared(GATE_STATE.measurements), KEPT);
  }

  /** Call it once every check has passed. */
  measurements(): Measurement[] {
    return this.#standards.map((standard) => {
      const { name, direction, limit } = standard;
      const reading = this.#fresh.get(standard);
      const value = reading ? valueFrom(this.#repository, standard, reading) : this.#kept.get(standard);
      if (value === undefined) throw new Error(`No job measured the standard ${name}.`);
      return { name, direction, limit, value, reused: !reading, digest: digestOf(standard) };
    });
  }
}
