import * as v from 'valibot';
import { objectName, StateFile } from '../../../base/state-file.ts';
import { GATE_STATE } from '../../../config/owned/gate.ts';
import type { Repository } from '../../../git/repository.ts';

const KEPT = 256;

const text = v.string();

const schema = v.object({
  /** The commit that done last judged. */
  commit: objectName,
  /** What it found. `paths` are none where a `when` command passed. */
  asked: v.array(v.object({ basis: text, paths: v.array(text), fault: v.nullable(text) })),
  open: v.array(text),
  /** Oldest first. An answer outlives its question, so that it stands again if the change comes back. */
  answers: v.array(v.object({ name: text, digest: text, met: v.boolean(), why: v.nullable(text) })),
});

type Sheet = v.InferOutput<typeof schema>;
export type KeptAnswer = Sheet['answers'][number];

const RECORD = new StateFile(schema, { disposable: true });

export const sheetIn = (repository: Repository): Sheet | null => RECORD.read(repository.own(GATE_STATE.questions));

/** `answers` are added to those on record. */
export function saveSheet(repository: Repository, sheet: Sheet): void {
  const earlier = (sheetIn(repository)?.answers ?? []).filter(
    (old) => !sheet.answers.some(({ digest }) => digest === old.digest),
  );
  const answers = [...earlier, ...sheet.answers].slice(-KEPT);
  RECORD.write(repository.own(GATE_STATE.questions), { ...sheet, answers });
}

/** The checkpoints that done asked on this commit, and that have no answer. */
export function openQuestions(repository: Repository, commit: string): string[] {
  const sheet = sheetIn(repository);
  return sheet?.commit === commit ? sheet.open : [];
}
