import * as v from 'valibot';
import { objectName, removeRecord, StateFile } from '../../base/state-file.ts';
import { LANDING_MARKERS, TASK_STATE } from '../../config/task-ownership.ts';
import { type Repository, recordIn } from '../../git/repository.ts';
import { checkoutsOf, type Registered } from '../checkouts.ts';
import { type Proof, proofSchema } from '../gate/proof.ts';
import { type Exception, exceptionSchema } from './exception.ts';

const refName = v.pipe(v.string(), v.regex(/^\S+$/));

const common = {
  /** Names the marker. */
  id: v.pipe(v.string(), v.regex(/^[0-9a-f]+$/)),
  task: v.nullable(v.string()),
  branch: refName,
  /** The commit that the person agreed to. The Proof's may be its merge with the trunk. */
  submitted: objectName,
  trunk: refName,
  from: objectName,
  /** The trunk's checkout has the new files. */
  synced: v.boolean(),
};

const schema = v.union([
  v.object({ ...common, proof: proofSchema }),
  v.object({ ...common, exception: exceptionSchema }),
]);

/** What a commit lands on the strength of. */
export type Grounds = { proof: Proof } | { exception: Exception };

/** Written before the trunk moves, and kept until all that follows has been done. */
export type Journal = v.InferOutput<typeof schema>;

/** A journal, with the checkout that holds it. */
export interface Landing {
  journal: Journal;
  keeper: Pick<Registered, 'root' | 'gitDir'>;
}

/** Where the landing takes the trunk. */
export const targetOf = (journal: Journal): string => ('proof' in journal ? journal.proof : journal.exception).commit;

const JOURNAL = new StateFile(schema);

const pathIn = (gitDir: string): string => recordIn(gitDir, TASK_STATE.landing);

export const journalIn = (gitDir: string): Journal | null => JOURNAL.read(pathIn(gitDir));

export const saveJournal = ({ journal, keeper }: Landing): void => JOURNAL.write(pathIn(keeper.gitDir), journal);

export const removeJournal = ({ keeper }: Landing): void => removeRecord(pathIn(keeper.gitDir));

export const openLandings = (home: Repository): Landing[] =>
  checkoutsOf(home).flatMap((keeper) => {
    const journal = journalIn(keeper.gitDir);
    return journal ? { journal, keeper } : [];
  });

/** The marker is a ref of the keeper's alone, so Git must act as that worktree, even if its folder has gone. */
function asKeeper(home: Repository, { keeper }: Landing, changes: string[]): void {
  home.updateRefs('reins accept', changes, { GIT_DIR: keeper.gitDir, GIT_WORK_TREE: keeper.root });
}

/** Moves the trunk and writes the marker, both or neither, and only if the trunk is where it was. */
export function moveTrunk(home: Repository, landing: Landing): void {
  const { id, trunk, from } = landing.journal;
  const commit = targetOf(landing.journal);
  asKeeper(home, landing, [`update refs/heads/${trunk} ${commit} ${from}`, `create ${LANDING_MARKERS}${id} ${commit}`]);
}

export const hasMarker = (home: Repository, { journal, keeper }: Landing): boolean =>
  home.ask([`--git-dir=${keeper.gitDir}`, 'rev-parse', '--quiet', '--verify', LANDING_MARKERS + journal.id]) !== null;

export const removeMarker = (home: Repository, landing: Landing): void =>
  asKeeper(home, landing, [`delete ${LANDING_MARKERS}${landing.journal.id}`]);

/** The trunk has the last word: Git writes the two refs one after the other, and a kill can fall between them. */
export const hasLanded = (home: Repository, { journal }: Landing): boolean =>
  home.contains(`refs/heads/${journal.trunk}`, targetOf(journal));
