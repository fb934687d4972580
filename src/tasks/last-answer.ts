import { join } from 'node:path';
import { isSystemError } from '../base/errors.ts';
import { readOptional, writeAtomic } from '../base/files.ts';
import { fields, tryParse } from '../base/json.ts';
import { version } from '../base/package.ts';
import { PATHS } from '../config/ownership.ts';
import { TASK_STATE } from '../config/task-ownership.ts';
import type { Repository } from '../git/repository.ts';
import { type TreeStatus, uncommitted, unfinishedOperation } from '../git/status.ts';
import { homeOf } from './checkouts.ts';
import { findTrunk, type Trunk } from './trunk.ts';

// Agents repeat `done` often. Its last answer is kept with everything that it rested on, so that a repeat need not load
// the gate or parse the settings. Only `done` reads this; `accept` goes by the Proof itself.

const FORMAT = 1;

export interface Basis {
  commit: string;
  branch: string | null;
  trunk: Trunk;
  /** How the trunk was looked for. */
  search: [named: string | null, taskPrefix: string];
}

interface Kept<Answer> extends Basis {
  settings: string;
  proof: string | null;
  answer: Answer;
}

const proofText = (here: Repository, commit: string): string | null =>
  readOptional(here.shared(TASK_STATE.proofs, `${commit}.json`));

export class LastAnswer<Answer extends { proof: { time: string } }> {
  readonly #here: Repository;
  /** As they were before anything was decided from them. */
  readonly #settings: string;

  constructor(here: Repository) {
    this.#here = here;
    const texts = [here, homeOf(here)].map(({ root }) => readOptional(join(root, PATHS.config)));
    // A grant decides the next step.
    this.#settings = JSON.stringify([version(), here.root, ...texts, readOptional(here.own(TASK_STATE.grant))]);
  }

  /** Null if anything has changed. */
  async recall(awaitStatus: () => Promise<TreeStatus>): Promise<Answer | null> {
    const here = this.#here;
    const record = fields(tryParse(readOptional(here.own(TASK_STATE.lastAnswer))));
    if (record.v !== FORMAT || record.settings !== this.#settings || !Array.isArray(record.search)) return null;
    const { commit, branch, trunk, search, proof, answer } = record as unknown as Kept<Answer>;
    if (!proof || proof !== proofText(here, commit) || unfinishedOperation(here)) return null;
    if (JSON.stringify(findTrunk(here, search[0] ?? undefined, search[1])) !== JSON.stringify(trunk)) return null;
    const status = await awaitStatus();
    return status.commit === commit && status.branch === branch && !uncommitted(status).length ? answer : null;
  }

  keep(basis: Basis, answer: Answer): void {
    const proof = proofText(this.#here, basis.commit);
    // Another run may have replaced the Proof meanwhile, such as with another answer to a checkpoint.
    if (fields(fields(tryParse(proof)).proof).time !== answer.proof.time) return;
    const kept: Kept<Answer> = { ...basis, settings: this.#settings, proof, answer };
    try {
      writeAtomic(this.#here.own(TASK_STATE.lastAnswer), `${JSON.stringify({ v: FORMAT, ...kept })}\n`);
    } catch (error) {
      // A sandbox may forbid it. The next run is then only slower.
      if (!isSystemError(error)) throw error;
    }
  }
}
