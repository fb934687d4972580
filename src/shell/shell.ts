import { type Launch, launchesOf } from './launchers.ts';
import { inputOf } from './printed.ts';
import type { ShellDialect, Step, Surroundings } from './step.ts';
import { ASSIGNMENT, pathFrom, programName } from './words.ts';

const MOST_NESTING = 12;
/** Variables that double one another must not fill the memory. */
const LONGEST_VALUE = 65_536;

/** Parses a script in one dialect, and tells the shell what it holds. */
export type ScriptReader = (source: string, shell: Shell) => void;

const nameIn = (assignment: string): string => assignment.replace(/=.*/s, '');

/** The assignments that still hold once `words` have set or unset their variables. */
const outlasting = (assignments: string[], words: string[]): string[] =>
  assignments.filter((old) => !words.some((word) => nameIn(word) === nameIn(old)));

const withAssignments = (assignments: string[], words: string[]): string[] =>
  words.length ? [...outlasting(assignments, words), ...words] : assignments;

/** Follows a command line as a shell would, whatever its dialect, and notes each program in place of running it. */
export class Shell {
  readonly steps: Step[] = [];
  readonly #readers: Partial<Record<ShellDialect, ScriptReader>>;
  readonly #variables = new Map<string, string>([['HOME', '~']]);
  readonly #earlierFolders: string[] = [];
  /** What the next step inherits. It has every key of a step, because a copy that adds one is many times slower. */
  #around: Step = {
    program: '',
    args: [],
    cmdlet: undefined,
    assignments: [],
    folder: '',
    outputs: [],
    input: '',
    source: undefined,
    feeder: null,
    captured: false,
    runner: null,
    launched: false,
    guessed: false,
    remote: false,
    needsFrom: 0,
  };
  /** Where the chain of `&&` in hand began. */
  #chainStart = Infinity;
  /** From here on a failure ends the script, as after `set -e`. */
  #strictFrom = Infinity;
  #nesting = 0;

  readonly #follows: (step: Step) => boolean;

  /** `follows` says whether to look into what a step launches. */
  constructor(readers: Partial<Record<ShellDialect, ScriptReader>>, follows = (_step: Step) => true) {
    this.#follows = follows;
    this.#readers = readers;
  }

  read(source: string, dialect: ShellDialect): void {
    this.#readers[dialect]?.(source, this);
  }

  variable(name: string): string | undefined {
    return this.#variables.get(name);
  }

  assign(name: string, value: string): void {
    this.#variables.set(name, value.slice(0, LONGEST_VALUE));
  }

  here(): Surroundings {
    const needsFrom = Math.min(this.#chainStart, this.#strictFrom, this.steps.length);
    return { ...this.#around, needsFrom, outputs: [], input: '' };
  }

  /** What `work` does to the folder and the environment does not last. */
  apart(work: () => void): void {
    const before = this.#around;
    work();
    this.#around = before;
  }

  /** The same, for a substitution. */
  capturing(work: () => void): void {
    this.apart(() => {
      this.#around = { ...this.#around, captured: true };
      work();
    });
  }

  /** Each part gets the output of the one before. */
  pipeline(parts: (() => void)[]): void {
    let { feeder } = this.#around;
    for (const part of parts) {
      const start = this.steps.length;
      this.apart(() => {
        this.#around = { ...this.#around, feeder };
        part();
      });
      feeder = this.steps.slice(start).findLast((step) => !step.guessed) ?? null;
    }
  }

  /** Each part runs only if the one before succeeded, or after `||` only if it failed. */
  chain(parts: (() => void)[], operators: readonly string[]): void {
    const outer = this.#chainStart;
    const start = this.steps.length;
    this.#chainStart = Math.min(outer, start);
    parts.forEach((part, index) => {
      const afterFailure = operators[index - 1] === '||';
      part();
      if (afterFailure && this.steps.at(-1)?.program === 'exit') this.#strictFrom = Math.min(this.#strictFrom, start);
      else if (afterFailure) this.#chainStart = Math.min(outer, this.steps.length);
      if (operators[index] === '||') this.#chainStart = Math.min(outer, this.steps.length);
    });
    this.#chainStart = outer;
  }

  run(words: string[], around: Surroundings): void {
    let at = 0;
    while (ASSIGNMENT.test(words[at] ?? '')) at++;
    const program = programName(words[at] ?? '');
    const args = words.slice(at + 1);
    const step = { ...around, program, args, assignments: withAssignments(around.assignments, words.slice(0, at)) };
    this.steps.push(step);
    if (this.#runBuiltIn(step) || this.#nesting >= MOST_NESTING || !this.#follows(step)) return;
    this.#nesting++;
    for (const launch of launchesOf(step)) this.#launch(launch, step);
    this.#nesting--;
  }

  #runBuiltIn({ program, args, guessed }: Step): boolean {
    if (guessed) return false;
    const { assignments } = this.#around;
    if (program === 'export') this.#around = { ...this.#around, assignments: withAssignments(assignments, args) };
    else if (program === 'unset') this.#around = { ...this.#around, assignments: outlasting(assignments, args) };
    else if (program === 'set' && args.some((arg) => /^-[a-z]*e|^errexit$/.test(arg)))
      this.#strictFrom = Math.min(this.#strictFrom, this.steps.length);
    else if (/^(?:cd|pushd|popd)$/.test(program)) this.#move(program, args);
    else return false;
    return true;
  }

  #move(program: string, args: string[]): void {
    const target = args.find((arg) => !/^-./.test(arg));
    const goesBack = program === 'popd' || target === '-';
    const { folder: from } = this.#around;
    const folder = goesBack ? (this.#earlierFolders.pop() ?? '') : pathFrom(from, target ?? '~');
    if (!goesBack) this.#earlierFolders.push(from);
    this.#around = { ...this.#around, folder };
  }

  #launch(launch: Launch, runner: Step): void {
    const inside = {
      ...runner,
      runner,
      cmdlet: undefined,
      folder: launch.folder ? pathFrom(runner.folder, launch.folder) : runner.folder,
      // A redirection is the runner's, and its path starts from the runner's folder.
      outputs: launch.folder ? [] : runner.outputs,
      launched: runner.launched || launch.launched === true,
      guessed: runner.guessed || launch.guessed === true,
      remote: runner.remote || launch.remote === true,
    };
    if ('words' in launch) {
      this.run(launch.words, inside);
      return;
    }
    const start = this.steps.length;
    this.apart(() => {
      this.#around = { ...inside, source: undefined, feeder: inputOf(runner) === launch.script ? null : runner.feeder };
      this.read(launch.script, launch.dialect ?? 'bash');
    });
    this.redirect(start, inside);
  }

  /** Sends the output of the steps since `start` to these files too. */
  redirect(start: number, { outputs, folder }: Surroundings): void {
    if (!outputs.length) return;
    for (const step of this.steps.slice(start))
      if (step.folder === folder) step.outputs = [...step.outputs, ...outputs];
  }
}
