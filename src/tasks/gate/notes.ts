import * as v from 'valibot';
import { requireFormat } from '../../base/append-log.ts';
import { failed } from '../../base/errors.ts';
import { fields, number, string, tryParse } from '../../base/json.ts';
import { withLock } from '../../base/lock.ts';
import { NOTES_REF, TASK_STATE } from '../../config/task-ownership.ts';
import { BOOKKEEPER, type Repository, short } from '../../git/repository.ts';
import { PROOF_FORMAT, type Proof, proofSchema } from './proof.ts';

const PAYLOAD_TYPE = 'application/vnd.reins.proof+json';

/** Git does not notice when two processes write notes at once: the later one drops the other's. */
const writing = (repository: Repository, ref: string, args: string[], input?: string): Promise<string> =>
  withLock(repository.shared(TASK_STATE.locks, 'notes.lock'), () =>
    repository.run(['notes', `--ref=${ref}`, ...args], { input, env: BOOKKEEPER }),
  );

export async function writeNote(repository: Repository, ref: string, commit: string, note: string): Promise<void> {
  if (noteIn(repository, ref, commit) !== note)
    await writing(repository, ref, ['add', '--force', '--file=-', commit], note);
}

/** Who landed a commit stays on record, whatever a later run on it finds. */
function landingIn(note: string | null, commit: string): Proof['landing'] {
  const proof = note === null ? null : decode(note, `The note on ${short(commit)}`);
  return proof?.commit === commit ? proof.landing : undefined;
}

/** The note is a DSSE envelope with no signatures. */
export async function attachNote(repository: Repository, proof: Proof): Promise<void> {
  const { commit, landing = landingIn(noteIn(repository, NOTES_REF, commit), commit) } = proof;
  const payload = Buffer.from(JSON.stringify({ v: PROOF_FORMAT, ...proof, landing })).toString('base64');
  const note = JSON.stringify({ payloadType: PAYLOAD_TYPE, payload, signatures: [] });
  await writeNote(repository, NOTES_REF, commit, note);
}

export async function removeNote(repository: Repository, commit: string): Promise<void> {
  const note = noteIn(repository, NOTES_REF, commit);
  if (note !== null && !landingIn(note, commit))
    await writing(repository, NOTES_REF, ['remove', '--ignore-missing', commit]);
}

/** `git notes` reads only refs under refs/notes, so this looks for the name, split into folders as Git splits it. */
export function noteIn(repository: Repository, ref: string, commit: string): string | null {
  const names = [0, 1, 2, 3].map(
    (depth) => `${ref}:${commit.slice(0, depth * 2).replace(/../g, '$&/')}${commit.slice(depth * 2)}\n`,
  );
  const output = repository.run(['cat-file', '--batch-check'], { input: names.join('') });
  const blob = /^(\w+) blob \d+$/m.exec(output)?.[1];
  return blob ? repository.run(['cat-file', 'blob', blob]).trim() : null;
}

function decode(note: string, place: string): Proof | null {
  const { payloadType, payload } = fields(tryParse(note));
  const value = payloadType === PAYLOAD_TYPE ? tryParse(Buffer.from(string(payload), 'base64').toString()) : undefined;
  requireFormat(place, number(fields(value).v), PROOF_FORMAT);
  const result = v.safeParse(proofSchema, value);
  return result.success ? result.output : null;
}

/** The Proof on a commit, from this clone's notes or else from those fetched from a remote. */
export function noteOn(repository: Repository, commit: string): { proof: Proof; ref: string } | null {
  const fetched = repository
    .run(['for-each-ref', '--format=%(refname)', 'refs/reins/remotes/'])
    .split('\n')
    .filter((ref) => ref && !ref.endsWith('-exceptions'));
  let fault: string | undefined;
  for (const ref of [NOTES_REF, ...fetched]) {
    const note = noteIn(repository, ref, commit);
    if (note === null) continue;
    const place = `The note on ${short(commit)} in ${ref}`;
    const proof = decode(note, place);
    // Git can be set to copy notes to an amended or rebased commit.
    if (proof?.commit === commit && proof.tree === repository.ask(['rev-parse', `${commit}^{tree}`]))
      return { proof, ref };
    fault ??= proof
      ? `${place} is the Proof of another commit or tree (${short(proof.commit)}).`
      : `${place} is not a Proof.`;
  }
  if (fault) throw failed('bad_proof', fault, 'reins done --rerun');
  return null;
}
