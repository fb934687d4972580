import { join } from 'node:path/posix';
import { fields, string } from '../../base/json.ts';
import { packageScriptOf, workspaceOf } from '../../shell/launchers.ts';
import { recipesFor } from '../../shell/recipes.ts';
import type { Step } from '../../shell/step.ts';
import { stepsOf } from '../../shell/steps.ts';
import type { ProjectFolder } from './project-folder.ts';

export const RECIPE_FILES = { just: ['justfile', 'Justfile'], make: ['Makefile', 'makefile', 'GNUmakefile'] };

const RUNS_SCRIPTS = /^(?:npm-run-all2?|run-[sp])$/;
/** Any joint but `&&`, and the dash with which a recipe ignores a failure. */
const MAY_HIDE_FAILURE = /[;|\n]|(?<![&>])&(?!&)|^-/;
const MOST_DEPTH = 8;

/** A program that a check ends up running. */
export interface ReachedCommand {
  /** From the top of the project. */
  folder: string;
  words: string[];
  /** Its failure is sure to fail the check. */
  decides: boolean;
}

function scriptsNamedBy(step: Step): string[] {
  if (RUNS_SCRIPTS.test(step.program)) return step.args;
  const script = workspaceOf(step).byName ? undefined : packageScriptOf(step);
  return script && !step.args.includes('-r') ? [script] : [];
}

/** The command lines of the scripts or recipes that a step stands for; none if it is a program of its own. */
function linesBehind(step: Step, folder: ProjectFolder): string[] {
  const { program, args } = step;
  if (program === 'make' || program === 'just') {
    const text = RECIPE_FILES[program].map((file) => folder.read(file)).find(Boolean) ?? '';
    return recipesFor(text, args).flatMap((entry) =>
      entry
        .split('\n')
        .slice(1)
        .map((line) => line.replace(/^[\s@+]+/, '')),
    );
  }
  const scripts = fields(folder.manifest.scripts);
  // Modern Yarn runs no "pre" and "post" scripts.
  const withHooks = (name: string): string[] => (program === 'yarn' ? [name] : [`pre${name}`, name, `post${name}`]);
  return scriptsNamedBy(step)
    .flatMap(withHooks)
    .flatMap((name) => string(scripts[name]) || []);
}

/** What a command line runs in the end, through the scripts of package.json and the recipes of make and just. */
export function commandsReached(project: ProjectFolder, line: string, start = '.', depth = 0): ReachedCommand[] {
  const steps = stepsOf(line).filter(({ guessed }) => !guessed);
  const isRunner = (step: Step): boolean => steps.some(({ runner }) => runner === step);
  const reached = steps.flatMap((step): ReachedCommand[] => {
    const folder = join(start, step.folder, workspaceOf(step).folder ?? '');
    const lines = depth < MOST_DEPTH ? linesBehind(step, project.at(folder)) : [];
    if (lines.length) return lines.flatMap((inner) => commandsReached(project, inner, folder, depth + 1));
    // In "yarn lint", lint is a script and no program.
    const isScript = step.runner && linesBehind(step.runner, project.at(folder)).length > 0;
    if (isRunner(step) || isScript || step.program === 'cd') return [];
    return [{ folder, words: [step.program, ...step.args], decides: true }];
  });
  return MAY_HIDE_FAILURE.test(line) ? reached.map((command) => ({ ...command, decides: false })) : reached;
}
