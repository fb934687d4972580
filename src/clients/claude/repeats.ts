/** Enough to cover what a resume or a compaction writes again, without growing with the file. */
const REMEMBERED = 200_000;

/** Tells a record that was written to its file a second time, with the same id and time. */
export class Repeats {
  readonly #known = new Set<number>();
  /** A record later than all before it is new, so the costly set is filled only when time stands or goes back. */
  #recent: number[] = [];
  #latest = 0;

  isRepeat(id: unknown, time: number): boolean {
    if (typeof id !== 'number' || !time) return false;
    const later = time > this.#latest;
    if (later) this.#latest = time;
    if (later && this.#recent.length < REMEMBERED) {
      this.#recent.push(id);
      return false;
    }
    const known = this.#known;
    if (known.size >= REMEMBERED) known.clear();
    for (const earlier of this.#recent) known.add(earlier);
    this.#recent = [];
    return known.size === known.add(id).size;
  }
}
