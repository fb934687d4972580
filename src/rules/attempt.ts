import { posix } from 'node:path';
import type { Action } from '../clients/action.ts';
import type { ToolEvent } from '../clients/events.ts';
import { changesOfStep } from '../shell/changes.ts';
import { against, type FileChange } from '../shell/file-change.ts';
import { branchAfter, makesWorkingTree, pushInFull } from '../shell/git-steps.ts';
import { absolutePath, type Ground } from '../shell/ground.ts';
import { workspaceOf } from '../shell/launchers.ts';
import type { Step } from '../shell/step.ts';
import { stepsOf } from '../shell/steps.ts';
import { gitCall, ignoresCase, pathFrom } from '../shell/words.ts';
import { covers } from './globs.ts';
import type { Site } from './site.ts';

/** A change inside the project. */
export interface ProjectChange {
  change: FileChange;
  /** From the top of the project. A link gives a file more than one. */
  names: string[];
  /** The step of the command line that makes it, unless a tool does. */
  step?: Step;
}

/** The end of a turn, which rules judge as they do a call. */
export interface Ending {
  /** Counts the person's prompts. */
  turn: number;
  /** Set if the closing words say that tests pass, and nothing bears that out. */
  unverified?: { sentence: string; why: string };
}

/** An earlier call of the session, a subagent's included, and what came of it. */
export interface Deed extends Pick<ToolEvent, 'outcome' | 'maskedFailure' | 'failedChecks' | 'output'> {
  attempt: Attempt;
  turn: number;
  /** It handed work to a subagent whose own calls are not on record. */
  hidesCalls?: boolean;
  /** It stands for all the earlier calls, which have not been read. */
  isUnread?: boolean;
}

/** A rule throws this when its verdict depends on calls that have not been read. */
export class UnreadCalls extends Error {}

/** Without one of these a line changes no file, and most lines need not be parsed to know it. */
const MAY_WRITE =
  /(?<![2&-])>(?!&| ?\/dev\/null)|\b(?:rm|mv|cp|ln|tee|dd|sed|gsed|perl|patch|apply|apply_patch|touch|truncate|sponge|unlink|shred|trash|rimraf|rsync|install|find|curl|wget|sort|checkout|restore|pwsh|powershell|cmd)\b|[2&]>>? ?[^&/ >]/;

/** An action in its project, worked out once to be put to many rules. */
export class Attempt {
  readonly action: Action;
  readonly site: Site;
  /** When it was made. Absent for one that is about to be. */
  readonly time: number | undefined;
  readonly ending: Ending | undefined;
  /** It comes from another project's session, so only the steps that run here are this project's concern. */
  readonly #visiting: boolean;
  #ground: Ground | undefined;
  #steps: readonly Step[] | undefined;
  #folders: Map<Step, string | undefined> | undefined;
  #commands: readonly Step[] | undefined;
  #changes: ProjectChange[] | undefined;

  constructor(
    action: Action,
    site: Site,
    { time, ending, visiting = false }: { time?: number; ending?: Ending; visiting?: boolean } = {},
  ) {
    this.#visiting = visiting;
    this.action = action;
    this.site = site;
    this.time = time;
    this.ending = ending;
  }

  get steps(): readonly Step[] {
    const { shell, subject } = this.action;
    this.#steps ??= shell ? stepsOf(subject, shell) : [];
    return this.#steps;
  }

  /** Whether the command line could hold a program whose name starts so. Parsing it costs much more. */
  mayRun(stem: string): boolean {
    const { shell, subject } = this.action;
    if (!shell) return false;
    // In the past there are thousands of lines to get through, and a name that is split by quotes is no accident.
    return this.time === undefined || shell === 'powershell' || subject.includes(stem);
  }

