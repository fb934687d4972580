import type { Outcome, Style } from '../../base/operation.ts';
import { short } from '../../git/repository.ts';
import { branchOf } from '../checkouts.ts';
import { branchPrefix } from '../config.ts';
import { whatGoes } from '../removal.ts';
import { acceptCommand, goTo, type Situation, trunkOf } from '../situation.ts';
import { idFor } from '../worktree/identity.ts';
import { type Landed, landedEarlier } from './finish.ts';
import { finishEarlier, hasUnfinished, inTurn, landedBefore, type Wanted } from './land.ts';
import type { Offer } from './submission.ts';

export interface Accepted extends Outcome {
  landed: boolean;
  trunk: string;
  /** The commit that landed; null if none did. */
  commit: string | null;
  /** An earlier run moved the trunk, and this one at most finished its work. */
  resumed: boolean;
  landings: Landed[];
  /** What would happen, if nothing did. */
  preview: string | null;
}

/** With no name, a checkout's own branch is meant; on the trunk, every landing that was cut short. */
function wantedBy({ here, task: current }: Situation, name: string | undefined, trunk: string): Wanted {
  if (name) return (task, branch) => branch === name || task === idFor(name);
  if (current) return (task) => task === current.id;
  const own = branchOf(here);
  return (_, branch) => own === trunk || branch === own;
}

/** One run of a command that lands. Each of them can be repeated, be overtaken by another, and finish what one left. */
export class Acceptance {
  /** The task or branch that was named. */
  readonly name: string | undefined;
  readonly #situation: Situation;
  readonly #trunk: string;
  readonly #wanted: Wanted;
  readonly #dryRun: boolean;
  #hasBegun = false;

  constructor(situation: Situation, name: string | undefined, dryRun: boolean) {
    this.name = name?.replace(/^refs\/heads\/(?=.)/, '');
    this.#situation = situation;
    this.#trunk = trunkOf(situation).name;
    this.#wanted = wantedBy(situation, this.name, this.#trunk);
    this.#dryRun = dryRun;
  }

  unchanged(preview: string, next: string | null): Accepted {
    const { warnings } = this.#situation;
    return { landed: false, trunk: this.#trunk, commit: null, resumed: false, landings: [], preview, warnings, next };
  }

  /** Runs `work`, unless an earlier landing has made that needless. */
  async unlessLanded<T>(work: () => Promise<T>): Promise<T | Accepted> {
    const before = await this.#earlier();
    if (before) return before;
    try {
      return await work();
    } catch (error) {
      // Another run may have landed the task, spent its grant or begun to remove it, while this one was looking at it.
      const overtaken = !this.#hasBegun && (await this.#earlier());
      if (overtaken) return overtaken;
      throw error;
    }
  }

  /** Waits for its turn and calls `land`, unless another run has landed the offer meanwhile. */
  carryOut({ task, commit, trunk }: Offer, land: () => Promise<Landed>): Promise<Accepted> {
    const situation = this.#situation;
    this.#hasBegun = true;
    return inTurn(situation, async () => {
      const finished = await finishEarlier(situation, this.#wanted);
      if (finished.length) return this.#landed(finished, true);
      if (!situation.home.contains(trunk.ref, commit)) return this.#landed([await land()], false);
      // A plain branch, or a worktree that stays, leaves no record but the trunk.
      return this.#landed([this.#completed(task?.id) ?? landedEarlier(task?.id ?? null, commit, false)], true);
    });
  }

  #landed(landings: Landed[], resumed: boolean): Accepted {
    const { home, task, warnings } = this.#situation;
    const isGone = landings.some((landing) => landing.removed && landing.task === task?.id);
    return {
      landed: true,
      trunk: this.#trunk,
      commit: landings.at(-1)?.commit ?? null,
      resumed,
      landings,
      preview: null,
      warnings,
      next: isGone ? goTo(home.root) : 'reins status',
    };
  }

  #completed(name: string | undefined): Landed | null {
    return name ? landedBefore(this.#situation, name, branchPrefix(this.#situation.homeConfig)) : null;
  }

  /** The authority for a landing that has moved the trunk is in its journal, so finishing it needs none. */
  async #earlier(): Promise<Accepted | null> {
    const situation = this.#situation;
    if (hasUnfinished(situation, this.#wanted)) {
      if (this.#dryRun)
        return this.unchanged(
          'An earlier landing is not finished. accept finishes it if it moved the trunk, and otherwise starts again.',
          this.name ? acceptCommand({ task: null, branch: this.name }) : 'reins accept',
        );
      const finished = await inTurn(situation, () => finishEarlier(situation, this.#wanted));
      if (finished.length) return this.#landed(finished, true);
    }
    const before = this.#completed(this.name ?? situation.task?.id);
    return before && this.#landed([before], true);
  }
}

/** For a preview. */
export const whatFollows = ({ home }: Situation, { task, branch }: Offer): string =>
  task ? `Then these are removed:\n${whatGoes(home, task, true)}` : `The branch ${branch} stays.`;

const UNDER: Partial<Record<string, string>> = {
  task: 'Its grant covered that, and is now spent.',
  scopes: 'The standing grant covered that.',
  emergency: 'It is on record as an exception, and has no Proof.',
};

export function landingsText({ trunk, landings, resumed }: Accepted, { green }: Style): string {
  const told = landings.map(({ task, commit, integrated, authority, removed }) =>
    [
      green(
        `${task ?? 'The branch'} ${resumed ? 'had' : 'has'} landed on ${trunk} as ${short(commit)}${resumed ? ' already' : ''}.`,
      ),
      UNDER[authority ?? ''],
      integrated && `${trunk} had moved, so that is a merge, which was proved first.`,
      removed && 'Its worktree and branch are removed.',
    ]
      .filter(Boolean)
      .join('\n'),
  );
  return told.join('\n\n');
}

export function acceptedText(result: Accepted, style: Style, { dryRun }: { dryRun: boolean }): string {
  if (result.preview === null) return landingsText(result, style);
  return dryRun ? `${result.preview}\n\nThis is a preview. Nothing has landed.` : 'Nothing has landed.';
}
