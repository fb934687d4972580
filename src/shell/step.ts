export type ShellDialect = 'bash' | 'powershell';

/** One program that would run. In `sudo rm x` there are two. */
export interface Step {
  /** Its name without a folder. Empty for a bare redirection or assignment. */
  program: string;
  /** Unquoted, with braces and the line's own variables expanded. */
  args: string[];
  /** In PowerShell, its words as they were written, in lower case and with an alias spelt out. */
  cmdlet?: string[];
  /** The `NAME=value` words that it runs under, those of an earlier `export` included. */
  assignments: string[];
  /** Where it runs, from the start unless absolute. */
  folder: string;
  /** The files that it is redirected to. */
  outputs: { path: string; appends: boolean; errorsOnly?: boolean }[];
  /** The text of its heredoc or here-string. */
  input: string;
  /** The file that it reads through `<`. */
  source?: string;
  /** The step whose output is piped to it. */
  feeder: Step | null;
  /** Its output is substituted into another command, and not shown. */
  captured: boolean;
  /** The program that runs it, such as `xargs`; null for the shell itself. */
  runner: Step | null;
  /** A launcher such as `npx` or `uv run` chooses which copy of the program this is. */
  launched: boolean;
  /** Its runner is a program that reins does not know, and these words may be only that program's arguments. */
  guessed: boolean;
  /** It runs in a container or on another machine, so its paths are not this machine's. */
  remote: boolean;
  /** The steps from this index up to its own must have succeeded for it to run, as with `&&`. */
  needsFrom: number;
}

export type Surroundings = Omit<Step, 'program' | 'args'>;

/** The step, then the program that runs it, and so on. */
export const withRunners = (step: Step): Step[] => (step.runner ? [step, ...withRunners(step.runner)] : [step]);
