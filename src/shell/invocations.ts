import { remembering } from '../base/remembering.ts';
import { readBash } from './bash.ts';
import { Shell } from './shell.ts';
import type { Step } from './step.ts';
import { asFarAsItGoes, inlineScriptAt, wrappedAt } from './words.ts';

/** A step as a person would name it: `rm` in `sudo rm x` and in `sh -c "rm x"`, but `npx` in `npx jest`. */
export type Invocation = Step;

/** It only passes its words on. */
const isWrapper = ({ program, args }: Step): boolean =>
  wrappedAt([program, ...args], 0) >= 0 || inlineScriptAt(program, args) >= 0;

const openStepsOf = remembering((line): readonly Step[] => {
  const shell = new Shell({ bash: readBash }, isWrapper);
  asFarAsItGoes(() => shell.read(line, 'bash'));
  return shell.steps;
});

/** The programs that a command line runs, in order, without their wrappers and without what they launch. */
export const invocationsOf = (line: string): readonly Invocation[] =>
  openStepsOf(line).filter((step, at, steps) => step.program && steps[at + 1]?.runner !== step);

/** The files that a step's output is redirected to, leaving out its errors. */
export const writesOf = ({ outputs }: Step): string[] =>
  outputs.flatMap(({ path, errorsOnly }) => (errorsOnly ? [] : path));

/** Whether `step` runs only if `earlier` has succeeded. A pipe hides whether it has. */
export function needs(step: Step, earlier: Step, line: string): boolean {
  const steps = openStepsOf(line);
  return (
    steps.slice(step.needsFrom, steps.indexOf(step)).includes(earlier) &&
    !steps.some(({ feeder }) => feeder === earlier)
  );
}