  /** The steps, and after them each push again with the remote and the branch that it leaves unsaid. */
  get commands(): readonly Step[] {
    this.#commands ??= [...this.steps, ...this.steps.flatMap((step) => this.inFull(step) ?? [])].filter(
      (step) => !this.#visiting || this.folderOf(step) !== undefined,
    );
    return this.#commands;
  }

  /** Every change to a file, wherever it is. */
  get allChanges(): Omit<ProjectChange, 'names'>[] {
    const { changes, shell, subject } = this.action;
    const writers = shell === 'powershell' || (shell && MAY_WRITE.test(subject)) ? this.steps : [];
    return [
      ...changes.map((change) => ({ change: { ...change, path: absolutePath(this.ground, change.path) } })),
      ...writers.flatMap((step) => changesOfStep(step, this.ground).map((change) => ({ change, step }))),
    ];
  }

  get changes(): ProjectChange[] {
    const { disk, locate } = this.site;
    this.#changes ??= this.allChanges.flatMap(({ change, step }) => {
      const names = locate(change.path, change.kind);
      if (!names.length) return [];
      return { change: disk && change.kind === 'edit' ? against(change, disk.read(change.path)) : change, names, step };
    });
    return this.#changes;
  }

  get ground(): Ground {
    const { folder: cwd } = this.action;
    const { home, disk } = this.site;
    this.#ground ??= { cwd, home, disk, top: this.#topOf(cwd) ?? cwd };
    return this.#ground;
  }

  /** Whether a file, named from the top, is under one of the globs. */
  covers(globs: readonly string[] = [], name: string): boolean {
    const caseless = ignoresCase(this.action.folder);
    return globs.some((glob) => (caseless ? covers(glob.toLowerCase(), name.toLowerCase()) : covers(glob, name)));
  }

  /** Where the step does its work, as an absolute path. */
  pathOf(step: Step): string {
    const folder = gitCall(step)?.folder ?? pathFrom(step.folder, workspaceOf(step).folder ?? '');
    return absolutePath(this.ground, folder);
  }

  /** The same, from the top of the project. Undefined if it is elsewhere. */
  folderOf(step: Step): string | undefined {
    this.#folders ??= new Map();
    if (!this.#folders.has(step)) this.#folders.set(step, this.site.locate(this.pathOf(step), 'edit')[0]);
    return this.#folders.get(step);
  }

  /** The branch that is checked out when the step runs, or with no step after the whole line. Undefined if not known. */
  branchAt(step?: Step): string | undefined {
    const folder = step ? this.pathOf(step) : this.action.folder;
    const top = this.#topOf(folder);
    const before = step ? this.steps.slice(0, this.steps.indexOf(step)) : this.steps;
    // The folder may be a working tree that this very line makes.
    if (folder !== this.action.folder && before.some(makesWorkingTree)) return undefined;
    const after = (one: Step): string | undefined =>
      branchAfter(one, (path) => this.site.disk?.exists(posix.join(this.pathOf(one), path)));
    const last = before.findLast((one) => after(one) && this.#topOf(this.pathOf(one)) === top);
    const switched = last && after(last);
    if (switched) return /^[-$@]/.test(switched) ? undefined : switched;
    const known = top === this.ground.top ? this.action.branch : undefined;
    return known || this.site.disk?.branchAt(folder);
  }

  /** A push with the remote and the branch that it leaves unsaid. Null for any other step. */
  inFull(step: Step): Step | null {
    const branch = gitCall(step)?.verb === 'push' && this.branchAt(step);
    return branch
      ? pushInFull(step, branch, () => this.site.disk?.remoteOf(this.pathOf(step), branch) ?? 'origin')
      : null;
  }

  #topOf(folder: string): string | undefined {
    const [name] = this.site.locate(folder, 'edit');
    return name && posix.join(folder, name === '.' ? '.' : name.replace(/[^/]+/g, '..')).replace(/(?<=.)\/$/, '');
  }
}

/** An action that is no call, for the end of a turn. */
export const idleIn = (folder: string): Action => ({
  tool: '',
  kind: 'other',
  subject: '',
  changes: [],
  input: {},
  folder,
});
