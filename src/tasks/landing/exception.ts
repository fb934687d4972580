import * as v from 'valibot';
import { requireFormat } from '../../base/append-log.ts';
import { failed } from '../../base/errors.ts';
import { fields, number, tryParse } from '../../base/json.ts';
import { indent, table } from '../../base/layout.ts';
import { objectName } from '../../base/state-file.ts';
import { brief, oneLine } from '../../base/text.ts';
import { EXCEPTIONS_REF } from '../../config/task-ownership.ts';
import { type Repository, short } from '../../git/repository.ts';
import { pathLines } from '../../git/status.ts';
import { noteIn, writeNote } from '../gate/notes.ts';

// The record of an emergency landing. It has notes of its own, so that no Proof can replace it or be mistaken for it.

const FORMAT = 1;

export const exceptionSchema = v.object({
  commit: objectName,
  branch: v.string(),
  trunk: v.string(),
  from: objectName,
  reason: v.string(),
  /** The checks that had not passed on this commit. */
  checks: v.array(v.object({ name: v.string(), status: v.picklist(['failed', 'stale', 'skipped']), run: v.string() })),
  /** Its changes to the trunk's checks, and the files of settings and guards that it changed. */
  checkChanges: v.array(v.string()),
  rules: v.array(v.string()),
  time: v.string(),
  relayedBy: v.nullable(v.string()),
});

export type Exception = v.InferOutput<typeof exceptionSchema>;

export const recordException = (home: Repository, exception: Exception): Promise<void> =>
  writeNote(home, EXCEPTIONS_REF, exception.commit, JSON.stringify({ v: FORMAT, ...exception }));

/** From this clone's notes, or else from those fetched from a remote. */
export function exceptionOn(repository: Repository, commit: string): Exception | null {
  const refs = repository
    .run(['for-each-ref', '--format=%(refname)', EXCEPTIONS_REF, 'refs/reins/remotes/'])
    .split('\n')
    .filter((ref) => ref.endsWith('-exceptions'));
  for (const ref of refs) {
    const note = noteIn(repository, ref, commit);
    if (note === null) continue;
    const [value, place] = [tryParse(note), `The note on ${short(commit)} in ${ref}`];
    requireFormat(place, number(fields(value).v), FORMAT);
    const result = v.safeParse(exceptionSchema, value);
    if (!result.success) throw failed('bad_proof', `${place} is not the record of an emergency landing.`);
    // Git can be set to copy notes to an amended or rebased commit.
    if (result.output.commit === commit) return result.output;
  }
  return null;
}

export function unpassedText({ checks, checkChanges, rules }: Omit<Exception, 'time' | 'relayedBy'>): string {
  const rows = checks.map(({ status, name, run }) => [status, oneLine(name), brief(run, 80)]);
  return [
    rows.length ? indent(table(rows).join('\n'), 2) : '  No check applies to this change.',
    ...checkChanges.map((change) => `The branch ${oneLine(change)}.`),
    ...(rules.length ? [`The branch changes the project's rules, in:${pathLines(rules)}`] : []),
  ].join('\n');
}

export function exceptionText(exception: Exception): string {
  const { commit, trunk, time, relayedBy, reason } = exception;
  return [
    `${short(commit)} landed on ${trunk} in an emergency. That is an exception, not a Proof.`,
    unpassedText(exception),
    `The person's reason${relayedBy ? ` (relayed by ${relayedBy})` : ''}, at ${time}: ${reason}`,
  ].join('\n');
}
