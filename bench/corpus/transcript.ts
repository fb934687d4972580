import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Random } from './random.ts';

export interface Totals {
  files: number;
  bytes: number;
  longestLine: number;
  largestFile: number;
}

/** What all the files of one corpus share. */
export interface Corpus {
  home: string;
  /** No record is later than this. */
  now: number;
  random: Random;
  totals: Totals;
}

/** One JSON Lines file, with a clock that moves on at each record. */
export class Transcript {
  /** From the home folder. */
  readonly path: string;
  bytes = 0;
  readonly #corpus: Corpus;
  readonly #lines: string[] = [];
  #clock: number;

  constructor(corpus: Corpus, path: string, start: number) {
    this.#corpus = corpus;
    this.path = path;
    this.#clock = start;
  }

  /** Returns the record's line, from 1. */
  add(record: (timestamp: string) => object): number {
    const { random, totals } = this.#corpus;
    this.#clock += random.int(200, 4000);
    const line = JSON.stringify(record(this.#time.toISOString()));
    const size = Buffer.byteLength(line) + 1;
    this.bytes += size;
    totals.longestLine = Math.max(totals.longestLine, size);
    return this.#lines.push(line);
  }

  save(): void {
    const { home, totals } = this.#corpus;
    const file = join(home, this.path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `${this.#lines.join('\n')}\n`);
    utimesSync(file, this.#time, this.#time);
    totals.files++;
    totals.bytes += this.bytes;
    totals.largestFile = Math.max(totals.largestFile, this.bytes);
  }

  get #time(): Date {
    return new Date(Math.min(this.#clock, this.#corpus.now));
  }
}
