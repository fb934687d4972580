import { sha256 } from '../../base/hash.ts';
import type { Source } from '../../clients/client.ts';
import type { SessionEvent, SessionHeader, ToolEvent } from '../../clients/events.ts';
import type { ClientName } from '../../clients/names.ts';
import { readSource } from '../../history/events.ts';
import { isView, mayShowResults, sourcesWrittenBy } from '../../history/success/calls.ts';
import { claimsIn, excusesFailure } from '../../history/success/claims.ts';
import { invocationsOf } from '../../shell/invocations.ts';
import { gitCall, pathFrom } from '../../shell/words.ts';
import type { Workplace } from './workplace.ts';

/** An event that bears on the branch. */
export interface Step {
  event: SessionEvent;
  /** The session's last work was on this branch; null if it had done none yet. */
  here: boolean | null;
}

/** What one transcript shows of a branch. */
export interface Trail {
  client: ClientName;
  header: SessionHeader;
  steps: Step[];
  /** It did something in the checkout while that was on the branch. */
  present: boolean;
  /** What it did there went into the branch. */
  produced: boolean;
  /** It also worked in another checkout, or on another branch. */
  strayed: boolean;
  /** Part of it could not be read. */
  damaged: boolean;
}

/** A pass of the project's own gate is a passing run, though no transcript reader knows it for one. */
function withGateAsRun(event: ToolEvent): ToolEvent {
  if (event.checks || event.outcome !== 'ok' || !event.text.includes('reins')) return event;
  const last = invocationsOf(event.text).at(-1);
  const words = [last?.program, ...(last?.args ?? []).filter((arg) => !arg.startsWith('-'))].join(' ');
  return /^(?:npx )?reins (?:test|done)$/.test(words) ? { ...event, checks: ['test'] } : event;
}

/** Where a command's programs ran. */
function foldersOf({ text, action }: ToolEvent, cwd: string): string[] {
  const folders = (action === 'shell' ? invocationsOf(text) : []).flatMap((call) => {
    if (call.program === 'cd') return [];
    const option = call.args.findIndex((arg) => /^(?:-C|--prefix|--dir|--cwd|--directory)$/.test(arg));
    return pathFrom(pathFrom(cwd, call.folder), option < 0 ? '' : (call.args[option + 1] ?? ''));
  });
  return folders.length ? folders : [cwd];
}

/** Follows a session's events, and notes which of them bear on the branch. */
class Follower {
  readonly trail = { steps: [] as Step[], present: false, produced: false, strayed: false };
  readonly #home: string;
  readonly #place: Workplace;
  #here: Step['here'];

  /** `home` is the folder that the session started in. */
  constructor(home: string, place: Workplace) {
    this.#home = home;
    this.#place = place;
    this.#here = this.#rootOf(home) === place.root ? true : null;
  }

  see(event: SessionEvent): void {
    // An agent that was started in a task's worktree is that task's, even if it only talks.
    if (this.#place.exclusive && this.#here) this.trail.present = this.trail.produced = true;
    if (event.kind !== 'tool' || isView(event) || event.outcome === 'denied') this.#keep(event);
    else this.#seeCall(event);
  }

  #seeCall(event: ToolEvent): void {
    const place = this.#place;
    const cwd = event.cwd ?? this.#home;
    const written = [...(event.paths ?? []), ...sourcesWrittenBy(event)].flatMap(
      (path) => place.locate(pathFrom(cwd, path)) ?? [],
    );
    const edited = written.filter(({ root }) => root === place.root).map(({ path }) => path);
    const folders = event.action === 'shell' ? foldersOf(event, cwd) : [];
    // A folder in a variable is taken to be wherever the session was at work.
    const ranHere = folders.some((folder) =>
      folder.startsWith('/') ? this.#rootOf(folder) === place.root : this.#here,
    );

    if (edited.length || ranHere) this.#seeWorkHere(event, edited, ranHere);
    else if (written.length) this.#leave();
    else if (event.action !== 'shell' && event.action !== 'edit') this.#keep(event);
    // A run in the main checkout is no run of this branch, but nor is it a move to other work.
    else if (event.checks && folders.some((folder) => this.#isInLinkedWorktree(folder))) this.#leave();
  }

  #seeWorkHere(event: ToolEvent, edited: string[], ranHere: boolean): void {
    const run = withGateAsRun(event);
    const commits =
      ranHere && event.outcome === 'ok' && invocationsOf(event.text).some((call) => gitCall(call)?.verb === 'commit');
    const changes = event.outcome !== 'failed' && edited.some((path) => this.#place.changed.has(path));
    const works = edited.length > 0 || commits || run.checks !== undefined;
    if (works) this.#here = true;
    this.trail.present = true;
    this.trail.produced ||= this.#place.exclusive ? works : commits || changes;
    this.#keep(run);
  }

  #keep(event: SessionEvent): void {
    this.trail.steps.push({ event, here: this.#here });
  }

  #leave(): void {
    this.#here = false;
    this.trail.strayed = true;
  }

  #rootOf(path: string): string | undefined {
    return this.#place.locate(path)?.root;
  }

  #isInLinkedWorktree(folder: string): boolean {
    const root = this.#rootOf(folder);
    return root !== undefined && root !== this.#place.checkouts[0];
  }
}

/** Most of a transcript only looks and talks, and need not be kept. */
function mayMatter(event: SessionEvent): boolean {
  if (event.kind === 'assistant') return claimsIn(event.text).length > 0 || excusesFailure(event.text);
  if (event.kind !== 'tool') return event.kind === 'human' || event.kind === 'command';
  return isView(event) ? mayShowResults(event) : event.outcome !== 'denied';
}

export async function trailOf(source: Source, place: Workplace, during = place.during): Promise<Trail> {
  const events: SessionEvent[] = [];
  const { recorder } = await readSource(source, (event) => {
    // Any first event shows that the session was active.
    if ((!event.time || during(event.time)) && (!events.length || mayMatter(event))) events.push(event);
  });
  const { header, skips, understood, latest } = recorder;
  // Written since the task began, yet dated wholly before: its clock is not ours, and the place alone decides.
  if (place.exclusive && latest && !during(latest) && source.modified >= place.since)
    return trailOf(source, place, () => true);
  const home = header.cwd ?? place.checkouts.find((root) => sha256(root) === header.cwdHash) ?? '';
  const follower = new Follower(home, place);
  for (const event of events) follower.see(event);
  const { trail } = follower;
  // A fault in somebody else's transcript matters only if it leaves open whose that is.
  const damaged = skips.some(
    ({ reason }) => reason === 'unreadable' || (reason !== 'unknown-record' && (trail.present || !understood)),
  );
  return { client: source.client, header, ...trail, damaged };
}
