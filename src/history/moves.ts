import type { Place } from '../base/locations.ts';
import { remembering } from '../base/remembering.ts';
import type { Checkout } from '../git/git.ts';
import { allKnown, footingOf, isInPlace, type KnownProject } from '../git/known-projects.ts';
import { isWithin, type Project } from '../git/project.ts';
import type { Joined } from './joining.ts';

/** A folder that a known project is no longer in. */
interface Stay {
  folder: string;
  until: number;
  known: KnownProject;
}

/** What the records of known projects say about the folders and names that sessions give. */
export class Moves {
  readonly #known: KnownProject[];
  readonly #projectAt: (folder: string) => Project;
  readonly #inPlace = new Map<KnownProject, boolean>();
  readonly #births = new Map<string, number>();

  constructor(place: Place, projectAt: (folder: string) => Project) {
    this.#known = allKnown(place);
    this.#projectAt = projectAt;
  }

  /** The project that had this folder at that time, and has since moved or been deleted. `checkout` holds it now. */
  formerOwner(cwd: string, checkout: Checkout | null, time: number): Joined | undefined {
    const stay = this.#staysAround(cwd).find(({ folder, until }) => {
      const isTaken = checkout !== null && isWithin(checkout.root, folder);
      return time < until && (!isTaken || (checkout.root === folder && time < this.#birthOf(folder)));
    });
    return stay && { project: this.#projectOf(stay.known), top: stay.folder };
  }

  /** What the project is called now that had this name at that time. */
  presentName(name: string, time: number): string {
    const renamed = this.#known.find(({ earlier }) => earlier.some((one) => one.name === name && time < one.until));
    const isInUse = renamed && this.#known.some((one) => one.name === name && this.#isInPlace(one));
    return renamed && !isInUse ? this.#projectOf(renamed).name : name;
  }

  /** The innermost and earliest first. A folder that was no repository stood only for itself. */
  readonly #staysAround = remembering((cwd): Stay[] => {
    const stays = this.#known.flatMap((known) => {
      const holds = ({ folder }: { folder: string }): boolean =>
        known.id === known.folderId ? cwd === folder : isWithin(cwd, folder);
      const left = known.earlier.filter((one) => holds(one) && one.folder !== known.folder);
      // A deleted project that went by its path says nothing that the path does not.
      const isGone = known.name !== known.folder && holds(known) && !this.#isInPlace(known);
      const last = isGone ? [{ folder: known.folder, until: Infinity }] : [];
      return [...left, ...last].map(({ folder, until }) => ({ folder, until, known }));
    });
    return stays.sort((a, b) => b.folder.length - a.folder.length || a.until - b.until);
  });

  #projectOf(known: KnownProject): Project {
    const live = [known, ...this.#known.filter(({ name }) => name === known.name)].find((one) => this.#isInPlace(one));
    return live ? this.#projectAt(live.folder) : { name: known.name, root: null };
  }

  #isInPlace(known: KnownProject): boolean {
    const answer = this.#inPlace.get(known) ?? isInPlace(known);
    this.#inPlace.set(known, answer);
    return answer;
  }

  #birthOf(root: string): number {
    const born = this.#births.get(root) ?? footingOf(root).born;
    this.#births.set(root, born);
    return born;
  }
}
