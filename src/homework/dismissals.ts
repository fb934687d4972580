import { join } from 'node:path';
import * as v from 'valibot';
import { AppendLog } from '../base/append-log.ts';
import { dataHome, type Place } from '../base/locations.ts';
import { isSerious, type Severity } from './finding.ts';

const DISMISSAL = v.object({
  finding: v.string(),
  category: v.string(),
  title: v.string(),
  project: v.string(),
  /** Empty, and `line` 0, for a finding that has no transcript or no quote. */
  session: v.string(),
  line: v.number(),
  /** The whole finding was dismissed, and not this occurrence alone. */
  whole: v.boolean(),
  time: v.string(),
  relayedBy: v.nullable(v.string()),
  undone: v.optional(v.boolean()),
});

/** The person's word that one occurrence was no mistake. */
export type Dismissal = v.InferOutput<typeof DISMISSAL>;

/** A later entry replaces an earlier one for the same finding and place. */
export const dismissalLog = (place: Place): AppendLog<Dismissal> =>
  new AppendLog(join(dataHome(place), 'dismissals.jsonl'), 1, (value): value is Dismissal => v.is(DISMISSAL, value));

/** One time that a mistake was made. `line` is that of its first quote. */
interface Incident extends Pick<Dismissal, 'finding' | 'project' | 'session' | 'line'> {
  severity: Severity;
  /** Milliseconds since 1970. */
  time: number;
}

const placeOf = ({ finding, session, line }: Pick<Dismissal, 'finding' | 'session' | 'line'>): string =>
  `${finding} ${session} ${line}`;

/** The dismissals in force. */
export class Dismissals {
  readonly entries: Dismissal[];
  readonly warnings: string[];
  readonly #places: Set<string>;
  /** When each whole finding was dismissed, by its id and project. */
  readonly #wholeSince = new Map<string, number>();

  constructor(place: Place) {
    const { entries, warnings } = dismissalLog(place).read();
    const latest = new Map(entries.map((entry) => [placeOf(entry), entry]));
    this.entries = [...latest.values()].filter(({ undone }) => !undone);
    this.warnings = warnings;
    this.#places = new Set(this.entries.map(placeOf));
    for (const { finding, project, time, whole } of this.entries)
      if (whole) this.#wholeSince.set(`${finding} ${project}`, Date.parse(time));
  }

  /** For an agent's finding, which has one occurrence. */
  has(id: string): boolean {
    return this.entries.some(({ finding }) => finding === id);
  }

  /** A call that the person excused does not come back as the breach of a rule. */
  excuses({ session, line }: Pick<Incident, 'session' | 'line'>): boolean {
    return this.entries.some(
      (one) => one.category !== 'rule-violation' && one.session === session && one.line === line,
    );
  }

  /** A dismissed finding takes its later repeats with it, unless they are serious: the next leak is another leak. */
  hides(incident: Incident): boolean {
    if (this.#places.has(placeOf(incident))) return true;
    const dismissedAt = this.#wholeSince.get(`${incident.finding} ${incident.project}`);
    return dismissedAt !== undefined && (!isSerious(incident) || incident.time <= dismissedAt);
  }
}
