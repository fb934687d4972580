import { string } from '../base/json.ts';
import { remembering } from '../base/remembering.ts';
import { isCommand, spelt } from '../shell/commands.ts';
import { packageScriptOf } from '../shell/launchers.ts';
import type { Step } from '../shell/step.ts';
import { stepsOf } from '../shell/steps.ts';
import { operands } from '../shell/words.ts';
import type { Attempt } from './attempt.ts';

// One check has many names: `npm test`, `pnpm test`, the `vitest run` behind them, or an `npm run ci` that calls it.

const MOST_DEPTH = 4;
const TASK_RUNNERS =
  /^(?:make|just|task|mise|rake|tox|nox|poe|turbo|nx|pre-commit|lefthook|reins|npm|pnpm|yarn|bun|.*\.sh)$/;
/** Tasks that by custom run all the others. */
const RUNS_EVERYTHING =
  /^(?:ci|checks?|verify|validate|all|pre-?(?:commit|push|flight)|qa|done)(?:[:_.-](?:all|sh|local|ci))?$/;

function scriptBehind(step: Step, attempt: Attempt, folder: string): readonly Step[] {
  const name = packageScriptOf(step);
  const script = name && string(attempt.site.scriptsIn(folder)[name]);
  return script ? stepsOf(script) : [];
}

function withScripts(step: Step, attempt: Attempt, folder: string, depth = 0): Step[] {
  const inner = depth < MOST_DEPTH ? scriptBehind(step, attempt, folder) : [];
  return [step, ...inner.flatMap((one) => withScripts(one, attempt, folder, depth + 1))];
}

/** The command, and the program that it launches: `npx tsc --noEmit` is `tsc --noEmit`. */
const spellingsOf = remembering((command): string[] => {
  const [own, ...inner] = stepsOf(command).filter(({ guessed }) => !guessed);
  const last = inner.at(-1);
  return own && last && !packageScriptOf(own) ? [command, spelt(last)] : [command];
});

const runsScript = (step: Step, name: string): boolean =>
  packageScriptOf(step) === name ||
  (/^(?:turbo|nx|lerna|run-[sp]|npm-run-all)$/.test(step.program) && step.args.includes(name));

/** The steps that run the required command, under any of its names. */
export function runsOf(required: string, steps: readonly Step[], attempt: Attempt): Step[] {
  const [named] = stepsOf(required);
  const script = named?.args.every((arg) => !arg.startsWith('-')) ? packageScriptOf(named) : undefined;
  const spellings = spellingsOf(required);
  return steps.filter((step) => {
    const folder = attempt.folderOf(step) ?? '.';
    const [sole, other] = named ? scriptBehind(named, attempt, folder).filter(({ runner }) => !runner) : [];
    const names = sole && !other ? [...spellings, ...spellingsOf(spelt(sole))] : spellings;
    return withScripts(step, attempt, folder).some(
      (one) => (script && runsScript(one, script)) || names.some((name) => isCommand(one, name, true)),
    );
  });
}

/** A task such as `make check`, whose parts reins cannot see. */
export function mayRunAnything(step: Step, attempt: Attempt): boolean {
  if (!TASK_RUNNERS.test(step.program) || scriptBehind(step, attempt, attempt.folderOf(step) ?? '.').length)
    return false;
  if (step.program === 'pre-commit' || step.program === 'lefthook') return step.args[0] === 'run';
  const names = step.program.endsWith('.sh') ? [step.program] : operands(step.args).slice(0, 2);
  return !(step.program === 'npm' && names[0] === 'ci') && names.some((name) => RUNS_EVERYTHING.test(name));
}
